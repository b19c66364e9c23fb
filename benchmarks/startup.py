"""How long small jobs take, as whole processes and in a warm one, and what a first run costs."""

import os
import platform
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
    "an easy synth solve": ["-m", "synth", "solve", EASY],
    "agent.run --micro 7": ["-m", "agent.run", "--micro", "7"],
}


def seconds(job: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def process(arguments: list[str], **settings: str) -> Callable[[], object]:
    command, environment = [sys.executable, *arguments], os.environ | settings
    return lambda: subprocess.run(command, env=environment, capture_output=True, check=True)


def main() -> None:
    print(
        f"{os.cpu_count()} cores ({llvm.get_host_cpu_name()}),"
        f" {psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()},"
        f" Python {platform.python_version()}, numba {version('numba')}"
    )
    for name, arguments in COMMANDS.items():
        print(f"{name:<36}{seconds(process(arguments), 5):>7.2f} s")
    print(f"{'an easy solve, warm':<36}{1000 * seconds(lambda: synth.solve(EASY), 21):>7.0f} ms")
    for name in list(COMMANDS)[2:]:
        with tempfile.TemporaryDirectory() as empty:
            first = seconds(process(COMMANDS[name], MAGICSYNTH_CACHE=empty), 1)
        print(f"{name + ', first run':<36}{first:>7.1f} s")


if __name__ == "__main__":
    main()
