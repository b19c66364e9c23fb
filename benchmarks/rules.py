"""python -m benchmarks.rules: how fast a saved rule fills frames, and streams a long CSV file."""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from random import Random
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import synth

Cell = Callable[[Random], str]


def word(random: Random, letters: str = ascii_lowercase) -> str:
    return "".join(random.choices(letters, k=random.randint(2, 11)))


def name(random: Random, letters: str = ascii_lowercase) -> str:
    return f"{word(random, letters)} {word(random, letters)}".title()


def day(random: Random) -> str:
    return f"{date(1950, 1, 1) + timedelta(random.randrange(30_000)):%d.%m.%Y}"


SURNAME_FIRST = 'token "<word>" (-1) s ++ ", " ++ take 1 s ++ "."'
CASES: dict[str, tuple[Cell, str]] = {
    "names": (name, SURNAME_FIRST),
    "cyrillic": (lambda r: name(r, "абвгдежзиклмнопрстуфхцчшюя"), SURNAME_FIRST),
    "emails": (lambda r: f"{word(r)}{r.randrange(999)}@{word(r)}.com", 'upper (field "@" 2 s)'),
    "prose": (lambda r: " ".join(word(r) for _ in range(r.randint(3, 9))), 'token "<word>" 2 s'),
    "dates": (day, 'showDate "%-d %b %Y" (readDate "dmy" s)'),
    "amounts": (
        lambda r: f"{r.randrange(10**8) / 100:.2f}",
        "showNumber \"$#,##0.00\" (readNumber '.' 1 s)",
    ),
}


def rule_of(case: str) -> synth.Rule:
    cell, body = CASES[case]
    program, random = synth.parse(f"\\s -> {body}"), Random(1)
    examples = {(text,): program(text) for text in (cell(random) for _ in range(5))}
    return synth.Rule(program, ["in"], "out", examples)


def frames(case: str, count: int) -> None:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    random, rule = Random(0), rule_of(case)
    cells, rates = [CASES[case][0](random) for _ in range(count)], []
    for library, make in [
        ("pandas", pd.DataFrame),
        ("Polars", pl.DataFrame),
        ("PyArrow", pa.table),
    ]:
        rule.apply(make({"in": cells[:5000]}))
        frame, started = make({"in": cells}), time.process_time()
        values = rule.apply(frame).values
        rates.append(f"{library} {count / (time.process_time() - started) / 1e6:.2f}")
        assert values[::101] == list(map(rule.program, cells[::101]))
    print(f"{case}: {', '.join(rates)} million rows a second of CPU")


def stream(count: int) -> None:
    random = Random(0)
    words = [word(random).title() for _ in range(5003)]
    with TemporaryDirectory() as folder:
        table, rule, out = (Path(folder, each) for each in ("in.csv", "names.rule", "out.csv"))
        rule_of("names").save(rule)
        with table.open("w") as file:
            file.write("id,in,out\n")
            file.writelines(f"{n},{words[n % 5003]} {words[n % 4999]},\n" for n in range(count))
        command = [sys.executable, "-m", "synth", "fill", table, "--rule", rule, "-o", out]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        with out.open() as file:
            filled = sum(line.endswith('."\n') for line in file)
    assert (status, filled) == (0, count)
    seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"CSV of {count:,} rows: {seconds:.1f} s of CPU, peak {peak:.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--csv", type=int, nargs="*", default=[100_000, 1_000_000], metavar="ROWS")
    parser.add_argument("--frames", nargs="*", choices=CASES, default=CASES)
    parser.add_argument("--rows", type=int, default=300_000, help="of each frame")
    options = parser.parse_args()
    for count in options.csv:  # first, since a child's peak starts from its parent's size
        stream(count)
    for case in options.frames:
        frames(case, options.rows)


if __name__ == "__main__":
    main()
