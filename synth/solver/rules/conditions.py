"""Tests that can split a set of columns. A set is a bit mask, with a bit for each column in turn.

They are the bank's Bool rows; comparisons of its cheapest rows with each other and with the values
that they take, which the bank would reach late or never; and any that are proposed.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from primitives import logic
from primitives.values import FAIL
from synth.enumerator.bank import FAILED
from synth.lang.types import BOOL, DOUBLE, INT, STRING, Type
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Rivals, Row
from synth.solver.effort import scanned
from synth.solver.index import NUMERIC_TYPES, Index, Ints
from synth.solver.limits import RIVALS, SOURCES
from synth.solver.rules.comparisons import compared, comparison, with_literal
from synth.solver.witness_index import Use

Masks = NDArray[np.uint64]
Truths = NDArray[np.bool_]

MOST_COLUMNS = 64
ALONE = 4
"""A test that needs no branches found beside it gets so many times the effort."""
FIRST_TESTS, TESTS_PER_EFFORT = 300, 10
FIRST_ROWS = 200
"""These, and one for each unit of effort, are searched for values that vary."""
FIRST_OPERANDS, PAIRS_PER_EFFORT = 10, 9
MOST_THRESHOLDS = 40
"""Numbers that are compared with literals."""
MIXER = np.uint64(0x9E3779B97F4A7C15)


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
        self._add_built([test for test, _ in proposed], holds, np.ones_like(holds))
        if context.has_bank:
            truths = context.index(BOOL, bound)
            keys = truths.keys[self._columns, : scanned(effort / 2)]
            costs = truths.costs[: keys.shape[1]]
            self._add(keys == 1, keys != FAILED, costs, lambda row: Row.of(truths, row, columns))
            for type in (*NUMERIC_TYPES, STRING):
                self._add_comparisons(context, type, effort, bound)

        passes, fails, costs = map(np.concatenate, zip(*self._groups, strict=True))
        context.meter.sweep(len(costs) * (8 + len(columns)), steps=5)
        order = np.argsort(costs, kind="stable")
        order = order[costs[order] < bound]
        self._order, self._splits = order, (passes * MIXER + fails)[order]
        _, firsts = np.unique(self._splits, return_index=True)
        self._firsts = np.sort(firsts)[: FIRST_TESTS + int(effort * TESTS_PER_EFFORT)]
        kept = order[self._firsts]
        self.passes: Masks = passes[kept]
        self.fails: Masks = fails[kept]
        self.costs: NDArray[np.float64] = costs[kept]

    def __getitem__(self, index: int) -> Derivation:
        """With the cheapest of each other group that splits the columns alike, as its rivals."""
        alike = self._order[self._splits == self._splits[self._firsts[index]]]
        _, firsts = np.unique(np.searchsorted(self._starts, alike, "right"), return_index=True)
        best, *others = map(self._build, alike[np.sort(firsts)][:RIVALS].tolist())
        return Rivals(best, others)

    def _build(self, at: int) -> Derivation:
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

    def _add_comparisons(self, context: Context, type: Type, effort: float, bound: float) -> None:
        less = comparison(context, logic.less, type) if type != STRING else None
        equal = comparison(context, logic.equal, type) if type in (INT, STRING) else None
        if not less and not equal:
            return
        index = context.index(type, bound - 2)
        rows = index.distinct(np.arange(min(len(index), FIRST_ROWS + int(effort))), self._columns)
        keys = index.block(self._columns, rows)
        rows = rows[(keys != keys[0]).any(axis=0)][
            : FIRST_OPERANDS + int(math.sqrt(PAIRS_PER_EFFORT * effort))
        ]
        if less and type in (INT, DOUBLE):
            self._add_pairs(less, np.less, index, rows)
        if equal and type == INT:
            self._add_pairs(equal, np.equal, index, rows)
        count = min(1 + int(effort / len(self._columns)), MOST_THRESHOLDS)
        operands = rows[: count if type == INT else SOURCES].tolist()
        index.decode(operands)
        for row in operands if context.setting.literals is not None else ():
            self._add_literals(context, less, equal, Row.of(index, row, self._columns))

    def _add_pairs(self, use: Use, compare: np.ufunc, index: Index, rows: Ints) -> None:
        lefts, rights = np.repeat(rows, len(rows)), np.tile(rows, len(rows))
        keys = index.block(self._columns, rows)
        left, right = np.repeat(keys, len(rows), axis=1), np.tile(keys, len(rows))

        def build(at: int) -> Derivation:
            operands = (Row.of(index, side[at], self._columns) for side in (lefts, rights))
            return Node.of(use.head, use.cost, *operands)

        costs = use.cost + index.costs[lefts] + index.costs[rights]
        self._add(compare(left, right), (left != FAILED) & (right != FAILED), costs, build)

    def _add_literals(
        self, context: Context, less: Use | None, equal: Use | None, row: Row
    ) -> None:
        """A threshold in each gap between the row's values, and equality with each of them."""
        cells = [row.index.values(row.row)[column] for column in self._columns]
        values = sorted({cell for cell in cells if cell is not FAIL})
        places = {value: at for at, value in enumerate(values)}
        ranks, each = np.array([[places.get(cell, -1)] for cell in cells]), np.arange(len(values))
        if less:
            for is_above, holds in [(False, ranks <= each[:-1]), (True, ranks > each[:-1])]:
                gaps = range(1, len(values))
                tests = [compared(context, less, row, values, at, is_above=is_above) for at in gaps]
                self._add_built(tests, holds, ranks >= 0)
        if equal:
            tests = [with_literal(equal, row, value) for value in values]
            self._add_built(tests, ranks == each, ranks >= 0)

    def _add_built(self, tests: Sequence[Derivation], holds: Truths, defined: Truths) -> None:
        self._add(holds, defined, np.array([test.cost for test in tests]), tests.__getitem__)
