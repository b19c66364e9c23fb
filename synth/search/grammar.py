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
    TCon,
    TVar,
    Type,
    holds_function,
    is_function,
    list_of,
    parts,
    signature,
    tuple_of,
    variables,
)
from synth.lang.unify import match, substitute
from synth.library import Library
from synth.native.operations import Operation, machine_code

Bindings = dict[str, Type]


@frozen
class Slot:
    """An argument: a term of `type`, under lambdas that bind variables of the types `binders`."""

    binders: tuple[Type, ...]
    type: Type
    solid: bool = False
    """Hollow terms are no use here: `length []` is the same at every type of list."""


@define(eq=False, slots=False)
class Head:
    term: Term
    type: Type
    cost: int
    slots: tuple[Slot, ...]
    hollow: bool = False
    """A constant of many types, such as `[]`."""

    def __attrs_post_init__(self) -> None:
        self.least_cost = self.cost + len(self.slots)
        self.first_order = not any(slot.binders for slot in self.slots)
        # Data before lambdas, whose scopes are then filled only if the data exists.
        self.order = sorted(range(len(self.slots)), key=lambda i: bool(self.slots[i].binders))

    @cached_property
    def operation(self) -> Operation:
        return Operation(self.term, self.type)


def plain_head(term: Term, type: Type, cost: int) -> Head:
    return Head(term, type, cost, tuple(Slot(*signature(each)) for each in signature(type)[0]))


@lru_cache(maxsize=64)
def grammar_for(library: Library, types: frozenset[Type], opaque: frozenset[str]) -> Grammar:
    """For a query with these types. Its `opaque` type variables have neither Eq nor Ord."""
    asked = _in_order(part for type in types for part in parts(type))
    declared = [type for type in _results(library) if not variables(type)]
    data = [type for type in asked if not holds_function(type)]
    items = [type.arguments[0] for type in data if isinstance(type, TCon) and type.name == "[]"]
    pairs = [tuple_of(left, right) for left in items for right in items]
    paired = any(isinstance(type, TCon) and type.name == "()" for type in _results(library))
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
        self._heads: dict[Type, list[Head]] = {}

    def heads(self, result: Type) -> list[Head]:
        if result not in self._heads:
            self._heads[result] = self.instances(self.library.components, result)
        return self._heads[result]

    def instances(self, components: Iterable[Component], result: Type) -> list[Head]:
        return [head for component in components for head in self._instances(component, result)]

    def _instances(self, component: Component, result: Type) -> Iterator[Head]:
        scheme = component.scheme
        parameters, declared = signature(scheme.type)
        fixed = match(declared, result)
        if fixed is None:
            return
        data = [parameter for parameter in parameters if not is_function(parameter)]
        # A function can be an input, or part of one, but search never builds one into data.
        bare = {each.name for each in [*data, declared] if isinstance(each, TVar)}
        bare |= {each.name for p in parameters if isinstance(each := signature(p)[1], TVar)}
        first = True
        for bindings in self._choices(data, variables(scheme.type), fixed, set(parts(result))):
            if any(is_function(bindings[name]) for name in bare):
                continue
            if not all(self._comparable(bindings[name]) for name in scheme.comparable):
                continue
            slots = tuple(
                Slot(
                    *signature(substitute(parameter, bindings)),
                    solid=not first and _alone_decides(parameter, data, fixed),
                )
                for parameter in parameters
            )
            hollow = not parameters and bool(bindings)
            type = substitute(scheme.type, bindings)
            yield Head(component.term, type, component.cost, slots, hollow)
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


def _alone_decides(parameter: Type, data: Sequence[Type], fixed: Bindings) -> bool:
    """Whether a container parameter is the only data to bear on some type variable."""
    mentions = [name for each in data for name in variables(each)]
    return (
        isinstance(parameter, TCon)
        and parameter in data
        and any(name not in fixed and mentions.count(name) == 1 for name in variables(parameter))
    )


def _in_order(types: Iterable[Type]) -> tuple[Type, ...]:
    """Smallest first, and Int before all: the first instance is the one that defaults to."""
    return tuple(sorted(set(types), key=lambda t: (t != INT, len(list(parts(t))), str(t))))


@lru_cache(maxsize=64)
def _results(library: Library) -> frozenset[Type]:
    results = (signature(component.scheme.type)[1] for component in library.components)
    return frozenset(part for result in results for part in parts(result))
