"""The calls of a function along a list, as the columns of a context, where no result is known."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from synth.lang.types import Type, is_list, signature
from synth.solver.context import Context
from synth.solver.derivation import Row
from synth.solver.goal import Goal
from synth.solver.index import Ints
from synth.solver.limits import CHECKED
from synth.solver.rules.conditions import ALONE, MOST_COLUMNS, Conditions, Truths, truths_of
from synth.solver.rules.lambdas import INNER_FUNDS
from synth.solver.witness_index import Use

SEES_ALL = 10_000
SAMPLED = MOST_COLUMNS // 2
CHECKED_PER_EFFORT = 4
"""If there was room for none."""

Arguments = Mapping[int, Sequence[tuple[Any, ...]]]
"""For each example's column, those of each call."""


def each_of(source: Row, goal: Goal) -> Arguments:
    lists = source.index.values(source.row)
    return {column: [(item,) for item in lists[column]] for column in goal.exact}


@frozen
class Items:
    context: Context
    """Its last variables are the function's own."""
    spans: list[tuple[list[int], Any]]
    """For each example that there was room for, the column of each call, and the output."""

    @classmethod
    def of(
        cls,
        outer: Context,
        use: Use,
        goal: Goal,
        calls: Arguments,
        effort: float,
        sees: int = SEES_ALL,
    ) -> Items | None:
        """The function is the first parameter of `use`. It `sees` outer lists up to that length."""
        known: dict[str, int] = {}
        inputs: list[tuple[Any, ...]] = []

        def column_of(column: int, call: tuple[Any, ...]) -> int:
            context = zip(outer.inputs[column], outer.arguments, strict=True)
            row = (*(_emptied(value, type, sees) for value, type in context), *call)
            if (place := known.setdefault(repr(row), len(inputs))) == len(inputs):
                inputs.append(row)
            return place

        spans = [
            ([column_of(column, call) for call in own], goal.exact[column])
            for column, own in calls.items()
            if len(inputs) + len(own) <= MOST_COLUMNS
        ]
        if not inputs:  # some calls of each example can still tell programs apart
            sees, spans = min(sees, MOST_COLUMNS), []
            for column, own in calls.items():
                for call in own[: SAMPLED // len(calls)]:
                    column_of(column, call)
        if not inputs:
            return None
        parameters, result = signature(use.parameters[0])
        context = outer.inner(outer.arguments + parameters, inputs, result)
        context.fund(INNER_FUNDS * effort)
        return cls(context, spans)

    def tests(self, effort: float, bound: float) -> tuple[Conditions, Ints, Truths]:
        """The indices of those that are defined on every item, and their truths [column, index]."""
        width = len(self.context.inputs)
        tests = Conditions(self.context, range(width), ALONE * effort, bound)
        defined = np.flatnonzero(np.bitwise_count(tests.passes | tests.fails) == width)
        return tests, defined, truths_of(tests.passes[defined], width)

    def checks(self, effort: float) -> int:
        return CHECKED if self.spans else CHECKED + int(CHECKED_PER_EFFORT * effort)


def _emptied(value: Any, type: Type, longest: int) -> Any:
    """A body that went through a long list for each item would take too long to check."""
    return value[:0] if is_list(type) and len(value) > longest else value
