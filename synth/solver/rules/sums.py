"""The sum or difference of two rows, for which all rows can be searched at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from primitives import integers
from synth.enumerator.bank import FAILED
from synth.lang.types import INT
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import fingerprints
from synth.solver.rule import Subproblem, rule
from synth.solver.witness_index import Use

MOST_ROWS = 400_000


@rule("sums", integers.add, integers.minus, exact=False)
def sums(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type == INT and goal.exact:
        for sign, primitive in [(1, integers.add), (-1, integers.minus)]:
            for use in context.uses(primitive, INT, bound):
                yield Subproblem(partial(_meet_in_the_middle, context, use, sign, goal))


def _meet_in_the_middle(
    context: Context, use: Use, sign: int, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    """Fingerprints are linear, so the partner that each row needs can be looked up."""
    index = context.index(INT, bound - use.cost - 1)
    count = min(scanned(effort), MOST_ROWS)
    exact, columns = list(goal.exact), list(goal.allowed)
    rows = np.flatnonzero((index.keys[columns, :count] != FAILED).all(axis=0))
    if not len(rows):
        return None
    context.meter.spend(2 + len(rows) / scanned(1))
    prints = fingerprints(index.keys[exact, :count])[rows]
    target = fingerprints(np.array([[value] for value in goal.exact.values()]))
    known, firsts = np.unique(prints, return_index=True)
    needed = sign * (target - prints)
    places = known.searchsorted(needed).clip(max=len(known) - 1)
    found = known[places] == needed
    left, right = rows[found], rows[firsts[places[found]]]
    for column in columns:
        totals = index.keys[column, left] + sign * index.keys[column, right]
        kept = index.test(totals, goal.allowed[column])
        left, right = left[kept], right[kept]
    if not len(left):
        return None
    costs = index.costs[left] + index.costs[right]
    best = len(costs) - 1 - costs[::-1].argmin()  # the last, so that a constant stands second
    operands = (Row.of(index, side[best], columns) for side in (left, right))
    node = Node.of(use.head, use.cost, *operands)
    return node if node.cost < bound else None
