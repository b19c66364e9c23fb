"""Sorting by a key: the outputs say how the keys of neighbours compare, but not what they are."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from primitives.inverses.fits import is_permutation
from synth.lang.types import INT, signature
from synth.search.bank import FAILED
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.moves.conditions import MOST_COLUMNS
from synth.solver.moves.guesses import guesses
from synth.solver.moves.lambdas import INNER_FUNDS
from synth.solver.moves.move import Move, Weight, ranked
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

GUESSING = 0.3
"""The share of the fuel for guessing the list."""
SOURCES = 2
CHECKED = 4


def moves(scope: Scope, use: Use, goal: Goal, fuel: float, bound: float) -> Iterator[Move]:
    if not goal.is_exact or signature(use.parameters[0])[1] != INT:
        return iter(())
    sources = guesses(scope, use, {1: is_permutation}, goal, GUESSING * fuel, bound)
    attempts = [partial(_find_key, scope, use, goal, each[1]) for each in sources[:SOURCES]]
    return ranked(Weight.SORT_KEY, attempts)


def _find_key(
    scope: Scope, use: Use, goal: Goal, source: Row, fuel: float, bound: float
) -> Derivation | None:
    columns: dict[str, int] = {}
    inputs: list[tuple[Any, ...]] = []
    neighbours = []
    for column, output in goal.exact.items():
        items = source.table.values(source.row)[column]
        if len(output) + len(inputs) > MOST_COLUMNS:
            continue
        for item in output:
            if columns.setdefault(repr(item), len(inputs)) == len(inputs):
                inputs.append((item,))
        # The sort is stable, so equal keys will do only for items that were in order already.
        neighbours += [
            (columns[repr(one)], columns[repr(other)], other not in items[items.index(one) :])
            for one, other in pairwise(output)
        ]
    if not neighbours:
        return None
    inner = scope.inner(signature(use.parameters[0])[0], inputs, INT)
    inner.fund(INNER_FUNDS * fuel)
    table = inner.table(INT, bound - use.cost - source.cost)
    rows = np.arange(len(table))
    for one, other, strictly in neighbours:
        low, high = table.keys[one, rows], table.keys[other, rows]
        rows = rows[(low != FAILED) & (high != FAILED) & (low + strictly <= high)]
    scope.meter.sweep(2 * len(table), steps=3)
    for row in rows[:CHECKED]:
        key = Function(Row.of(table, row, range(len(inputs))), 1)
        node = Node.of(use.head, use.cost, key, source)
        if node.cost < bound and scope.meets(node, goal):
            return node
    return None
