"""MC-AIXI-CTW, from a checkout of pyaixi, as a process that PyPy can run: `pyaixi_peer.py SETUP`.

SETUP is the arguments of `play` as JSON. Each line of input is an observation, a reward, and 1 to
explore or else 0. The reply is the next action, and the CPU seconds used so far.
"""

import json
import random
import sys
import time
from importlib import import_module

SIMULATIONS = 100


def _import_and_repair(checkout: str) -> None:
    """The comparison is with the algorithm, so two faults of pyaixi 1.0.4 are mended in memory."""
    sys.dont_write_bytecode = True
    sys.path.append(checkout)
    # It encodes numbers unpadded, and in the opposite bit order to its decoder.
    import_module("pyaixi.util").encode = lambda n, bits: [n >> at & 1 for at in range(bits)]
    # It hangs untrained nodes below the leaves, and undoing a simulation drops some of them.
    trees = import_module("pyaixi.prediction.ctw_context_tree").CTWContextTree
    find_context = trees.update_context

    def update_context(tree):
        find_context(tree)
        tree.context[-2].children.clear()

    trees.update_context = update_context


def play(
    checkout: str,
    actions: int,
    observations: int,
    rewards: list[int],
    horizon: int,
    memory: int,
    seed: int,
) -> None:
    """One life. It explores at random, as its own configurations do while it learns."""
    _import_and_repair(checkout)
    offset = -min(rewards)  # its rewards are unsigned
    spaces = import_module("pyaixi.environment").Environment({})
    spaces.valid_actions = list(range(actions))
    spaces.valid_observations = list(range(max(2, observations)))
    spaces.valid_rewards = [reward + offset for reward in rewards]
    depth = memory * (spaces.action_bits() + spaces.percept_bits()) + spaces.percept_bits()
    options = {"ct-depth": depth, "agent-horizon": horizon, "mc-simulations": SIMULATIONS}
    agent = import_module("pyaixi.agents.mc_aixi_ctw").MC_AIXI_CTW_Agent(spaces, options)
    random.seed(seed)
    for line in sys.stdin:
        observation, reward, explore = map(int, line.split())
        agent.model_update_percept(observation, reward + offset)
        action = agent.generate_random_action() if explore else agent.search()
        agent.model_update_action(action)
        print(action, time.process_time(), flush=True)


if __name__ == "__main__":
    play(*json.loads(sys.argv[1]))
