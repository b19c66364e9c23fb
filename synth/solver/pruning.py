"""Leaner libraries to start a search with. Only the default library's lines are trimmed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain

from attrs import evolve

from primitives.logic import choose
from synth.lang.terms import Ref, Term
from synth.lang.types import (
    BOOL,
    Scheme,
    TCon,
    Type,
    holds_function,
    is_function,
    is_tuple,
    parts,
    signature,
    variables,
)
from synth.library import Component, Library
from synth.solver.witness_index import instances, universe_of
from synth.spec.spec import Spec

SMALL = 30
"""Lines of a library."""
MOST_TYPES = 8
"""With more, the instances would outnumber what the bank makes by itself."""
RARE = 3
"""A higher-order line of this cost or more has all its variables stand for the same type."""

_EVERYDAY = {"->", "[]", "Int", "Bool"}


@cache
def _default_costs() -> dict[tuple[Term, Scheme], int]:
    return {(each.term, each.scheme): each.cost for each in Library.of(None).components}


def _added(library: Library) -> list[Component]:
    return [each for each in library.components if (each.term, each.scheme) not in _default_costs()]


def _kinds(type: Type) -> set[str]:
    return {part.name for part in parts(type) if isinstance(part, TCon)} - _EVERYDAY


def stages(library: Library, spec: Spec, *, literals: bool) -> list[tuple[Library, Library]]:
    """Pairs of libraries, for deduction and for the bank, each wider than the one before."""
    whole = (library, library)
    lean = (_relevant(library, spec.type), specialised(library, spec.type)) if literals else whole
    branchless = [
        (deduced, without_branches(enumerated) if spec.examples else enumerated)
        for deduced, enumerated in (lean, whole)
    ]
    return list(dict.fromkeys([*branchless, whole]))


@lru_cache(maxsize=64)
def _relevant(library: Library, type: Type) -> Library:
    """Less the lines about kinds of data that nothing else mentions, such as text among numbers."""
    mentioned = [*universe_of([type]), *(each.scheme.type for each in _added(library))]
    present = {kind for each in mentioned for kind in _kinds(each)}
    return Library(each for each in library.components if _kinds(each.scheme.type) <= present)


@lru_cache(maxsize=64)
def specialised(library: Library, type: Type) -> Library:
    """The relevant lines, at only the types in play: each one multiplies a bank's tables."""
    library = _relevant(library, type)
    parameters, result = signature(type)
    if variables(type) or any(map(holds_function, parameters)):
        return library
    made = (signature(each.scheme.type)[1] for each in _added(library))
    results = [each for each in (result, *made) if each != BOOL and not variables(each)]
    universe = universe_of([*parameters, *results])
    if len(universe) > MOST_TYPES:
        return library

    def lines(component: Component) -> Iterator[Component]:
        own, _ = signature(component.scheme.type)
        cost = _default_costs().get((component.term, component.scheme))
        if cost is None or not own:
            yield component
            return
        rare = cost >= RARE and any(map(is_function, own))
        for choice in [(each,) for each in universe] if rare else [universe]:
            for instance in instances(component.scheme, {}, choice):
                if all(part in universe for part in parts(instance) if is_tuple(part)):
                    yield evolve(component, scheme=Scheme(instance))

    cheapest: dict[tuple[Term, Scheme], Component] = {}
    for line in chain.from_iterable(map(lines, library.components)):
        rival = cheapest.get((line.term, line.scheme), line)
        cheapest[line.term, line.scheme] = min(rival, line, key=lambda each: each.cost)
    return Library(cheapest.values())


@lru_cache(maxsize=64)
def without_branches(library: Library) -> Library:
    """Conditionals would swamp the bank, and case splitting finds them sooner."""
    parameters = (each for line in library.components for each in signature(line.scheme.type)[0])
    if len(library) <= SMALL and any(map(is_function, parameters)):
        return library  # it has few ways to work but by branching inside a fold
    return Library(each for each in library.components if each.term != Ref(choose))
