"""Step functions: a few constants, each for one range of a number, as marks give grades."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from primitives import logic
from synth.lang.types import BOOL, Type
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import NUMERIC_TYPES, varying
from synth.solver.limits import CHECKED, DEAREST_SOURCE
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.comparisons import compared, comparison
from synth.solver.witness_index import Use


@rule("bands", logic.choose)
def bands(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """With two examples of each constant, it is unlikely that a number sorts them by chance."""
    counts = np.unique([*map(repr, goal.exact.values())], return_counts=True)[1]
    is_labelled = goal.type != BOOL and len(counts) > 1 and counts.min() > 1
    for type in NUMERIC_TYPES if is_labelled and context.setting.literals is not None else ():
        if less := comparison(context, logic.less, type):
            yield Subproblem(partial(_fit, context, less, goal))


def _fit(context: Context, less: Use, goal: Goal, effort: float, bound: float) -> Derivation | None:
    columns, outputs = list(goal.exact), list(goal.exact.values())
    kinds, labels = np.unique([*map(repr, outputs)], return_inverse=True)
    index = context.index(less.parameters[0], DEAREST_SOURCE + 1)
    keys = index.ordinals(columns, scanned(effort))
    context.meter.sweep(keys.size)
    rows = varying(keys)
    rows = rows[index.costs[rows] <= DEAREST_SOURCE]
    changes = np.count_nonzero(np.diff(labels[keys[:, rows].argsort(axis=0)], axis=0), axis=0)
    for row in rows[changes == len(kinds) - 1][:CHECKED].tolist():
        numbers = [index.values(row)[column] for column in columns]
        points = sorted(zip(numbers, outputs, strict=True), key=itemgetter(0))
        found = _chain(context, less, Row.of(index, row, columns), points, goal.type)
        if found and found.cost < bound:
            return found
    return None


def _chain(
    context: Context, less: Use, number: Row, points: list[tuple[Any, Any]], type: Type
) -> Derivation | None:
    """`if` the number is below the first gap `then` the first output, `else` the same again."""
    choose = context.use(logic.choose, type)
    assert choose is not None
    numbers, outputs = zip(*points, strict=True)
    found = literal(outputs[-1], type)
    for at in reversed(range(1, len(points))):
        if outputs[at - 1] != outputs[at]:
            if numbers[at - 1] == numbers[at]:
                return None
            test = compared(context, less, number, numbers, at, is_above=False)
            found = Node.of(choose.head, choose.cost, test, literal(outputs[at - 1], type), found)
    return found
