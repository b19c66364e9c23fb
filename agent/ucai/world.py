"""A world: a finite state machine that never stops, and the best play in it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from math import isclose
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from synth.errors import InputError

Outcome = tuple[Hashable, int, float]
"""The next state, the observation and the reward."""
Belief = frozenset[tuple[Hashable, float]]
"""The probability of each state, as a player who knows the rules would infer it."""

MAX_STATES, MAX_BELIEFS = 200_000, 50_000
_DIGITS = 7  # beliefs that agree this far are one, so that there are finitely many
_MAX_SWEEPS, _TOLERANCE = 3000, 1e-11


@frozen(slots=False)
class World:
    """`move(state, action)` gives an Outcome, or a dict from Outcomes to their probabilities.

    Actions and observations count from 0. It begins in `start`, showing `first_observation`.
    """

    actions: int
    move: Callable[[Any, int], Outcome | Mapping[Outcome, float]]
    start: Hashable = 0
    first_observation: int = 0

    @cached_property
    def outcomes(self) -> dict[Hashable, list[Mapping[Outcome, float]]]:
        """For each reachable state and each action, the probability of each outcome."""
        outcomes: dict[Hashable, list[Mapping[Outcome, float]]] = {}
        pending = [self.start]
        while pending:
            if (state := pending.pop()) not in outcomes:
                outcomes[state] = [self._chances(state, action) for action in range(self.actions)]
                pending += [following for each in outcomes[state] for following, _, _ in each]
                if len(outcomes) > MAX_STATES:
                    raise InputError(f"a World may have at most {MAX_STATES:,} states")
        return outcomes

    @cached_property
    def observations(self) -> int:
        return 1 + max(self.first_observation, *(seen for seen, _ in self._percepts))

    @cached_property
    def rewards(self) -> list[float]:
        return sorted({reward for _, reward in self._percepts})

    @cached_property
    def solution(self) -> "Solution | None":
        """None if a player could come to hold over MAX_BELIEFS beliefs."""
        return _solve(self.outcomes, self.start, self.actions)

    @property
    def optimum(self) -> float | None:
        """The best average reward of a player who knows the rules but sees only the percepts."""
        return self.solution.optimum if self.solution else None

    @cached_property
    def _percepts(self) -> set[tuple[int, float]]:
        return {each[1:] for row in self.outcomes.values() for chances in row for each in chances}

    def _chances(self, state: Hashable, action: int) -> Mapping[Outcome, float]:
        moved = self.move(state, action)
        if not isinstance(moved, Mapping):
            return {moved: 1.0}
        if not isclose(sum(moved.values()), 1) or min(moved.values()) < 0:
            raise InputError(
                f"action {action} in state {state!r} needs probabilities that sum to 1,"
                f" not {list(moved.values())}"
            )
        return {outcome: chance for outcome, chance in moved.items() if chance}


@frozen(eq=False)
class Solution:
    """The belief MDP of a world, solved for average reward. Beliefs are numbered, from 0 at start.

    `chance` is the average reward of random actions. `regret[belief, action]` is what the action
    loses in the long run, so any player's expected reward is `optimum` less its mean regret.
    `following[belief, action, observation, reward]` is the next belief.
    """

    optimum: float
    chance: float
    regret: NDArray[np.float64]
    following: dict[tuple[int, int, int, float], int]


def _solve(
    outcomes: dict[Hashable, list[Mapping[Outcome, float]]], start: Hashable, actions: int
) -> Solution | None:
    beliefs: list[dict[Hashable, float]] = [{start: 1.0}]
    numbers: dict[Belief, int] = {frozenset(beliefs[0].items()): 0}
    following, edges = {}, []
    for number, belief in enumerate(beliefs):  # the list grows as it is read
        if len(beliefs) > MAX_BELIEFS:
            return None
        for action in range(actions):
            joint: dict[tuple[int, float], dict[Hashable, float]] = defaultdict(dict)
            for state, weight in belief.items():
                for (after, seen, paid), chance in outcomes[state][action].items():
                    joint[seen, paid][after] = joint[seen, paid].get(after, 0) + weight * chance
            for (seen, paid), states in joint.items():
                total = sum(states.values())
                posterior = {state: weight / total for state, weight in states.items()}
                key = frozenset((state, round(p, _DIGITS)) for state, p in posterior.items())
                if numbers.setdefault(key, len(beliefs)) == len(beliefs):
                    beliefs.append(posterior)
                following[number, action, seen, paid] = numbers[key]
                edges.append((number * actions + action, numbers[key], total, paid))
    optimum, values = _average_reward(np.array(edges), actions, np.max)
    chance, _ = _average_reward(np.array(edges), actions, np.mean)
    return Solution(optimum, chance, values.max(axis=1, keepdims=True) - values, following)


def _average_reward(
    edges: NDArray[np.float64], actions: int, policy: Callable[..., NDArray[np.float64]]
) -> tuple[float, NDArray[np.float64]]:
    """By value iteration: the average reward from belief 0, and the relative action values.

    An edge is (belief * actions + action, next belief, probability, reward). `policy` reduces the
    action values of a belief. Each sweep moves halfway, or values would cycle in periodic worlds.
    """
    choices, targets = edges[:, :2].T.astype(np.intp)
    chances, rewards = edges[:, 2:].T
    worth = np.zeros((choices[-1] + 1) // actions)
    for _ in range(_MAX_SWEEPS):
        values = np.bincount(choices, chances * (rewards + worth[targets])).reshape(-1, actions)
        gains = policy(values, axis=1) - worth
        worth += gains / 2
        if np.ptp(gains) < _TOLERANCE:
            break
    return round(float(gains[0]), 9) + 0.0, np.asarray(values, float)
