"""The sum or difference of two rows, for which a whole table can be searched at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverse import Role
from synth.enumerator.bank import FAILED
from synth.lang.types import INT
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.move import Move, Weight
from synth.solver.table import fingerprints

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 8
ROWS_PER_STEP = 250
MOST_ROWS = 400_000


def moves(scope: Scope, use: Use, goal: Goal, fuel: float) -> Iterator[Move]:
    if goal.type == INT and goal.exact and fuel >= LEAST_FUEL:
        yield Move(Weight.SUM, partial(_meet_in_the_middle, scope, use, goal))


def _meet_in_the_middle(
    scope: Scope, use: Use, goal: Goal, fuel: float, bound: float
) -> Derivation | None:
    """Fingerprints are linear, so the partner that each row needs can be looked up."""
    table = scope.table(INT, bound - use.cost - 1)
    count = min(int(fuel * ROWS_PER_STEP), MOST_ROWS)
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
