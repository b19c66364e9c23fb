"""The policy agent's figures on the challenge: `python -m benchmarks.curriculum [PART ...]`."""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from agent.challenge import Disguised, Result, Teacher, select
from agent.challenge.catalogue import GRADUAL, MICRO, MINI, load
from agent.policy import PolicyAgent
from agent.views.summary import outcome
from benchmarks.reference import find

RULE_TASKS = {task.name for task in select("7-14,16,19,20")}
STEPS_FOR_A_NEW_TASK = 15_000
STEPS_FOR_A_GRADUAL_TASK = 3_000


def pupil(seed: int, learning: bool = True) -> PolicyAgent:
    """With a long time limit, so that its steps do not depend on the machine's load."""
    return PolicyAgent(seed, learning=learning, timeout=600)


def teach(learner, tasks, seed: int, max_steps: int) -> list[Result]:
    teacher = Teacher(seed, max_steps)
    return [teacher.teach(learner, task) for task in tasks]


def show(label: str, results: list[Result]) -> None:
    failed = ", ".join(result.task for result in results if not result.passed)
    print(
        f"{label}: {sum(result.passed for result in results)} of {len(results)} passed,"
        f" {sum(result.steps for result in results):,} steps,"
        f" {sum(result.candidates for result in results):,} candidates,"
        f" {sum(result.seconds for result in results):.1f} s,"
        f" slowest reply {max(result.slowest_reply for result in results):.2f} s"
        + (f"; failed {failed}" if failed else ""),
        flush=True,
    )


def graduate(seed: int, options) -> tuple[PolicyAgent, list[Result]]:
    learner = pupil(seed)
    return learner, teach(learner, MICRO, seed, options.max_steps)


def plain(seed: int, options) -> None:
    started = time.process_time()
    show("curriculum", graduate(seed, options)[1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"  {time.process_time() - started:.1f} CPU s, peak {peak:.0f} MB")


def disguised(seed: int, options) -> None:
    learner = Disguised(pupil(seed), seed)
    show("disguised", teach(learner, MICRO, seed, options.max_steps))


def after_the_curriculum(modules: list[str], seed: int, options) -> None:
    learner, _ = graduate(seed, options)
    for module in modules:
        tasks = load(f"agent.challenge.tasks.{module}")
        show(module, teach(learner, tasks, seed, STEPS_FOR_A_NEW_TASK))


def new(seed: int, options) -> None:
    after_the_curriculum(["novel", "held_out"], seed, options)


def harder(seed: int, options) -> None:
    after_the_curriculum(["held_out_harder", "composed", "structured", "stateful"], seed, options)


def gradual(seed: int, options) -> None:
    for label, learning in ("gradual", True), ("gradual without learning", False):
        show(label, teach(pupil(seed, learning), GRADUAL, seed, STEPS_FOR_A_GRADUAL_TASK))


def mini(seed: int, options) -> None:
    results = teach(pupil(seed), MINI, seed, options.max_steps)
    print(", ".join(f"{result.task} {outcome(result)}" for result in results))


def skills(seed: int, options) -> None:
    learner, first = graduate(seed, options)
    show("skills kept", first)
    wiped = [teach(pupil(seed), [task], seed, options.max_steps)[0] for task in MICRO]
    show("skills wiped", wiped)
    heir = pupil(seed)
    with TemporaryDirectory() as folder:
        learner.save(Path(folder, "skills"))
        heir.load(Path(folder, "skills"))
    second = teach(heir, MICRO, seed + 1000, options.max_steps)
    show("from the saved file, on other questions", second)
    before, after = (sum(r.wasted for r in run if r.task in RULE_TASKS) for run in (first, second))
    print(f"  wrong answers on the rule tasks: {before} at first, {after} from the file")


def endurance(seed: int, options) -> None:
    """The curriculum over and over, on new questions, for a million steps."""
    learner, steps = pupil(seed), 0
    while steps < 1_000_000:
        started = time.process_time()
        lap = sum(result.steps for result in teach(learner, MICRO, seed + steps, options.max_steps))
        steps += lap
        pace = (time.process_time() - started) / lap * 1e6
        memory = psutil.Process().memory_info().rss / 2**20
        print(f"to step {steps:,}: {pace:.0f} CPU µs a step, {memory:.0f} MB", flush=True)


def official(options) -> None:
    totals = []
    for seed in options.seeds:
        agent = f"{sys.executable} -m agent.run --seed {seed} {{port}}"
        command = [sys.executable, find("round1/official.py"), "--agent", agent, "--json"]
        command += ["--checkout", options.official, "--tasks", "micro", "--seed", str(seed)]
        command += ["--max-steps", str(options.max_steps)]
        tasks = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)["tasks"]
        totals.append(sum(task["steps"] for task in tasks))
        passed = sum(task["passed"] for task in tasks)
        print(f"official, seed {seed}: {passed} of {len(tasks)} passed, {totals[-1]:,} steps")
    print(f"official: median {median(totals):,.0f} steps")


PARTS = {
    part.__name__: part
    for part in (plain, disguised, new, harder, gradual, mini, skills, endurance)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--max-steps", type=int, default=30_000, help="for one task")
    parser.add_argument(
        "--official", metavar="CHECKOUT", help="run in this Round1 checkout instead"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.official:
        official(options)
        return
    for seed in options.seeds:
        print(f"seed {seed}, load average {os.getloadavg()[0]:.1f}")
        for name in options.parts or PARTS:
            PARTS[name](seed, options)


if __name__ == "__main__":
    main()
