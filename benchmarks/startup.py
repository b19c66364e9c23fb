"""How long small jobs take, as whole processes and in a warm one, and what a first run costs."""

import os
import platform
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version

import llvmlite.binding as llvm
import psutil

import synth

EASY = 'f "abcde" 2 == "de" && f "xyz" 1 == "z"'
COMMANDS = {
    "import synth": ["-c", "import synth"],
    "synth --help": ["-m", "synth", "--help"],
    "import numpy, llvmlite, lark, attrs": ["-c", "import numpy, llvmlite.binding, lark, attrs"],
    "synth solve, from two examples": ["-m", "synth", "solve", "abc -> cba", "hello -> olleh"],
    "an easy synth solve": ["-m", "synth", "solve", EASY],
    "agent.run --micro 7": ["-m", "agent.run", "--micro", "7"],
}


def timed(job: Callable[[], object], repeats: int) -> str:
    """The median seconds, by the clock and of CPU, children included."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter(), _cpu_seconds()
        job()
        times.append((time.perf_counter() - started[0], _cpu_seconds() - started[1]))
    wall, cpu = map(statistics.median, zip(*times, strict=True))
    return f"{wall:6.3f} s ({cpu:.3f} of CPU)"


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def process(arguments: list[str], **settings: str) -> Callable[[], object]:
    """It keeps its bytecode, as an installed package does."""
    command = [sys.executable, *arguments]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | settings
    return lambda: subprocess.run(command, env=environment, capture_output=True, check=True)


def main() -> None:
    print(
        f"{os.cpu_count()} cores ({llvm.get_host_cpu_name()}),"
        f" {psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()},"
        f" Python {platform.python_version()}, llvmlite {version('llvmlite')},"
        f" load {os.getloadavg()[0]:.1f}"
    )
    for name, arguments in COMMANDS.items():
        print(f"{name:<40}{timed(process(arguments), 5)}")
    print(f"{'an easy solve, warm':<40}{timed(lambda: synth.solve(EASY), 21)}")
    for name in list(COMMANDS)[-2:]:
        with tempfile.TemporaryDirectory() as empty:
            first = timed(process(COMMANDS[name], MAGICSYNTH_CACHE=empty), 1)
        print(f"{name + ', first run':<40}{first}")
        plain = timed(process(COMMANDS[name], MAGICSYNTH_COMPILE="0"), 1)
        print(f"{name + ', no compiler':<40}{plain}")


if __name__ == "__main__":
    main()
