"""Sorting or choosing by a key: the outputs say how some keys compare, but not what they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from typing import Any

import numpy as np

from primitives import lists, sorting
from primitives.inverse import Fits
from primitives.inverses.fits import has_item, is_permutation
from synth.enumerator.bank import FAILED
from synth.lang.terms import Ref
from synth.lang.types import signature
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.index import ORDERED
from synth.solver.limits import DEAREST_SOURCE, SEARCHED_SOURCES
from synth.solver.rule import Attempt, Subproblem, ranked, rule
from synth.solver.rules.guesses import guesses
from synth.solver.rules.items import SEES_ALL, Items, each_of
from synth.solver.witness_index import Use

GUESSING = 0.3
"""The share of the effort for guessing the list."""


@rule("sort keys", sorting.sort_on)
def sort_keys(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    for use in context.uses(sorting.sort_on, goal.type, bound):
        yield from _keys(context, use, is_permutation, goal, effort, bound)
        if reverse := context.use(lists.reverse, goal.type):
            rising = Goal.of(goal.type, goal.exact, (each[::-1] for each in goal.exact.values()))
            for each in _keys(context, use, is_permutation, rising, effort, bound - reverse.cost):
                yield Subproblem(partial(_descending, reverse, each.attempt), each.promise / 2)


def _descending(reverse: Use, rising: Attempt, effort: float, bound: float) -> Derivation | None:
    found = rising(effort, bound - reverse.cost)
    return found and Node.of(reverse.head, reverse.cost, found)


@rule("choice keys", sorting.maximum_on, sorting.minimum_on, outermost=True)
def choice_keys(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    for primitive in (sorting.maximum_on, sorting.minimum_on):
        for use in context.uses(primitive, goal.type, bound):
            yield from _keys(context, use, has_item, goal, effort, bound)


def _keys(
    context: Context, use: Use, fits: Fits, goal: Goal, effort: float, bound: float
) -> Iterator[Subproblem]:
    if signature(use.parameters[0])[1] in ORDERED:
        guessed = guesses(context, use, {1: fits}, goal, GUESSING * effort, bound)
        sources = [g[1] for g in guessed if fits is is_permutation or g[1].cost <= DEAREST_SOURCE]
        # Most keys need no list but their own item, and are found sooner without any.
        options = product(sources[:SEARCHED_SOURCES], (0, SEES_ALL))
        yield from ranked([partial(_find_key, context, use, goal, *each) for each in options])


def _comparisons(use: Use, items: Sequence[Any], output: Any) -> list[tuple[int, int, bool]]:
    """Places whose keys rise, and whether strictly. Of equal keys, the earlier item comes first."""
    if use.head == Ref(sorting.sort_on):
        pairs = pairwise(map(items.index, output))
        return [(one, other, items[other] not in items[one:]) for one, other in pairs]
    chosen, others = items.index(output), range(len(items))
    if use.head == Ref(sorting.maximum_on):
        return [(other, chosen, other < chosen) for other in others]
    return [(chosen, other, other < chosen) for other in others]


def _find_key(
    context: Context, use: Use, goal: Goal, source: Row, sees: int, effort: float, bound: float
) -> Derivation | None:
    items = Items.of(context, use, goal, each_of(source, goal), effort, sees)
    if items is None:
        return None
    inputs, type = items.context.inputs, signature(use.parameters[0])[1]
    index = items.context.index(type, bound - use.cost - source.cost)
    keys = index.ordinals(range(len(inputs)), len(index))
    rows = np.flatnonzero((keys != FAILED).all(axis=0))
    for span, output in items.spans:
        for low, high, strictly in _comparisons(use, [inputs[at][-1] for at in span], output):
            pair = [span[low], span[high]]
            rows = rows[keys[pair[0], rows] <= keys[pair[1], rows]]
            if strictly:  # ordinals may tie where the values differ
                rows = rows[np.not_equal(*index.block(pair, rows))]
    context.meter.sweep(keys.size, steps=3)
    options = (Row.of(index, row, range(len(inputs))) for row in rows[: items.checks(effort)])
    nodes = (Node.of(use.head, use.cost, Function(key, 1), source) for key in options)
    return context.first_to_meet((node for node in nodes if node.cost < bound), goal)
