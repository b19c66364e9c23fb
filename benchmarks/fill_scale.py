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
from typing import Any

import openpyxl
from python_calamine import CalamineWorkbook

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
CASES = [*(f"{kind}.csv" for kind in COLUMNS), "names.xlsx"]
TYPED = 5


def write(path: Path, rows: list[tuple[str, str]]) -> None:
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for given, typed in rows:
        sheet.append([given, typed or None])
    book.save(path)


def read(path: Path) -> list[list[Any]]:
    if path.suffix == ".xlsx":
        return (
            CalamineWorkbook.from_path(path)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
    with path.open(newline="") as file:
        return list(csv.reader(file))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    options = parser.parse_args()
    for case in options.only:
        kind = case.partition(".")[0]
        for count in options.rows:
            random = Random(0)
            rows = [COLUMNS[kind](random) for _ in range(count)]
            with TemporaryDirectory() as folder:
                table, out = Path(folder, case), Path(folder, f"filled_{case}")
                blanks = ((given, "") for given, _ in rows[TYPED:])
                write(table, [("in", "out"), *rows[:TYPED], *blanks])
                command = [sys.executable, "-m", "synth", "fill", f"{table}", "-cout", f"-o{out}"]
                started, before = time.perf_counter(), os.times().children_user
                subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
                seconds, cpu = time.perf_counter() - started, os.times().children_user - before
                filled = list(map(tuple, read(out)[1:]))
            right = sum(got == wanted for got, wanted in zip(filled, rows, strict=True))
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(
                f"{case}: {right:,} of {count:,} right in {seconds:.1f} s ({cpu:.1f} s of CPU);"
                f" peak so far {peak:.0f} MB, load {os.getloadavg()[0]:.1f}"
            )


if __name__ == "__main__":
    main()
