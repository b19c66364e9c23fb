"""What the solver's benchmarks share: their options, their clock and their summaries."""

import os
import statistics
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from attrs import Factory, define, frozen

import synth
from benchmarks.reference import find


def data(name: str) -> Path:
    return find(f"data/{name}")


def parser(description: str, timeout: float) -> ArgumentParser:
    made = ArgumentParser(description=description)
    made.add_argument("--timeout", type=float, default=timeout, help="seconds for each problem")
    made.add_argument("--only", nargs="+", metavar="GLOB", help="only problems with such names")
    made.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth problem")
    made.add_argument("--offset", type=int, default=0, help="where --every starts")
    made.add_argument("--failures", action="store_true", help="list the problems that fail")
    made.add_argument("--verbose", "-v", action="store_true", help="list every problem")
    return made


def chosen(names: Sequence[str], options: Namespace) -> list[str]:
    globs = options.only or ["*"]
    matching = [name for name in names if any(fnmatch(name, glob) for glob in globs)]
    if not matching[options.offset :]:
        raise SystemExit("no problem has such a name")
    return matching[options.offset :: options.every]


@frozen
class Trial:
    answer: Any
    """None if there is none."""
    remark: str
    seconds: float
    cpu_seconds: float


def attempt(search: Callable[[], Any]) -> Trial:
    started, cpu = time.perf_counter(), time.process_time()
    try:
        answer = search()
    except synth.NotFound as error:
        answer, remark = None, f"{error.reason}; nearest: {error.nearest}"
    else:
        remark = ""
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    return Trial(answer, remark or str(answer), seconds, cpu)


def log(name: str, trial: Trial, passed: bool, options: Namespace) -> None:
    if options.verbose or (options.failures and not passed):
        verdict = "ok" if passed else "none" if trial.answer is None else "WRONG"
        print(f"{verdict:5} {trial.seconds:5.2f} s  {name}: {trial.remark}", flush=True)


def timing(trials: Sequence[Trial]) -> str:
    seconds = [trial.seconds for trial in trials]
    return (
        f"{sum(seconds):.1f} s in all ({sum(trial.cpu_seconds for trial in trials):.1f} s of CPU), "
        f"median {statistics.median(seconds):.3f} s, longest {max(seconds):.2f} s, "
        f"load {os.getloadavg()[0]:.1f}"
    )


@define
class Score:
    options: Namespace
    done: list[Trial] = Factory(list)
    right: int = 0

    def record(self, name: str, trial: Trial, passed: bool) -> None:
        log(name, trial, passed, self.options)
        self.done.append(trial)
        self.right += passed

    def __str__(self) -> str:
        return f"{self.right} of {len(self.done)}"

    @property
    def timing(self) -> str:
        return timing(self.done)


def warm_up() -> None:
    """Imports and compiled code are loaded before any clock starts."""
    synth.solve([("ab cd", "dc"), ("efg h", "h")], timeout=60)
    synth.solve([([1, 2], [2, 3]), ([7], [8])], timeout=60)
