"""Stepping stones: a row that is close to the outputs becomes the input of a smaller problem.

Inverses work back from the end of a program. This works forward from its start, and so doubles the
bank's reach for chains of primitives that have no inverse, such as a series of cuts and deletions.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverses.fits import covers
from synth.lang.types import is_list
from synth.solver.derivation import Derivation, Let, Row, cheaper
from synth.solver.goal import Goal
from synth.solver.rules.move import Move, Weight, ranked

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 200
LEAST_COST = 3
MOST_HOPS = 6
SMALLEST_HOP = 2
SHARE_HERE, SHARE_ONWARD = 0.5, 0.7
"""Of a hop's fuel, for solving from its stone and for the hops after it."""
ROWS_PER_FUEL = 100


def moves(scope: Scope, goal: Goal, fuel: float, bound: float) -> Iterator[Move]:
    if fuel < LEAST_FUEL or not is_list(goal.type) or not goal.is_exact or scope.depth:
        return iter(())
    stones = _stones(scope, goal, fuel, bound)[: int(math.sqrt(fuel / LEAST_FUEL))]
    return ranked(Weight.STONE, [partial(_hop, scope, goal, stone, MOST_HOPS) for stone in stones])


def _stones(scope: Scope, goal: Goal, fuel: float, bound: float) -> list[Row]:
    """Rows that hold all of each output and less else than the input does, best first."""
    table = scope.table(goal.type, bound - SMALLEST_HOP)
    rows = table.select(covers, goal, fuel * ROWS_PER_FUEL, bound - SMALLEST_HOP)
    if len(rows) < 2 or bound <= table.reach + 1:
        return []
    excess = table.sizes(rows, list(goal.exact)) - sum(map(len, goal.exact.values()))
    gain = np.log((excess[0] + 1) / (excess + 1))
    closer = (gain > 0) & (excess > 0) & (table.costs[rows] >= LEAST_COST)
    # Rows of equal size are mostly alike, so the cheapest stands for all.
    firsts = np.flatnonzero(closer)[np.unique(excess[closer], return_index=True)[1]]
    chosen = firsts[
        np.argsort(-gain[firsts] / (table.costs[rows[firsts]] + SMALLEST_HOP), kind="stable")
    ]
    return [Row.of(table, row, list(goal.exact)) for row in rows[chosen]]


def _hop(
    scope: Scope, goal: Goal, stone: Row, hops: int, fuel: float, bound: float
) -> Derivation | None:
    """Solve from `stone`; failing that, go on to the best stone beyond it."""
    values = stone.table.values(stone.row)
    inner = scope.inner((goal.type,), [(values[column],) for column in goal.exact], goal.type)
    inner.fund(fuel)
    rest = Goal.of(goal.type, range(len(goal.exact)), goal.exact.values())
    spare = bound - stone.cost + 1
    body = inner.solve(rest, SHARE_HERE * fuel, spare)
    spare = body.cost if body else spare
    if hops and (onward := _stones(inner, rest, fuel, spare)):
        body = cheaper(body, _hop(inner, rest, onward[0], hops - 1, SHARE_ONWARD * fuel, spare))
    found = body and Let.of(stone, body)
    return found if found and found.cost < bound else None
