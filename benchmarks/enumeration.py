"""Enumeration speed and memory, beside the plain enumerator and MagicHaskeller's known times."""

import argparse
import json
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
from synth.search.stream import forget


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
    ("Int -> String -> String", lambda n, text: text[max(len(text) - n, 0) :]),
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


def _time_row(row: Row, in_python: bool) -> dict[str, Any]:
    library = python_library() if in_python else row.load()
    count_programs(row.type, library, 2)  # loads the machine code
    times, peaks = [], []
    for _ in range(3):
        started = time.perf_counter()
        found = count_programs(row.type, library, row.cost)
        times.append(time.perf_counter() - started)
        peaks.append(_megabytes())
    return {"behaviours": found, "seconds": sorted(times)[1], "megabytes": peaks[0]}


def _time_millions(millions: int) -> dict[str, Any]:
    programs = synth.enumerate(ROWS[0].type, ROWS[0].load())
    started, marks = time.perf_counter(), []
    for million in range(1, millions + 1):
        programs[million * 10**6]
        marks.append(time.perf_counter() - started)
    return {"marks": marks, "candidates": programs.bank.tried, "megabytes": _megabytes()}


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


def measure(millions: int = 10) -> dict[str, Any]:
    return {
        "yardstick": sorted(yardstick() for _ in range(3))[1],
        "rows": [_alone(_time_row, row, False) for row in ROWS],
        "python": _alone(_time_row, ROWS[0], True),
        "scale": _alone(_time_millions, millions),
        "cache_miss": _alone(_cache_miss_seconds),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, default=10, help="behaviours in the long run")
    print(json.dumps(measure(parser.parse_args().millions), indent=1))
