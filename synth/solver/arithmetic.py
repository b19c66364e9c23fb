"""Sums and straight lines, for which whole tables of numbers can be searched at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverse import Role
from primitives.values import INT_LIMIT
from synth.lang.types import INT
from synth.search.bank import FAILED
from synth.solver.derivation import Derivation, Node, Row, cheaper
from synth.solver.goal import Goal
from synth.solver.literals import number
from synth.solver.move import Move
from synth.solver.rulebook import Use
from synth.solver.table import fingerprints

if TYPE_CHECKING:
    from synth.solver.scope import Scope

ROWS_PER_STEP = 250


def sums(scope: Scope, use: Use, goal: Goal, fuel: float) -> Iterator[Move]:
    if goal.type == INT and goal.exact and fuel >= 8:
        yield Move(0.5, partial(_meet_in_the_middle, scope, use, goal))


def _meet_in_the_middle(
    scope: Scope, use: Use, goal: Goal, fuel: float, bound: float
) -> Derivation | None:
    """Fingerprints are linear, so the partner that each row needs can be looked up."""
    table = scope.table(INT, bound - 2)
    count = min(int(fuel * ROWS_PER_STEP), 400_000)
    exact, columns = list(goal.exact), list(goal.allowed)
    rows = np.flatnonzero((table.keys[columns, :count] != FAILED).all(axis=0))
    if not len(rows):
        return None
    scope.meter.spend(2 + len(rows) / ROWS_PER_STEP)
    sign = 1 if use.inverse is Role.PLUS else -1
    prints = fingerprints(table.keys[exact, :count])[rows]
    target = fingerprints(np.array([[value] for value in goal.exact.values()]))
    known, firsts = np.unique(prints, return_index=True)
    needed = sign * (target - prints)
    places = known.searchsorted(needed).clip(max=len(known) - 1)
    found = known[places] == needed
    left, right = rows[found], rows[firsts[places[found]]]
    for column in columns:
        totals = table.keys[column, left] + sign * table.keys[column, right]
        kept = table.test(totals, goal.allowed[column])
        left, right = left[kept], right[kept]
    if not len(left):
        return None
    costs = table.costs[left] + table.costs[right]
    best = len(costs) - 1 - costs[::-1].argmin()  # the last, so that a constant stands second
    operands = (Row.of(table, side[best], columns) for side in (left, right))
    node = Node.of(use.head, use.cost, *operands)
    return node if node.cost < bound else None


def lines(scope: Scope, times: Use, goal: Goal) -> Iterator[Move]:
    if goal.type == INT and scope.setting.literals is not None and goal.is_exact:
        yield Move(0.2, partial(_fit_line, scope, times, goal))


def _fit_line(scope: Scope, times: Use, goal: Goal, fuel: float, bound: float) -> Derivation | None:
    """The cheapest row of which the outputs are a multiple plus a constant."""
    table = scope.table(INT, bound - 2)
    columns, ys = list(goal.exact), np.array(list(goal.exact.values()))
    low, high = ys.argmin(), ys.argmax()
    if not 0 < int(ys[high]) - int(ys[low]) < INT_LIMIT:
        return None
    xs = table.keys[columns, : int((fuel + 1) * ROWS_PER_STEP)]
    scope.meter.spend(1 + xs.size / 10_000)
    runs = np.where((xs != FAILED).all(axis=0), xs[high] - xs[low], 0)
    rows = np.flatnonzero(runs)
    slopes = (ys[high] - ys[low]) // runs[rows]
    straight = ((xs[:, rows] - xs[low, rows]) * slopes == (ys - ys[low])[:, None]).all(axis=0)
    best = None
    for row, slope in zip(rows[straight][:8].tolist(), slopes[straight].tolist(), strict=False):
        offset = int(ys[low]) - slope * int(xs[low, row])
        best = cheaper(best, _line(scope, times, Row.of(table, row, columns), slope, offset))
    return best if best and best.cost < bound else None


def _line(scope: Scope, times: Use, row: Row, slope: int, offset: int) -> Derivation | None:
    def scaled(factor: int) -> Derivation:
        return row if factor == 1 else Node.of(times.head, times.cost, number(factor), row)

    plus, minus = scope.use(Role.PLUS, INT), scope.use(Role.MINUS, INT)
    if offset == 0:
        return scaled(slope)
    if minus and slope < 0:
        return Node.of(minus.head, minus.cost, number(offset), scaled(-slope))
    if minus and offset < 0:
        return Node.of(minus.head, minus.cost, scaled(slope), number(-offset))
    return Node.of(plus.head, plus.cost, scaled(slope), number(offset)) if plus else None
