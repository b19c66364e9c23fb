"""What a subexpression must evaluate to."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from primitives.inverse import ANYTHING, Allowed, Except
from primitives.logic import nearly_equal
from primitives.values import FAIL, INT_LIMIT
from synth.lang.types import Type

FINEST = 10**9
"""A threshold between two fractions is a whole multiple of one part in so many, if one fits."""


class Goal:
    """A type, and the values allowed on some columns of a context. The other columns are free."""

    __slots__ = ("allowed", "defined", "exact", "key", "type")

    def __init__(self, type: Type, allowed: Iterable[tuple[int, Allowed]]) -> None:
        self.type = type
        self.allowed = dict(allowed)
        self.defined = [column for column, values in self.allowed.items() if values is ANYTHING]
        """The columns on which any value will do, but failure will not."""
        for column in self.defined:
            del self.allowed[column]
        self.exact = {
            column: values[0]
            for column, values in self.allowed.items()
            if isinstance(values, list) and len(values) == 1
        }
        # repr is the quickest way to a hashable image of nested lists.
        self.key = (type, repr(self.allowed), *self.defined)

    @classmethod
    def of(cls, type: Type, columns: Iterable[int], values: Iterable[Any]) -> Goal:
        return cls(type, zip(columns, ([value] for value in values), strict=True))

    @property
    def is_exact(self) -> bool:
        return len(self.exact) == len(self.allowed)

    @property
    def has_labels(self) -> bool:
        """Whether an output recurs, as a label does."""
        return len({*map(repr, self.exact.values())}) < len(self.exact)

    @property
    def is_positive(self) -> bool:
        """Whether there are outputs to work back from, on every column that is not free."""
        return bool(self.allowed) and not any(
            isinstance(values, Except) for values in self.allowed.values()
        )

    def on(self, columns: Iterable[int]) -> Goal:
        return Goal(self.type, ((column, self.allowed[column]) for column in columns))

    def hits(self, values: Sequence[Any]) -> list[bool]:
        """Which of this goal's columns are met by `values`, given for every column."""
        return [allows(allowed, values[column]) for column, allowed in self.allowed.items()]


def allows(allowed: Allowed, value: Any) -> bool:
    if isinstance(allowed, Except):
        return value is not FAIL and value not in allowed.values
    if isinstance(value, float):
        return any(nearly_equal(value, each) for each in allowed)
    return value is not FAIL and value in allowed


def roundest(low: int, high: int) -> int:
    """The number from `low` to `high` that a person is likeliest to have chosen."""
    if low <= 0 <= high:
        return 0
    if high < 0:
        return -roundest(-high, -low)
    middle = (low + high) // 2
    for zeros in range(len(str(middle)), 0, -1):
        power = int(10**zeros)
        for step in (power, power // 2):
            if low <= (rounded := (middle + step // 2) // step * step) <= high:
                return rounded
    return middle


def roundest_above(low: Any, high: Any) -> Any:
    """The roundest number of their type that is over `low`, and no more than `high`."""
    if isinstance(low, int):
        return roundest(low + 1, high)
    first, last = (math.floor(Fraction(str(each)) * FINEST) for each in (low, high))
    return type(low)(Fraction(roundest(first + 1, last), FINEST)) if first < last else high


def common(alloweds: Sequence[Allowed]) -> list[Any]:
    """Values that all of `alloweds` allow; of a range, only the simplest."""
    listed = [each for each in alloweds if isinstance(each, list)]
    ranges = [each for each in alloweds if isinstance(each, range)]
    if listed:
        candidates = min(listed, key=len)
    elif ranges:
        low, high = max(each.start for each in ranges), min(each.stop for each in ranges) - 1
        bounded = high - low < INT_LIMIT // 2
        candidates = [roundest(low, high) if bounded and low <= high else min(max(low, 0), high)]
    else:
        return []
    return [value for value in candidates if all(allows(each, value) for each in alloweds)]
