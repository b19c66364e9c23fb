"""Enumeration in programs a second, beside a plain Python enumerator and MagicHaskeller."""

import argparse
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen

import synth
from benchmarks import reference, yardstick
from synth.enumerator.stream import forget

LIBRARIES = Path(__file__).with_name("libraries")


@frozen
class Workload:
    """Every program of a type up to a cost, from an empty memo."""

    name: str
    type: str
    cost: int
    programs: int

    def library(self) -> synth.Library:
        return synth.Library.load(LIBRARIES / f"{self.name}.lib")

    def run(self, library: synth.Library) -> int:
        forget()
        return sum(1 for _ in synth.enumerate(self.type, library, self.cost))


@frozen
class PeerWorkload(Workload):
    """What MagicHaskeller 0.9.6.7 found, with its time in units of the reference yardstick."""

    yardsticks: float
    megabytes: int

    def library(self) -> synth.Library:
        return synth.Library.load(reference.find(f"libraries/{self.name}.lib"))


@frozen
class PythonWorkload(Workload):
    """The yardstick's own functions, as a user's primitives."""

    def library(self) -> synth.Library:
        library = synth.Library()
        for type, functions in yardstick.FUNCTIONS.items():
            for function in functions:
                name = f"user{len(library.components)}"
                library |= synth.primitive(type, name=name)(function)
        return library


YARDSTICKS_JOB = Workload("first_order", "String -> String", yardstick.COST, 44_142)
WORKLOADS = (
    YARDSTICKS_JOB,
    Workload("higher_order", "[Int] -> [Int]", 10, 33_358),
    Workload("polymorphic", "[a] -> [[a]]", 7, 1_007),
    Workload("records", "[(String, [Int])] -> [(Int, String)]", 10, 63),
    # Its constants are not literals, so its test inputs differ.
    PythonWorkload("users_python", "String -> String", yardstick.COST, 45_541),
)
PEER_WORKLOADS = (
    PeerWorkload("strings", "String -> String", 13, 69_925, 10, 903),
    PeerWorkload("higher_order", "String -> String", 11, 72_066, 11, 849),
    PeerWorkload("polymorphic", "[Int] -> [Int]", 8, 1_196, 2.25, 136),
)


@frozen
class Timing:
    programs: int
    candidates: int
    seconds: float
    cpu_seconds: float
    megabytes: int


def reference_yardstick() -> float:
    """CPU seconds of the plain enumerator against which MagicHaskeller was timed."""
    command = [sys.executable, reference.find("libraries/plain_enumerator.py"), "13", "64"]
    return float(subprocess.check_output(command, text=True).split()[-1])


def _megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def _time(workload: Workload) -> Timing:
    """The median of three, with the peak of memory after the first."""
    library, times, peaks = workload.library(), [], []
    synth.enumerate(workload.type, library)  # loads the machine code
    for _ in range(3):
        started = time.perf_counter(), time.process_time()
        found = workload.run(library)
        times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
        peaks.append(_megabytes())
    tried = synth.enumerate(workload.type, library).bank.tried
    return Timing(found, tried, *np.median(times, axis=0), peaks[0])


def _time_millions(millions: int) -> tuple[list[float], int, float, int]:
    """The CPU seconds to each million; then the values tried, the seconds and the megabytes."""
    programs = synth.enumerate(YARDSTICKS_JOB.type, YARDSTICKS_JOB.library())
    started, cpu, marks = time.perf_counter(), time.process_time(), []
    for million in range(1, millions + 1):
        programs[million * 10**6]
        marks.append(time.process_time() - cpu)
    values = programs.bank.tried * len(programs.bank.memo.inputs)
    return marks, values, time.perf_counter() - started, _megabytes()


def _alone(function: Any, *arguments: Any) -> Any:
    """In a process of its own, so that the peak of memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def own_libraries() -> list[float]:
    """Gives the programs for each second of CPU."""
    rates, unit = [], sorted(yardstick.seconds() for _ in range(3))[1]
    print(f"yardstick: {unit:.2f} s; load {os.getloadavg()[0]:.1f}")
    print("library       cost  programs  candidates  seconds    CPU  programs/s   MB  yardsticks")
    for workload in WORKLOADS:
        t = _alone(_time, workload)
        rates.append(t.programs / t.cpu_seconds)
        print(
            f"{workload.name:<13} {workload.cost:>4} {t.programs:>9,} {t.candidates:>11,}"
            f" {t.seconds:>8.3f} {t.cpu_seconds:>6.3f} {t.programs / t.seconds:>11,.0f}"
            f" {t.megabytes:>4} {t.seconds / unit:>11.3f}"
        )
    return rates


def beside_magichaskeller() -> None:
    unit = sorted(reference_yardstick() for _ in range(3))[1]
    print(f"reference yardstick: {unit:.2f} s; load {os.getloadavg()[0]:.1f}")
    print(
        "library       cost  programs  seconds    CPU   MB | MagicHaskeller  seconds   MB | ratio"
    )
    for peer in PEER_WORKLOADS:
        t, seconds = _alone(_time, peer), peer.yardsticks * unit
        print(
            f"{peer.name:<13} {peer.cost:>4} {t.programs:>9,} {t.seconds:>8.3f}"
            f" {t.cpu_seconds:>6.3f} {t.megabytes:>4} | {peer.programs:>14,} {seconds:>8.1f}"
            f" {peer.megabytes:>4} | {seconds / t.seconds:>5.0f}"
        )


def long_run(millions: int) -> list[float]:
    """Gives the CPU seconds to each million."""
    marks, values, seconds, megabytes = _alone(_time_millions, millions)
    print(
        f"{millions} million programs: {seconds:.1f} s ({marks[-1]:.1f} of CPU),"
        f" {megabytes:,} MB, at {marks[0] * millions / marks[-1]:.0%} of the first million's rate"
    )
    print(f"{1e9 * marks[-1] / values:.0f} ns of CPU for each candidate on each test input")
    return marks


def plot(path: str, rates: list[float], marks: list[float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3), layout="constrained")
    left, right = figure.subplots(1, 2)
    bars = left.barh([workload.name for workload in WORKLOADS], rates, color="#5645d4", log=True)
    left.bar_label(bars, fmt="{:,.0f}", padding=3)
    left.set(xlabel="programs a CPU second", xlim=(10, 8 * max(rates)))
    left.invert_yaxis()
    right.plot([0, *marks], range(len(marks) + 1), marker="o", color="#5645d4")
    right.set(xlabel="CPU seconds", ylabel="million programs (first_order)")
    for axes in left, right:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="store_true", help="only MagicHaskeller's rows")
    parser.add_argument("--millions", type=int, default=3, help="programs in the long run")
    parser.add_argument("--plot", metavar="FILE.png")
    options = parser.parse_args()
    if options.peer:
        beside_magichaskeller()
        return
    rates, marks = own_libraries(), long_run(options.millions) if options.millions else []
    if options.plot:
        plot(options.plot, rates, marks)


if __name__ == "__main__":
    main()
