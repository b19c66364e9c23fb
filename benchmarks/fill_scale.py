"""python -m benchmarks.fill_scale: the time of a whole `synth fill` process on a long table."""

import csv
import os
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.many_examples import name


def names(random: Random) -> tuple[str, str]:
    first, last = name(random).split()
    return f"{first} {last}", f"{last}, {first[0]}."


def money(random: Random) -> tuple[str, str]:
    cents = random.randrange(-(10**8), 10**8)
    return f"{cents / 100:.2f}", f"{'-' * (cents < 0)}${abs(cents) / 100:,.2f}"


def half_hours(random: Random) -> tuple[str, str]:
    at = datetime(2000, 1, 1) + timedelta(seconds=random.randrange(10**9))
    start = at.replace(minute=at.minute // 30 * 30)
    end = start + timedelta(minutes=30)
    return f"{at:%d.%m.%Y %H:%M:%S}", f"{start:%Y-%m-%d %H:%M}-{end:%H:%M}"


COLUMNS = {"names": names, "money": money, "half_hours": half_hours}
TYPED = 5


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=COLUMNS, default=list(COLUMNS))
    options = parser.parse_args()
    for kind in options.only:
        for count in options.rows:
            random = Random(0)
            rows = [COLUMNS[kind](random) for _ in range(count)]
            with TemporaryDirectory() as folder:
                table, out = Path(folder, "table.csv"), Path(folder, "out.csv")
                with table.open("w", newline="") as file:
                    blanks = ((given, "") for given, _ in rows[TYPED:])
                    csv.writer(file).writerows([("in", "out"), *rows[:TYPED], *blanks])
                command = [sys.executable, "-m", "synth", "fill", table, "-c", "out", "-o", out]
                started, before = time.perf_counter(), os.times().children_user
                subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
                seconds, cpu = time.perf_counter() - started, os.times().children_user - before
                with out.open(newline="") as file:
                    filled = list(map(tuple, csv.reader(file)))[1:]
            right = sum(got == wanted for got, wanted in zip(filled, rows, strict=True))
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(
                f"{kind}: {right:,} of {count:,} right in {seconds:.1f} s ({cpu:.1f} s of CPU);"
                f" peak so far {peak:.0f} MB, load {os.getloadavg()[0]:.1f}"
            )


if __name__ == "__main__":
    main()
