"""The best estimate of each action's value: expectimax over the leading models, in floats.

The tree is folded into a graph, since histories that no model tells apart have the same future.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, reduce
from heapq import nlargest
from operator import itemgetter, or_

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from agent.ucai.key import Key
from agent.ucai.memory import UNBOUNDED, Arguments, Memory, Reach
from agent.ucai.table import Row, Table

ENDED = -1
"""The observation that ends an episode."""

MAX_CHOICES = 800
MAX_DEPTH = 20
FAR = 64  # the horizon once the graph is complete
BRANCHES = 5
LEAST_RECALL = 24  # cycles of the past that a plan always carries
# A short horizon cannot see what testing a prediction is worth, so guesses give way to it.
GUESSING = 1 / 16
CONTENDING = 1 / 2  # of the heaviest weight
_NOW = Reach(observations=1)

Belief = tuple[tuple[float, Table], ...]


@frozen
class Forecast:
    """The chance of each symbol and the belief that follows it; and how much rests on blanks."""

    branches: list[tuple[int, float, Belief]]
    blank: float
    promised: list[int]
    """By a contending table. None while a noisy one contends: the others then only memorise."""


@frozen
class Planner:
    """`bonus(observation, action, blank)` is what a choice is worth for what it teaches."""

    actions: int
    rewards: Sequence[float]
    discount: float
    bonus: Callable[[int, int, float], float]

    def values(self, memory: Memory, seeing: Belief, earning: Belief) -> NDArray[np.float64]:
        keys = list(dict.fromkeys(key for _, table in seeing + earning for key in table.keys))
        reach, identity = _reach_and_identity(keys)
        forecast = cache(_forecast)
        nodes = [(self._abridged(memory.within(reach), keys), seeing, earning)]
        identities = {identity(nodes[0][0]): 0}
        numbers = {(0, seeing, earning): 0}
        gains: list[float] = []
        edges: list[tuple[int, int, float]] = []  # a choice, the node that follows, its chance

        @cache
        def advance(memory: Memory, action: int, sight: int, reward: int) -> tuple[Memory, int]:
            """The memory that follows, and a number for its identity."""
            following = memory.after(action, sight, reward).within(reach)
            return following, identities.setdefault(identity(following), len(identities))

        def expand(memory: Memory, seeing: Belief, earning: Belief, action: int) -> None:
            arguments = memory.arguments(action)
            sights = forecast(seeing, _rows(seeing, arguments))
            earnings = forecast(earning, _rows(earning, arguments))
            gain = self.bonus(memory.observations[0], action, sights.blank + earnings.blank)
            expected = sum(chance * self.rewards[code] for code, chance, _ in earnings.branches)
            # Where tables disagree, caution would never tell them apart: so hope for the best.
            gain += max([expected, *(self.rewards[code] for code in earnings.promised)])
            for reward, chance, still_earning in earnings.branches:
                recalled = reward if reach.rewards else 0
                for sight, other_chance, still_seeing in sights.branches:
                    if sight != ENDED:
                        following, name = advance(memory, action, sight, recalled)
                        number = numbers.setdefault((name, still_seeing, still_earning), len(nodes))
                        if number == len(nodes):
                            nodes.append((following, still_seeing, still_earning))
                        edges.append((len(gains), number, chance * other_chance))
            gains.append(gain)

        done = depth = 0
        while done < len(nodes) and depth < MAX_DEPTH:
            if depth and len(nodes) * self.actions > MAX_CHOICES:
                break
            layer, done, depth = nodes[done:], len(nodes), depth + 1
            for node in layer:
                for action in range(self.actions):
                    expand(*node, action)
        return self._back_up(gains, edges, len(nodes), FAR if done == len(nodes) else depth)

    def _abridged(self, memory: Memory, keys: Sequence[Key]) -> Memory:
        """Less the old cycles that no key seems to read, so that plans do not slow with age."""

        def readings(memory: Memory) -> list[Hashable]:
            return [key.value(memory.arguments(a)) for key in keys for a in range(self.actions)]

        whole = readings(memory)
        lengths = range(LEAST_RECALL, min(max(map(len, memory[1:])), 2 * LEAST_RECALL))
        shorter = (memory.within(Reach(1, length, length, length)) for length in lengths)
        return next((each for each in shorter if readings(each) == whole), memory)

    def _back_up(
        self, gains: list[float], edges: list[tuple[int, int, float]], nodes: int, horizon: int
    ) -> NDArray[np.float64]:
        columns = np.array(edges).reshape(-1, 3).T
        choices, following = columns[:2].astype(np.intp)
        worth, now = np.zeros(nodes), np.array(gains)
        for _ in range(horizon):
            later = np.bincount(choices, columns[2] * worth[following], len(gains))
            values = (now + self.discount * later).reshape(-1, self.actions)
            worth[: len(values)] = values.max(axis=1)
        first: NDArray[np.float64] = values[0]
        return first


def _reach_and_identity(keys: Sequence[Key]) -> tuple[Reach, Callable[[Memory], Hashable]]:
    """What to remember, and what makes two memories one node.

    A key that reads a whole list would keep every history apart, so its value stands for the list.
    """
    folds = [key for key in keys if UNBOUNDED in key.reach]
    near = reduce(or_, (key.reach for key in keys if key not in folds), _NOW)
    if not folds:
        return near, lambda memory: memory
    near |= Reach(step=1)

    def identity(memory: Memory) -> Hashable:
        arguments = memory.arguments(0)
        return memory.within(near), *[key.value(arguments) for key in folds]

    return reduce(or_, (key.reach for key in folds), near), identity


def _rows(belief: Belief, arguments: Arguments) -> tuple[Row, ...]:
    return tuple([table.row(arguments) for _, table in belief])


def _forecast(belief: Belief, rows: tuple[Row, ...]) -> Forecast:
    chances: dict[int, float] = defaultdict(float)
    blank = 0.0
    informed = [(w, t, row) for (w, t), row in zip(belief, rows, strict=True) if row in t.rows]
    # Nothing refutes a noisy table. So it may not guess at a blank, nor foresee a symbol that has
    # never followed this action and observation.
    seen = [set(t.rows[row]) for _, t, row in informed if t.noisy and t.reach | _NOW == _NOW]
    agreed = set.intersection(*seen) if seen else set()
    for (weight, table), row in zip(belief, rows, strict=True):
        if informed and table.noisy and row not in table.rows:
            continue
        symbols = table.likely(row, BRANCHES)
        if table.noisy:
            symbols = [symbol for symbol in symbols if symbol in agreed] or symbols
        shares = {symbol: table.share(row, symbol) for symbol in symbols}
        vote = weight if row in table.rows else weight * GUESSING
        whole = sum(shares.values())
        for symbol, share in shares.items():
            chances[symbol] += vote * share / whole
        blank += weight * table.is_blank(row)

    def after(symbol: int) -> Belief:
        return tuple(
            each for each, row in zip(belief, rows, strict=True) if each[1].share(row, symbol)
        )

    likeliest = nlargest(BRANCHES, chances.items(), key=itemgetter(1))
    total = sum(chance for _, chance in likeliest)
    least = CONTENDING * max(weight for weight, _ in belief)
    exact = not any(table.noisy for weight, table in belief if weight >= least)
    return Forecast(
        [(symbol, chance / total, after(symbol)) for symbol, chance in likeliest],
        blank / sum(weight for weight, _ in belief),
        [symbol for w, t, row in informed if exact and w >= least for symbol in t.rows[row]],
    )
