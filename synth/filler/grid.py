"""Filling one column of a grid: learn from the typed rows, then run on the others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any
from unicodedata import normalize

from attrs import frozen

from primitives.values import FAIL
from synth.enumerator.budget import Budget, Stopped
from synth.errors import InputError
from synth.filler.evidence import SAMPLE, Cells, diverse, unusual
from synth.filler.learn import Lesson, NotFilled, Typed, learn
from synth.library import LibraryLike
from synth.program import Program
from synth.ranges import positive
from synth.solver.outcome import NotFound

_COMPARED = 2000
"""Rival programs are run on this many different rows."""
_SCREENED = 20 * SAMPLE
"""So many rows are looked through, for a sample without those such as N/A."""
_RETRIED = SAMPLE // 4


@frozen
class Filled:
    """Rows are named by their index in `values`."""

    values: list[Any]
    """The whole column. What was typed is unchanged, and so is a cell that could not be filled."""
    program: Program
    columns: list[Any]
    """The columns that the program takes, in order."""
    filled: list[int]
    failed: list[int]
    """Rows on which the program is undefined."""
    doubtful: dict[int, str | None]
    """Rows to type next: with what a nearly as good program gives there, or with None where the
    filled cell merely looks unlike the typed ones."""
    odd: list[int]
    """Typed rows that needed a case to themselves."""
    rows: Sequence[Any] = ()
    """Copies of the rows as they were given, with the column filled."""


def fill_grid(
    grid: Sequence[Sequence[Any]],
    target: int,
    names: Sequence[Any],
    numbers: Sequence[int],
    timeout: float,
    library: LibraryLike,
) -> Filled:
    """Rows are as wide as `names`. Messages call them by their `numbers`."""
    positive(timeout, name="timeout")
    others = [index for index in range(len(names)) if index != target]
    if not others:
        raise InputError(f"there is no column but {names[target]!r} to fill it from")
    values = [row[target] for row in grid]
    inputs = list(zip(*(map(_text, map(itemgetter(at), grid)) for at in others), strict=True))
    outputs = list(map(_text, values))
    typed = _typed(inputs, outputs, numbers)
    if not typed:
        raise InputError(f"{names[target]!r} is empty: type its first few cells")
    empty = [
        i for i, output in enumerate(outputs) if not output.strip() and "".join(inputs[i]).strip()
    ]
    unfilled = list(dict.fromkeys(inputs[index] for index in empty))
    lesson, results = _learn_and_run(typed, unfilled, library, Budget(timeout))
    filled, failed = [], []
    for index in empty:
        if value := results.get(inputs[index]):
            values[index] = value
            filled.append(index)
        else:
            failed.append(index)
    doubts = _doubts(lesson, typed, results)
    return Filled(
        values,
        lesson.best.program,
        [names[others[column]] for column in lesson.best.columns],
        filled,
        failed,
        doubtful={index: doubts[inputs[index]] for index in filled if inputs[index] in doubts},
        odd=[numbers.index(number) for number in lesson.odd],
    )


def _doubts(
    lesson: Lesson, typed: Mapping[Cells, Typed], results: Mapping[Cells, str]
) -> dict[Cells, str | None]:
    compared = diverse(list(results), _COMPARED)
    is_unusual = unusual([each.output for each in typed.values()])
    doubts: dict[Cells, str | None] = {row: None for row in compared if is_unusual(results[row])}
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


def _typed(
    inputs: Sequence[Cells], outputs: Sequence[str], numbers: Sequence[int]
) -> dict[Cells, Typed]:
    given = [index for index, output in enumerate(outputs) if output.strip()]
    # Spaces around a cell are a slip unless they are on all, or pad all to one width.
    aligned = len({len(outputs[index]) for index in given}) == 1 < len(given) - 1
    spaced = aligned or all(outputs[index] != outputs[index].strip() for index in given)
    typed: dict[Cells, Typed] = {}
    for index in given:
        row = Typed(
            inputs[index], outputs[index] if spaced else outputs[index].strip(), numbers[index]
        )
        if "".join(row.inputs).strip() and typed.setdefault(row.inputs, row).output != row.output:
            first = typed[row.inputs]
            raise NotFilled(
                "contradiction",
                f"rows {first.number} and {row.number} are alike, but one has {first.output!r}"
                f" and the other {row.output!r}",
            )
    return typed


def _text(cell: Any) -> str:
    """An accent is one character with its letter, however it was saved. NaN is an empty cell."""
    return "" if cell is None or cell != cell else normalize("NFC", str(cell))
