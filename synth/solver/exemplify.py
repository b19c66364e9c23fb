"""Inputs on which programs differ: what the user should say next to choose between them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from primitives.values import FAIL
from synth.errors import InputError
from synth.lang.program import Program
from synth.lang.types import signature
from synth.lang.unify import match
from synth.lang.values import freeze
from synth.search.probes import sample_inputs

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
    """Up to `count` inputs that split the programs, each in another way, most telling first."""
    if len(programs) < 2:
        return []
    like = tuple(like)
    candidates = [*like, *sample_inputs(_shared_parameters(programs), SAMPLES, seed, like=like)]
    familiar = set("a9[](), '").union(*map(_marks, like))
    rows = [
        Difference(inputs, tuple(program.attempt(*inputs) for program in programs))
        for inputs in candidates
    ]
    splits: dict[tuple[int, ...], Difference] = {}
    for row in sorted(rows, key=lambda row: _telling(row, familiar)):
        frozen_outputs = [freeze(output) for output in row.outputs]
        split = tuple(map(frozen_outputs.index, frozen_outputs))
        if any(split):
            splits.setdefault(split, row)
    return list(splits.values())[:count]


def _shared_parameters(programs: Sequence[Program]) -> tuple[Any, ...]:
    for program in programs:
        if all(match(other.type, program.type) is not None for other in programs):
            return signature(program.type)[0]
    types = " and ".join(dict.fromkeys(str(program.type) for program in programs))
    raise InputError(f"programs of different types cannot be compared: {types}")


def _telling(row: Difference, familiar: set[str]) -> tuple[bool, int, int, int]:
    """First inputs like the user's own; then many different values, few failures, and brevity."""
    values = [output for output in row.outputs if output is not FAIL]
    marks = _marks(row.inputs)
    strange = not familiar.issuperset(marks) or bool(re.search("' | '[],]|''|  ", marks))
    return strange, -len(set(map(freeze, values))), -len(values), len(marks)


def _marks(inputs: tuple[Any, ...]) -> str:
    """The inputs written out, with an a for each letter and a 9 for each digit."""
    shown = repr([value for value in inputs if not callable(value)])
    return re.sub(r"\d", "9", re.sub(r"[^\W\d_]", "a", shown))
