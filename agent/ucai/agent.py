"""The agent: it holds a mixture of models, and takes the action that is best under it."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, inf, isfinite, log
from random import Random

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from agent.ucai.bounds import Bounds, Expectimax, certified
from agent.ucai.catalogue import catalogue_of, default_library
from agent.ucai.curiosity import Curiosity
from agent.ucai.evidence import UNCOUNTED, Evidence
from agent.ucai.leads import Leads
from agent.ucai.memory import Memory
from agent.ucai.mixture import MARGIN, WIDTH, Mixture
from agent.ucai.plan import ENDED, Planner
from synth.errors import InputError
from synth.library import Library, LibraryLike
from synth.ranges import whole

MAX_ACTIONS, MAX_OBSERVATIONS = 256, 2**32
MAX_HORIZON = 128
NODES = 150  # of exact expectimax at depth 1
UNDECLARED_REWARDS = 8
_TAIL = 1 / 8  # of the return lies past the horizon of depth 1
_DEPTHS = (1, 2, 3)  # at which a choice seeks its proof
_SLACK = 1.5  # the estimate of a lead may fall short of the exact one


@frozen
class Choice:
    """`certified` says that the action is proved best. If not, it is the best estimate."""

    action: int
    certified: bool


@frozen
class Beliefs:
    """The leading models of each half of the percept, with their shares of the weight in hand."""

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
        learning_period: int = 96,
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
        self._codes = {0.0: 0}  # programs see each reward as a small whole number
        self._discount = Fraction(discount)
        self._random = Random(seed)
        library = default_library() if library is None else Library.of(library)
        catalogue = catalogue_of(library, actions, observations)
        self._evidence = Evidence()
        self._seeing = Mixture(catalogue, self._evidence, observations + 1)
        self._earning = Mixture(
            catalogue, self._evidence, len(self._declared or ()) or UNDECLARED_REWARDS
        )
        self._library = library
        self._seeing_leads = Leads(library, self._evidence, self._seeing)
        self._earning_leads = Leads(library, self._evidence, self._earning)
        self._curiosity = Curiosity(learning_period - UNCOUNTED)
        self._age = 0
        self._memory: Memory | None = None
        self._bounds: list[Bounds] | None = None

    def start(self, observation: int) -> None:
        """Begin an episode. What was learned is kept."""
        self._memory = Memory(
            0, (), (_checked("observation", observation, self._observations),), ()
        )
        self._bounds = None

    def choose(self) -> Choice:
        values = self._estimates()
        for depth in self._promising_depths(values):
            if (action := certified(self.bounds(depth))) is not None:
                return Choice(action, certified=True)
        if self._evidence:
            memory, puzzled = self._now(), self._seeing.leader.noisy or self._earning.leader.noisy
            values += [self._curiosity.at_hand(memory, a, puzzled) for a in range(self._actions)]
        ties = np.flatnonzero(np.isclose(values, values.max(), rtol=1e-9, atol=0)).tolist()
        return Choice(self._random.choice(ties), certified=False)

    def observe(self, action: int, observation: int | None, reward: float) -> None:
        """What followed the action. An observation of None ends the episode."""
        memory, action = self._now(), _checked("action", action, self._actions)
        sight = (
            ENDED
            if observation is None
            else _checked("observation", observation, self._observations)
        )
        if not isfinite(reward) or (self._declared and reward not in self._declared):
            raise InputError(f"a reward must be finite, and among any declared, not {reward}")
        code = self._codes.setdefault(float(reward), len(self._codes))
        self._age += 1
        if self._age > UNCOUNTED:
            self._curiosity.visit(memory, action)
            self._evidence.add(memory, action)
            self._seeing.observe(sight)
            self._earning.observe(code)
            self._seeing_leads.follow()
            self._earning_leads.follow(wanted=self._codes[max(self._codes)])
        self._memory = None if observation is None else memory.after(action, sight, code)
        self._bounds = None

    def bounds(self, depth: int = 1) -> list[Bounds]:
        """For each action, exact bounds on the expected discounted return. Depth narrows them."""
        if not self._declared:
            raise InputError("bounds need the possible rewards: pass rewards=[...] to the agent")
        whole(depth, 1, name="depth")
        for mixture in (self._seeing, self._earning):
            mixture.search(MARGIN * depth, WIDTH * depth)
        rewards = [Fraction(reward) for reward in (*self._codes, *self._declared)]
        horizon = min(MAX_HORIZON, ceil(depth * log(_TAIL) / log(self._discount)))
        expectimax = Expectimax(self._actions, rewards, self._discount, NODES * depth**2)
        fresh = expectimax.bounds(self._now(), self._seeing, self._earning, horizon)
        self._bounds = [new & old for new, old in zip(fresh, self._bounds or fresh, strict=True)]
        return self._bounds

    def beliefs(self, count: int = 3) -> Beliefs:
        def leaders(mixture: Mixture, show: Callable[[int], str]) -> list[tuple[float, str]]:
            return [(share, table.describe(show)) for share, table in mixture.shares()[:count]]

        return Beliefs(
            leaders(self._seeing, lambda sight: "end" if sight == ENDED else str(sight)),
            leaders(self._earning, lambda code: f"{list(self._codes)[code]:g}"),
        )

    def skills(self) -> Library:
        """The library, with the subexpressions of the models that stood. Pass it to a new agent."""
        keys = self._seeing_leads.skills | self._earning_leads.skills
        return self._library.learn(key.program for key in keys)

    def _now(self) -> Memory:
        if self._memory is None:
            raise InputError("no episode is under way: call start(observation) first")
        return self._memory

    def _estimates(self) -> NDArray[np.float64]:
        """Each action's value in spans of the rewards, with the bonuses met on the way."""
        memory, curiosity = self._now(), self._curiosity
        if not self._evidence:
            return np.zeros(self._actions)
        span = max(self._codes) - min(self._codes) or 1.0
        rewards = [reward / span for reward in self._codes]
        planner = Planner(self._actions, rewards, float(self._discount), curiosity.on_the_way)
        seeing, earning = self._seeing.leading(), self._earning.leading()
        return planner.values(memory, seeing, earning)

    def _promising_depths(self, values: NDArray[np.float64]) -> list[int]:
        """A proof is dear. It needs the best action to lead by more than the bounds leave open."""
        if not self._declared:
            return []
        lead = float(np.diff(np.sort(values)[-2:]).sum()) if self._actions > 1 else inf
        room = _SLACK * lead * float(1 - self._discount)
        doubt = self._seeing.doubt() + self._earning.doubt()
        return [depth for depth in _DEPTHS if doubt + _TAIL**depth < room]


def _checked(name: str, value: int, count: int) -> int:
    if value not in range(count):
        raise InputError(f"an {name} must be a whole number from 0 to {count - 1}, not {value!r}")
    return int(value)
