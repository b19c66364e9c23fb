"""Goals of type Bool: tests joined by `&&` and `||`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from primitives import logic
from synth.lang.types import BOOL
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, cheaper
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.conditions import ALONE, MOST_COLUMNS, Conditions, masks_of, members
from synth.solver.witness_index import Use

EFFORT_PER_GUESS = 20


@rule("connectives", logic.both, logic.at_least_one)
def connectives(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    for decisive, primitive in [(False, logic.both), (True, logic.at_least_one)]:
        if list(goal.exact.values()).count(decisive) >= 2 and len(goal.exact) <= MOST_COLUMNS:
            for use in context.uses(primitive, BOOL, bound):
                yield Subproblem(partial(_connect, context, use, decisive, goal))


def _connect(
    context: Context, use: Use, decisive: bool, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    """Take a test that settles many columns and spoils none; the rest is a new goal."""
    columns = list(goal.exact)
    [wanted] = masks_of(np.array([[value == decisive] for value in goal.exact.values()]))
    everything = np.uint64((1 << len(columns)) - 1)
    tests = Conditions(context, columns, ALONE * effort, bound - use.cost - 2)
    settled, open = (tests.passes, tests.fails) if decisive else (tests.fails, tests.passes)
    harmless = ((settled | open) == everything) & (settled & ~wanted == 0)
    useful = np.flatnonzero(harmless & (settled != 0) & (settled != wanted))
    outlay = (tests.costs[useful] + use.cost) / np.bitwise_count(settled[useful])
    best = None
    tried = useful[np.argsort(outlay, kind="stable")][: 1 + int(effort / EFFORT_PER_GUESS)]
    for rank, at in enumerate(tried, 1):
        first, rest = tests[at], goal.on(members(int(open[at]), columns))
        spare = (best.cost if best else bound) - use.cost - first.cost
        if second := context.solve(rest, effort / rank, spare):
            best = cheaper(best, Node.of(use.head, use.cost, first, second))
    return best
