"""Which components, at which instances of their types, can head a term of each type.

A polymorphic component has endlessly many instances. Search uses those whose arguments have
types in a finite universe, made from the types of the query and of the library.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from attrs import frozen

from synth.enumerator.head import Bindings, Head, Shape, slot_for
from synth.enumerator.native.operations import makes_functions
from synth.lang.types import (
    INT,
    Scheme,
    TCon,
    TVar,
    Type,
    holds_function,
    is_function,
    is_tuple,
    list_of,
    parts,
    signature,
    tuple_of,
    variables,
)
from synth.lang.unify import match
from synth.library import Library
from synth.library.component import Component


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


class Grammar:
    """The heads of one library. The universe is the `elements`, and lists and Maybes of them."""

    def __init__(
        self, library: Library, elements: tuple[Type, ...], opaque: frozenset[str]
    ) -> None:
        self.library = library
        self._elements = elements
        self._opaque = opaque
        wrapped = [TCon(name, (type,)) for name in ("[]", "Maybe") for type in elements]
        self._universe = dict.fromkeys([*elements, *wrapped])
        self._heads: dict[tuple[Type, float], list[Head]] = {}
        self._instances: dict[Type, list[list[Head] | None]] = {}
        self._shapes: dict[tuple[Scheme, Type], list[Shape]] = {}
        self._fits: dict[tuple[Type, tuple[Type | None, ...]], list[Bindings]] = {}

    def heads(self, result: Type, cost: float) -> list[Head]:
        """The library's heads for a term of this type and at most this cost, in its order."""
        if (heads := self._heads.get((result, cost))) is None:
            heads, makers = [], _makers(self.library, result.name)
            instances = self._instances.setdefault(result, [None] * len(makers))
            for place, (component, least_cost) in enumerate(makers):
                if least_cost <= cost:
                    if (found := instances[place]) is None:
                        found = instances[place] = self.instances(component, result)
                    heads += found
            self._heads[result, cost] = heads  # only when whole: other searches share it
        return heads

    def instances(self, component: Component, result: Type) -> list[Head]:
        """The component at each instance of its type that gives this result."""
        if (shapes := self._shapes.get(key := (component.scheme, result))) is None:
            shapes = self._shapes[key] = list(self._instantiate(_pattern(key[0]), result))
        heads = [Head(component.term, component.cost, shape) for shape in shapes]
        if heads and holds_function(result):
            return [head for head in heads if not makes_functions(head.term, head.shape.type)]
        return heads

    def _instantiate(self, pattern: _Pattern, result: Type) -> Iterator[Shape]:
        fixed = match(pattern.result, result)
        if fixed is None:
            return
        choices = [fixed]
        for parameter in pattern.deciders:
            choices = [
                bindings | more
                for bindings in choices
                for more in self._ways_to_fit(parameter, bindings, result)
            ]
        needed = pattern.bound  # `[]` is of no use as the only source of these variables' values
        for bindings in choices:
            if any(is_function(bindings[name]) for name in pattern.bare):
                continue
            if not all(self._comparable(bindings[name]) for name in pattern.comparable):
                continue
            data = [
                slot_for(parameter, bindings, pattern.rearranges or not needed.isdisjoint(names))
                for parameter, names in pattern.supplies
            ]
            yield Shape(pattern.parameters, bindings, tuple(data), result, pattern.gathers)
            needed = needed | (bindings.keys() - fixed.keys())

    def _comparable(self, type: Type) -> bool:
        return self._opaque.isdisjoint(variables(type)) and not holds_function(type)

    def _ways_to_fit(self, parameter: Type, bindings: Bindings, result: Type) -> list[Bindings]:
        """The further bindings that put a parameter in the universe, or else within the result."""
        known = tuple(map(bindings.get, variables(parameter)))
        if None not in known:
            type = slot_for(parameter, bindings).parameter
            fits = type in self._universe or type == parameter or type in parts(result)
            return [{}] * fits
        if (ways := self._fits.get((parameter, known))) is None:
            own = {name: bindings[name] for name in variables(parameter) if name in bindings}
            types = self._elements if isinstance(parameter, TVar) else self._universe
            ways = [way for type in types if (way := match(parameter, type, own))]
            self._fits[parameter, known] = ways
        return ways


_shared_grammar = lru_cache(maxsize=64)(Grammar)


@frozen
class _Pattern:
    """What a scheme's instances have in common."""

    parameters: tuple[Type, ...]
    result: Type
    comparable: frozenset[str]
    deciders: list[Type]
    """Its data parameters, and then the variables that only functions mention."""
    bare: set[str]
    """These cannot be functions: one can be an input, but search never builds one into data."""
    supplies: list[tuple[Type, list[str]]]
    """Each data parameter, and if it is a container the variables that no other has.

    `[]` is no use as a function's only supply of values, as in `map f []`; nor at any instance
    but the first where its type makes no difference, as in `length []`.
    """
    bound: set[str]
    """The variables that function parameters take."""
    rearranges: bool
    """It takes just a list, and gives an item or a list of them. So `[]` gives nothing new."""
    gathers: bool
    """Its result's items all come from lists that a lambda gives. So `\\_ -> []` gives `[]`."""


@lru_cache(maxsize=4096)
def _pattern(scheme: Scheme) -> _Pattern:
    parameters, result = signature(scheme.type)
    data = [parameter for parameter in parameters if not is_function(parameter)]
    decided = variables(tuple_of(*data, result))
    mentions = [name for each in data for name in variables(each)]
    results = [result, *(signature(parameter)[1] for parameter in parameters)]
    is_generic_list = result in [list_of(TVar(name)) for name in variables(result)]
    sources = [each for each in parameters if {*variables(each)} & {*variables(result)}]
    return _Pattern(
        parameters,
        result,
        scheme.comparable,
        [*data, *(TVar(name) for name in variables(scheme.type) if name not in decided)],
        {each.name for each in results if isinstance(each, TVar)},
        [
            (each, [name for name in variables(each) if mentions.count(name) == 1])
            if isinstance(each, TCon)
            else (each, [])
            for each in data
        ],
        {name for p in parameters for each in signature(p)[0] for name in variables(each)},
        (is_generic_list and parameters == (result,))
        or (isinstance(result, TVar) and parameters == (list_of(result),)),
        is_generic_list
        and len(parameters) - len(data) == len(sources) == 1
        and is_function(sources[0])
        and signature(sources[0])[1] == result,
    )


@lru_cache(maxsize=1024)
def _makers(library: Library, constructor: str) -> list[tuple[Component, int]]:
    """The components whose result can have it outermost, each with the least cost of a call."""
    signatures = ((each, *signature(each.scheme.type)) for each in library.components)
    return [
        (component, component.cost + len(parameters))
        for component, parameters, result in signatures
        if isinstance(result, TVar) or result.name == constructor
    ]


def _in_order(types: Iterable[Type]) -> tuple[Type, ...]:
    """Smallest first, and Int before all: the first instance is the one that defaults to."""
    return tuple(sorted(set(types), key=lambda t: (t != INT, len(list(parts(t))), str(t))))


@lru_cache(maxsize=64)
def _results(library: Library) -> frozenset[Type]:
    results = (signature(component.scheme.type)[1] for component in library.components)
    return frozenset(part for result in results for part in parts(result))
