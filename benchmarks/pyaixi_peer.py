"""MC-AIXI-CTW, from a checkout of pyaixi, in the shipped worlds."""

import random
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from agent.ucai import WORLDS, Cycle
from agent.ucai.environment import adapt

SIMULATIONS = 100
# The cycles that each world needs it to look ahead and to remember: more would only slow it.
NEEDS = {
    "maze": (3, 2),
    "grid": (6, 1),
    "bandit": (1, 3),
    "rps-cycle": (1, 3),
    "rps-counter": (1, 2),
    "recall": (1, 3),
    "t-maze": (5, 5),
    "tiger": (3, 2),
    "cheese-maze": (6, 2),
    "biased-rps": (2, 1),
    "kuhn-poker": (1, 1),
}


@cache
def _import_and_repair(checkout: Path) -> None:
    """The comparison is with the algorithm, so two faults of pyaixi 1.0.4 are mended in memory."""
    sys.dont_write_bytecode = True
    sys.path.append(str(checkout))
    # It encodes numbers unpadded, and in the opposite bit order to its decoder.
    import_module("pyaixi.util").encode = lambda n, bits: [n >> at & 1 for at in range(bits)]
    # It hangs untrained nodes below the leaves, and undoing a simulation drops some of them.
    trees = import_module("pyaixi.prediction.ctw_context_tree").CTWContextTree
    find_context = trees.update_context

    def update_context(tree):
        find_context(tree)
        tree.context[-2].children.clear()

    trees.update_context = update_context


class Peer:
    """One life of pyaixi's agent. `age` counts its cycles."""

    def __init__(self, checkout: Path, name: str, seed: int) -> None:
        _import_and_repair(checkout)
        world = WORLDS[name]
        self._offset = -world.rewards[0]  # its rewards are unsigned
        spaces = import_module("pyaixi.environment").Environment({})
        spaces.valid_actions = list(range(world.actions))
        spaces.valid_observations = list(range(max(2, world.observations)))
        spaces.valid_rewards = [reward + self._offset for reward in world.rewards]
        horizon, memory = NEEDS[name]
        depth = memory * (spaces.action_bits() + spaces.percept_bits()) + spaces.percept_bits()
        options = {"ct-depth": depth, "agent-horizon": horizon, "mc-simulations": SIMULATIONS}
        self._agent = import_module("pyaixi.agents.mc_aixi_ctw").MC_AIXI_CTW_Agent(spaces, options)
        self._env, self.age = adapt(world), 0
        random.seed(seed)
        self._agent.model_update_percept(self._env.reset(seed), self._offset)

    def cycle(self, explore: bool) -> Cycle:
        """Act at random, as its own configurations do while it learns, or else by its search."""
        action = self._agent.generate_random_action() if explore else self._agent.search()
        observation, reward, _ = self._env.step(action)
        self._agent.model_update_action(action)
        self._agent.model_update_percept(observation, reward + self._offset)
        self.age += 1
        return Cycle(action, False, reward, observation)
