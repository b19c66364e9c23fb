"""Principal typings, which are built from the leaves up and remembered.

A term's typing follows from the typings of its parts alone. Programs are many but their typings
are few, so inference is nearly always one look-up for each part, and unification is rare.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import define

from synth.errors import InputError
from synth.lang.types import TVar, Type, arrow
from synth.lang.unify import Unifier, substitute, unknowns

remembered = lru_cache(maxsize=2**11)
"""Larger memos hit little more often, and make each pass of the garbage collector longer."""
Instance = tuple[Type, ...]
"""A type for each unknown of a typing."""


@define(eq=False)
class Typing:
    """Equal ones are one object. Their unknowns are numbered in order of appearance."""

    type: Type
    free: tuple[tuple[int, Type], ...]
    """The free variables, by index, and the types that they must have."""
    watched: tuple[tuple[Hashable, Type], ...]
    """The types of some leaves, from left to right, for as long as they hold an unknown."""
    unknowns: tuple[str, ...]


@define(eq=False)
class Step:
    """One use of a rule of inference."""

    typing: Typing
    premises: tuple[Instance, ...]
    """The instance of each part's typing, in this typing's unknowns."""


class _Copy(NamedTuple):
    """A typing in the unknowns of one unifier."""

    type: Type
    free: dict[int, Type]
    watched: list[tuple[Hashable, Type]]
    instance: Instance


@remembered
def constant(type: Type, watch: Hashable = None) -> Step:
    """A leaf that has any instance of the type."""
    unifier = Unifier()
    type = unifier.instantiate(type)
    return _step(unifier, type, {}, [(watch, type)] if watch else [])


@remembered
def variable(index: int) -> Step:
    unifier = Unifier()
    return _step(unifier, type := unifier.fresh(), {index: type}, [])


@remembered
def abstraction(body: Typing) -> Step:
    unifier = Unifier()
    inner = _copy(body, unifier)
    type = arrow(inner.free.pop(0, unifier.fresh()), inner.type)
    free = {index - 1: needed for index, needed in inner.free.items()}
    return _step(unifier, type, free, inner.watched, inner)


@remembered
def application(function: Typing, argument: Typing) -> Step:
    unifier = Unifier()
    left, right = _copy(function, unifier), _copy(argument, unifier)
    parameter, result = unifier.fresh(), unifier.fresh()
    _require(unifier, arrow(parameter, result), left.type)
    _require(unifier, parameter, right.type)
    for index in left.free.keys() & right.free.keys():
        _require(unifier, left.free[index], right.free[index])
    return _step(unifier, result, left.free | right.free, left.watched + right.watched, left, right)


@remembered
def annotation(typing: Typing, type: Type) -> Step:
    """The variables of `type` are rigid."""
    unifier = Unifier()
    inner = _copy(typing, unifier)
    _require(unifier, type, inner.type)
    return _step(unifier, type, inner.free, inner.watched, inner)


@remembered
def specialised(step: Step, instance: Instance) -> tuple[Type, tuple[Instance, ...]]:
    """The term's type at an instance of its typing, and the instances of its parts."""
    bindings = dict(zip(step.typing.unknowns, instance, strict=True))

    def filled(type: Type) -> Type:
        return Unifier().resolve(substitute(type, bindings))  # which holds it to the limit of size

    return filled(step.typing.type), tuple([tuple(map(filled, part)) for part in step.premises])


def _copy(typing: Typing, unifier: Unifier) -> _Copy:
    fresh = {name: unifier.fresh() for name in typing.unknowns}
    return _Copy(
        substitute(typing.type, fresh),
        {index: substitute(type, fresh) for index, type in typing.free},
        [(leaf, substitute(type, fresh)) for leaf, type in typing.watched],
        tuple(fresh.values()),
    )


def _require(unifier: Unifier, expected: Type, actual: Type) -> None:
    if not unifier.unify(expected, actual):
        wanted, found = unifier.resolve(expected), unifier.resolve(actual)
        raise InputError(f"ill-typed term: expected {wanted}, found {found}")


def _step(
    unifier: Unifier,
    type: Type,
    free: dict[int, Type],
    watched: Iterable[tuple[Hashable, Type]],
    *parts: _Copy,
) -> Step:
    type = unifier.resolve(type)
    free = {index: unifier.resolve(free[index]) for index in sorted(free)}
    resolved = dict.fromkeys((leaf, unifier.resolve(held)) for leaf, held in watched)
    watched = [(leaf, held) for leaf, held in resolved if unknowns([held])]
    premises = [list(map(unifier.resolve, part.instance)) for part in parts]

    shown = _numbered("?", unknowns([type, *free.values(), *(held for _, held in watched)]))
    # Nothing constrains the unknowns that only the parts have, so two steps may name theirs alike.
    hidden = unknowns(held for premise in premises for held in premise)
    names = _numbered("?_", [name for name in hidden if name not in shown]) | shown
    typing = _interned(
        substitute(type, names),
        tuple([(index, substitute(needed, names)) for index, needed in free.items()]),
        tuple([(leaf, substitute(held, names)) for leaf, held in watched]),
        tuple([unknown.name for unknown in shown.values()]),
    )
    return Step(typing, tuple([tuple([substitute(t, names) for t in each]) for each in premises]))


def _numbered(prefix: str, names: Sequence[str]) -> dict[str, Type]:
    return {name: TVar(f"{prefix}{number}") for number, name in enumerate(names)}


_interned = remembered(Typing)
