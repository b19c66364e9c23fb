"""The rows that a bank holds of one type, indexed for the questions that deduction asks."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from primitives.inverse import ANYTHING, Allowed, Except, Fits
from synth.lang.terms import Term
from synth.lang.types import BOOL, DOUBLE, INT, Type
from synth.search.bank import FAILED, Bank, Level
from synth.solver import cells
from synth.solver.goal import Goal
from synth.solver.meter import Meter

Ints = NDArray[np.int64]

MAX_COST = 40
GROWTH = 3
"""A level has at least this many times the candidates of the one before, as a rule."""
ROWS_PER_STEP = 2000
INDEX_FROM = 4000
"""Below this many rows, a scan is quicker than sorting an index."""

_MIXERS = np.random.default_rng(0).integers(1, 2**62, 256) | 1
_NO_ROWS = np.zeros(0, np.int64)

_MEASURES: dict[Type, Callable[[Any, int], int]] = {
    INT: cells.number,
    BOOL: cells.truth,
    DOUBLE: cells.magnitude,
}


def fingerprints(keys: Ints) -> Ints:
    """One number for each row of `keys[column, row]`. It is linear in the keys."""
    return _MIXERS[: len(keys)] @ keys


class Table:
    """Rows are numbered cheapest first. A cell's key is its value if scalar, else its hash."""

    def __init__(self, bank: Bank, type: Type, doubts: Sequence[float], meter: Meter) -> None:
        """A row pays `doubts[column]` for each column on which it fails."""
        self.bank = bank
        self.type = type
        self.meter = meter
        self.keys: Ints = np.zeros((len(doubts), 0), np.int64)
        self.costs: NDArray[np.float64] = np.zeros(0)
        self._doubts = np.array(doubts)
        self._levels: list[Level] = []
        self._starts = [0]
        self._spent = self._last_level = self._allowance = 0
        self._indexes: dict[int, tuple[Ints, Ints]] = {}
        self._values: dict[int, list[Any]] = {}

    def __len__(self) -> int:
        return self._starts[-1]

    @property
    def reach(self) -> int:
        """Every behaviour of this cost or less is here."""
        return len(self._levels)

    @property
    def is_complete(self) -> bool:
        return self.reach >= MAX_COST or self.bank.exhausted(self.type, self.reach + 1)

    def grow(self, allowance: int) -> None:
        """Add whole levels, while the candidates spent on this table stay within `allowance`."""
        if allowance <= self._allowance:
            return
        self._allowance, reach = allowance, self.reach
        try:
            while self._spent + GROWTH * self._last_level < allowance and not self.is_complete:
                before = self.bank.tried
                level = self.meter.fill(
                    self.bank, self.type, self.reach + 1, allowance - self._spent
                )
                self._spent += self.bank.tried - before
                if level is None:
                    break
                self._last_level = self.bank.tried - before
                self._levels.append(level)
        finally:
            if self.reach > reach:
                self._absorb(reach)

    def _absorb(self, reach: int) -> None:
        keys, costs = [self.keys], [self.costs]
        for cost, level in enumerate(self._levels[reach:], reach + 1):
            self._starts.append(self._starts[-1] + len(level))
            if len(level):
                measure = _MEASURES.get(self.type)
                keys.append((self._each_cell(level, measure) if measure else level.hashes()).T)
                costs.append(np.full(len(level), float(cost)))
                for column in np.flatnonzero(self._doubts):
                    costs[-1] += self._doubts[column] * (keys[-1][column] == FAILED)
        self.keys = np.empty((len(self._doubts), len(self)), np.int64)
        np.concatenate(keys, axis=1, out=self.keys)
        self.costs = np.concatenate(costs)
        self._indexes.clear()

    def _each_cell(self, level: Level, function: Callable[[Any, int], int]) -> Ints:
        return level.measure(function, [0] * len(self._doubts), INT)

    def term(self, row: int) -> Term:
        level = bisect_right(self._starts, row) - 1
        return self._levels[level].term(row - self._starts[level])

    def values(self, row: int) -> list[Any]:
        if row not in self._values:
            level = bisect_right(self._starts, row) - 1
            self._values[row] = self._levels[level].values([row - self._starts[level]])[0]
        return self._values[row]

    def cheapest(self, rows: Ints, count: int) -> Ints:
        return rows[np.argsort(self.costs[rows], kind="stable")[:count]]

    def distinct(self, rows: Ints, columns: Sequence[int]) -> Ints:
        """The cheapest of `rows` for each behaviour on `columns`, cheapest first."""
        rows = self.cheapest(rows, len(rows))
        _, firsts = np.unique(fingerprints(self.keys[np.ix_(columns, rows)]), return_index=True)
        return rows[np.sort(firsts)]

    def twins(self, row: int, columns: Sequence[int]) -> Ints:
        """The other rows that agree with `row` on `columns`."""
        rows = self._narrow([(column, [int(self.keys[column, row])]) for column in columns])
        return rows[rows != row]

    def matching(self, goal: Goal) -> Ints:
        return self._narrow(self._keyed(goal) + [(column, ANYTHING) for column in goal.defined])

    def hits(self, goal: Goal, count: int) -> NDArray[np.bool_]:
        """Whether each of the first `count` rows meets the goal, indexed [column, row]."""
        return np.array([self.test(self.keys[c, :count], keys) for c, keys in self._keyed(goal)])

    def _keyed(self, goal: Goal) -> list[tuple[int, Allowed]]:
        """The goal in terms of keys."""
        if self.type in (INT, BOOL):
            return list(goal.allowed.items())
        lists = [
            each.values if isinstance(each, Except) else each for each in goal.allowed.values()
        ]
        values = [value for each in lists for value in each]
        if not values:
            return list(goal.allowed.items())
        if self.type == DOUBLE:
            near = [cells.magnitude(value, 0) + off for value in values for off in (-1, 0, 1)]
            keys, width = iter(near), 3
        else:
            keys, width = iter(self.bank.hashes(self.type, values).tolist()), 1
        keyed: list[tuple[int, Allowed]] = []
        for (column, allowed), each in zip(goal.allowed.items(), lists, strict=True):
            own = [next(keys) for _ in range(width * len(each))]
            keyed.append((column, Except(own) if isinstance(allowed, Except) else own))
        return keyed

    def test(self, keys: Ints, allowed: Allowed) -> NDArray[np.bool_]:
        if isinstance(allowed, Except):
            return ~self.test(keys, [*allowed.values, FAILED])
        if isinstance(allowed, range):
            return (keys >= allowed.start) & (keys < allowed.stop)
        if len(allowed) == 1:
            return np.equal(keys, allowed[0])
        return np.equal.outer(allowed, keys).any(axis=0)

    def _narrow(self, keyed: list[tuple[int, Allowed]]) -> Ints:
        if not keyed:
            return np.arange(len(self))
        listed = (pair for pair in keyed if isinstance(pair[1], list))
        column, allowed = next(listed, keyed[0])
        if isinstance(allowed, list) and len(self) > INDEX_FROM:
            rows = self._look_up(column, allowed)
        else:
            rows = np.flatnonzero(self.test(self.keys[column], allowed))
        self.meter.spend(len(rows) / (5 * ROWS_PER_STEP))
        for other, allowed in reversed(keyed):
            if not len(rows):
                break
            if other != column:
                rows = rows[self.test(self.keys[other][rows], allowed)]
        return np.sort(rows)

    def _look_up(self, column: int, wanted: list[int]) -> Ints:
        if column not in self._indexes:
            self.meter.spend(len(self) / ROWS_PER_STEP)
            order = np.argsort(self.keys[column])
            self._indexes[column] = order, self.keys[column][order]
        order, keys = self._indexes[column]
        spans = zip(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"), strict=True)
        return np.concatenate([_NO_ROWS, *(order[start:stop] for start, stop in spans)])

    def _within(self, count: float, bound: float) -> Iterator[tuple[int, Level]]:
        """(first row, level) for the levels cheaper than `bound` that end by row `count`."""
        for cost, level in enumerate(self._levels, 1):
            if cost >= bound or self._starts[cost] > count:
                return
            if len(level):
                yield self._starts[cost - 1], level

    def select(self, fits: Fits | None, goal: Goal, count: float, bound: float) -> Ints:
        """Among about `count` rows, those that are defined and fit the goal's exact outputs."""
        if fits is None or not goal.exact:
            rows = np.flatnonzero(self.costs[: int(count) // 50] < bound)
            return rows[(self.keys[np.ix_(list(goal.allowed), rows)] != FAILED).all(axis=0)]
        columns, outputs = list(goal.exact), list(goal.exact.values())
        found = [_NO_ROWS]
        for start, level in self._within(count, bound):
            self.meter.spend(0.2 + len(level) / ROWS_PER_STEP)
            found.append(start + level.select(fits, outputs, goal.type, columns))
        return np.concatenate(found)

    def _by_level(self, rows: Ints) -> Iterator[tuple[int, Ints]]:
        """Ascending `rows`, as indices into each level that has some."""
        cuts = rows.searchsorted(self._starts)
        for level in np.flatnonzero(np.diff(cuts)).tolist():
            yield level, rows[cuts[level] : cuts[level + 1]] - self._starts[level]

    def measure(self, function: Callable[[Any, Any], int], goal: Goal, rows: Ints) -> Ints:
        """`function(value, output)` on the goal's exact columns, for ascending `rows`."""
        columns, outputs = list(goal.exact), list(goal.exact.values())
        parts = [np.zeros((0, len(columns)), np.int64)]
        for level, indices in self._by_level(rows):
            self.meter.spend(0.2 + len(indices) * len(columns) / ROWS_PER_STEP)
            parts.append(
                self._levels[level].measure(function, outputs, goal.type, columns, indices)
            )
        return np.concatenate(parts).T

    def sizes(self, rows: Ints, columns: Sequence[int]) -> Ints:
        """For a table of lists, the total length on `columns` of each of the ascending `rows`."""
        zeros = Goal.of(INT, columns, [0] * len(columns))
        sizes: Ints = self.measure(cells.length, zeros, rows).clip(0).sum(axis=0)
        return sizes
