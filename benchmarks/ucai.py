"""The model-based agent's figures: `python -m benchmarks.ucai [PART ...] [--pyaixi CHECKOUT]`.

Play is scored by its exact regret, which has the mean of the reward lost and far less noise.
"""

import argparse
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import fmean, median
from subprocess import PIPE, Popen

from agent.ucai import WORLDS, Cycle, Life, World
from agent.ucai.agent import LEARNING_PERIOD
from agent.ucai.environment import adapt
from benchmarks import pyaixi_peer
from benchmarks.ucai_worlds import FAMILIES

TARGET = 0.9
LADDER = (10, 20, 50, 100, 250, 500, 1250, 2500, 6250, 12500)  # two rungs apart is fivefold
WINDOW, NOISY_WINDOW = 30, 90
# The cycles that each world needs pyaixi to look ahead and to remember: more would only slow it.
PEER_NEEDS = {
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


class Scorer:
    """Gives each cycle of one life its loss: 0 for the best action, 1 on average by chance."""

    def __init__(self, world: World) -> None:
        self._solution, self._belief = world.solution, 0

    def __call__(self, cycle: Cycle) -> float:
        solution, choice = self._solution, (self._belief, cycle.action)
        self._belief = solution.following[*choice, cycle.observation, cycle.reward]
        return solution.regret[choice] / (solution.optimum - solution.chance)


def passes(world: World, next_loss: Callable[[], float]) -> bool:
    """Whether the next window of play reaches the target. It stops once it cannot."""
    is_noisy = any(len(chances) > 1 for row in world.outcomes.values() for chances in row)
    window = NOISY_WINDOW if is_noisy else WINDOW
    allowed = (1 - TARGET) * window + 1e-9
    return all((allowed := allowed - next_loss()) >= 0 for _ in range(window))


def our_tests(name: str, seed: int) -> Iterator[tuple[int, bool]]:
    """For each rung, whether a fresh agent with that learning period passes right after it."""
    for rung in LADDER:
        losses = map(Scorer(WORLDS[name]), Life(name, seed, learning_period=rung))
        for _ in islice(losses, rung):
            pass
        yield rung, passes(WORLDS[name], losses.__next__)


def peer_tests(options, name: str, seed: int) -> Iterator[tuple[int, bool]]:
    """The same for one life of pyaixi, until its time is up. Its tests count as experience."""
    world = WORLDS[name]
    env, scorer = adapt(world), Scorer(world)
    percept, age = (env.reset(seed), 0), 0

    def loss(explore: bool) -> float:
        nonlocal percept, age
        print(*percept, int(explore), file=peer.stdin, flush=True)
        action, seconds = peer.stdout.readline().split()
        if float(seconds) > options.peer_seconds:
            raise TimeoutError
        observation, reward, _ = env.step(int(action))
        percept, age = (observation, reward), age + 1
        return scorer(Cycle(int(action), False, reward, observation))

    spaces = world.actions, world.observations, world.rewards
    setup = json.dumps([str(options.pyaixi), *spaces, *PEER_NEEDS[name], seed])
    command = [options.peer_python, pyaixi_peer.__file__, setup]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as peer, suppress(TimeoutError):
        for rung in options.peer_rungs:
            if age <= rung:
                while age < rung:
                    loss(explore=True)
                yield rung, passes(world, partial(loss, explore=False))


def needed(tests: Iterator[tuple[int, bool]]) -> str:
    """The first rung that passes; or >N if none did, and N was the last to be tested."""
    rung = 0
    for rung, passed in tests:
        if passed:
            return str(rung)
    return f">{rung}"


def live(world: World, seed: int, cycles: int, **options) -> tuple[list[Cycle], list[float]]:
    """The cycles of one life, and the CPU time of each. The first includes making the agent."""
    lived, clock = [], [time.process_time()]
    for cycle in islice(Life(world, seed, **options), cycles):
        lived.append(cycle)
        clock.append(time.process_time())
    return lived, [end - start for start, end in pairwise(clock)]


def pace(seconds: list[float]) -> str:
    return f"CPU ms a cycle: mean {fmean(seconds) * 1000:.1f}, most {max(seconds) * 1000:.0f}"


def chosen(worlds: dict[str, World], options) -> Iterator[tuple[str, World]]:
    return ((name, world) for name, world in worlds.items() if re.search(options.worlds, name))


def shipped(options) -> None:
    print(f"The way from chance to the optimum in the last third of {options.cycles} cycles")
    for name, world in chosen(WORLDS, options):
        shares, seconds = [], []
        for seed in options.seeds:
            lived, times = live(world, seed, options.cycles, **options.agent)
            shares.append(1 - fmean([*map(Scorer(world), lived)][-options.cycles // 3 :]))
            seconds += times
        each = " ".join(f"{share:.0%}" for share in shares)
        print(f"{name:12} {each}, median {median(shares):.0%}; {pace(seconds)}", flush=True)


def ladder(options, who: str, tests: Callable[[str, int], Iterator[tuple[int, bool]]]) -> None:
    print(f"Cycles that {who} needs to get {TARGET:.0%} of the way. >N: not there after N")
    for name, _ in chosen(WORLDS, options):
        print(f"{name:12}", *(needed(tests(name, seed)) for seed in options.seeds), flush=True)


def family(name: str, options) -> None:
    shares, seconds = [], []
    for title, world in chosen(FAMILIES[name], options):
        for seed in options.seeds:
            lived, times = live(world, seed, 200, **options.agent)
            shares.append(fmean(cycle.reward for cycle in lived[100:]) / world.optimum)
            seconds += times
            if shares[-1] < TARGET:
                print(f"  {title}, seed {seed}: {shares[-1]:.0%} of the optimum", flush=True)
    if shares:
        print(
            f"{name}: {sum(share >= TARGET for share in shares)} of {len(shares)} runs earn"
            f" {TARGET:.0%} of the optimum in cycles 101-200; {pace(seconds)}",
            flush=True,
        )


def main() -> None:
    parts = {
        "shipped": shipped,
        "ladder": lambda options: ladder(options, "UCAI", our_tests),
        "peer": lambda options: ladder(options, "pyaixi", partial(peer_tests, options)),
        **{name: partial(family, name) for name in FAMILIES},
    }
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    add("--seeds", type=int, nargs="+", default=[201, 202, 203])
    add("--worlds", default="", metavar="REGEX", help="only those that match")
    add("--cycles", type=int, default=300, help="of a life in a shipped world")
    add("--learning-period", type=int, default=LEARNING_PERIOD)
    add("--told", action="store_true", help="declare the rewards, as the ladder always does")
    add("--pyaixi", type=Path, metavar="CHECKOUT", help="run the part `peer` too")
    add("--peer-seconds", type=float, default=20, help="of CPU time for one life of pyaixi")
    add("--peer-rungs", type=int, nargs="+", default=LADDER, help="at which pyaixi is tested")
    add("--peer-python", default=sys.executable, metavar="PROGRAM", help="such as pypy3")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    if "peer" in options.parts and not options.pyaixi:
        parser.error("the part `peer` needs --pyaixi CHECKOUT")
    options.agent = {"learning_period": options.learning_period}
    options.agent |= {} if options.told else {"rewards": None}
    live(WORLDS["tiger"], 0, 10)  # loads the compiled code
    print(f"load average {os.getloadavg()[0]:.1f}")
    asked = options.parts or [part for part in parts if part != "peer"]
    for part in dict.fromkeys(asked + ["peer"] * bool(options.pyaixi)):
        parts[part](options)


if __name__ == "__main__":
    main()
