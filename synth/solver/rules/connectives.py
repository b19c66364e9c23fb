"""Goals of type Bool: a comparison, or tests joined by `&&` and `||`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverse import Role
from synth.lang.types import INT
from synth.solver.derivation import Derivation, Node, cheaper
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.conditions import ALONE, MOST_COLUMNS, Conditions, masks_of, members
from synth.solver.rules.move import Move, Weight

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 15
FUEL_PER_GUESS = 20


def moves(scope: Scope, use: Use, goal: Goal, fuel: float) -> Iterator[Move]:
    decided = sum(value == (use.inverse is Role.OR) for value in goal.exact.values())
    if fuel >= LEAST_FUEL and goal.is_exact and decided >= 2 and len(goal.exact) <= MOST_COLUMNS:
        yield Move(Weight.TEST, partial(_connect, scope, use, goal))


def comparisons(scope: Scope, use: Use, goal: Goal) -> Iterator[Move]:
    if use.parameters == (INT, INT) and goal.is_exact and len(goal.exact) <= MOST_COLUMNS:
        yield Move(Weight.TEST, partial(_compare, scope, goal))


def _compare(scope: Scope, goal: Goal, fuel: float, bound: float) -> Derivation | None:
    tests = Conditions(scope, list(goal.exact), ALONE * fuel, bound)
    truths = np.array([[value] for value in goal.exact.values()])
    right = np.flatnonzero((tests.passes == masks_of(truths)) & (tests.fails == masks_of(~truths)))
    return tests[right[0]] if len(right) else None


def _connect(scope: Scope, use: Use, goal: Goal, fuel: float, bound: float) -> Derivation | None:
    """Take a test that settles many columns and spoils none; the rest is a new goal."""
    decisive, columns = use.inverse is Role.OR, list(goal.exact)
    [wanted] = masks_of(np.array([[value == decisive] for value in goal.exact.values()]))
    everything = np.uint64((1 << len(columns)) - 1)
    tests = Conditions(scope, columns, ALONE * fuel, bound - use.cost - 2)
    settled, open = (tests.passes, tests.fails) if decisive else (tests.fails, tests.passes)
    harmless = ((settled | open) == everything) & (settled & ~wanted == 0)
    useful = np.flatnonzero(harmless & (settled != 0) & (settled != wanted))
    outlay = (tests.costs[useful] + use.cost) / np.bitwise_count(settled[useful])
    best = None
    tried = useful[np.argsort(outlay, kind="stable")][: 1 + int(fuel / FUEL_PER_GUESS)]
    for rank, at in enumerate(tried, 1):
        first, rest = tests[at], goal.on(members(int(open[at]), columns))
        spare = (best.cost if best else bound) - use.cost - first.cost
        if second := scope.solve(rest, fuel / rank, spare):
            best = cheaper(best, Node.of(use.head, use.cost, first, second))
    return best
