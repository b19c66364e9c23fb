"""Learning one column's program from its typed rows, and running it on the others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter

from attrs import frozen

from primitives.values import FAIL
from synth.enumerator.budget import Budget, Stopped
from synth.filler.evidence import SAMPLE, Cells, diverse
from synth.filler.learn import Lesson, NotFilled, Typed, learn
from synth.filler.novelty import unlike_typed
from synth.library import LibraryLike
from synth.program import Program
from synth.solver.outcome import NotFound

__all__ = ["Cells", "Column", "NotFilled", "Typed", "fill_column"]

_COMPARED = 2000
"""Rival programs are run on this many different rows."""
_SCREENED = 20 * SAMPLE
"""So many rows are looked through, for a sample without those such as N/A."""
_RETRIED = SAMPLE // 4


@frozen
class Column:
    program: Program
    """A function of Strings."""
    columns: Sequence[int]
    """The positions, within a row, of the cells that the program takes."""
    values: dict[Cells, str]
    """For each unfilled row, except those on which the program fails."""
    doubts: dict[Cells, str | None]
    """What a nearly as good program gives, or None where the row merely looks unlike the typed."""
    odd: Sequence[int]
    """The numbers of the typed rows that needed a case to themselves."""


def fill_column(
    typed: Mapping[Cells, Typed], unfilled: Sequence[Cells], library: LibraryLike, timeout: float
) -> Column:
    """A program that gives every typed row, and its results on the others. Raises NotFilled."""
    lesson, results = _learn_and_run(typed, unfilled, library, Budget(timeout))
    best = lesson.best
    return Column(best.program, best.columns, results, _doubts(lesson, typed, results), lesson.odd)


def _doubts(
    lesson: Lesson, typed: Mapping[Cells, Typed], results: Mapping[Cells, str]
) -> dict[Cells, str | None]:
    compared = diverse(list(results), _COMPARED)
    best = lesson.best

    def taken(row: Cells) -> Cells:
        return tuple(row[at] for at in best.columns)

    unlike = unlike_typed(best.program, {taken(row): each.output for row, each in typed.items()})
    doubts: dict[Cells, str | None] = {
        row: None for row in compared if unlike(taken(row), results[row])
    }
    for rival in reversed(lesson.rivals):
        for row, other in zip(compared, rival.on(compared), strict=True):
            if isinstance(other, str) and other and other != results[row]:
                doubts[row] = other
    return doubts


def _learn_and_run(
    typed: Mapping[Cells, Typed], unfilled: Sequence[Cells], library: LibraryLike, budget: Budget
) -> tuple[Lesson, dict[Cells, str]]:
    """If the program fails on rows outside the sample, they join it for a second try."""
    sample = diverse(_comparable(unfilled, list(typed), _SCREENED), SAMPLE)
    try:
        lesson = learn(typed, sample, library, budget)
    except Stopped:
        raise NotFilled("timeout", "no rule was found in the time allowed") from None
    spare = budget.remaining()
    results = _run(lesson, unfilled, typed)
    failed = _comparable([row for row in unfilled if row not in results], list(typed), SAMPLE)
    if fresh := [row for row in failed if row not in sample][:_RETRIED]:
        with suppress(Stopped, NotFound):
            second = learn(typed, [*sample, *fresh], library, Budget(spare))
            more = _run(second, unfilled, typed) if _run(second, fresh, typed) else {}
            if len(more) > len(results):
                return second, more
    return lesson, results


def _run(lesson: Lesson, rows: Sequence[Cells], typed: Iterable[Cells]) -> dict[Cells, str]:
    """A row that is blank where the program reads it stays empty, unless such a row was typed."""
    best = lesson.best
    cells = itemgetter(*best.columns)
    reads_blanks = any(not "".join(cells(row)).strip() for row in typed)
    readable = [row for row in rows if reads_blanks or "".join(cells(row)).strip()]
    pairs = zip(readable, best.on(readable), strict=True)
    return {row: value for row, value in pairs if value and value is not FAIL}


def _comparable(rows: Sequence[Cells], typed: Sequence[Cells], count: int) -> list[Cells]:
    """Leaves out rows such as N/A, which would count against every rule that reads a number."""
    numeric = [all(re.search(r"\d", cell) for cell in cells) for cells in zip(*typed, strict=True)]
    chosen = diverse(rows, count)
    kept = [
        row
        for row in chosen
        if all(re.search(r"\d", cell) for cell, needed in zip(row, numeric, strict=True) if needed)
    ]
    return kept or chosen
