"""The model-based agent's figures: `python -m benchmarks.ucai [PART ...] [--pyaixi CHECKOUT]`."""

import argparse
import os
import re
import time
from pathlib import Path
from statistics import fmean, median

from agent.ucai import WORLDS, Life, World
from benchmarks import pyaixi_peer
from benchmarks.pyaixi_peer import TARGET, WINDOW
from benchmarks.ucai_worlds import FAMILIES


def live(
    world: World, seed: int, cycles: int, told: bool = False
) -> tuple[list[float], list[float]]:
    """Each cycle's reward and CPU time. An agent `told` the possible rewards seeks proofs."""
    life, rewards, seconds = Life(world, seed, rewards=world.rewards if told else None), [], []
    for _ in range(cycles):
        started = time.process_time()
        rewards.append(next(life).reward)
        seconds.append(time.process_time() - started)
    return rewards, seconds


def pace(seconds: list[float]) -> str:
    return f"CPU ms a cycle: mean {fmean(seconds) * 1000:.0f}, most {max(seconds) * 1000:.0f}"


def cycles_needed(world: World, rewards: list[float]) -> float:
    """The experience after which every window reaches the target; infinite if the last fails."""
    starts = range(len(rewards) - WINDOW + 1)
    short = [at for at in starts if fmean(rewards[at : at + WINDOW]) < TARGET * world.optimum]
    return float("inf") if starts[-1] in short else max(short, default=-1) + 1


def shipped(options) -> None:
    print(f"Cycles until {TARGET:.0%} of the optimum, by seed. >N: not there after N.")
    for name, world in WORLDS.items():
        if re.search(options.worlds, name):
            lives = [live(world, seed, options.cycles, options.told) for seed in options.seeds]
            ours = [cycles_needed(world, rewards) for rewards, _ in lives]
            times = pace([each for _, seconds in lives for each in seconds])
            print(f"{name:12} ucai   {ours}, median {median(ours):g}; {times}", flush=True)
            if options.pyaixi:
                trials = [pyaixi_peer.trial(options.pyaixi, name, s, 20) for s in options.seeds]
                shown = ", ".join(">" * (not each.reached) + str(each.cycles) for each in trials)
                middle = median(each.cycles for each in trials)
                print(f"{'':12} pyaixi [{shown}], median {middle:g}", flush=True)


def family(name: str, options) -> None:
    shares, seconds = [], []
    for title, world in FAMILIES[name].items():
        for seed in options.seeds if re.search(options.worlds, title) else ():
            rewards, times = live(world, seed, 200, options.told)
            shares.append(fmean(rewards[100:]) / world.optimum)
            seconds += times
            if shares[-1] < 0.9:
                print(f"  {title}, seed {seed}: {shares[-1]:.0%} of the optimum", flush=True)
    if shares:
        print(
            f"{name}: {sum(share >= 0.9 for share in shares)} of {len(shares)} runs earn 90% of the"
            f" optimum in cycles 101-200; {pace(seconds)}",
            flush=True,
        )


def main() -> None:
    parts = ["shipped", *FAMILIES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--worlds", default="", metavar="REGEX", help="only those that match")
    parser.add_argument("--pyaixi", type=Path, metavar="CHECKOUT", help="run MC-AIXI-CTW too")
    parser.add_argument("--cycles", type=int, default=300, help="of a life in a shipped world")
    parser.add_argument("--told", action="store_true", help="the agent knows the possible rewards")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    live(WORLDS["rps-cycle"], 0, 10)  # loads the compiled code
    print(f"load average {os.getloadavg()[0]:.1f}")
    for part in options.parts or parts:
        if part == "shipped":
            shipped(options)
        else:
            family(part, options)


if __name__ == "__main__":
    main()
