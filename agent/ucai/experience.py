"""The situations that the agent has been in, and the values of features on them."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from agent.ucai.feature import Feature, Features, Places
from agent.ucai.history import WHOLE, History, Situation, Window
from agent.ucai.likelihood import Codes

MAX_SEARCHED = 2**14
"""No search is made after this cycle. A long list of features is searched until an earlier one."""
_MAX_CODES, _MIN_SEARCHED = 2**22, 512  # for one list of features
_EVALUATED_TOGETHER = 4000  # features; to leave some of so few out saves less than a call costs
# The effort of evaluating features: for a call, an item of the history that it reads, and a code.
_CALL_EFFORT, _ITEM_EFFORT, _CODE_EFFORT = 25_000, 30, 8


class Experience:
    """One situation for each cycle. Each feature is evaluated once on each."""

    def __init__(self) -> None:
        self.longest_episode = 0
        self._episodes: list[History] = []
        self._cycles: list[tuple[int, int, int, int]] = []  # episode, step, action, observation
        self._column = lru_cache(256)(lambda _: list[Hashable]())
        self._numbering = lru_cache(512)(lambda _: (dict[Hashable, int](), list[int]()))
        self._codes: dict[Features, tuple[Codes, NDArray[np.intp]]] = {}  # and cycles filled in

    def __len__(self) -> int:
        return len(self._cycles)

    @property
    def episodes(self) -> int:
        return len(self._episodes)

    def add(self, history: History, action: int, observation: int) -> None:
        """Record that the action was taken after this history, and the observation followed."""
        if history.step and self._episodes:
            self._episodes.pop()  # an episode's latest history contains all its earlier ones
        self._cycles.append((len(self._episodes), history.step, action, observation))
        self._episodes.append(history)
        self.longest_episode = max(self.longest_episode, history.step)

    def situation(self, cycle: int, window: Window = WHOLE) -> Situation:
        """The situation of a past cycle, with its lists cut to the window."""
        episode, step, action, observation = self._cycles[cycle]
        last = self._episodes[episode]
        since = last.step - step
        return History(
            step,
            last.actions[since : since + window.actions],
            last.observations[since : since + window.observations],
            last.rewards[since : since + window.rewards],
        ).situation(action, observation)

    def contexts(self, features: tuple[Feature, ...], start: int) -> Iterable[tuple[Hashable, ...]]:
        """The features' values on each cycle from `start` on."""
        columns = []
        for feature in features:
            column = self._column(feature)
            for cycle in range(len(column), len(self)):
                column.append(feature.value(self.situation(cycle, feature.window)))
            columns.append(column[start:])
        return zip(*columns, strict=True) if features else [()] * (len(self) - start)

    def numbered_contexts(self, features: tuple[Feature, ...], cycles: int) -> NDArray[np.int64]:
        """A number for the context of each of the first cycles, in order of appearance."""
        numbers, found = self._numbering(features)
        if len(found) < cycles:
            for context in self.contexts(features, len(found)):
                found.append(numbers.setdefault(context, len(numbers)))
        return np.array(found[:cycles], np.int64)

    def can_search(self, features: Features) -> bool:
        """Whether the codes of these features on every cycle still fit in their share of memory."""
        return len(self) <= _capacity(features)

    def codes(self, features: Features, places: Places, cycles: int) -> tuple[Codes, int]:
        """All the features' codes, filled in at least at these places for the first cycles.

        Also returns the effort of computing those that were missing.
        """
        size = len(features.bits)
        if features not in self._codes:
            self._codes[features] = np.zeros((size, 0), np.uint32), np.zeros(size, np.intp)
        codes, known = self._codes[features]
        places = np.arange(size) if size <= _EVALUATED_TOGETHER else places
        if not len(places := places[known[places] < cycles]):
            return codes, 0
        if codes.shape[1] < cycles:
            room = min(_capacity(features), max(64, 2 * cycles))
            codes = np.pad(codes, ((0, 0), (0, room - codes.shape[1])))
            self._codes[features] = codes, known
        effort, starts = 0, sorted(set(known[places].tolist()))
        for start, end in pairwise([*starts, cycles]):
            behind = places[known[places] <= start]
            situations = [*map(self.situation, range(start, end))]
            codes[behind, start:end] = features.codes(behind, situations)
            items = sum(step for _, step, _, _ in self._cycles[start:end])
            effort += _CALL_EFFORT + _ITEM_EFFORT * items
            effort += len(behind) * (_CODE_EFFORT * (end - start) + items // 16)
        known[places] = cycles
        return codes, effort


def _capacity(features: Features) -> int:
    return min(MAX_SEARCHED, max(_MIN_SEARCHED, _MAX_CODES // len(features.bits)))
