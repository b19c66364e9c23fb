"""A sum or an extreme of some number for each item, or for each item that passes a test.

All pairs of a test and a number are tried at once, so the search reaches twice as far as a bank.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverse import ANYTHING, Role, Total
from synth.lang.terms import Var
from synth.lang.types import INT, list_of
from synth.search.bank import FAILED
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.moves.items import Items
from synth.solver.moves.lambdas import FUEL_FOR_A_BANK
from synth.solver.moves.move import Move, Weight
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 150
LEAST_EXAMPLES = 2
DEAREST_SOURCE = 4
"""Enough for the fields of a text."""
SOURCES = 3
PAIRS_PER_FUEL = 1000
NUMBERS = 16
"""For each test."""


def moves(scope: Scope, use: Use, total: Total, goal: Goal, fuel: float) -> Iterator[Move]:
    """For each type of item, the cheapest lists that have several in most examples."""
    enough = fuel * scope.drag >= LEAST_FUEL and len(goal.exact) >= LEAST_EXAMPLES
    if goal.type != INT or not enough or scope.depth or not goal.is_exact:
        return
    columns = list(goal.exact)
    for mapping in (each for each in scope.uses(list_of(INT)) if each.inverse is Role.MAP):
        table = scope.table(mapping.parameters[1], DEAREST_SOURCE + 1)
        rows = table.matching(Goal(table.type, ((column, ANYTHING) for column in columns)))
        rows = rows[table.costs[rows] < DEAREST_SOURCE + 1]
        # Lists of equal size are mostly alike, so the cheapest stands for all.
        sizes, firsts = np.unique(table.sizes(rows, columns), return_index=True)
        several = sizes > 2 * len(columns)
        rows, sizes = rows[firsts[several]], sizes[several]
        order = np.argsort(table.costs[rows] + np.log2(sizes), kind="stable")
        arguments = rows[table.costs[rows] < 2]  # nothing is likelier
        for row in (arguments if len(arguments) else rows[order])[:SOURCES].tolist():
            if len({repr(table.values(row)[column]) for column in columns}) > 1:
                source = Row.of(table, row, columns)
                attempt = partial(_find_pair, scope, (use, mapping), total, goal, source)
                yield Move(Weight.TOTAL / source.cost, attempt)


def _find_pair(
    scope: Scope,
    uses: tuple[Use, Use],
    total: Total,
    goal: Goal,
    source: Row,
    fuel: float,
    bound: float,
) -> Derivation | None:
    use, mapping = uses
    fuel = max(fuel * scope.drag, FUEL_FOR_A_BANK)  # the items are rid of long inputs
    spare = bound - use.cost - source.cost
    if spare <= 2 or (items := Items.of(scope, goal, source, INT, fuel)) is None:
        return None
    side = int(math.sqrt(fuel * PAIRS_PER_FUEL / NUMBERS))
    table, width = items.scope.table(INT, spare - mapping.cost), len(items.scope.inputs)
    rows = np.flatnonzero((table.keys[:, : NUMBERS * side] != FAILED).all(axis=0))
    truths, keep = np.ones((width, 1), np.bool_), scope.use(Role.FILTER, source.table.type)
    costs = np.zeros(1)  # the first test is none at all
    if keep:
        tests, defined, passing = items.tests(fuel, spare - keep.cost)
        truths = np.hstack([truths, passing[:, :side]])
        costs = np.append(costs, keep.cost + tests.costs[defined[:side]])
    # Pairs of a test and a row, of which each example leaves fewer.
    kept, numbers = np.nonzero(costs[:, None] + table.costs[rows] < spare + 1)
    numbers = rows[numbers]
    scope.meter.sweep(len(kept) * width / len(goal.exact))
    for span, output in items.spans:
        if span.start < span.stop:
            terms = np.where(truths[span, kept], table.keys[span, numbers], total.neutral)
            right = total.function(terms) == output
            kept, numbers = kept[right], numbers[right]

    def pair(at: int) -> Derivation:
        listed: Derivation = source
        if keep and kept[at]:
            test = Function(tests[defined[kept[at] - 1]], 1)
            listed = Node.of(keep.head, keep.cost, test, listed)
        if (number := Row.of(table, numbers[at], range(width))).term() != Var(0):
            listed = Node.of(mapping.head, mapping.cost, Function(number, 1), listed)
        return Node.of(use.head, use.cost, listed)

    order = np.argsort(costs[kept] + table.costs[numbers], kind="stable")[: items.checks(fuel)]
    return scope.first_to_meet((node for node in map(pair, order) if node.cost < bound), goal)
