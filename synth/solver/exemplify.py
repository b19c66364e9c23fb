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
from synth.spec.spec import Inputs

SAMPLES = 400

_Split = tuple[int, ...]
"""For each program, the position of the first that gives the same output."""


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
    """Up to `count` inputs that each split the programs in another way.

    They are those in `like`, or a few edits away. Random ones serve only if none of these does.
    After those in `like` come those that part the first program from the earliest of the others.
    """
    if len(programs) < 2:
        return []
    like, parameters = tuple(like), _shared_parameters(programs)
    near = list(variations(like, SAMPLES // 2, seed))
    found = _splitting(programs, like, near, variations(near, SAMPLES // 2, seed))
    found = found or _splitting(programs, sample_inputs(parameters, SAMPLES, seed, like=like))

    def urgency(split: _Split) -> tuple[bool, list[bool]]:
        return found[split].inputs not in like, [each == 0 for each in split]

    return [found[split] for split in sorted(found, key=urgency)[:count]]


def _splitting(programs: Sequence[Program], *groups: Iterable[Inputs]) -> dict[_Split, Difference]:
    """For each split of the programs, the most telling input of the first group that has one."""
    splits: dict[_Split, Difference] = {}
    for group in groups:
        tried = (Difference(each, tuple(p.run(*each) for p in programs)) for each in group)
        for row in sorted(tried, key=_telling):
            outputs = [freeze(output) for output in row.outputs]
            if any(split := tuple(map(outputs.index, outputs))):
                splits.setdefault(split, row)
    return splits


def _shared_parameters(programs: Sequence[Program]) -> tuple[Type, ...]:
    for program in programs:
        if all(match(other.type, program.type) is not None for other in programs):
            return signature(program.type)[0]
    types = " and ".join(dict.fromkeys(str(program.type) for program in programs))
    raise InputError(f"programs of different types cannot be compared: {types}")


def _telling(row: Difference) -> tuple[int, int, int]:
    """Most different values first; then few failures or blanks; then what is easiest to read."""
    values = [output for output in row.outputs if output is not FAIL]
    solid = sum(value != "" for value in values)
    shown = repr([value for value in row.inputs if not callable(value)])
    return -len(set(map(freeze, values))), -solid, len(shown) + 5 * shown.count("\\")
