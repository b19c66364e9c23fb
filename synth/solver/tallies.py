"""Counting and quantifying: the outputs say how many items pass a test, but not which."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from primitives.inverse import Tally
from synth.lang.types import BOOL, signature
from synth.solver.conditions import MOST_COLUMNS, Conditions
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.lambdas import INNER_FUNDS
from synth.solver.move import Move, ranked
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 40
LEAST_EXAMPLES = 3
"""With fewer, some test fits by chance."""
DEAREST_SOURCE = 2
CHECKED = 8


def moves(scope: Scope, use: Use, tally: Tally, goal: Goal, fuel: float) -> Iterator[Move]:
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
    return ranked(1.5, attempts[:2])


def _find_test(
    scope: Scope, use: Use, tally: Tally, goal: Goal, source: Row, fuel: float, bound: float
) -> Derivation | None:
    inputs: list[tuple[Any, ...]] = []
    groups = []
    for column, output in goal.exact.items():
        items = source.table.values(source.row)[column]
        if len(inputs) + len(items) <= MOST_COLUMNS:
            groups.append((np.uint64((1 << len(items)) - 1 << len(inputs)), len(items), output))
            inputs += [(*scope.inputs[column], item) for item in items]
    spare = bound - use.cost - source.cost
    if not inputs or spare <= 2:
        return None
    inner = scope.inner(scope.arguments + signature(use.parameters[0])[0], inputs, BOOL)
    inner.fund(INNER_FUNDS * fuel)
    tests = Conditions(inner, range(len(inputs)), 4 * fuel, spare)
    right = np.bitwise_count(tests.passes | tests.fails) == len(inputs)
    for mask, size, output in groups:
        right &= tally.function(np.bitwise_count(tests.passes & mask), size) == output
    for at in np.flatnonzero(right)[:CHECKED].tolist():
        node = Node.of(use.head, use.cost, Function(tests[at], 1), source)
        if scope.meets(node, goal):
            return node
    return None
