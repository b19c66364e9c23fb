"""The cycles lived through, and what keys come to on them."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from agent.ucai.catalogue import Shelf
from agent.ucai.key import Key
from agent.ucai.memory import EVERYTHING, Arguments, Memory, Reach
from agent.ucai.sift import MAX_CYCLES, Values

# In the first cycles a rule can refer to a past that never was, so no model is held to them.
UNCOUNTED = 2
RUNS_A_CYCLE = 400_000
_CYCLES_A_RUN = 64  # reading so long a history takes about as long again as a run does


class Evidence:
    """Situations: each a memory and the action taken in it. The first MAX_CYCLES are sifted."""

    def __init__(self) -> None:
        self._episodes: list[Memory] = []
        self._situations: list[tuple[int, int, int]] = []  # episode, step, action
        self._rows: dict[Sequence[Key], tuple[dict[Hashable, int], list[int]]] = {}
        self._values: dict[Shelf, tuple[Values, int, int]] = {}

    def __len__(self) -> int:
        return len(self._situations)

    @property
    def sifted(self) -> int:
        return min(len(self), MAX_CYCLES)

    def add(self, memory: Memory, action: int) -> None:
        if memory.step and self._episodes:
            self._episodes.pop()  # the memory has everything that its earlier self had
        self._situations.append((len(self._episodes), memory.step, action))
        self._episodes.append(memory)

    def situation(self, cycle: int, reach: Reach = EVERYTHING) -> Arguments:
        episode, step, action = self._situations[cycle]
        last = self._episodes[episode]
        since = last.step - step
        return Memory(
            step,
            last.actions[since : since + reach.actions],
            last.observations[since : since + reach.observations],
            last.rewards[since : since + reach.rewards],
        ).arguments(action)

    def rows(self, keys: tuple[Key, ...]) -> NDArray[np.int64]:
        """For each sifted cycle, the row of a table with these keys, numbered as they appear."""
        numbers, rows = self._rows.setdefault(keys, ({}, []))
        for cycle in range(len(rows), self.sifted):
            arguments = self.situation(cycle)
            row = tuple([key.value(arguments) for key in keys])
            rows.append(numbers.setdefault(row, len(numbers)))
        return np.array(rows, np.int64)

    def values(self, shelf: Shelf) -> Values | None:
        """Each key's value on each sifted cycle, and spare columns. Each is worked out once.

        None while a shelf is catching up: one cycle runs only so many of its keys.
        """
        values, known, asked = self._values.get(shelf, (np.zeros((len(shelf), 0), np.uint32), 0, 0))
        if known < self.sifted and asked < len(self):
            runs = RUNS_A_CYCLE // (1 + known // _CYCLES_A_RUN)
            cycles = range(known, min(self.sifted, known + 2 + runs // len(shelf)))
            if values.shape[1] < cycles.stop:
                room = min(MAX_CYCLES, self.sifted + 128)
                values = np.pad(values, ((0, 0), (0, room - values.shape[1])))
            values[:, known : cycles.stop] = shelf.values([*map(self.situation, cycles)])
            known = cycles.stop
            self._values[shelf] = values, known, len(self)
        return values if known == self.sifted else None
