"""A row's remainder by some modulus, plus a constant, as in a checksum or on a clock."""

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
from synth.solver.limits import STEPS_FOR_A_DIVISOR
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule
from synth.solver.witness_index import Use

LEAST_OUTPUTS = 5
"""Distinct ones. Fewer would leave the modulus to chance."""


@rule("residues", integers.mod)
def residues(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    is_varied = len({*goal.exact.values()}) >= LEAST_OUTPUTS
    if is_varied and context.setting.literals is not None:
        for use in context.uses(integers.mod, INT, bound):
            yield Subproblem(partial(_fit, context, use, goal))


def _fit(context: Context, use: Use, goal: Goal, effort: float, bound: float) -> Derivation | None:
    """The modulus divides every difference between what the row exceeds two outputs by."""
    index, columns = context.index(INT, bound - use.cost - 1), list(goal.exact)
    xs, ys = index.keys[columns, : scanned(effort)], np.array([*goal.exact.values()])
    context.meter.sweep(STEPS_FOR_A_DIVISOR * xs.size)
    excess = xs - ys[:, None]
    moduli = np.gcd.reduce(excess - excess[0])
    rows = np.flatnonzero((xs != FAILED).all(axis=0) & (moduli > np.ptp(ys)))
    offsets = ys[:, None] - xs[:, rows] % moduli[rows]
    for at in np.flatnonzero((offsets == offsets[0]).all(axis=0))[:1]:
        modulus, offset = literal(int(moduli[rows[at]]), INT), int(offsets[0, at])
        found = Node.of(use.head, use.cost, Row.of(index, rows[at], columns), modulus)
        if offset:
            if (plus := context.use(integers.add, INT)) is None:
                return None
            found = Node.of(plus.head, plus.cost, found, literal(offset, INT))
        return found if found.cost < bound else None
    return None
