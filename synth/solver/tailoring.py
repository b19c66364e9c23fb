"""Leaner libraries to grow banks from. Deduction still sees the whole one."""

from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve

from primitives.inverse import Role
from synth.lang.types import BOOL, Scheme, TCon, Type, is_function, parts, signature, variables
from synth.library import Component, Library
from synth.solver.rulebook import declarations, instances, universe_of

_EVERYDAY = {"->", "[]", "Int", "Bool"}
SMALL = 30
RARE = 3
"""A higher-order line of this cost or more is tried at few types."""


def _kinds(type: Type) -> set[str]:
    return {part.name for part in parts(type) if isinstance(part, TCon)} - _EVERYDAY


@lru_cache(maxsize=64)
def tailored(library: Library, type: Type) -> Library:
    """The default library's lines, only at the types that the problem or other lines mention.

    Text is seldom of use among numbers, and each further type multiplies the bank's tables.
    """
    default = {(each.term, each.scheme) for each in Library.of(None).components}
    added = [each for each in library.components if (each.term, each.scheme) not in default]
    present = _kinds(type).union(*(_kinds(each.scheme.type) for each in added))
    parameters, result = signature(type)
    results = [result, *(signature(each.scheme.type)[1] for each in added)]
    universe = universe_of(
        [*parameters, *(t for t in results if t != BOOL and (t is result or not variables(t)))]
    )
    takes_functions = any(is_function(part) for each in parameters for part in parts(each))

    def lines(component: Component) -> Iterator[Component]:
        own, _ = signature(component.scheme.type)
        if not _kinds(component.scheme.type) <= present:
            return
        if takes_functions or not own or component in added or variables(type):
            yield component
            return
        rare = component.cost >= RARE and any(map(is_function, own))
        for choice in [(each,) for each in universe] if rare else [universe]:
            for instance in instances(component.scheme, {}, choice):
                yield evolve(component, scheme=Scheme(instance))

    return Library(line for component in library.components for line in lines(component))


@lru_cache(maxsize=64)
def without_branches(library: Library) -> Library:
    """Conditionals would swamp the bank, and case splitting finds them sooner."""
    parameters = (each for line in library.components for each in signature(line.scheme.type)[0])
    if len(library) <= SMALL and any(map(is_function, parameters)):
        return library  # it has few ways to work but by branching inside a fold
    return Library(each for each in library.components if Role.BRANCH not in declarations(each))
