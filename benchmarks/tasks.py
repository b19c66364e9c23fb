"""Every suite of tasks, in one form: some examples to show, and others to hold back."""

import ast
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

import synth
from benchmarks import practical, recursive_tasks, trials
from benchmarks.corpus import fold_of
from primitives.logic import nearly_equal
from synth.filler.column import Cells, Typed
from synth.lang.types import holds_function, signature
from synth.program import Program
from synth.spec.specify import specify

FUNCTIONS = ("mbpp", "everyday_functions", "psb1")
COLUMNS = ("tde", "hard_bench", "bustle", "everyday_columns")
_REQUESTS, _TABLES = (Path(__file__).with_name(each) for each in ("request_batches", "fill_tasks"))
OWN_FUNCTIONS = tuple(sorted(path.stem for path in _REQUESTS.glob("*.txt")))
OWN_COLUMNS = tuple(sorted(path.stem for path in _TABLES.glob("*.txt")))
RECURSIVE = ("recursion", "recursion_unseen")
NEVER_FITTED = ("third", "unseen", "held_out", "recursion_unseen", "practical_unseen")
SHUFFLED = "shuffled"
"""Columns whose short outputs have changed rows, so that every fit is a coincidence."""
TYPED_ROWS, SHORT_OUTPUT = 3, 3

Example = tuple[Any, ...]


@frozen
class Task:
    suite: str
    name: str
    shown: Sequence[Example]
    held: Sequence[Example]
    type: str | None = None

    @property
    def label(self) -> str:
        return f"{self.suite}: {self.name.replace(' | ', ' ')}"

    @property
    def fold(self) -> int:
        return fold_of(self.label)

    @property
    def is_column(self) -> bool:
        return self.suite in (*COLUMNS, *OWN_COLUMNS, SHUFFLED)

    def rows(self) -> tuple[dict[Cells, Typed], list[Cells]]:
        """A column's typed rows, and its unfilled ones."""
        typed = {each[:-1]: Typed(each[:-1], each[-1], at) for at, each in enumerate(self.shown, 1)}
        return typed, [each[:-1] for each in self.held]

    def is_met_by(self, program: Program) -> bool:
        try:
            return all(nearly_equal(program(*inputs), output) for *inputs, output in self.held)
        except (
            synth.Failure,
            synth.InputError,
            TypeError,
        ):  # a held example may be of another type
            return False


def read_tables(suite: str) -> dict[str, list[list[str]]]:
    """The rows of each task of a suite in OWN_COLUMNS, by its name. The output comes last."""
    tables = {}
    for block in (_TABLES / f"{suite}.txt").read_text("utf-8").split("\n# ")[1:]:
        name, *lines = block.strip("\n").split("\n")
        pairs = (line.split(" => ") for line in lines)
        tables[name] = [[*inputs.split(" | "), output] for inputs, output in pairs]
    return tables


def read_suite(suite: str) -> Iterator[Task]:
    """ "list_tasks" shows from two to ten examples of each, so that scarce ones are covered too."""
    if suite in OWN_COLUMNS:
        for name, rows in read_tables(suite).items():
            examples = [*map(tuple, rows)]
            yield Task(suite, name, examples[:TYPED_ROWS], examples[TYPED_ROWS:])
    elif suite == SHUFFLED:
        for task in read_suite("messy"):
            rows = [*task.shown, *task.held]
            moved = [(*row[:-1], rows[at - 1][-1]) for at, row in enumerate(rows)]
            outputs = {row[-1] for row in rows}
            if len(outputs) == len(rows) and max(map(len, outputs)) <= SHORT_OUTPUT:
                yield Task(suite, task.name, moved[:TYPED_ROWS], moved[TYPED_ROWS:])
    elif suite in OWN_FUNCTIONS:
        lines = (_REQUESTS / f"{suite}.txt").read_text("utf-8").splitlines()
        for name, shown, hidden in (line.split(" ;; ") for line in lines if line[0] != "#"):
            whole, count = specify(f"{shown} && {hidden}"), len(specify(shown).examples)
            examples = [(*each.inputs, each.output) for each in whole.examples]
            takes_functions = any(map(holds_function, signature(whole.type)[0]))
            if count and whole.predicate is None and not takes_functions:
                yield Task(suite, name, examples[:count], examples[count:], str(whole.type))
    elif suite in practical.SUITES:
        for each in practical.split(suite):
            yield Task(suite, *each)
    elif suite in RECURSIVE:
        for each in recursive_tasks.split(unseen=suite in NEVER_FITTED):
            yield Task(suite, *each)
    elif suite == "list_tasks":
        for at, line in enumerate(trials.data("list_tasks.jsonl").read_text().splitlines()):
            task, count = json.loads(line), (2, 3, 5, 10)[at % 4]
            examples = [(*inputs, output) for inputs, output in task["examples"]]
            yield Task(suite, task["name"], examples[:count], examples[count:], task["type"])
    else:
        for line in trials.data(f"suites/{suite}.jsonl").read_text("utf-8").splitlines():
            task = json.loads(line)
            shown, held = ([*map(ast.literal_eval, task[part])] for part in ("shown", "held"))
            yield Task(suite, task["name"], shown, held)
