"""Sorting or choosing by a key: the outputs say how some keys compare, but not what they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np

from primitives.inverse import Role
from primitives.inverses.fits import has_item, is_permutation
from synth.enumerator.bank import FAILED
from synth.lang.types import INT, signature
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.guesses import guesses
from synth.solver.rules.items import SEES_ALL, Items, each_of
from synth.solver.rules.move import Move, Weight, ranked

if TYPE_CHECKING:
    from synth.solver.scope import Scope

GUESSING = 0.3
"""The share of the fuel for guessing the list."""
SOURCES = 2
DEAREST_CHOICE = 4
"""The cost of a list to choose from. Many hold the outputs by chance."""


def moves(scope: Scope, use: Use, goal: Goal, fuel: float, bound: float) -> Iterator[Move]:
    sorts = use.inverse is Role.SORT
    if not goal.is_exact or signature(use.parameters[0])[1] != INT or (scope.depth and not sorts):
        return iter(())
    fits = is_permutation if sorts else has_item
    sources = [each[1] for each in guesses(scope, use, {1: fits}, goal, GUESSING * fuel, bound)]
    sources = [each for each in sources if sorts or each.cost <= DEAREST_CHOICE]
    # Most keys need no list but their own item, and are found sooner without any.
    options = product(sources[:SOURCES], (0, SEES_ALL))
    attempts = [partial(_find_key, scope, use, goal, *each) for each in options]
    return ranked(Weight.SORT_KEY if sorts else Weight.CHOICE_KEY, attempts)


def _comparisons(use: Use, items: Sequence[Any], output: Any) -> list[tuple[int, int, bool]]:
    """Places whose keys rise, and whether strictly. Of equal keys, the earlier item comes first."""
    if use.inverse is Role.SORT:
        pairs = pairwise(map(items.index, output))
        return [(one, other, items[other] not in items[one:]) for one, other in pairs]
    chosen, others = items.index(output), range(len(items))
    if use.inverse is Role.GREATEST:
        return [(other, chosen, other < chosen) for other in others]
    return [(chosen, other, other < chosen) for other in others]


def _find_key(
    scope: Scope, use: Use, goal: Goal, source: Row, sees: int, fuel: float, bound: float
) -> Derivation | None:
    items = Items.of(scope, use, goal, each_of(source, goal), fuel, sees)
    if items is None:
        return None
    table, inputs = items.scope.table(INT, bound - use.cost - source.cost), items.scope.inputs
    rows = np.flatnonzero((table.keys != FAILED).all(axis=0))
    for span, output in items.spans:
        for low, high, strictly in _comparisons(use, [inputs[at][-1] for at in span], output):
            rows = rows[table.keys[span[low], rows] + strictly <= table.keys[span[high], rows]]
    scope.meter.sweep(table.keys.size, steps=3)
    options = (Row.of(table, row, range(len(inputs))) for row in rows[: items.checks(fuel)])
    nodes = (Node.of(use.head, use.cost, Function(key, 1), source) for key in options)
    return scope.first_to_meet((node for node in nodes if node.cost < bound), goal)
