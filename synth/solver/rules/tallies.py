"""Counting and quantifying: the outputs say how many items pass a test, but not which."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverse import Tally
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.items import Items, each_of
from synth.solver.rules.move import Move, Weight, ranked

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 40
LEAST_EXAMPLES = 3
"""With fewer, some test fits by chance."""
DEAREST_SOURCE = 2
SOURCES = 2


def moves(scope: Scope, use: Use, tally: Tally, goal: Goal, fuel: float) -> Iterator[Move]:
    fuel *= scope.drag  # the items are rid of long inputs
    if fuel < LEAST_FUEL or scope.depth or not goal.is_exact or len(goal.exact) < LEAST_EXAMPLES:
        return iter(())
    table = scope.table(use.parameters[1], DEAREST_SOURCE + 1)
    attempts = []
    for row in table.select(None, goal, fuel, DEAREST_SOURCE + 1).tolist():
        sizes = [len(table.values(row)[column]) for column in goal.exact]
        feasible = all(
            output in tally.function(np.arange(size + 1), size)
            for size, output in zip(sizes, goal.exact.values(), strict=True)
        )
        if feasible and max(sizes) > 1:
            source = Row.of(table, row, list(goal.exact))
            attempts.append(partial(_find_test, scope, use, tally, goal, source))
    return ranked(Weight.TALLY, attempts[:SOURCES])


def _find_test(
    scope: Scope, use: Use, tally: Tally, goal: Goal, source: Row, fuel: float, bound: float
) -> Derivation | None:
    fuel, spare = fuel * scope.drag, bound - use.cost - source.cost
    if spare <= 2 or (items := Items.of(scope, use, goal, each_of(source, goal), fuel)) is None:
        return None
    tests, defined, truths = items.tests(fuel, spare)
    right = np.ones(len(defined), np.bool_)
    for span, output in items.spans:
        right &= tally.function(truths[span].sum(axis=0), len(span)) == output
    chosen = defined[right][: items.checks(fuel)].tolist()
    nodes = (Node.of(use.head, use.cost, Function(tests[at], 1), source) for at in chosen)
    return scope.first_to_meet(nodes, goal)
