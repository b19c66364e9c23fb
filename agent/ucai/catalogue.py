"""Every key, cheapest first, with its prior weight.

Keys that split the probes into the same groups make the same tables, so they are merged: the
first stands for all, and the others weigh nothing. The keys of cost c share the weight 2^-c
equally, so all those dearer than c weigh at most 2^-c together.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from agent.ucai.key import Key
from agent.ucai.memory import TYPES, Arguments, Memory, as_input
from agent.ucai.sift import FAILURE, SCRAMBLE, Values, groupings
from synth.enumerator.bank import FAILED, Bank
from synth.enumerator.budget import Budget, Stopped
from synth.enumerator.level import Level
from synth.lang.types import BOOL, INT, Type, list_of
from synth.library import Library

KEY_TYPES = (INT, BOOL, list_of(INT))
PROBES = 128
MAX_GROUPS = 88  # a key that tells more of the probes apart could only memorise
STEP_CANDIDATES, STEP_ROWS = 15_000, 8_000
ROOT_STEPS = 16
MAX_ROOTS = 7


@frozen(eq=False)
class Shelf:
    """The keys of one cost: some rows of each of the bank's levels, found in `steps`."""

    cost: int
    parts: Sequence[tuple[Level, NDArray[np.intp]]]
    steps: int

    def __len__(self) -> int:
        return sum(len(rows) for _, rows in self.parts)

    @property
    def weight(self) -> Fraction:
        """Of each key."""
        return Fraction(1, 2**self.cost * max(1, len(self)))

    def __getitem__(self, index: int) -> Key:
        for level, rows in self.parts:
            if index < len(rows):
                return Key(level.term(int(rows[index])), level.type, self.cost, self.weight)
            index -= len(rows)
        raise IndexError(index)

    def values(self, situations: Sequence[Arguments]) -> Values:
        inputs = [as_input(arguments) for arguments in situations]
        return np.concatenate([_narrowed(level.hashes(inputs, rows)) for level, rows in self.parts])


class Catalogue:
    """`roots` are the keys of the first few costs: so few that every set of them is tried."""

    def __init__(self, library: Library, actions: int, observations: int) -> None:
        inputs = [as_input(arguments) for arguments in _probes(actions, observations)]
        self._bank = Bank(library, TYPES, inputs, KEY_TYPES, max_nesting=0)
        self._seen = {groupings(np.zeros((1, PROBES), np.uint32))[0, 0]}  # no key is constant
        self._shelves: list[Shelf] = []
        self._finite = False
        self._steps = self._enumerate()
        self._taken = 0
        self.roots: list[Key] = []
        self.root_cost = 0
        while (shelf := self.shelf(self.root_cost + 1, ROOT_STEPS)) is not None:
            if self.roots and len(self.roots) + len(shelf) > MAX_ROOTS:
                break
            self.roots += (shelf[index] for index in range(len(shelf)))
            self.root_cost += 1

    def shelf(self, cost: int, steps: int) -> Shelf | None:
        """The keys of this cost, if so many `steps` of enumeration in all reach them.

        Agents share a catalogue, and each sees only what its own steps would have found.
        """
        while len(self._shelves) < cost and self._taken < steps:
            self._taken += 1
            next(self._steps, None)
        reached = cost <= len(self._shelves) and self._shelves[cost - 1].steps <= steps
        return self._shelves[cost - 1] if reached else None

    def weight_beyond(self, cost: int) -> float:
        """A bound on the weight of all dearer keys together."""
        return 0.0 if self._finite and cost >= len(self._shelves) else 2.0**-cost

    def _enumerate(self) -> Iterator[None]:
        """Yields after each step: a piece of work small enough for one cycle."""
        for cost in count(1):
            parts = []
            for type in KEY_TYPES:
                while (level := self._level(type, cost)) is None:
                    yield
                rows: list[int] = []
                for start in range(0, len(level), STEP_ROWS):
                    if start:
                        yield
                    rows += self._new(level, range(len(level))[start : start + STEP_ROWS], cost)
                parts.append((level, np.array(rows, np.intp)))
            self._shelves.append(Shelf(cost, parts, self._taken))
            self._finite = all(self._bank.exhausted(type, cost + 1) for type in KEY_TYPES)
            if self._finite:
                return
            yield

    def _level(self, type: Type, cost: int) -> Level | None:
        self._bank.budget = Budget(effort=self._bank.tried + STEP_CANDIDATES)
        with suppress(Stopped):
            return self._bank.level(type, cost)
        return None

    def _new(self, level: Level, rows: range, cost: int) -> Iterator[int]:
        most = PROBES if (cost, level.type) == (1, INT) else MAX_GROUPS  # `step` is a key
        found = groupings(_narrowed(level.hashes(rows=rows))).tolist()
        for row, (digest, groups) in zip(rows, found, strict=True):
            if groups <= most and digest not in self._seen:
                self._seen.add(digest)
                yield row


@lru_cache(maxsize=16)
def catalogue_of(library: Library, actions: int, observations: int) -> Catalogue:
    return Catalogue(library, actions, observations)


@lru_cache(maxsize=1)
def default_library() -> Library:
    return Library.load(Path(__file__).with_name("models.lib"))


def _probes(actions: int, observations: int) -> list[Arguments]:
    """Random situations. They are fixed, so the prior does not depend on the history."""
    random = Random(0)

    def some(symbols: int) -> tuple[int, ...]:
        return tuple(random.choices(range(min(symbols, 25)), k=12))

    return [
        Memory(step, some(actions), some(observations), some(3)).arguments(some(actions)[0])
        for step in random.sample(range(2 * PROBES), PROBES)
    ]


def _narrowed(hashes: NDArray[np.int64]) -> Values:
    words = (hashes * SCRAMBLE >> 33).astype(np.uint32) >> 1
    return np.where(hashes == FAILED, np.uint32(FAILURE), words)
