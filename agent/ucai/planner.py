"""The estimate of each action's value: expectimax over the leading models, by value iteration.

Histories that no model tells apart have the same future, so they are one state of a graph. The
graph grows from the present, the likeliest states first, until it is closed or too large.
"""

from collections.abc import Hashable, Sequence
from functools import reduce
from heapq import heappop, heappush
from math import ceil, inf, log
from operator import or_

import numpy as np
from numpy.typing import NDArray

from agent.ucai.exploration import Exploration
from agent.ucai.forecast import Forecaster
from agent.ucai.history import ENDED, UNBOUNDED, History, Window, variable
from agent.ucai.mixture import Posterior
from synth.enumerator.loops import loop

SIZE, LARGE_SIZE = 600, 3000  # edges
_LARGE_PAUSE = 24  # cycles after a large plan that was not closed
MAX_DEPTH = 18  # where the step is read, and so no state recurs
MAX_AGE = 8  # cycles for which a plan is followed, unless it is closed
KEPT_HISTORY = 24, 48  # cycles that a state may carry for features which read a whole list
_LIST_EDGE_COST = 3  # such features make an edge this much slower
_UNKNOWN = -1  # the state after an outcome that the models cannot foresee
_UNFORESEEN = -2  # such an observation: it equals no other, so its contexts are new
_ERROR, _MAX_SWEEPS = 0.01, 1000


class Planner:
    """Follows a plan until it expires or what it was made from changes, and then makes another.

    A plan that is cut short can miss a distant reward. So after the learning period a large one is
    tried now and then. While those come out closed they are cheap, since they last long.
    """

    def __init__(self, actions: int, discount: float, exploration: Exploration) -> None:
        self._actions, self._discount, self._exploration = actions, discount, exploration
        self._plan: Plan | None = None
        self._premises: Hashable = None
        self._expiry = 0.0
        self._next_large = 0

    def values(
        self,
        history: History,
        observing: Posterior,
        rewarding: Posterior,
        rewards: Sequence[float],
        age: int,
    ) -> NDArray[np.float64]:
        """The value of each action after this history, for an agent that is `age` cycles old."""
        models = frozenset((model, model.changed) for _, model in observing + rewarding)
        premises = models, self._exploration.version
        is_valid = premises == self._premises and age < self._expiry
        if self._plan and is_valid and (values := self._plan.values(history)) is not None:
            return values
        is_large = not self._exploration.learning and age >= self._next_large
        settings = self._discount, self._exploration, LARGE_SIZE if is_large else SIZE
        self._plan = Plan(history, observing, rewarding, self._actions, rewards, *settings)
        if is_large and not self._plan.closed:
            self._next_large = age + max(_LARGE_PAUSE, age // 4)
        # A young model of chance moves with every count, so its plans expire sooner.
        self._premises, self._expiry = premises, age + min(self._plan.lifetime, 1 + age // 10)
        values = self._plan.values(history)
        assert values is not None
        return values


class Plan:
    """Action values for the states near `history`, in the units of `rewards`.

    `observing` and `rewarding` predict the two halves of the percept, and `rewards[symbol]` is the
    reward that a symbol stands for. The graph has about `size` edges at most, and a state outside
    it has the mean value of those inside.
    """

    def __init__(
        self,
        history: History,
        observing: Posterior,
        rewarding: Posterior,
        actions: int,
        rewards: Sequence[float],
        discount: float,
        exploration: Exploration,
        size: int = SIZE,
    ) -> None:
        self._actions, self._exploration = actions, exploration
        self._observe, self._reward = Forecaster(observing), Forecaster(rewarding, rewards)
        self._features = list(dict.fromkeys(self._observe.features + self._reward.features))
        self._reads_outcome = any(each.term == variable("o0") for each in self._features)
        self._list_readers = [each for each in self._features if UNBOUNDED in each.window]
        near = [each.window for each in self._features if each not in self._list_readers]
        near += [Window(step=each.window.step) for each in self._list_readers]
        self._near = reduce(or_, near, exploration.window)
        self._window = reduce(or_, (each.window for each in self._list_readers), self._near)
        self._states: dict[Hashable, int] = {}
        self._frontier: list[tuple[float, int, int, History]] = []
        self._expanded: dict[int, int] = {}  # a state's row of `gains`
        self._gains: list[float] = []  # for each expanded state and action: reward plus bonus
        self._edges: list[tuple[int, int, float]] = []  # place in `gains`, next state, probability
        depth = self._grow(self._shortened(history.within(self._window)), discount, size)
        self.closed = not self._frontier
        """Whether it holds every state that the models foresee."""
        self.lifetime = inf if self.closed else min(MAX_AGE, 1 + depth // 3)
        """For how many cycles it looks far enough ahead."""
        self._values = self._solve(discount)

    def values(self, history: History) -> NDArray[np.float64] | None:
        """The value of each action after this history, or None if the plan does not cover it."""
        row = self._expanded.get(self._states.get(self._key(history), _UNKNOWN))
        return None if row is None else self._values[row]

    def _key(self, history: History) -> Hashable:
        """What identifies a state. A feature that reads a whole list stands for that list."""
        if not self._list_readers:
            return history.within(self._near)
        situation = history.situation(0)
        return history.within(self._near), *[each.value(situation) for each in self._list_readers]

    def _shortened(self, history: History) -> History:
        """The history less old cycles that no feature seems to read, so that plans stay quick."""

        def readings(history: History) -> list[Hashable]:
            situations = [history.situation(action) for action in range(self._actions)]
            return [feature.value(each) for feature in self._list_readers for each in situations]

        whole = readings(history)
        shorter = (history.within(Window(1, length, length, length)) for length in KEPT_HISTORY)
        return next((each for each in shorter if readings(each) == whole), history)

    def _grow(self, root: History, discount: float, size: int) -> int:
        """Expand states in order of discounted probability. Returns the greatest depth reached."""
        self._states[self._key(root)] = 0
        self._frontier.append((-1.0, 0, 0, root))
        most, deepest = size // (_LIST_EDGE_COST if self._list_readers else 1), 0
        while self._frontier and max(len(self._edges), len(self._gains)) < most:
            if self._window.step and self._frontier[0][2] > MAX_DEPTH:
                break
            priority, state, depth, history = heappop(self._frontier)
            self._expanded[state], deepest = len(self._expanded), max(deepest, depth)
            for action in range(self._actions):
                self._expand(history, action, priority * discount, depth + 1)
        return deepest

    def _expand(self, history: History, action: int, priority: float, depth: int) -> None:
        """Add the action's gain and edges, and put the new states that follow on the frontier."""
        situation, place = history.situation(action), len(self._gains)
        observed, reward = self._observe(situation), self._reward(situation)
        gain, unknown = 0.0, self._exploration.unknown(observed)
        for observation, chance in observed.branches or [(_UNFORESEEN, 1.0)]:
            if self._reads_outcome:
                reward = self._reward((observation, *situation[1:]))
            gain += chance * self._exploration.optimistic(reward)
            unknown += chance * self._exploration.unknown(reward)
            if observation == ENDED:
                continue
            symbols = reward.branches if self._window.rewards else [(0, 1.0)]
            if observation == _UNFORESEEN or not symbols:
                self._edges.append((place, _UNKNOWN, chance))
                continue
            for symbol, share in symbols:
                following = history.after(action, observation, symbol, self._window)
                key = self._key(following) if self._list_readers else following
                if (state := self._states.get(key)) is None:
                    state = self._states[key] = len(self._states)
                    heappush(self._frontier, (priority * chance * share, state, depth, following))
                self._edges.append((place, state, chance * share))
        bonus = self._exploration.in_plan(history, action, unknown)
        self._gains.append(gain + bonus)

    def _solve(self, discount: float) -> NDArray[np.float64]:
        count = len(self._expanded)
        rows = np.full(len(self._states) + 1, count)  # _UNKNOWN indexes the last
        rows[list(self._expanded)] = range(count)
        places, states, chances = np.array(self._edges).reshape(-1, 3).T
        edges = places.astype(np.int64), rows[states.astype(np.intp)], discount * chances
        gains = np.array(self._gains)
        sweeps = min(_MAX_SWEEPS, ceil(log(_ERROR) / log(discount)) + 1)
        values = np.empty_like(gains)
        _value_iteration(values, np.zeros(count + 1), gains, *edges, sweeps)
        return values.reshape(count, self._actions)


@loop
def _value_iteration(
    action_values: NDArray[np.float64],
    state_values: NDArray[np.float64],
    gains: NDArray[np.float64],
    places: NDArray[np.int64],
    states: NDArray[np.int64],
    weights: NDArray[np.float64],
    sweeps: int,
) -> int:
    """Fill in the values. The last of `state_values` stands for all the unexpanded states."""
    count = len(state_values) - 1
    actions = len(gains) // count
    for _ in range(sweeps):
        for place in range(len(gains)):
            action_values[place] = gains[place]
        for edge in range(len(places)):
            action_values[places[edge]] += weights[edge] * state_values[states[edge]]
        state_values[count] = 0
        for state in range(count):
            best = action_values[state * actions]
            for action in range(1, actions):
                best = max(best, action_values[state * actions + action])
            state_values[state] = best
            state_values[count] += best / count
    return sweeps
