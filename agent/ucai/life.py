"""An agent's life in a shipped world or a Gymnasium environment."""

from collections.abc import Hashable, Iterator
from itertools import islice
from math import prod
from typing import Any, Protocol

import numpy as np
from attrs import frozen

from agent.ucai.agent import Agent
from agent.ucai.worlds import WORLDS, World
from synth.errors import InputError, nearest, needs_extra
from synth.ranges import whole


@frozen
class Cycle:
    action: int
    certified: bool
    reward: float


class Life:
    """An endless iterator of cycles. `agent` can be asked for its beliefs between them.

    `env` is a Gymnasium environment or its id, or a World or its name. `options` go to Agent.
    """

    def __init__(self, env: Any, seed: int = 1, **options: Any) -> None:
        env = find(env) if isinstance(env, str) else env
        self._stage: _Stage = _WorldStage(env) if isinstance(env, World) else _GymStage(env)
        self._env = env
        if isinstance(env, World):
            options.setdefault("rewards", env.rewards)
        self.agent = Agent(self._stage.actions, self._stage.observations, seed=seed, **options)
        self.agent.start(self._stage.reset(seed))

    @property
    def optimum(self) -> float | None:
        """The best average reward, where it is known."""
        return self._env.optimum if isinstance(self._env, World) else None

    def __iter__(self) -> Iterator[Cycle]:
        return self

    def __next__(self) -> Cycle:
        choice = self.agent.choose()
        observation, reward, over = self._stage.step(choice.action)
        self.agent.observe(choice.action, observation, reward)
        if over:
            self.agent.start(self._stage.reset(None))
        return Cycle(choice.action, choice.certified, reward)


def play(env: Any, cycles: int = 200, seed: int = 1, **options: Any) -> list[float]:
    """The rewards that a fresh agent earns. Episodes that end are restarted."""
    whole(cycles, name="cycles")
    return [cycle.reward for cycle in islice(Life(env, seed, **options), cycles)]


def find(name: str) -> Any:
    """A shipped world, or else the Gymnasium environment with this id."""
    if name.lower() in WORLDS:
        return WORLDS[name.lower()]
    hint = nearest(name, WORLDS) or f"; the shipped ones are {', '.join(WORLDS)}"
    try:
        with needs_extra("gym"):
            import gymnasium
    except InputError as error:
        raise InputError(
            f"no world is called {name!r}{hint}\nFor a Gymnasium id, {error}"
        ) from None
    try:
        return gymnasium.make(name)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"no world is called {name!r}{hint}\nGymnasium says: {error}") from None


class _Stage(Protocol):
    actions: int
    observations: int

    def reset(self, seed: int | None) -> int: ...

    def step(self, action: int) -> tuple[int | None, float, bool]:
        """The observation (None at a terminal state), the reward, and whether to reset."""


class _WorldStage:
    def __init__(self, world: World) -> None:
        self.actions, self.observations = world.actions, world.observations
        self._world = world
        self._state: Hashable = world.start

    def reset(self, seed: int | None) -> int:
        self._state = self._world.start
        return self._world.sight

    def step(self, action: int) -> tuple[int | None, float, bool]:
        self._state, observation, reward = self._world.move(self._state, action)
        return observation, reward, False


class _GymStage:
    def __init__(self, env: Any) -> None:
        with needs_extra("gym"):
            from gymnasium import spaces
        for role in ("action_space", "observation_space"):
            if not hasattr(env, role):
                raise InputError(f"expected a Gymnasium environment, but {env!r} has no {role}")
        if not isinstance(env.action_space, spaces.Discrete):
            raise InputError(f"the actions must be Discrete, not {env.action_space}")
        self._env = env
        self._axes = _axes(env.observation_space)
        self.actions = int(env.action_space.n)
        self.observations = prod(map(len, self._axes))

    def reset(self, seed: int | None) -> int:
        return self._number(self._env.reset(seed=seed)[0])

    def step(self, action: int) -> tuple[int | None, float, bool]:
        outcome = self._env.step(int(self._env.action_space.start) + action)
        observation, reward, terminated, truncated, _ = outcome
        sight = None if terminated else self._number(observation)
        return sight, float(reward), terminated or truncated

    def _number(self, observation: Any) -> int:
        number = 0
        for axis, value in zip(self._axes, np.ravel(observation).tolist(), strict=True):
            if value not in axis:
                raise InputError(f"{observation!r} is not in {self._env.observation_space}")
            number = number * len(axis) + axis.index(value)
        return number


def _axes(space: Any) -> list[range]:
    """The values of each of the numbers that make up an observation."""
    from gymnasium import spaces

    match space:
        case spaces.Discrete(start=start, n=size) | spaces.MultiDiscrete(start=start, nvec=size):
            pairs = zip(np.ravel(start).tolist(), np.ravel(size).tolist(), strict=True)
            return [range(first, first + count) for first, count in pairs]
        case spaces.MultiBinary():
            return [range(2)] * prod(space.shape)
        case spaces.Tuple() if all(isinstance(part, spaces.Discrete) for part in space):
            return [axis for part in space for axis in _axes(part)]
    raise InputError(
        "the observations must be Discrete, a Tuple of those, MultiDiscrete or MultiBinary,"
        f" not {space}"
    )
