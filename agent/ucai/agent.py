"""The agent: it holds a mixture of models, and takes the action that is best under it."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, inf, isfinite, log, sqrt
from random import Random

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from agent.ucai.bounds import Bounds, Expectimax, certified
from agent.ucai.constants import has_division
from agent.ucai.enumeration import default_library, feature_space
from agent.ucai.experience import Experience
from agent.ucai.exploration import Exploration
from agent.ucai.feature import Feature
from agent.ucai.history import ENDED, History, variable
from agent.ucai.mixture import Mixture
from agent.ucai.planner import Planner
from agent.ucai.search import ModelSearch
from synth.errors import InputError
from synth.lang.types import INT
from synth.library import Library, LibraryLike
from synth.ranges import whole

MAX_ACTIONS, MAX_OBSERVATIONS = 256, 2**32
MAX_HORIZON = 128
NODES = 150  # of exact expectimax at depth 1
UNDECLARED_REWARDS = 8  # the alphabet that is assumed
LEARNING_PERIOD = 96
UNCOUNTED = 2  # first cycles, in which a rule can refer to a past that never was
_OUTCOME = Feature(variable("o0"), INT, bits=4)
_TAIL = 1 / 8  # of the return lies past the horizon of depth 1
_DEPTHS = (1, 2, 3)  # at which a choice seeks its proof
_NOISE = 1.5  # about two standard errors of a difference in mean reward, after one cycle
_SLACK = 1.5  # the estimate of a lead may fall short of the exact one


@frozen
class Choice:
    """`certified` says that the action is proved best. If not, it is the best estimate."""

    action: int
    certified: bool


@frozen
class Beliefs:
    """The leading models of each half of the percept, with their shares of the weight found."""

    observation: list[tuple[float, str]]
    reward: list[tuple[float, str]]


class Agent:
    """Call `start`, then `choose` and `observe` in turn. Actions and observations count from 0.

    `rewards` lists every possible reward: without it nothing can be certified. During the first
    `learning_period` cycles, an uncertified choice puts trying something new above earning.
    """

    def __init__(
        self,
        actions: int,
        observations: int,
        *,
        rewards: Iterable[float] | None = None,
        library: LibraryLike = None,
        discount: Fraction | float = Fraction(19, 20),
        learning_period: int = LEARNING_PERIOD,
        seed: int = 0,
    ) -> None:
        if not 1 <= actions <= MAX_ACTIONS or not 1 <= observations <= MAX_OBSERVATIONS:
            raise InputError(
                f"expected 1 to {MAX_ACTIONS} actions and 1 to {MAX_OBSERVATIONS:,} observations,"
                f" not {actions} and {observations}"
            )
        if not 0 < discount < 1:
            raise InputError(f"discount must lie between 0 and 1, not {discount}")
        self._actions, self._observations = actions, observations
        self._declared = None if rewards is None else set(rewards)
        self._symbols = {0.0: 0}  # features see each reward as a small whole number
        self._discount = Fraction(discount)
        self._random = Random(seed)
        library = default_library() if library is None else Library.of(library)
        self._library = library
        self._experience = Experience()
        space = feature_space(library, actions, observations)

        def mixture(basic: list[Feature], alphabet: int) -> Mixture:
            periodic = actions * has_division(library)
            search = ModelSearch(space, basic, periodic, self._experience, alphabet)
            return Mixture(search, self._experience, alphabet)

        self._observing = mixture(space.basic, observations + 1)  # one more ends the episode
        self._rewarding = mixture(
            space.basic + [_OUTCOME] * (observations > 1),
            len(self._declared or ()) or UNDECLARED_REWARDS,
        )
        whole(learning_period, name="learning_period")
        self._exploration = Exploration(actions, learning_period - UNCOUNTED)
        self._age = 0
        self._history: History | None = None
        self._bounds: list[Bounds] | None = None
        self._planner = Planner(actions, float(discount), self._exploration)

    def start(self, observation: int) -> None:
        """Begin an episode. What was learned is kept."""
        observation = _checked("observation", observation, self._observations)
        self._history, self._bounds = History(0, (), (observation,), ()), None

    def choose(self) -> Choice:
        """The next action: one that is proved best if it can be, or else the best estimate."""
        values = self._estimates()
        for depth in self._promising_depths(values):
            if (action := certified(self.bounds(depth))) is not None:
                return Choice(action, certified=True)
        bonuses = np.zeros(self._actions)
        if self._experience:
            repeats = self._observing.leader.stochastic or self._rewarding.leader.stochastic
            bonuses += self._exploration.now(self._now(), repeats)
        values = values + bonuses
        ties = np.isclose(values, values.max(), rtol=1e-9, atol=self._tolerance())
        ties &= bonuses == bonuses[ties].max()
        return Choice(self._random.choice(np.flatnonzero(ties).tolist()), certified=False)

    def observe(self, action: int, observation: int | None, reward: float) -> None:
        """Learn from what followed the action. An observation of None ends the episode."""
        history, action = self._now(), _checked("action", action, self._actions)
        seen = ENDED
        if observation is not None:
            seen = _checked("observation", observation, self._observations)
        if not isfinite(reward) or (self._declared and reward not in self._declared):
            raise InputError(f"a reward must be finite, and among any declared, not {reward}")
        paid = self._symbols.setdefault(float(reward), len(self._symbols))
        self._age += 1
        if self._age > UNCOUNTED:
            self._experience.add(history, action, seen)
            is_noisy = self._observing.leader.varies
            self._observing.observe(seen, is_noisy)
            self._rewarding.observe(paid, is_noisy)
            rule = self._rewarding.leader
            is_chance = rule.varies or (is_noisy and _OUTCOME in rule.features)
            self._exploration.visit(history, action, reward, is_chance)
        self._history = None if observation is None else history.after(action, seen, paid)
        self._bounds = None

    def bounds(self, depth: int = 1) -> list[Bounds]:
        """For each action, exact bounds on the expected discounted return. Depth narrows them."""
        if not self._declared:
            raise InputError("bounds need the possible rewards: pass rewards=[...] to the agent")
        whole(depth, 1, name="depth")
        for mixture in (self._observing, self._rewarding):
            mixture.search_deeper(depth)
        rewards = [Fraction(reward) for reward in (*self._symbols, *self._declared)]
        horizon = min(MAX_HORIZON, ceil(depth * log(_TAIL) / log(self._discount)))
        expectimax = Expectimax(self._actions, rewards, self._discount, NODES * depth**2)
        fresh = expectimax.bounds(self._now(), self._observing, self._rewarding, horizon)
        self._bounds = [new & old for new, old in zip(fresh, self._bounds or fresh, strict=True)]
        return self._bounds

    def beliefs(self, count: int = 3) -> Beliefs:
        """The `count` heaviest models of the observation and of the reward, as text."""

        def leaders(mixture: Mixture, show: Callable[[int], str]) -> list[tuple[float, str]]:
            return [(share, model.describe(show)) for share, model in mixture.posterior()[:count]]

        return Beliefs(
            leaders(self._observing, lambda seen: "end" if seen == ENDED else str(seen)),
            leaders(self._rewarding, lambda paid: f"{list(self._symbols)[paid]:g}"),
        )

    def skills(self) -> Library:
        """The library, with skills from the models that led for long. Pass it to a new agent."""
        features = self._observing.skills | self._rewarding.skills
        return self._library.learn(feature.program for feature in features)

    def _now(self) -> History:
        if self._history is None:
            raise InputError("no episode is under way: call start(observation) first")
        return self._history

    def _estimates(self) -> NDArray[np.float64]:
        """Each action's value, bonuses included, in units of the range of the rewards."""
        history = self._now()
        if not self._experience:
            return np.zeros(self._actions)
        span = max(self._symbols) - min(self._symbols) or 1.0
        rewards = [reward / span for reward in self._symbols]
        observing = self._observing.for_planning()
        rewarding = self._rewarding.refined(observing[0][1].features)
        return self._planner.values(history, observing, rewarding, rewards, self._age)

    def _tolerance(self) -> float:
        """How far below the best an action's value may be, for the two to count as tied.

        Where the history seems not to matter, one action would be repeated for ever on a lead
        that is only noise, and no pattern that involves another could come to light.
        """
        leaders = [each.posterior()[0][1] for each in (self._observing, self._rewarding)]
        if any(any(each.window) for each in leaders) or not any(each.varies for each in leaders):
            return 0.0
        return _NOISE / sqrt(self._age)

    def _promising_depths(self, values: NDArray[np.float64]) -> list[int]:
        """The depths at which the best action may lead by more than the bounds leave open."""
        if not self._declared or not self._experience:
            return []
        lead = float(np.diff(np.sort(values)[-2:]).sum()) if self._actions > 1 else inf
        room = _SLACK * lead * float(1 - self._discount)
        doubt = self._observing.unsearched_share() + self._rewarding.unsearched_share()
        return [depth for depth in _DEPTHS if doubt + _TAIL**depth < room]


def _checked(name: str, value: int, count: int) -> int:
    if value not in range(count):
        raise InputError(f"an {name} must be a whole number from 0 to {count - 1}, not {value!r}")
    return int(value)
