"""An agent's life in a shipped world or a Gymnasium environment."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from attrs import field, frozen

from agent.ucai.agent import Agent
from agent.ucai.environment import adapt, find
from agent.ucai.world import World
from synth.ranges import whole


@frozen
class Cycle:
    """The action taken, whether it was proved best, and the percept. None ends an episode."""

    action: int
    certified: bool
    reward: float
    observation: int | None = field(default=None, repr=False, eq=False)


class Life:
    """An endless iterator of cycles. `agent` can be asked for its beliefs between them.

    `env` is a Gymnasium environment or its id, or a World or its name. `options` go to Agent.
    """

    def __init__(self, env: Any, seed: int = 1, **options: Any) -> None:
        env = find(env) if isinstance(env, str) else env
        self._env = adapt(env)
        self._world = env if isinstance(env, World) else None
        if isinstance(env, World):
            options.setdefault("rewards", env.rewards)
        self.agent = Agent(self._env.actions, self._env.observations, seed=seed, **options)
        self.agent.start(self._env.reset(seed))

    @property
    def optimum(self) -> float | None:
        """The best average reward, where it is known."""
        return self._world.optimum if self._world else None

    def __iter__(self) -> Iterator[Cycle]:
        return self

    def __next__(self) -> Cycle:
        choice = self.agent.choose()
        observation, reward, over = self._env.step(choice.action)
        self.agent.observe(choice.action, observation, reward)
        if over:
            self.agent.start(self._env.reset(None))
        return Cycle(choice.action, choice.certified, reward, observation)


def play(env: Any, cycles: int = 200, seed: int = 1, **options: Any) -> list[float]:
    """The rewards that a fresh agent earns. Episodes that end are restarted."""
    whole(cycles, name="cycles")
    return [cycle.reward for cycle in islice(Life(env, seed, **options), cycles)]
