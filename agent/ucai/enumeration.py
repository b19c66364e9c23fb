"""Every feature that a library can express, cheapest first, with its prior weight.

Features that partition a fixed set of probe situations alike make the same models, so only the
first is kept. The features of cost c share the weight 2^-c equally.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from math import log2
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from agent.ucai.constants import with_divisors
from agent.ucai.feature import Feature, Places
from agent.ucai.history import TYPES, History, Situation, as_input
from agent.ucai.likelihood import FAILURE, SCRAMBLE, Codes, scrambled
from synth.enumerator.bank import FAILED, Bank
from synth.enumerator.budget import Budget, Stopped
from synth.enumerator.level import Level
from synth.enumerator.loops import loop
from synth.lang.types import BOOL, INT, Type, list_of
from synth.library import Library

FEATURE_TYPES = (INT, BOOL, list_of(INT))
PROBES = 128
MAX_CLASSES = 88  # a feature that tells more of the probes apart could only memorise
SLICE_CANDIDATES, SLICE_ROWS = 15_000, 8_000
MAX_BASIC, BASIC_SLICES = 7, 16


class FeatureLevel:
    """The `Features` of one cost: the chosen rows of a level of the bank for each type.

    `slices` is how many slices of enumeration it took to find them and all cheaper ones.
    """

    def __init__(
        self, cost: int, parts: Sequence[tuple[Level, NDArray[np.intp]]], slices: int
    ) -> None:
        self.cost, self.slices = cost, slices
        size = sum(len(rows) for _, rows in parts)
        self.bits = np.full(size, cost + log2(size or 1))
        self._parts = parts
        self._built = lru_cache(1024)(self._build)

    def __getitem__(self, index: int) -> Feature:
        return self._built(index)

    def codes(self, places: Places, situations: Sequence[Situation]) -> Codes:
        columns, parts = self._parts[0][0].columns.on(_inputs(situations)), []
        for level, rows in self._parts:
            if len(chosen := places[(places >= 0) & (places < len(rows))]):
                parts.append(level.hashes(columns, rows[chosen]))
            places = places - len(rows)
        return _codes(np.concatenate(parts))

    def _build(self, index: int) -> Feature:
        for level, rows in self._parts:
            if index < len(rows):
                return Feature(level.term(int(rows[index])), level.type, float(self.bits[0]))
            index -= len(rows)
        raise IndexError(index)


class FeatureSpace:
    """Enumerates in slices, each small enough for one cycle.

    `basic` holds the features up to `basic_cost`: so few that every set of them is tried. With the
    default library they are the variables of type Int.
    """

    def __init__(self, library: Library, actions: int, observations: int) -> None:
        library = with_divisors(library, actions, observations)
        inputs = _inputs(_probes(actions, observations))
        self._bank = Bank(library, TYPES[1:], inputs, FEATURE_TYPES, max_nesting=0)
        self._seen = {partitions(np.zeros((1, PROBES), np.uint32))[0, 0]}  # that of a constant
        self._levels: list[FeatureLevel] = []
        self._finite = False
        self._enumeration = self._enumerate()
        self._slices = 0
        self.basic: list[Feature] = []
        self.basic_cost = 0
        while (level := self.level(self.basic_cost + 1, BASIC_SLICES)) is not None:
            if self.basic and len(self.basic) + len(level.bits) > MAX_BASIC:
                break
            self.basic += (level[index] for index in range(len(level.bits)))
            self.basic_cost += 1

    def level(self, cost: int, slices: int) -> FeatureLevel | None:
        """The features of this cost, or None if the first so many slices do not reach them.

        Agents share a space. Each counts its own slices, so that one never changes another's run.
        """
        while len(self._levels) < cost and self._slices < slices:
            self._slices += 1
            next(self._enumeration, None)
        reached = cost <= len(self._levels) and self._levels[cost - 1].slices <= slices
        return self._levels[cost - 1] if reached else None

    def weight_beyond(self, cost: int) -> float:
        """An upper bound on the total weight of the features that cost more than this."""
        return 0.0 if self._finite and cost >= len(self._levels) else 2.0**-cost

    def _enumerate(self) -> Iterator[None]:
        """Appends one level after another, and yields after each slice."""
        for cost in count(1):
            parts = []
            for type in FEATURE_TYPES:
                while (level := self._terms(type, cost)) is None:
                    yield
                rows: list[int] = []
                for start in range(0, len(level), SLICE_ROWS):
                    if start:
                        yield
                    rows += self._new(level, range(len(level))[start : start + SLICE_ROWS], cost)
                parts.append((level, np.array(rows, np.intp)))
            self._levels.append(FeatureLevel(cost, parts, self._slices))
            self._finite = all(self._bank.exhausted(type, cost + 1) for type in FEATURE_TYPES)
            if self._finite:
                return
            yield

    def _terms(self, type: Type, cost: int) -> Level | None:
        """The bank's level, or None if one more slice does not finish it."""
        self._bank.budget = Budget(effort=self._bank.tried + SLICE_CANDIDATES)
        with suppress(Stopped):
            return self._bank.level(type, cost)
        return None

    def _new(self, level: Level, rows: range, cost: int) -> Iterator[int]:
        """The rows that partition the probes in a new way, and not too finely."""
        most = PROBES if (cost, level.type) == (1, INT) else MAX_CLASSES  # `step` is a feature
        found = partitions(_codes(level.hashes(rows=rows))).tolist()
        for row, (digest, classes) in zip(rows, found, strict=True):
            if classes <= most and digest not in self._seen:
                self._seen.add(digest)
                yield row


feature_space = lru_cache(maxsize=16)(FeatureSpace)


@lru_cache(maxsize=1)
def default_library() -> Library:
    return Library.load(Path(__file__).with_name("models.lib"))


def partitions(codes: Codes) -> NDArray[np.int64]:
    """For each row: a hash of which of its columns are equal, and its number of distinct codes."""
    found = np.zeros((len(codes), 2), np.int64)
    _partition(codes, found, np.zeros(codes.shape[1], np.uint32))
    return found


@loop
def _partition(codes: Codes, found: NDArray[np.int64], classes: Codes) -> int:
    for row in range(len(codes)):
        digest = count = 0
        for code in codes[row]:
            place, classes[count] = 0, code
            while classes[place] != code:
                place += 1
            count += place == count
            digest = scrambled(digest + (-1 if code == FAILURE else place + 1))
            digest ^= digest >> 29
        found[row, 0], found[row, 1] = digest, count
    return len(codes)


def _probes(actions: int, observations: int) -> list[Situation]:
    """Random situations. They are fixed, so that the prior does not depend on the history."""
    random = Random(0)

    def some(symbols: int) -> tuple[int, ...]:
        return tuple(random.choices(range(min(symbols, 25)), k=12))

    return [
        History(step, some(actions), some(observations), some(3)).situation(some(actions)[0])
        for step in random.sample(range(2 * PROBES), PROBES)
    ]


def _inputs(situations: Sequence[Situation]) -> list[Situation]:
    """The bank's arguments: every variable but `o0`, since both mixtures use its features."""
    return [as_input(situation[1:]) for situation in situations]


def _codes(hashes: NDArray[np.int64]) -> Codes:
    narrow = (hashes * SCRAMBLE >> 33).astype(np.uint32) >> 1
    return np.where(hashes == FAILED, np.uint32(FAILURE), narrow)
