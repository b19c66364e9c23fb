"""The least or greatest of several rows: none passes the outputs, and one always meets them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from primitives import logic
from synth.enumerator.bank import FAILED
from synth.lang.types import INT
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.witness_index import Use

MOST_OPERANDS = 5


@rule("extremes", logic.smaller, logic.larger)
def extremes(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type == INT:
        for sign, primitive in [(1, logic.smaller), (-1, logic.larger)]:
            for use in context.uses(primitive, INT, bound):
                yield Subproblem(partial(_cover, context, use, sign, goal))


def _cover(
    context: Context, use: Use, sign: int, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    """Takes the row that meets most of the open columns for its cost, until none is open."""
    index, columns = context.index(INT, bound - use.cost - 1), list(goal.exact)
    keys = index.keys[columns, : scanned(effort)]
    context.meter.sweep(keys.size)
    gaps = sign * (keys - np.array([*goal.exact.values()])[:, None])
    rows = np.flatnonzero(((keys != FAILED) & (gaps >= 0)).all(axis=0))
    meets, is_open = gaps[:, rows] == 0, np.ones(len(columns), np.bool_)
    found: Derivation | None = None
    for _ in range(min(MOST_OPERANDS, len(columns) // 2) if meets.any(axis=1).all() else 0):
        best = (meets[is_open].sum(axis=0) / (index.costs[rows] + use.cost)).argmax()
        operand = Row.of(index, rows[best], columns)
        found = Node.of(use.head, use.cost, found, operand) if found else operand
        is_open &= ~meets[:, best]
        if not is_open.any():
            return found if found.cost < bound else None
    return None
