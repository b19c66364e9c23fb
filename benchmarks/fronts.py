"""python -m benchmarks.fronts: commands, prompt and server, on an input and one ten times it."""

import json
import os
import signal
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from random import Random
from typing import Any

import httpx
import pexpect
import psutil

import synth
from benchmarks.many_examples import name

READY = "\x1b[?2004h"  # the prompt has the terminal again
PASTE = "\x1b[200~{}\x1b[201~\r"

Workload = Callable[[int], object]
Rows = list[tuple[object, object]]
random = Random(0)


def examples(count: int) -> list[list[str]]:
    """New ones each time, so that no memo answers."""
    return [[text := name(random), text.split()[1]] for _ in range(count)]


def predicate(count: int) -> str:
    return " && ".join(f'f "{given}" == "{wanted}"' for given, wanted in examples(count))


def compare(title: str, small: int, workload: Workload, repeats: int) -> None:
    medians = []
    for size in small, 10 * small:
        seconds = []
        for _ in range(repeats):
            started = time.perf_counter()
            workload(size)
            seconds.append(time.perf_counter() - started)
        medians.append(1000 * statistics.median(seconds))
    few, many = medians
    print(f"  {title}: {few:.0f} ms for {small:,}, {many:.0f} ms for {10 * small:,}", flush=True)


def family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children()]


def cpu_seconds(pid: int) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in family(pid))


@contextmanager
def measuring(title: str, pid: int, started: float) -> Iterator[None]:
    print(f"{title}: ready in {time.perf_counter() - started:.2f} s", flush=True)
    yield
    cpu = cpu_seconds(pid)
    memory = " + ".join(f"{each.memory_info().rss / 2**20:.0f}" for each in family(pid))
    print(f"  {cpu:.1f} s of CPU in all, {memory} MB at the end, load {os.getloadavg()[0]:.1f}")


def run(*words: str, lines: Iterable[str] = ()) -> None:
    command = [sys.executable, "-m", "synth", *words]
    subprocess.run(command, input="\n".join(lines), text=True, capture_output=True, check=True)


def commands(repeats: int) -> None:
    def sorting(count: int) -> list[tuple[list[int], list[int]]]:
        lists = [random.sample(range(99), 6) for _ in range(count)]
        return [(each, sorted(each, reverse=True)) for each in lists]

    def typed(count: int) -> list[str]:
        return [f"{given} -> {wanted}" for given, wanted in sorting(count)]

    def tasks(count: int) -> list[str]:
        return [json.dumps({"examples": [[[x], y] for x, y in sorting(3)]}) for _ in range(count)]

    workloads: dict[str, tuple[int, Workload]] = {
        "solve, by examples": (
            1000,
            lambda n: run("solve", "-", "--library=lists", lines=typed(n)),
        ),
        "check, by examples": (1000, lambda n: run("check", "reverse . sort", "-", lines=typed(n))),
        "batch, by tasks": (20, lambda n: run("batch", "-", "--library=prelude", lines=tasks(n))),
    }
    print(f"commands: whole processes, load {os.getloadavg()[0]:.1f}")
    for title, (small, workload) in workloads.items():
        compare(title, small, workload, repeats)


@contextmanager
def prompting() -> Iterator[tuple[int, Callable[[str, str], None]]]:
    """A prompt's process id, and a function that enters a line and expects some text in reply."""
    child = pexpect.spawn(
        sys.executable,
        ["-m", "synth", "repl", "--history", os.devnull],
        env=os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"},
        encoding="utf-8",
        timeout=300,
    )
    child.delaybeforesend = None

    def enter(line: str, expected: str) -> None:
        child.send(PASTE.format(line))
        child.expect_exact(READY)
        if expected not in child.before:
            raise SystemExit(f"expected {expected!r}, not {child.before[-300:]!r}")

    with child:
        child.expect_exact(READY)
        yield child.pid, enter


def repl(repeats: int) -> None:
    def defining(count: int) -> None:
        for number in range(count):
            enter(f"let add{number} x = x + {random.randrange(999)}", "::")
            enter(f":doc add{number}", "+")

    def listing(count: int) -> None:
        enter("String -> String", "10")
        enter(f":more {count - 10}", f"{count}")

    started = time.perf_counter()
    with prompting() as (pid, enter), measuring("repl", pid, started):
        compare("3 answers, by examples", 10, lambda n: enter(predicate(n), "\\s"), repeats)
        compare("programs of a type, listed", 100, listing, repeats)
        compare(
            "an expression, by list items",
            10_000,
            lambda n: enter(f"sum (map (* 2) [1 .. {n}])", str(n * (n + 1))),
            repeats,
        )
        compare("let and :doc, by definitions", 2, defining, repeats)


@contextmanager
def serving() -> Iterator[tuple[int, Callable[..., dict[str, Any]]]]:
    """A server's process id, and a function that asks it and gives the reply's events by kind."""
    command = [sys.executable, "-m", "synth", "serve", "--port", "0", "--queue", "20"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    client = httpx.Client(base_url=server.stdout.readline().strip(), timeout=300, trust_env=False)

    def ask(path: str, **job: Any) -> dict[str, Any]:
        lines = client.post(f"api/{path}", json=job).text.splitlines()
        events = {event["event"]: event for event in map(json.loads, lines)}
        if "error" in events:
            raise SystemExit(events["error"]["message"])
        return events

    try:
        with client:
            yield server.pid, ask
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate()


def serve(repeats: int) -> None:
    def attempt(length: int) -> None:
        ask("try", program="reverse", type="String -> String", arguments=["x" * length])

    def crowd(count: int) -> None:
        with ThreadPoolExecutor(count) as visitors:
            grids = [examples(3) for _ in range(count)]
            list(visitors.map(lambda rows: ask("search", rows=rows, count=1), grids))

    started = time.perf_counter()
    with serving() as (pid, ask), measuring("serve", pid, started):
        for count in 1, 5:
            compare(
                f"{count} answer(s), by rows",
                10,
                lambda n, count=count: ask("search", rows=examples(n), count=count),
                repeats,
            )
        compare("try it, by characters", 1000, attempt, repeats)
        compare("searches at once, until the last ends", 2, crowd, repeats)


def files(repeats: int) -> None:
    """The page's steps on a CSV file. Filling includes the rule's exports."""

    def timed(step: str, path: str, **job: Any) -> dict[str, Any]:
        before = cpu_seconds(pid)
        events = ask(path, **job)
        seconds.setdefault(step, []).append(cpu_seconds(pid) - before)
        return events

    print("files: CPU time of the server and its workers")
    with serving() as (pid, ask):
        for count in 1000, 10_000, 100_000:
            seconds: dict[str, list[float]] = {}
            for _ in range(repeats):
                rows = examples(count)
                text = "Id,Name\n" + "".join(f"{n},{row[0]}\n" for n, row in enumerate(rows))
                file = {"name": "people.csv", "data": b64encode(text.encode()).decode()}
                table = {"file": file, "header": ["Id", "Name", "Last"]}
                typed = {index: rows[index][1] for index in range(2)}
                timed("open", "open", file=file)
                filled = timed("fill", "search", **table, edits={2: typed}, count=1)["filled"]
                timed("download", "download", **table, edits={2: typed | filled["values"]})
            steps = (f"{step} {statistics.median(each):.2f} s" for step, each in seconds.items())
            print(f"  {count:,} rows: {', '.join(steps)}", flush=True)


def _dates() -> tuple[object, object]:
    day = date(1950, 1, 1) + timedelta(random.randrange(30_000))
    return str(day), f"{day.day} {day:%b %Y}"


def _amounts() -> tuple[object, object]:
    amount = random.randrange(10**7) / 100
    return f"{amount} USD", f"${amount:,.2f}"


def _dicts() -> tuple[object, object]:
    scores = {name(random): score for score in random.sample(range(99), random.randint(2, 5))}
    return scores, max(scores, key=scores.__getitem__)


def _sets() -> tuple[object, object]:
    numbers = set(random.sample(range(99), random.randint(3, 8)))
    return numbers, {each for each in numbers if each % 2}


def _records() -> tuple[object, object]:
    count = random.randint(1, 4)
    items = [{"price": random.randrange(50), "count": random.randrange(9)} for _ in range(count)]
    return items, sum(each["price"] * each["count"] for each in items)


def _nested(depth: int = 3) -> tuple[object, Any]:
    if not depth or (depth < 3 and random.random() < 1 / 2):
        return (number := random.randrange(99)), number
    parts, sums = zip(*(_nested(depth - 1) for _ in range(random.randint(1, 3))), strict=True)
    return list(parts), sum(sums)


FEATURES = {
    "dates": _dates,
    "amounts": _amounts,
    "dicts": _dicts,
    "sets": _sets,
    "records": _records,
    "nested JSON": _nested,
}


def features(_: int) -> None:
    """One task of each kind through each front, from 8 fresh examples and from 80."""

    def typed(rows: Rows) -> list[str]:
        return [f"{given!r} -> {wanted!r}" for given, wanted in rows]

    def task(rows: Rows) -> list[str]:
        return [json.dumps({"examples": [[[given], wanted] for given, wanted in rows]})]

    def spent(front: Callable[[Rows], object], rows: Rows) -> str:
        before = sum(os.times()[:4]) + cpu_seconds(prompt) + cpu_seconds(server)
        try:
            front(rows)
        except (TypeError, synth.NotFound, subprocess.CalledProcessError):  # JSON has no sets
            return "-"
        after = sum(os.times()[:4]) + cpu_seconds(prompt) + cpu_seconds(server)
        return f"{after - before:.2f}"

    with prompting() as (prompt, enter), serving() as (server, ask):
        fronts: dict[str, Callable[[Rows], object]] = {
            "Python": synth.solve,
            "command": lambda rows: run("solve", "-", lines=typed(rows)),
            "prompt": lambda rows: enter("; ".join(typed(rows)), "f ::"),
            "page": lambda rows: ask("search", text="; ".join(typed(rows)), count=1),
            "batch": lambda rows: run("batch", "-", lines=task(rows)),
        }
        print(
            f"{f'CPU s, load {os.getloadavg()[0]:.1f}':<16}", *(f"{title:>11}" for title in fronts)
        )
        synth.solve(examples(3))
        for title, example in FEATURES.items():
            cells = [
                " ".join(spent(front, [example() for _ in range(count)]) for count in (8, 80))
                for front in fronts.values()
            ]
            print(f"  {title:<14}", *(f"{cell:>11}" for cell in cells), flush=True)


def main() -> None:
    fronts = {each.__name__: each for each in (commands, repl, serve, files, features)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=fronts, help="features runs only if it is named")
    parser.add_argument("--repeats", type=int, default=5, help="the median counts")
    options = parser.parse_args()
    for title in [options.only] if options.only else list(fronts)[:-1]:
        fronts[title](options.repeats)


if __name__ == "__main__":
    main()
