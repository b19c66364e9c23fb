"""python -m benchmarks.suites: learn from each task's shown examples, and score the held ones.

The effort is fixed, so scores do not depend on the machine or on its load. A task is right if
every held example is. A column is wrong in silence if it has a wrong cell that is not doubted.
"""

import ast
import json
import statistics
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, frozen
from rich.console import Console
from rich.table import Table

import synth
from benchmarks import trials
from benchmarks.fill import FOLDER, read_tasks
from primitives.logic import nearly_equal

FUNCTIONS = ("mbpp", "everyday_functions", "psb1")
COLUMNS = ("tde", "hard_bench", "bustle", "everyday_columns")
OWN_COLUMNS = tuple(sorted(path.stem for path in FOLDER.glob("*.txt")))
TYPED_ROWS = 3
VERDICTS = ("right", "wrong", "no answer", "refused")

Example = tuple[Any, ...]


@frozen
class Task:
    suite: str
    name: str
    shown: Sequence[Example]
    held: Sequence[Example]


@frozen
class Outcome:
    suite: str
    name: str
    verdict: str
    remark: str
    seconds: float = 0
    """Of CPU, which a busy machine changes less than the wall clock."""
    cells: int = 0
    right_cells: int = 0
    doubted_right_cells: int = 0
    silent: bool = False


def read_suite(suite: str) -> Iterator[Task]:
    if suite in OWN_COLUMNS:
        for name, rows in read_tasks(FOLDER / f"{suite}.txt").items():
            examples = [*map(tuple, rows)]
            yield Task(suite, name, examples[:TYPED_ROWS], examples[TYPED_ROWS:])
        return
    for line in trials.data(f"suites/{suite}.jsonl").read_text("utf-8").splitlines():
        task = json.loads(line)
        shown, held = ([*map(ast.literal_eval, task[part])] for part in ("shown", "held"))
        yield Task(suite, task["name"], shown, held)


def score_function(task: Task, options: Namespace) -> Outcome:
    program = synth.solve(task.shown, timeout=options.timeout, effort=options.effort)
    try:
        right = all(nearly_equal(program(*inputs), output) for *inputs, output in task.held)
    except (synth.Failure, synth.InputError):  # the shown inputs' type may not cover a held one
        right = False
    return Outcome(task.suite, task.name, "right" if right else "wrong", str(program))


def score_column(task: Task, options: Namespace) -> Outcome:
    rows = [*task.shown, *((*inputs, "") for *inputs, _ in task.held)]
    result = synth.fill(rows, -1, options.timeout)
    wanted = {row: example[-1] for row, example in enumerate(task.held, len(task.shown))}
    wrong = [row for row, output in wanted.items() if result.values[row] != output]
    notes = [
        f"{result.values[row]!r}{'?' * (row in result.doubtful)} for {wanted[row]!r}"
        for row in wrong[:3]
    ]
    return Outcome(
        task.suite,
        task.name,
        "wrong" if wrong else "right",
        "\n        ".join([str(result.program), *notes]),
        right_cells=len(wanted) - len(wrong),
        doubted_right_cells=sum(row not in wrong for row in result.doubtful),
        silent=any(result.values[row] and row not in result.doubtful for row in wrong),
    )


def score(options: Namespace, task: Task) -> Outcome:
    is_function, started = task.suite in FUNCTIONS, time.process_time()
    try:
        outcome = (score_function if is_function else score_column)(task, options)
    except synth.NotFound as error:
        outcome = Outcome(task.suite, task.name, "no answer", error.reason)
    except synth.InputError as error:
        outcome = Outcome(task.suite, task.name, "refused", error.message)
    cells = 0 if is_function else len(task.held)
    return evolve(outcome, seconds=time.process_time() - started, cells=cells)


def summary(outcomes: Sequence[Outcome]) -> Table:
    table = Table("suite", *VERDICTS, "silent", "cells", "doubted", "median s", "all s", box=None)
    for suite in dict.fromkeys(each.suite for each in outcomes):
        own = [each for each in outcomes if each.suite == suite]
        verdicts, seconds = Counter(each.verdict for each in own), [each.seconds for each in own]
        cells, right = sum(each.cells for each in own), sum(each.right_cells for each in own)
        doubted = sum(each.doubted_right_cells for each in own)
        of_columns = ["", "", ""]
        if right:
            silent = sum(each.silent for each in own)
            of_columns = [str(silent), f"{right / cells:.0%}", f"{doubted / right:.1%}"]
        table.add_row(
            suite,
            *(str(verdicts[verdict]) for verdict in VERDICTS),
            *of_columns,
            f"{statistics.median(seconds):.3f}",
            f"{sum(seconds):.0f}",
        )
    return table


def main() -> None:
    parser = trials.parser(__doc__, timeout=60)
    parser.add_argument("suites", nargs="*", default=[*FUNCTIONS, *COLUMNS, *OWN_COLUMNS])
    parser.add_argument("--effort", type=int, default=2_000_000, help="for each task")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write each outcome as JSON")
    options = parser.parse_args()
    tasks = []
    for suite in options.suites:
        named = {task.name: task for task in read_suite(suite)}
        tasks += [named[name] for name in trials.chosen(list(named), options)]
    outcomes = []
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), trials.warm_up) as pool:
        for each in pool.map(partial(score, options), tasks):
            outcomes.append(each)
            if options.verbose or (options.failures and each.verdict != "right"):
                print(
                    f"{each.verdict:9} {each.seconds:5.2f} s  {each.name}: {each.remark}",
                    flush=True,
                )
    if options.save:
        options.save.write_text("".join(f"{json.dumps(asdict(each))}\n" for each in outcomes))
    Console(width=120).print(summary(outcomes))


if __name__ == "__main__":
    main()
