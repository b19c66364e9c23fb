"""The items of a list, as the columns of a scope, where no output belongs to any one item."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from attrs import frozen

from synth.lang.types import TCon, Type
from synth.solver.derivation import Row
from synth.solver.goal import Goal
from synth.solver.moves.conditions import ALONE, MOST_COLUMNS, Conditions, Truths, truths_of
from synth.solver.moves.lambdas import INNER_FUNDS
from synth.solver.table import Ints

if TYPE_CHECKING:
    from synth.solver.scope import Scope

SAMPLED = MOST_COLUMNS // 2
CHECKED = 8
"""Programs that fit the examples with room among the columns are tried on the others."""
CHECKED_PER_FUEL = 4
"""If there was room for none."""


@frozen
class Items:
    scope: Scope
    """Its last variable is the item."""
    spans: list[tuple[slice, Any]]
    """For each example that there was room for, its columns and its output."""

    @classmethod
    def of(cls, outer: Scope, goal: Goal, source: Row, result: Type, fuel: float) -> Items | None:
        inputs: list[tuple[Any, ...]] = []
        spans = []
        for column, output in goal.exact.items():
            items = source.table.values(source.row)[column]
            if len(inputs) + len(items) <= MOST_COLUMNS:
                spans.append((slice(len(inputs), len(inputs) + len(items)), output))
                inputs += [(*outer.inputs[column], item) for item in items]
        if not inputs:  # some items of each example can still tell programs apart
            for column in goal.exact:
                context = tuple(map(_unless_long, outer.inputs[column]))
                items = source.table.values(source.row)[column][: SAMPLED // len(goal.exact)]
                inputs += [(*context, item) for item in items]
        if not inputs:
            return None
        assert isinstance(source.table.type, TCon)
        scope = outer.inner(outer.arguments + source.table.type.arguments, inputs, result)
        scope.fund(INNER_FUNDS * fuel)
        return cls(scope, spans)

    def tests(self, fuel: float, bound: float) -> tuple[Conditions, Ints, Truths]:
        """The indices of those that are defined on every item, and their truths [column, index]."""
        width = len(self.scope.inputs)
        tests = Conditions(self.scope, range(width), ALONE * fuel, bound)
        defined = np.flatnonzero(np.bitwise_count(tests.passes | tests.fails) == width)
        return tests, defined, truths_of(tests.passes[defined], width)

    def checks(self, fuel: float) -> int:
        return CHECKED if self.spans else CHECKED + int(CHECKED_PER_FUEL * fuel)


def _unless_long(value: Any) -> Any:
    """A body that went through the whole list for each item would take too long to check."""
    return value[:0] if isinstance(value, str | list) and len(value) > MOST_COLUMNS else value
