"""A head: a variable or a component at one type, with a slot for each of its arguments."""

from __future__ import annotations

from functools import lru_cache

from attrs import define, field, frozen

from synth.enumerator.native.operations import Operation
from synth.enumerator.native.sorts import ANY_SORT
from synth.forks import cached
from synth.lang.terms import Term
from synth.lang.types import TVar, Type, arrow, is_function, signature, tuple_of, variables
from synth.lang.unify import substitute

Bindings = dict[str, Type]


@frozen(eq=False)
class Slot:
    """An argument: a term of `type`, under lambdas that bind variables of the types `binders`."""

    parameter: Type
    binders: tuple[Type, ...]
    type: Type
    skips_constants: bool
    """A polymorphic constant, such as `[]`, is of no use here."""


@lru_cache(maxsize=2**14)
def _slot(parameter: Type, skips_constants: bool) -> Slot:
    """Equal slots are one object, so heads that take the same arguments share their plans."""
    binders, type = signature(parameter)
    return Slot(parameter, binders, type, skips_constants)


@lru_cache(maxsize=2**14)
def _slot_at(parameter: Type, skips_constants: bool, *types: Type) -> Slot:
    bindings = dict(zip(variables(parameter), types, strict=True))
    return _slot(substitute(parameter, bindings), skips_constants)


def slot_for(parameter: Type, bindings: Bindings, skips_constants: bool = False) -> Slot:
    """For a declared parameter, once its type variables are bound."""
    return _slot_at(parameter, skips_constants, *map(bindings.__getitem__, variables(parameter)))


@define(eq=False, slots=False)
class Shape:
    """An instance of a type scheme, split into slots. Heads of one type share it."""

    parameters: tuple[Type, ...]
    """As declared, with type variables for which there are `bindings`."""
    bindings: Bindings
    data: tuple[Slot, ...]
    """The slots that take no lambda."""
    result: Type
    gathers: bool = False
    """Its result is made of nothing but its lambda's results, as in `concatMap`."""
    lambdas: int = field(init=False)
    """The number of the other slots."""
    is_polymorphic_constant: bool = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.lambdas = len(self.parameters) - len(self.data)
        self.is_polymorphic_constant = bool(self.bindings) and not self.parameters

    @cached
    def slots(self) -> tuple[Slot, ...]:
        """One for each parameter. Made late, as most shapes with lambdas never get their data."""
        data = iter(self.data)
        return tuple(
            slot_for(each, self.bindings, self.gathers) if is_function(each) else next(data)
            for each in self.parameters
        )

    @cached
    def type(self) -> Type:
        return arrow(*[slot.parameter for slot in self.slots], self.result)


@define(eq=False, slots=False)
class Head:
    term: Term
    cost: int
    shape: Shape
    sort: int = ANY_SORT
    """If the term is a variable: the binders among which its index counts."""

    @cached
    def operation(self) -> Operation:
        return _operation(self.term, self.shape.type, self.sort)


_operation = lru_cache(maxsize=2**13)(Operation)


def plain_head(term: Term, type: Type, cost: int, sort: int) -> Head:
    """For a term whose type needs no instantiating, such as a variable."""
    parameters, result = signature(type)
    rigid: Bindings = {name: TVar(name) for name in variables(tuple_of(*parameters))}
    data = tuple(_slot(each, False) for each in parameters if not is_function(each))
    return Head(term, cost, Shape(parameters, rigid, data, result), sort)
