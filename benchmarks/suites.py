"""python -m benchmarks.suites: learn from each task's shown examples, and score the held ones.

The effort is fixed, so scores do not depend on the machine or on its load. A task is right if every
held example is. "sure" counts the answers of confidence 0.9 or more, and how many are right. A
column is "silent" if it has a wrong cell that is not doubted; "doubted" is the share of right cells
that are. With `--folds`, each task meets weights that were fitted without it: see benchmarks.fit.
"""

import json
import os
import statistics
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from attrs import asdict, evolve, frozen
from rich.console import Console
from rich.table import Table

import synth
from benchmarks import trials
from benchmarks.corpus import FOLDS
from benchmarks.tasks import COLUMNS, FUNCTIONS, OWN_COLUMNS, Task, read_suite
from synth.filler.kinds import EMPTY
from synth.neural import guide

VERDICTS = ("right", "wrong", "no answer", "refused")
SURE = 0.9
COLUMN_EFFORT = 3
"""Columns have more examples and are asked for less often, so they get so many times the effort."""
T = TypeVar("T")


@frozen
class Outcome:
    suite: str
    name: str
    verdict: str
    remark: str
    seconds: float = 0
    """Of CPU, which a busy machine changes less than the wall clock."""
    confidence: float = 0
    cells: int = 0
    right_cells: int = 0
    doubted_right_cells: int = 0
    silent: bool = False


def score_function(task: Task, options: Namespace) -> Outcome:
    limits = {"timeout": options.timeout, "effort": options.effort}
    limits |= {"min_confidence": options.min_confidence, "guide": options.guide}
    program = synth.solve(task.shown, task.type, **limits)
    verdict = "right" if task.is_met_by(program) else "wrong"
    return Outcome(task.suite, task.name, verdict, str(program), confidence=program.confidence)


def score_column(task: Task, options: Namespace) -> Outcome:
    rows = [(*inputs, output or EMPTY) for *inputs, output in task.shown]
    rows += [(*inputs, "") for *inputs, _ in task.held]
    result = synth.fill(rows, -1, options.timeout, effort=options.effort * COLUMN_EFFORT)
    wanted = {row: example[-1] for row, example in enumerate(task.held, len(task.shown))}
    wrong = [row for row, output in wanted.items() if (result.values[row] or "") != output]
    notes = [
        f"{result.values[row]!r}{'?' * (row in result.doubtful)} for {wanted[row]!r}"
        for row in wrong[:3]
    ]
    return Outcome(
        task.suite,
        task.name,
        "wrong" if wrong else "right",
        "\n        ".join([str(result.program), *notes]),
        confidence=result.program.confidence,
        right_cells=len(wanted) - len(wrong),
        doubted_right_cells=sum(row not in wrong for row in result.doubtful),
        silent=any(result.values[row] and row not in result.doubtful for row in wrong),
    )


def score(options: Namespace, task: Task) -> Outcome:
    is_function, started = not task.is_column, time.process_time()
    try:
        outcome = (score_function if is_function else score_column)(task, options)
    except synth.NotFound as error:
        outcome = Outcome(task.suite, task.name, "no answer", error.reason)
    except synth.InputError as error:
        outcome = Outcome(task.suite, task.name, "refused", error.message)
    cells = 0 if is_function else len(task.held)
    return evolve(outcome, seconds=time.process_time() - started, cells=cells)


def run(
    work: Callable[[Task], T], tasks: Sequence[Task], jobs: int, folds: Path | None
) -> Iterator[T]:
    """The work on each task, in fresh processes. `folds` is a folder with weights for each fold."""
    parts = (
        {None: tasks}
        if folds is None
        else {
            folds / f"{fold}.json": [each for each in tasks if each.fold == fold]
            for fold in range(FOLDS)
        }
    )
    for weights, part in parts.items():
        if weights:
            os.environ["MAGICSYNTH_WEIGHTS"] = str(weights)
        with ProcessPoolExecutor(jobs, get_context("spawn"), trials.warm_up) as pool:
            yield from pool.map(work, part)


def summary(outcomes: Sequence[Outcome]) -> Table:
    table = Table(
        "suite", *VERDICTS, "sure", "silent", "cells", "doubted", "median s", "all s", box=None
    )
    for suite in dict.fromkeys(each.suite for each in outcomes):
        own = [each for each in outcomes if each.suite == suite]
        verdicts, seconds = Counter(each.verdict for each in own), [each.seconds for each in own]
        cells, right = sum(each.cells for each in own), sum(each.right_cells for each in own)
        doubted = sum(each.doubted_right_cells for each in own)
        sure = [each for each in own if each.confidence >= SURE]
        of_columns = ["", "", ""]
        if right:
            silent = sum(each.silent for each in own)
            of_columns = [str(silent), f"{right / cells:.0%}", f"{doubted / right:.1%}"]
        table.add_row(
            suite,
            *(str(verdicts[verdict]) for verdict in VERDICTS),
            f"{sum(each.verdict == 'right' for each in sure)} of {len(sure)}",
            *of_columns,
            f"{statistics.median(seconds):.3f}",
            f"{sum(seconds):.0f}",
        )
    return table


def options_for(description: str) -> ArgumentParser:
    """Those that `score` and `run` need."""
    parser = trials.parser(description, timeout=60)
    parser.add_argument("--effort", type=int, default=1_500_000, help="for each task")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--min-confidence", type=float, help="for functions")
    parser.add_argument("--guide", type=guide.load, help="for functions: default, or a file")
    return parser


def main() -> None:
    parser = options_for(__doc__)
    parser.add_argument("suites", nargs="*", default=[*FUNCTIONS, *COLUMNS, *OWN_COLUMNS])
    parser.add_argument("--save", type=Path, metavar="FILE", help="write each outcome as JSON")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="from benchmarks.fit")
    options = parser.parse_args()
    tasks = []
    for suite in options.suites:
        named = {task.name: task for task in read_suite(suite)}
        tasks += [named[name] for name in trials.chosen(list(named), options)]
    outcomes = []
    for each in run(partial(score, options), tasks, options.jobs, options.folds):
        outcomes.append(each)
        if options.verbose or (options.failures and each.verdict != "right"):
            figures = f"{each.verdict:9} {each.confidence:.2f} {each.seconds:5.2f} s"
            print(f"{figures}  {each.name}: {each.remark}", flush=True)
    if options.save:
        options.save.write_text("".join(f"{json.dumps(asdict(each))}\n" for each in outcomes))
    Console(width=120).print(summary(outcomes))


if __name__ == "__main__":
    main()
