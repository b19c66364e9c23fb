"""From typed rows to a formula: one rule if there is one, else cases, else a general search."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from attrs import frozen

from primitives.values import FAIL
from synth.enumerator.budget import Budget, Stopped
from synth.filler.cases import groups, join, table_of
from synth.filler.concatenations import Rule, Task, rules
from synth.filler.evidence import Cells, diverse, likeliest
from synth.filler.labels import lone_rows
from synth.filler.loops import loops
from synth.filler.piece import Piece
from synth.library import Library, LibraryLike
from synth.program import Program
from synth.solver.outcome import NotFound

_FIRST_SHOWN = 8
_MORE_SHOWN = 3
_BATCH = 200
"""Rows filled at once: few enough for the primitives' caches to serve each step."""
_MARGIN = 0.75
"""A rule that is longer than the best by less than this is a rival."""
_MOST_RIVALS = 3
_COST_PER_ROW = 4
"""A searched program that costs more than this for each typed row may well be a coincidence."""
_SEARCHED_COLUMNS = 3
_SEARCHED_ROWS = 12
_SECONDS_FOR_A_LOOP = 0.5
_SECONDS_BEFORE_BLAME = 1


class NotFilled(NotFound):
    def __str__(self) -> str:
        return self.detail


@frozen
class Formula:
    program: Program
    columns: Sequence[int]
    """Those that the program takes."""
    piece: Piece | None = None
    """What the program was written from, unless the solver found it."""

    def __call__(self, row: Cells) -> Any:
        return self.program.attempt(*[row[column] for column in self.columns])

    def on(self, rows: Sequence[Cells]) -> Iterator[Any]:
        """Its value on each row. A piece takes a column at a time, which is twice as quick."""
        if self.piece is None:
            yield from map(self, rows)
            return
        for start in range(0, len(rows), _BATCH):
            yield from self.piece.over(Task(rows[start : start + _BATCH], (), ()).columns()).values


@frozen
class Typed:
    inputs: Cells
    output: str
    number: int


@frozen
class Lesson:
    best: Formula
    rivals: Sequence[Formula] = ()
    odd: Sequence[int] = ()
    """The numbers of typed rows that needed a case to themselves."""


def learn(
    typed: Mapping[Cells, Typed], sample: Sequence[Cells], library: LibraryLike, budget: Budget
) -> Lesson:
    """However many rows are typed, it learns from a few, and adds those that it gets wrong."""
    shown = sorted(
        (typed[row] for row in diverse(list(typed), _FIRST_SHOWN)), key=lambda t: t.number
    )
    while True:
        lesson = _learn(shown, sample, library, budget)
        missed = [row for row, each in typed.items() if lesson.best(row) != each.output]
        if not missed:
            rivals = [f for f in lesson.rivals if all(f(r) == t.output for r, t in typed.items())]
            return Lesson(lesson.best, rivals, lesson.odd)
        budget.check_time()
        shown += [typed[row] for row in diverse(missed, _MORE_SHOWN)]


def _learn(
    shown: Sequence[Typed], sample: Sequence[Cells], library: LibraryLike, budget: Budget
) -> Lesson:
    task = Task([each.inputs for each in shown], [each.output for each in shown], sample)
    found = rules(task, budget)
    with suppress(Stopped):
        found += loops(task, found[0].cost if found else inf, budget)
    if found:
        best = min(found, key=_length)
        return _lesson(found, [shown[row] for row in sorted(lone_rows(best.piece))])
    if table := table_of(task):
        return Lesson(_formula(table))
    main, *others = found_groups = groups(task, budget)
    lone = len(main.rows) > 1 and [len(group.rows) for group in others] == [1]
    odd = [shown[others[0].rows[0]]] if lone else []
    if joined := join(task, found_groups, budget):
        lesson = _lesson(joined, odd)
        # A case for one row may only stand in for a loop over words, which the solver can find.
        simpler = len(others[-1].rows) == 1 and _search(
            task, library, min(_SECONDS_FOR_A_LOOP, budget.remaining())
        )
        if simpler and simpler.program.cost < lesson.best.program.cost / 2:
            return Lesson(simpler)
        return lesson
    # Two rows may agree by luck, so then the third is blamed only after a short search.
    seconds = budget.remaining()
    if odd:
        seconds = min(_SECONDS_BEFORE_BLAME, seconds) if len(main.rows) == 2 else 0
    if searched := _search(task, library, seconds):
        return Lesson(searched)
    if not odd:
        raise NotFilled("timeout", "no rule gives all the typed cells: check them, or type more")
    expected = _formula(main.rule)(odd[0].inputs)
    raise NotFilled(
        "contradiction",
        f"row {odd[0].number} is at odds with the other typed rows: it has {odd[0].output!r}, but"
        f" their rule gives {'nothing' if expected is FAIL else repr(expected)}."
        " Correct it, or type another row like it",
    )


def _search(task: Task, library: LibraryLike, seconds: float) -> Formula | None:
    """The solver, on the few likeliest columns."""
    from synth.solver.api import solve

    if seconds <= 0:
        return None

    every = task.columns()
    columns = sorted(map(every.index, likeliest(every, task.outputs, _SEARCHED_COLUMNS)))
    inputs, sample = (
        [tuple(row[i] for i in columns) for row in rows] for rows in (task.inputs, task.sample)
    )
    examples = [(*row, output) for row, output in zip(inputs, task.outputs, strict=True)]
    try:
        program = solve(
            examples,
            None,
            Library.of(library or "cells"),
            seconds,
            unlabelled=sample[:_SEARCHED_ROWS],
        )
    except NotFound:
        return None
    return Formula(program, columns) if program.cost <= _COST_PER_ROW * len(examples) else None


def _length(rule: Rule) -> float:
    return round(rule.cost, 6)


def _lesson(found: Sequence[Rule], odd: Sequence[Typed]) -> Lesson:
    best, *others = sorted(found, key=_length)
    close = [rule for rule in others if rule.cost < best.cost + _MARGIN]
    return Lesson(
        _formula(best), list(map(_formula, close[:_MOST_RIVALS])), [each.number for each in odd]
    )


def _formula(rule: Rule) -> Formula:
    return Formula(*rule.piece.program(), rule.piece)
