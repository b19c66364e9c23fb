"""`synth batch`: solve a file of tasks."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from itertools import combinations
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from synth.batch.results import Journal, Result
from synth.batch.rounds import Batch
from synth.batch.workers import Workers
from synth.cli.options import (
    add_confidence_option,
    add_library_options,
    add_timeout_option,
    library_from,
)
from synth.cli.ranges import whole
from synth.cores import CORES
from synth.errors import InputError
from synth.files import check_destination, is_stream, read_text, same_file
from synth.formats.python import PythonFile
from synth.formats.tasks import read_tasks
from synth.library import Library
from synth.library.file import is_saved_library

MAX_DEFAULT_JOBS = 16
"""Jobs share the memory, and more than this would each have too little."""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "tasks",
        metavar="TASKS.jsonl",
        help='one {"name", "type", "examples"} a line; - is standard input',
    )
    add_timeout_option(parser, "a task")
    add_confidence_option(parser)
    add("--out", metavar="RESULTS.jsonl", help="keep results here, and resume from it")
    add("--json", action="store_true", help="print each result as a JSON line")
    add_library_options(parser)
    add("--learn", action="store_true", help="learn from the solutions, and retry the rest")
    add("--rounds", type=whole(1), metavar="N", help="rounds of solving with --learn (default 3)")
    add("--save", metavar="L", help="write the learned library to this file")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", type=whole(1, 256), metavar="N", help="local processes (default: one a core)")
    where("--scheduler", metavar="ADDRESS", help="use the workers of this Dask scheduler")


def run(options: Namespace) -> int:
    _check(options)
    tasks, complaints = read_tasks(options.tasks)
    for complaint in complaints:
        _note(f"error: {complaint}")
    library = library_from(options)
    files = tuple(PythonFile.read(path) for path in options.primitives)
    jobs = min(options.jobs or min(CORES, MAX_DEFAULT_JOBS), len(tasks))
    with Workers(jobs, options.scheduler) as workers:
        journal, least = Journal(options.out), options.min_confidence
        batch = Batch(tasks, library, workers, options.timeout, journal, files, least)
        for number in range(1, (options.rounds or 3 if options.learn else 1) + 1):
            if not _solve_round(batch, number, library, options) or not options.learn:
                break
            library = batch.learned()
            _note(f"skills in the library: {len(library.skills)}")
    if options.save:
        library.save(options.save)
    counts = Counter(result.status for result in batch.results.values())
    solved, invalid = counts.pop("solved", 0), counts["invalid"] + len(complaints)
    counts["invalid"] = invalid
    rest = "".join(f", {count} {status}" for status, count in sorted(counts.items()) if count)
    print(
        f"solved {solved} of {len(tasks) + len(complaints)}{rest}",
        file=sys.stderr if options.json else sys.stdout,
    )
    return 2 if invalid else 0 if solved == len(tasks) else 1


def _solve_round(batch: Batch, number: int, library: Library, options: Namespace) -> int:
    """How many more tasks it solved."""
    waiting, solved, resumed = len(batch.waiting()), 0, 0
    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        bar = progress.add_task(f"round {number}", total=waiting)
        for task, result, known in batch.round(number, library):
            solved += result.status == "solved"
            resumed += known
            if result.status == "invalid":
                _note(f"error: {options.tasks}, {task.place}: {result.reason}")
            print(result.to_json() if options.json else _line(result, options.learn), flush=True)
            progress.update(bar, advance=1, description=f"round {number}: {solved} solved")
    if waiting and (options.learn or resumed):
        earlier = f" ({resumed} results were already known)" if resumed else ""
        _note(f"round {number}: solved {solved} of {waiting}{earlier}")
    return solved


def _line(result: Result, with_skills: bool) -> str:
    name = result.name if result.name.isprintable() else repr(result.name)
    if not result.program:
        return f"{name}: {result.status} ({result.reason})"
    remark = "" if result.confidence is None else f"  -- confidence {result.confidence:.2f}"
    if not (with_skills and result.with_skills):
        return f"{name}: {result.program}{remark}"
    where = "\n        ".join(f"{skill} = {term}" for skill, term in result.skills.items())
    return f"{name}: {result.with_skills}{remark}\n  where {where}"


def _note(text: str) -> None:
    print(text, file=sys.stderr)


def _check(options: Namespace) -> None:
    if (options.rounds or 1) > 1 and not options.learn:
        raise InputError("--rounds needs --learn: without it every round would be the same")
    if options.save and not options.learn:
        raise InputError("--save needs --learn: without it the library does not change")
    if options.save:
        check_destination(options.save)
    named = [path for path in (options.tasks, options.out, options.save) if path]
    for one, other in combinations([*named, *set(options.primitives)], 2):
        if same_file(one, other):
            raise InputError(f"{other} is named twice: the inputs, --out and --save must differ")
    if options.save and options.save != options.library and not is_stream(options.save):
        text = read_text(options.save) if Path(options.save).exists() else ""
        if text.strip() and not is_saved_library(text):
            raise InputError(f"{options.save} exists, and is no saved library: choose a new name")
