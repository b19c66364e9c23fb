"""One interface to the shipped worlds and to Gymnasium's environments."""

from collections.abc import Hashable
from math import prod
from random import Random
from typing import Any, Protocol

import numpy as np

from agent.ucai.world import World
from agent.ucai.worlds import WORLDS
from synth.errors import InputError, nearest, needs_extra


def find(name: str, /, **arguments: Any) -> Any:
    """A shipped world, or else the Gymnasium environment made from this id and arguments."""
    if name.lower() in WORLDS:
        if arguments:
            raise InputError(f"{name} takes no arguments: they are for Gymnasium environments")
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
        return gymnasium.make(name, **arguments)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"no world is called {name!r}{hint}\nGymnasium says: {error}") from None
    except Exception as error:  # an environment may raise anything at an argument that it dislikes
        if not arguments:
            raise
        given = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
        raise InputError(f"{name} refuses {given}: {type(error).__name__}: {error}") from None


class Environment(Protocol):
    """Has so many `actions` and `observations`, numbered from 0."""

    actions: int
    observations: int

    def reset(self, seed: int | None) -> int:
        """Begin an episode, and return its first observation. None keeps the random stream."""

    def step(self, action: int) -> tuple[int | None, float, bool]:
        """The observation (None at a terminal state), the reward, and whether to reset."""


def adapt(env: Any) -> Environment:
    """A World or a Gymnasium environment, as an Environment."""
    return _WorldAdapter(env) if isinstance(env, World) else _GymAdapter(env)


class _WorldAdapter:
    def __init__(self, world: World) -> None:
        self.actions, self.observations = world.actions, world.observations
        self._world = world
        self._state: Hashable = world.start
        self._random = Random()

    def reset(self, seed: int | None) -> int:
        self._state = self._world.start
        if seed is not None:
            self._random.seed(f"world {seed}")  # not the stream that breaks the agent's ties
        return self._world.first_observation

    def step(self, action: int) -> tuple[int | None, float, bool]:
        chances = self._world.outcomes[self._state][action]
        [outcome] = self._random.choices(list(chances), list(chances.values()))
        self._state, observation, reward = outcome
        return observation, reward, False


class _GymAdapter:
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
        seen = None if terminated else self._number(observation)
        return seen, float(reward), terminated or truncated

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
