"""Tests that can split a set of columns. A set is a bit mask, with a bit for each column in turn.

They are the bank's Bool rows; comparisons of its cheapest numbers with each other and with the
values that they take, which the bank would reach late or never; and any that are proposed.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from primitives import logic
from synth.cost.values import literal_cost
from synth.enumerator.bank import FAILED
from synth.lang.types import BOOL, INT
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import roundest
from synth.solver.index import Index, Ints
from synth.solver.literals import literal
from synth.solver.witness_index import Use

Masks = NDArray[np.uint64]
Truths = NDArray[np.bool_]

MOST_COLUMNS = 64
ALONE = 4
"""A test that needs no branches found beside it gets so many times the effort."""
FIRST_TESTS, TESTS_PER_EFFORT = 300, 10
FIRST_NUMBERS = 200
"""These, and one for each unit of effort, are searched for numbers that vary."""
FIRST_OPERANDS, PAIRS_PER_EFFORT = 10, 9
MOST_THRESHOLDS = 40
"""Numbers that are compared with literals."""
MIXER = np.uint64(0x9E3779B97F4A7C15)
PLAIN = 1.0
"""The discount for comparing with a number, which is what most conditions do."""


def masks_of(truths: Truths) -> Masks:
    """One mask for each row of `truths[column, row]`."""
    bits = np.uint64(1) << np.arange(len(truths), dtype=np.uint64)
    return np.asarray(bits @ truths.astype(np.uint64))


def truths_of(masks: Masks, width: int) -> Truths:
    return np.asarray(masks >> np.arange(width, dtype=np.uint64)[:, None] & np.uint64(1), np.bool_)


def members(subset: int, columns: Sequence[int]) -> list[int]:
    return [column for bit, column in enumerate(columns) if subset >> bit & 1]


class Conditions:
    """The cheapest test for each pair of a set that `passes` and one that `fails`."""

    def __init__(
        self,
        context: Context,
        columns: Sequence[int],
        effort: float,
        bound: float,
        proposed: Sequence[tuple[Derivation, Sequence[bool]]] = (),
    ) -> None:
        """Each of the `proposed` tests comes with its value on each of `columns`."""
        self._columns = list(columns)
        self._groups: list[tuple[Masks, Masks, NDArray[np.float64]]] = []
        self._builders: list[Callable[[int], Derivation]] = []
        self._starts = [0]

        holds = np.array([values for _, values in proposed], np.bool_).reshape(-1, len(columns)).T
        costs = np.array([test.cost for test, _ in proposed])
        self._add(holds, np.ones_like(holds), costs, lambda at: proposed[at][0])
        if context.has_bank:
            truths = context.index(BOOL, bound)
            keys = truths.keys[self._columns, : scanned(effort / 2)]
            costs = truths.costs[: keys.shape[1]]
            self._add(keys == 1, keys != FAILED, costs, lambda row: Row.of(truths, row, columns))
            self._add_comparisons(context, effort, bound)

        passes, fails, costs = map(np.concatenate, zip(*self._groups, strict=True))
        context.meter.sweep(len(costs) * (8 + len(columns)), steps=5)
        order = np.argsort(costs, kind="stable")
        order = order[costs[order] < bound]
        _, firsts = np.unique((passes * MIXER + fails)[order], return_index=True)
        self._kept = order[np.sort(firsts)][: FIRST_TESTS + int(effort * TESTS_PER_EFFORT)]
        self.passes: Masks = passes[self._kept]
        self.fails: Masks = fails[self._kept]
        self.costs: NDArray[np.float64] = costs[self._kept]

    def __getitem__(self, index: int) -> Derivation:
        at = int(self._kept[index])
        group = bisect_right(self._starts, at) - 1
        return self._builders[group](at - self._starts[group])

    def _add(
        self,
        holds: Truths,
        defined: Truths,
        costs: NDArray[np.float64],
        build: Callable[[int], Derivation],
    ) -> None:
        self._groups.append((masks_of(holds & defined), masks_of(~holds & defined), costs))
        self._builders.append(build)
        self._starts.append(self._starts[-1] + len(costs))

    def _add_comparisons(self, context: Context, effort: float, bound: float) -> None:
        less, equal = (
            next((use for use in context.uses(each, BOOL) if use.parameters == (INT, INT)), None)
            for each in (logic.less, logic.equal)
        )
        if not less and not equal:
            return
        index = context.index(INT, bound - 2)
        rows = index.distinct(
            np.arange(min(len(index), FIRST_NUMBERS + int(effort))), self._columns
        )
        keys = index.block(self._columns, rows)
        rows = rows[(keys != keys[0]).any(axis=0)][
            : FIRST_OPERANDS + int(math.sqrt(PAIRS_PER_EFFORT * effort))
        ]
        if less:
            self._add_pairs(less, np.less, index, rows)
        if equal:
            self._add_pairs(equal, np.equal, index, rows)
        if context.setting.literals is not None:
            count = min(1 + int(effort / len(self._columns)), MOST_THRESHOLDS)
            self._add_thresholds(less, equal, index, rows[:count])

    def _add_pairs(self, use: Use, compare: np.ufunc, index: Index, rows: Ints) -> None:
        lefts, rights = np.repeat(rows, len(rows)), np.tile(rows, len(rows))
        keys = index.block(self._columns, rows)
        left, right = np.repeat(keys, len(rows), axis=1), np.tile(keys, len(rows))

        def build(at: int) -> Derivation:
            operands = (Row.of(index, side[at], self._columns) for side in (lefts, rights))
            return Node.of(use.head, use.cost, *operands)

        costs = use.cost + index.costs[lefts] + index.costs[rights]
        self._add(compare(left, right), (left != FAILED) & (right != FAILED), costs, build)

    def _add_thresholds(
        self, less: Use | None, equal: Use | None, index: Index, rows: Ints
    ) -> None:
        for row in rows.tolist():
            keys = index.keys[self._columns, row][:, None]
            values = np.unique(keys[keys != FAILED]).tolist()
            term = Row.of(index, row, self._columns)
            gaps = list(pairwise(values))
            if less and gaps:
                ceilings = [roundest(low + 1, high) for low, high in gaps]
                floors = [roundest(low, high - 1) for low, high in gaps]
                self._add_literals(less, term, keys < ceilings, keys, ceilings, first=False)
                self._add_literals(less, term, keys > floors, keys, floors, first=True)
            if equal and values:
                self._add_literals(equal, term, keys == values, keys, values, first=False)

    def _add_literals(
        self, use: Use, term: Row, holds: Truths, keys: Ints, values: list[int], *, first: bool
    ) -> None:
        def build(at: int) -> Derivation:
            operands = (literal(values[at], INT), term)
            return Node.of(use.head, use.cost - PLAIN, *(operands if first else operands[::-1]))

        costs = use.cost - PLAIN + term.cost + np.array([literal_cost(value) for value in values])
        self._add(holds, keys != FAILED, costs, build)
