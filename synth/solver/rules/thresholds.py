"""Goals of type Bool where some number is higher on all the true columns, or on all the false."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from primitives import logic
from synth.enumerator.bank import FAILED
from synth.lang.types import BOOL
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Rivals, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import NUMERIC_TYPES
from synth.solver.limits import CHECKED
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.comparisons import compared, comparison
from synth.solver.witness_index import Use


@rule("thresholds", logic.less)
def thresholds(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type == BOOL and {*goal.exact.values()} == {True, False}:
        for type in NUMERIC_TYPES if context.setting.literals is not None else ():
            if less := comparison(context, logic.less, type):
                yield Subproblem(partial(_separate, context, less, goal))


def _separate(
    context: Context, less: Use, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    columns, holds = list(goal.exact), np.array([*goal.exact.values()])
    index = context.index(less.parameters[0], bound - less.cost - 1)
    keys = index.ordinals(columns, scanned(effort))
    context.meter.sweep(keys.size)
    is_defined, yes, no = (keys != FAILED).all(axis=0), keys[holds], keys[~holds]
    is_above, is_below = yes.min(axis=0) > no.max(axis=0), yes.max(axis=0) < no.min(axis=0)
    found = []
    for row in np.flatnonzero(is_defined & (is_above | is_below))[:CHECKED].tolist():
        values = sorted(index.values(row)[column] for column in columns)
        number, below = Row.of(index, row, columns), int((holds != is_above[row]).sum())
        found.append(compared(context, less, number, values, below, is_above=is_above[row]))
    found.sort(key=lambda each: each.cost)
    return Rivals(found[0], found[1:]) if found and found[0].cost < bound else None
