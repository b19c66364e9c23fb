"""Inputs on which programs differ: what the user should say next to choose between them."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from primitives.values import FAIL
from synth.enumerator.probes import sample_inputs
from synth.errors import InputError
from synth.lang.types import Type, signature
from synth.lang.unify import match
from synth.lang.values import freeze
from synth.program import Program
from synth.solver.variations import variations

SAMPLES = 400


@frozen
class Difference:
    inputs: tuple[Any, ...]
    outputs: tuple[Any, ...]
    """One for each program; FAIL where it is undefined."""


def exemplify(
    first: Program, second: Program, *, like: Iterable[tuple[Any, ...]] = (), seed: int = 0
) -> tuple[Any, ...] | None:
    """Arguments on which two programs differ, or None if sampling finds none.

    The arguments resemble those in `like`, such as the inputs of the examples.
    """
    found = differences([first, second], 1, like=like, seed=seed)
    return found[0].inputs if found else None


def differences(
    programs: Sequence[Program],
    count: int = 3,
    *,
    like: Iterable[tuple[Any, ...]] = (),
    seed: int = 0,
) -> list[Difference]:
    """Up to `count` inputs that each split the programs in another way; near `like` first."""
    if len(programs) < 2:
        return []
    like = tuple(like)
    sampled = sample_inputs(_shared_parameters(programs), SAMPLES, seed, like=like)
    rows = []
    for candidates in ([*like, *variations(like, SAMPLES // 2, seed)], sampled):
        tried = (Difference(each, tuple(p.run(*each) for p in programs)) for each in candidates)
        rows += sorted(tried, key=_telling)
    splits: dict[tuple[int, ...], Difference] = {}
    for row in rows:
        frozen_outputs = [freeze(output) for output in row.outputs]
        split = tuple(map(frozen_outputs.index, frozen_outputs))
        if any(split):
            splits.setdefault(split, row)
    return list(splits.values())[:count]


def _shared_parameters(programs: Sequence[Program]) -> tuple[Type, ...]:
    for program in programs:
        if all(match(other.type, program.type) is not None for other in programs):
            return signature(program.type)[0]
    types = " and ".join(dict.fromkeys(str(program.type) for program in programs))
    raise InputError(f"programs of different types cannot be compared: {types}")


def _telling(row: Difference) -> tuple[int, int, int]:
    """Most different values first; then few failures; then what is easiest to read."""
    values = [output for output in row.outputs if output is not FAIL]
    shown = repr([value for value in row.inputs if not callable(value)])
    return -len(set(map(freeze, values))), -len(values), len(shown) + 5 * shown.count("\\")
