"""MC-AIXI-CTW, from a checkout of pyaixi, on the shipped worlds.

It explores at random, as its own configurations do while learning. At each rung of a ladder it is
tested on WINDOW cycles of its best play. A test stops as soon as it cannot be passed, because the
search is slow.
"""

import random
import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path

from attrs import frozen

from agent.ucai.worlds import WORLDS

WINDOW = 30
TARGET = 0.95
LADDER = (25, 50, 100, 200, 400, 800, 1600, 3200)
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
}


@frozen
class Trial:
    """`cycles` is the experience that it had at its last finished test."""

    cycles: int
    reached: bool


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


def trial(checkout: Path, name: str, seed: int, cpu_seconds: float) -> Trial:
    _import_and_repair(checkout)
    world = WORLDS[name]
    rewards, best = world.rewards, world.best_totals(WINDOW)
    spaces = import_module("pyaixi.environment").Environment({})
    spaces.valid_actions = list(range(world.actions))
    spaces.valid_observations = list(range(max(2, world.observations)))
    spaces.valid_rewards = [reward - rewards[0] for reward in rewards]
    horizon, memory = NEEDS[name]
    depth = memory * (spaces.action_bits() + spaces.percept_bits()) + spaces.percept_bits()
    options = {"ct-depth": depth, "agent-horizon": horizon, "mc-simulations": SIMULATIONS}
    agent = import_module("pyaixi.agents.mc_aixi_ctw").MC_AIXI_CTW_Agent(spaces, options)
    random.seed(seed)
    state, age = world.start, 0
    agent.model_update_percept(world.sight, -rewards[0])

    def act(action: int) -> int:
        nonlocal state, age
        state, observation, reward = world.move(state, action)
        agent.model_update_action(action)
        agent.model_update_percept(observation, reward - rewards[0])
        age += 1
        return reward

    deadline = time.process_time() + cpu_seconds
    given = 0
    for rung in LADDER:
        while age < rung:
            act(agent.generate_random_action())
        experience, owed = age, TARGET * min(world.optimum * WINDOW, best[WINDOW][state])
        for left in reversed(range(WINDOW)):
            if time.process_time() > deadline:
                return Trial(given, reached=False)
            owed -= act(agent.search())
            if best[left][state] < owed:
                break
        else:
            return Trial(experience, reached=True)
        given = experience
    return Trial(given, reached=False)
