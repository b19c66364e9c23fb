"""Enumeration speed and memory, beside the plain enumerator and MagicHaskeller's known times."""

import argparse
import operator
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
from attrs import frozen

import synth
from benchmarks.reference import find
from synth.enumerator.stream import forget


@frozen
class Row:
    """What MagicHaskeller 0.9.6.7 did, with its time in units of the yardstick."""

    library: str
    type: str
    cost: int
    behaviours: int
    yardsticks: float
    megabytes: int

    def load(self) -> synth.Library:
        return synth.Library.load(find(f"libraries/{self.library}.lib"))


ROWS = (
    Row("strings", "String -> String", 13, 69_925, 11, 903),
    Row("higher_order", "String -> String", 11, 72_066, 12, 849),
    Row("polymorphic", "[Int] -> [Int]", 8, 1_196, 2.2, 136),
)
_PYTHON_STRINGS = [
    ("String", lambda: ""),
    ("Char", lambda: " "),
    ("Int", lambda: 0),
    ("Int -> Int", lambda n: n + 1),
    ("String -> String -> String", operator.concat),
    ("String -> String", lambda text: text[::-1]),
    ("Int -> String -> String", lambda n, text: text[:n]),
    ("Int -> String -> String", lambda n, text: text[n:]),
    ("String -> Int", len),
    ("Char -> String -> String", operator.concat),
    ("String -> Bool", operator.not_),
    ("Bool -> String -> String -> String", lambda test, yes, no: yes if test else no),
    ("Int -> String -> String", lambda n, text: text[-n:] if n else ""),
    ("Int -> String -> String", lambda n, text: text[: -n or None]),
    ("Char -> String -> String", lambda mark, text: text.partition(mark)[2]),
]


def yardstick() -> float:
    """CPU seconds of the plain enumerator on the first row."""
    command = [sys.executable, find("libraries/plain_enumerator.py"), "13", "64"]
    return float(subprocess.check_output(command, text=True).split()[-1])


def python_library() -> synth.Library:
    """The first row's library, as a user would write it."""
    library = synth.Library()
    for number, (type, function) in enumerate(_PYTHON_STRINGS):
        library |= synth.primitive(type, name=f"user{number}")(function)
    return library


def count_programs(type: str, library: synth.Library, cost: int) -> int:
    """From an empty memo, making every Program."""
    forget()
    return sum(1 for _ in synth.enumerate(type, library, cost))


def _megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def _time_row(row: Row, in_python: bool) -> tuple[int, float, int]:
    library = python_library() if in_python else row.load()
    count_programs(row.type, library, 2)  # loads the machine code
    times, peaks = [], []
    for _ in range(3):
        started = time.perf_counter()
        found = count_programs(row.type, library, row.cost)
        times.append(time.perf_counter() - started)
        peaks.append(_megabytes())
    return found, sorted(times)[1], peaks[0]


def _time_millions(millions: int) -> tuple[list[float], int, int]:
    programs = synth.enumerate(ROWS[0].type, ROWS[0].load())
    started, marks = time.perf_counter(), []
    for million in range(1, millions + 1):
        programs[million * 10**6]
        marks.append(time.perf_counter() - started)
    return marks, programs.bank.tried, _megabytes()


def _cache_miss_seconds() -> float:
    """One dependent load from a 512 MB table."""
    import numba

    table = (np.arange(2**26) * 1_664_525 + 1_013_904_223) % 2**26  # one cycle through all

    @numba.njit
    def chase(table, steps):
        place = 0
        for _ in range(steps):
            place = table[place]
        return place

    chase(table, 1)
    started = time.perf_counter()
    chase(table, 5_000_000)
    return (time.perf_counter() - started) / 5_000_000


def _alone(function: Any, *arguments: Any) -> Any:
    """In a process of its own, so that the peak of memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _plot(path: str, speed_ups: list[float], marks: list[float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3), layout="constrained")
    left, right = figure.subplots(1, 2)
    bars = left.barh([row.library for row in ROWS], speed_ups, color="#5645d4")
    left.bar_label(bars, fmt="%.0f", padding=3)
    left.set(xlabel="times MagicHaskeller's speed", xlim=(0, 1.12 * max(speed_ups)))
    left.invert_yaxis()
    right.plot([0, *marks], range(len(marks) + 1), marker="o", color="#5645d4")
    right.set(xlabel="seconds", ylabel="million behaviours (strings)")
    for axes in left, right:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, default=10, help="behaviours in the long run")
    parser.add_argument("--plot", metavar="FILE.png")
    options = parser.parse_args()
    unit = sorted(yardstick() for _ in range(3))[1]
    print(f"yardstick: {unit:.2f} s")
    print("library       cost  behaviours  seconds   MB | MagicHaskeller  seconds   MB | speed-up")
    speed_ups = []
    for row in ROWS:
        found, seconds, megabytes = _alone(_time_row, row, False)
        speed_ups.append(row.yardsticks * unit / seconds)
        print(
            f"{row.library:<13} {row.cost:>4} {found:>11,} {seconds:>8.3f} {megabytes:>4} |"
            f" {row.behaviours:>14,} {row.yardsticks * unit:>8.1f} {row.megabytes:>4} |"
            f" {speed_ups[-1]:>8.0f}"
        )
    found, seconds, _ = _alone(_time_row, ROWS[0], True)
    print(
        f"strings as users' Python: {found:,} in {seconds:.2f} s, {seconds / unit:.2f} yardsticks"
    )
    marks, candidates, megabytes = _alone(_time_millions, options.millions)
    print(
        f"{len(marks)} million behaviours: {marks[-1]:.1f} s and {megabytes:,} MB,"
        f" at {marks[0] * len(marks) / marks[-1]:.0%} of the first million's rate"
    )
    each, miss = 1e9 * marks[-1] / candidates, 1e9 * _alone(_cache_miss_seconds)
    print(f"{each:.0f} ns a candidate: {each / miss:.1f} times one cache miss ({miss:.0f} ns)")
    if options.plot:
        _plot(options.plot, speed_ups, marks)


if __name__ == "__main__":
    main()
