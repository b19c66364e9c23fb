"""Tasks for the guide to learn from: programs drawn from the enumerator, with their examples."""

from collections.abc import Iterator
from random import Random
from typing import Any

from attrs import evolve, frozen

from primitives.values import FAIL
from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget, Stopped
from synth.enumerator.level import Level
from synth.enumerator.probes import sample_inputs
from synth.lang.terms import Term, abstract, spine
from synth.lang.types import Type, signature
from synth.library import Component, Library
from synth.neural.clues import Example
from synth.solver.pruning import specialised

_INPUTS = 16
_EFFORT = 60_000
_MAX_COST = 12
_DRAWN = 40
_KEPT = 10


@frozen
class Dream:
    examples: list[Example]
    used: tuple[Component, ...]


def dreams(library: Library, type: Type, random: Random) -> Iterator[Dream]:
    """Some programs of each cost, from a random part of the library.

    A small part is searched much deeper than the whole could be, and gives rare lines their turn.
    """
    share = random.uniform(0.3, 0.8)
    part = Library(
        evolve(each, cost=min(each.cost, random.randint(1, 2)))
        for each in specialised(library, type).components
        if random.random() < share / each.cost**1.5
    )
    arguments, result = signature(type)
    inputs = random.sample(
        sample_inputs(arguments, 42, random.getrandbits(30), library.components), _INPUTS
    )
    if random.random() < 0.7:  # people seldom write examples with negative numbers
        inputs = [_natural(row) for row in inputs]
    bank = Bank(part, arguments, inputs, [result], max_nesting=1, budget=Budget(effort=_EFFORT))
    for level in _levels(bank, result):
        for body, outputs in _varied(level, random):
            examples = [pair for pair in zip(inputs, outputs, strict=True) if pair[1] is not FAIL]
            if len(examples) > _INPUTS / 2 and any(y != examples[0][1] for _, y in examples):
                used = library.tiling.cover(abstract(body, len(arguments)), type).used
                yield Dream(random.sample(examples, random.randint(3, len(examples))), used)


def _levels(bank: Bank, result: Type) -> Iterator[Level]:
    for cost in range(1, _MAX_COST + 1):
        if bank.exhausted(result, cost):
            return
        try:
            yield bank.level(result, cost)
        except Stopped:
            yield bank.partial_level(result, cost)
            return


def _varied(level: Level, random: Random) -> Iterator[tuple[Term, list[Any]]]:
    """Rows with different heads, since a few prolific heads fill most of a level."""
    drawn = random.sample(range(len(level)), min(len(level), _DRAWN))
    rows = list({spine(level.term(row))[0]: row for row in drawn}.values())[:_KEPT]
    return zip(map(level.term, rows), level.values(rows) if rows else [], strict=True)


def _natural(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_natural, value))
    return abs(value) if type(value) in (int, float) else value
