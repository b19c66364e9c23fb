"""Intermediate values: a row that is close to the outputs becomes the input of a smaller problem.

Inverses work back from the end of a program. This works forward from its start, and so doubles the
bank's reach for chains of primitives that have no inverse, such as a series of cuts and deletions.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from primitives.inverses.fits import covers, has_same_members
from synth.cost.model import MODEL
from synth.lang.types import is_list
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Let, Row, cheaper
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, ranked, rule

LEAST_COST = 3
MOST_HOPS = 6
SMALLEST_HOP = 2
SHARE_HERE, SHARE_ONWARD = 0.5, 0.7
"""Of a hop's effort, for solving from its start and for the hops after it."""


@rule("intermediates", outermost=True)
def intermediates(
    goal: Goal, context: Context, effort: float, bound: float
) -> Iterator[Subproblem]:
    if is_list(goal.type):
        count = int(math.sqrt(effort / MODEL.least_effort["intermediates"]))
        starts = [
            *_alike(context, goal, effort, bound),
            *_closer(context, goal, effort, bound)[:count],
        ]
        yield from ranked([partial(_hop, context, goal, start, MOST_HOPS) for start in starts])


def _alike(context: Context, goal: Goal, effort: float, bound: float) -> list[Row]:
    """The cheapest row that has the items of each output, in any order, perhaps repeated."""
    index = context.index(goal.type, bound - SMALLEST_HOP)
    rows = index.select(has_same_members, goal, scanned(effort), bound - SMALLEST_HOP)[:1]
    return [Row.of(index, row, list(goal.exact)) for row in rows if index.costs[row] >= LEAST_COST]


def _closer(context: Context, goal: Goal, effort: float, bound: float) -> list[Row]:
    """Rows that hold all of each output and less else than the input does, best first."""
    index = context.index(goal.type, bound - SMALLEST_HOP)
    rows = index.select(covers, goal, scanned(effort), bound - SMALLEST_HOP)
    if len(rows) < 2 or bound <= index.reach + 1:
        return []
    excess = index.sizes(rows, list(goal.exact)) - sum(map(len, goal.exact.values()))
    gain = np.log((excess[0] + 1) / (excess + 1))
    closer = (gain > 0) & (excess > 0) & (index.costs[rows] >= LEAST_COST)
    # Rows of equal size are mostly alike, so the cheapest stands for all.
    firsts = np.flatnonzero(closer)[np.unique(excess[closer], return_index=True)[1]]
    chosen = firsts[
        np.argsort(-gain[firsts] / (index.costs[rows[firsts]] + SMALLEST_HOP), kind="stable")
    ]
    return [Row.of(index, row, list(goal.exact)) for row in rows[chosen]]


def _hop(
    context: Context, goal: Goal, start: Row, hops: int, effort: float, bound: float
) -> Derivation | None:
    """Solve from `start`; failing that, go on to the best intermediate value beyond it."""
    values = start.index.values(start.row)
    inner = context.inner((goal.type,), [(values[column],) for column in goal.exact], goal.type)
    inner.fund(effort)
    rest = Goal.of(goal.type, range(len(goal.exact)), goal.exact.values())
    spare = bound - start.cost + 1
    body = inner.solve(rest, SHARE_HERE * effort, spare)
    spare = body.cost if body else spare
    if hops and (onward := _closer(inner, rest, effort, spare)):
        body = cheaper(body, _hop(inner, rest, onward[0], hops - 1, SHARE_ONWARD * effort, spare))
    found = body and Let.of(start, body)
    return found if found and found.cost < bound else None
