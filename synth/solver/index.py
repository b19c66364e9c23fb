"""The rows that a bank holds of one type, indexed for the questions that deduction asks."""

import math
import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from primitives.inverse import ANYTHING, Allowed, Except, Fits
from synth.enumerator.bank import FAILED, Bank
from synth.enumerator.level import Level
from synth.lang.terms import Term
from synth.lang.types import BOOL, DOUBLE, INT, RATIO, STRING, Type, list_of
from synth.solver import measures
from synth.solver.effort import Meter
from synth.solver.goal import Goal

Ints = NDArray[np.int64]

MAX_COST = 40
GROWTH = 3
"""A level has at least this many times the candidates of the one before, as a rule."""
ROWS_PER_STEP = 2000
FIRST_BLIND_ROWS, BLIND_SHARE = 40, 4
"""With no test to sift them, only the first rows and one in so many of the rest are offered."""
BATCH = 256
INDEX_FROM = 4000
"""Below this many rows, a scan is quicker than sorting an index."""

_MIXERS = np.frombuffer(random.Random(0).randbytes(8 * 256), np.int64) | 1
_NO_ROWS = np.zeros(0, np.int64)

_MEASURES: dict[Type, Callable[[Any, int], int]] = {
    INT: measures.number,
    BOOL: measures.truth,
    DOUBLE: measures.magnitude,
}
_ORDINALS: dict[Type, Callable[[Any, int], int]] = {
    STRING: measures.text_ordinal,
    list_of(INT): measures.list_ordinal,
    RATIO: measures.ratio_ordinal,
}
NUMERIC_TYPES = (INT, DOUBLE, RATIO)
ORDERED = {*NUMERIC_TYPES, *_ORDINALS}
"""The types that have ordinals."""


def fingerprints(keys: Ints) -> Ints:
    """One number for each row of `keys[column, row]`. It is linear in the keys."""
    return _MIXERS[: len(keys)] @ keys


def varying(keys: Ints) -> Ints:
    """The rows of `keys[column, row]` that are defined on every column, and not constant."""
    return np.flatnonzero((keys != FAILED).all(axis=0) & (keys != keys[0]).any(axis=0))


class Index:
    """Rows are numbered cheapest first. A cell's key is its value if scalar, else its hash."""

    def __init__(
        self, bank: Bank, type: Type, failure_costs: Sequence[float], meter: Meter
    ) -> None:
        """A row pays `failure_costs[column]` for each column on which it fails."""
        self.bank = bank
        self.type = type
        self.meter = meter
        self.keys: Ints = np.zeros((len(failure_costs), 0), np.int64)
        self.costs: NDArray[np.float64] = np.zeros(0)
        self._failure_costs = np.array(failure_costs)
        self.reach = 0
        """Every behaviour of this cost or less is here."""
        self._rows = bank.level(type, 0)
        self._ends = [0]
        """For each cost, the number of rows that cost no more."""
        self._spent = self._last_level = 0
        self._settled = (0, 0.0)
        self._indexes: dict[int, tuple[Ints, Ints]] = {}
        self._values: dict[int, list[Any]] = {}
        self._selected: dict[tuple[Fits, Hashable], tuple[int, Ints]] = {}
        """How many rows were scanned, and those that fit. Many inverses and rounds ask alike."""

    def __len__(self) -> int:
        return self._ends[-1]

    @property
    def is_complete(self) -> bool:
        return self.reach >= MAX_COST or self.bank.exhausted(self.type, self.reach + 1)

    def grow(self, allowance: int, bound: float) -> None:
        """Add levels cheaper than `bound`, while the candidates spent stay within `allowance`."""
        if self.reach + 1 >= bound or (allowance <= self._settled[0] and bound <= self._settled[1]):
            return
        self._settled = allowance, bound
        levels: list[Level] = []
        while self._spent + GROWTH * self._last_level < allowance:
            cost, before = self.reach + len(levels) + 1, self.bank.tried
            if cost >= min(bound, MAX_COST + 1):
                break
            level = self.meter.fill(self.bank, self.type, cost, allowance - self._spent)
            self._spent += self.bank.tried - before
            if level is None:
                break
            self._last_level = self.bank.tried - before
            levels.append(level)
        self._absorb(levels)

    def _absorb(self, levels: list[Level]) -> None:
        sizes = [len(level) for level in levels]
        if any(sizes):
            fresh, measure = Level.join(levels), _MEASURES.get(self.type)
            zeros = [0] * len(self._failure_costs)
            keys = (fresh.measure(measure, zeros, INT) if measure else fresh.hashes()).T
            costs = np.repeat(self.reach + 1.0 + np.arange(len(levels)), sizes)
            for column in np.flatnonzero(self._failure_costs):
                costs += self._failure_costs[column] * (keys[column] == FAILED)
            merged = np.empty((len(keys), len(self) + len(fresh)), np.int64)
            self.keys = np.concatenate([self.keys, keys], axis=1, out=merged)
            self.costs = np.concatenate([self.costs, costs])
            self._rows = Level.join([self._rows, fresh])
            self._indexes.clear()
            self.meter.hold(keys.nbytes + fresh.nbytes)
        self._ends += (len(self) + np.cumsum(sizes, dtype=np.int64)).tolist()
        self.reach += len(levels)

    def term(self, row: int) -> Term:
        return self._rows.term(row)

    def values(self, row: int) -> list[Any]:
        if row not in self._values:
            self.decode([row])
        return self._values[row]

    def decode(self, rows: Iterable[int]) -> None:
        """Fetch the values of many rows at once, which is quicker."""
        if new := [row for row in rows if row not in self._values]:
            self._values.update(zip(new, self._rows.values(new), strict=True))

    def stream(self, rows: Sequence[int]) -> Iterator[list[Any]]:
        """The values of each row, which are not kept."""
        for start in range(0, len(rows), BATCH):
            yield from self._rows.values(rows[start : start + BATCH])

    def block(self, columns: Sequence[int], rows: Ints) -> Ints:
        return self.keys[np.array(columns, np.intp)[:, None], rows]

    def cheapest(self, rows: Ints, count: int) -> Ints:
        return rows[np.argsort(self.costs[rows], kind="stable")[:count]]

    def distinct(self, rows: Ints, columns: Sequence[int]) -> Ints:
        """The cheapest of `rows` for each behaviour on `columns`, cheapest first."""
        rows = self.cheapest(rows, len(rows))
        _, firsts = np.unique(fingerprints(self.block(columns, rows)), return_index=True)
        return rows[np.sort(firsts)]

    def equivalents(self, row: int, columns: Sequence[int]) -> Ints:
        """The other rows that agree with `row` on `columns`."""
        rows = self._narrow([(column, [int(self.keys[column, row])]) for column in columns])
        return np.setdiff1d(rows, [row], assume_unique=True)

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
            near = [measures.magnitude(value, 0) + off for value in values for off in (-1, 0, 1)]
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
        return np.asarray(np.equal.outer(allowed, keys).any(axis=0))

    def _narrow(self, keyed: list[tuple[int, Allowed]]) -> Ints:
        if not keyed:
            return np.arange(len(self))
        listed = (pair for pair in keyed if isinstance(pair[1], list))
        column, allowed = next(listed, keyed[0])
        if isinstance(allowed, list) and len(self) > INDEX_FROM:
            rows = self._look_up(column, allowed)
        else:
            rows = np.flatnonzero(self.test(self.keys[column], allowed))
        self.meter.sweep(len(rows), steps=0)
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

    def select(self, fits: Fits | None, goal: Goal, count: float, bound: float) -> Ints:
        """Of the first `count` rows, those below `bound` that are defined and fit the outputs."""
        stop = int(min(count, self._ends[max(0, math.ceil(min(bound - 1, self.reach)))]))
        if fits is None or not goal.exact:
            stop = min(stop, FIRST_BLIND_ROWS + stop // BLIND_SHARE)
            return np.flatnonzero((self.keys[list(goal.allowed), :stop] != FAILED).all(0))
        scanned, rows = self._selected.get((fits, goal.key), (0, _NO_ROWS))
        if scanned < stop:
            self.meter.spend(1 + (stop - scanned) / ROWS_PER_STEP)
            columns, outputs = list(goal.exact), list(goal.exact.values())
            fresh = self._rows[scanned:stop]
            rows = np.append(rows, scanned + fresh.select(fits, outputs, goal.type, columns))
            self._selected[fits, goal.key] = stop, rows
        return rows[: rows.searchsorted(stop)]

    def measure(self, function: Callable[[Any, Any], int], goal: Goal, rows: Ints) -> Ints:
        """`function(value, output)` on the goal's exact columns, indexed [column, row]."""
        columns, outputs = list(goal.exact), list(goal.exact.values())
        self.meter.spend(1 + len(rows) * len(columns) / ROWS_PER_STEP)
        return self._rows.measure(function, outputs, goal.type, columns, rows).T

    def ordinals(self, columns: Sequence[int], count: int) -> Ints:
        """Of the first rows, numbers that sort as their values do, though near ones may tie."""
        if self.type in _MEASURES:
            return self.keys[list(columns), :count]
        zeros = Goal.of(INT, columns, [0] * len(columns))
        return self.measure(_ORDINALS[self.type], zeros, np.arange(min(len(self), count)))

    def sizes(self, rows: Ints, columns: Sequence[int]) -> Ints:
        """For an index of lists, the total length on `columns` of each of `rows`."""
        zeros = Goal.of(INT, columns, [0] * len(columns))
        sizes: Ints = self.measure(measures.length, zeros, rows).clip(0).sum(axis=0)
        return sizes
