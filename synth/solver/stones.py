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
from synth.lang.types import TCon
from synth.solver.derivation import Derivation, Let, Row
from synth.solver.goal import Goal
from synth.solver.move import Move, ranked

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 400
LEAST_COST = 3
DEEPEST = 3
ROWS_PER_FUEL = 100


def moves(scope: Scope, goal: Goal, fuel: float, bound: float) -> Iterator[Move]:
    is_list = isinstance(goal.type, TCon) and goal.type.name == "[]"
    if fuel < LEAST_FUEL or not is_list or not goal.is_exact or scope.depth >= DEEPEST:
        return iter(())
    table = scope.table(goal.type, bound - 2)
    if bound <= table.reach + 1:
        return iter(())
    rows = table.select(covers, goal, fuel * ROWS_PER_FUEL, bound - 2)
    if len(rows) < 2:
        return iter(())
    wanted = sum(map(len, goal.exact.values()))
    excess = table.sizes(rows, list(goal.exact)) - wanted
    closer = (excess < excess[0]) & (excess > 0) & (table.costs[rows] >= LEAST_COST)
    rows, excess = rows[closer], excess[closer]
    ranks = table.costs[rows] + 3 * np.log2(excess + len(goal.exact))
    # Rows of equal size are mostly alike, so one stands for all.
    _, firsts = np.unique(excess, return_index=True)
    chosen = firsts[np.argsort(ranks[firsts], kind="stable")[: int(math.sqrt(fuel / LEAST_FUEL))]]
    stones = (Row.of(table, rows[at], list(goal.exact)) for at in chosen)
    return ranked(1.5, [partial(_from_stone, scope, goal, stone) for stone in stones])


def _from_stone(
    scope: Scope, goal: Goal, stone: Row, fuel: float, bound: float
) -> Derivation | None:
    values = stone.table.values(stone.row)
    inner = scope.inner((goal.type,), [(values[column],) for column in goal.exact], goal.type)
    inner.fund(fuel)
    rest = Goal.of(goal.type, range(len(goal.exact)), goal.exact.values())
    body = inner.solve(rest, fuel, bound - stone.cost + 1)
    found = body and Let.of(stone, body)
    return found if found and found.cost < bound else None
