"""Which components, at which instances of their types, can head a term of each type.

A polymorphic component has endlessly many instances. Search uses those whose arguments have
types in a finite universe, made from the types of the query and of the library.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from attrs import define, frozen

from synth.component import Component
from synth.lang.terms import Term
from synth.lang.types import (
    INT,
    Scheme,
    TCon,
    TVar,
    Type,
    arrow,
    holds_function,
    is_function,
    is_tuple,
    list_of,
    parts,
    signature,
    tuple_of,
    variables,
)
from synth.lang.unify import match, substitute
from synth.library import Library
from synth.native.layout import ANY_SORT
from synth.native.operations import Operation, machine_code, makes_functions
from synth.native.sorts import bits_of
from synth.search.scope import Scope

Bindings = dict[str, Type]


@frozen(eq=False)
class Slot:
    """An argument: a term of `type`, under lambdas that bind variables of the types `binders`."""

    binders: tuple[Type, ...]
    type: Type
    solid: bool
    """Hollow terms are no use here."""
    rebinds: int
    """The bits of the binders' sorts."""

    def keeps(self, scope: Scope) -> bool:
        """Whether that scope's terms keep their test values here, as no variable is rebound."""
        return not scope.mentions & self.rebinds


@lru_cache(maxsize=2**14)
def _slot(parameter: Type, solid: bool) -> Slot:
    """Equal slots are one object, so heads that take the same arguments share their plans."""
    binders, type = signature(parameter)
    return Slot(binders, type, solid, bits_of(binders))


@define(eq=False, slots=False)
class Head:
    term: Term
    cost: int
    slots: tuple[Slot, ...]
    result: Type
    hollow: bool = False
    """A constant of many types, such as `[]`."""
    sort: int = ANY_SORT

    def __attrs_post_init__(self) -> None:
        self.least_cost = self.cost + len(self.slots)
        self.first_order = not any(slot.binders for slot in self.slots)

    @property
    def type(self) -> Type:
        return arrow(*[arrow(*slot.binders, slot.type) for slot in self.slots], self.result)

    @cached_property
    def operation(self) -> Operation:
        return Operation(self.term, self.type, self.sort)


_Shape = tuple[tuple[Slot, ...], Type, bool]  # all that a head takes from its scheme


def plain_head(term: Term, type: Type, cost: int, sort: int) -> Head:
    parameters, result = signature(type)
    return Head(term, cost, tuple(_slot(each, False) for each in parameters), result, sort=sort)


@lru_cache(maxsize=64)
def grammar_for(library: Library, types: frozenset[Type], opaque: frozenset[str]) -> Grammar:
    """For a query with these types. Its `opaque` type variables have neither Eq nor Ord."""
    asked = _in_order(part for type in types for part in parts(type))
    declared = [type for type in _results(library) if not variables(type)]
    data = [type for type in asked if not holds_function(type)]
    items = [type.arguments[0] for type in data if isinstance(type, TCon) and type.name == "[]"]
    pairs = [tuple_of(left, right) for left in items for right in items]
    paired = any(map(is_tuple, _results(library)))
    lists = [list_of(type) for type in data]
    elements = _in_order([*asked, *declared, *lists, *(pairs if paired else ())]) or (INT,)
    return _shared_grammar(library, elements, opaque)


@lru_cache(maxsize=64)
def _shared_grammar(
    library: Library, elements: tuple[Type, ...], opaque: frozenset[str]
) -> Grammar:
    machine_code(library.definitions)
    return Grammar(library, elements, opaque)


class Grammar:
    def __init__(
        self, library: Library, elements: tuple[Type, ...], opaque: frozenset[str]
    ) -> None:
        self.library = library
        self._elements = elements
        self._opaque = opaque
        wrapped = [TCon(name, (type,)) for name in ("[]", "Maybe") for type in elements]
        self._universe = dict.fromkeys([*elements, *wrapped])
        self._least_costs = [
            (each, each.cost + len(signature(each.scheme.type)[0])) for each in library.components
        ]
        self._heads: dict[tuple[Type, float], list[Head]] = {}
        self._instances: dict[tuple[Component, Type], list[Head]] = {}
        self._shapes: dict[tuple[Scheme, Type], list[_Shape]] = {}

    def heads(self, result: Type, cost: float) -> list[Head]:
        """The library's, in its order, that can head a term of this cost."""
        if (heads := self._heads.get((result, cost))) is None:
            heads = []
            for component, least_cost in self._least_costs:
                if least_cost <= cost:
                    if (key := (component, result)) not in self._instances:
                        self._instances[key] = self.instances(component, result)
                    heads += self._instances[key]
            self._heads[result, cost] = heads  # only when whole: other searches share it
        return heads

    def instances(self, component: Component, result: Type) -> list[Head]:
        if (shapes := self._shapes.get(key := (component.scheme, result))) is None:
            shapes = self._shapes[key] = list(self._instantiate(*key))
        heads = [Head(component.term, component.cost, *shape) for shape in shapes]
        if heads and holds_function(result):
            return [head for head in heads if not makes_functions(head.term, head.type)]
        return heads

    def _instantiate(self, scheme: Scheme, result: Type) -> Iterator[_Shape]:
        parameters, declared = signature(scheme.type)
        fixed = match(declared, result)
        if fixed is None:
            return
        data = [parameter for parameter in parameters if not is_function(parameter)]
        # A function can be an input, or part of one, but search never builds one into data.
        bare = {each.name for each in [*data, declared] if isinstance(each, TVar)}
        bare |= {each.name for p in parameters if isinstance(each := signature(p)[1], TVar)}
        # `[]` is no use as a function's only supply of values, as in `map f []`; nor at any
        # instance but the first where its type makes no difference, as in `length []`.
        supplies = [_alone_supplies(parameter, data) for parameter in parameters]
        bound = {name for p in parameters for each in signature(p)[0] for name in variables(each)}
        first = True
        for bindings in self._choices(data, variables(scheme.type), fixed, set(parts(result))):
            if any(is_function(bindings[name]) for name in bare):
                continue
            if not all(self._comparable(bindings[name]) for name in scheme.comparable):
                continue
            slots = tuple(
                _slot(
                    substitute(parameter, bindings),
                    any(name in bound or not (first or name in fixed) for name in names),
                )
                for parameter, names in zip(parameters, supplies, strict=True)
            )
            yield slots, result, not parameters and bool(bindings)
            first = False

    def _comparable(self, type: Type) -> bool:
        return self._opaque.isdisjoint(variables(type)) and not holds_function(type)

    def _choices(
        self, data: Sequence[Type], names: Sequence[str], bindings: Bindings, within: set[Type]
    ) -> Iterator[Bindings]:
        """The ways to bind `names` that keep the `data` parameters inside the universe."""
        if not data:
            if (unbound := next((name for name in names if name not in bindings), None)) is None:
                yield bindings
                return
            data = [TVar(unbound)]
        parameter, *rest = data
        if all(name in bindings for name in variables(parameter)):
            type = substitute(parameter, bindings)
            if type in self._universe or type in within or type == parameter:
                yield from self._choices(rest, names, bindings, within)
            return
        for type in self._elements if isinstance(parameter, TVar) else self._universe:
            if (extended := match(parameter, type, bindings)) is not None:
                yield from self._choices(rest, names, extended, within)


def _alone_supplies(parameter: Type, data: Sequence[Type]) -> list[str]:
    """The type variables of a container parameter that no other data parameter has."""
    if not (isinstance(parameter, TCon) and parameter in data):
        return []
    mentions = [name for each in data for name in variables(each)]
    return [name for name in variables(parameter) if mentions.count(name) == 1]


def _in_order(types: Iterable[Type]) -> tuple[Type, ...]:
    """Smallest first, and Int before all: the first instance is the one that defaults to."""
    return tuple(sorted(set(types), key=lambda t: (t != INT, len(list(parts(t))), str(t))))


@lru_cache(maxsize=64)
def _results(library: Library) -> frozenset[Type]:
    results = (signature(component.scheme.type)[1] for component in library.components)
    return frozenset(part for result in results for part in parts(result))
