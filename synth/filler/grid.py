"""Filling one column of a grid: learn from the typed rows, then run on the others."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any
from unicodedata import normalize

from attrs import frozen

from synth.errors import InputError
from synth.filler.column import Cells, NotFilled, Typed, fill_column
from synth.library import LibraryLike
from synth.program import Program
from synth.ranges import positive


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
    column = fill_column(typed, unfilled, library, timeout)
    filled, failed = [], []
    for index in empty:
        if value := column.values.get(inputs[index]):
            values[index] = value
            filled.append(index)
        else:
            failed.append(index)
    doubts = column.doubts
    return Filled(
        values,
        column.program,
        [names[others[at]] for at in column.columns],
        filled,
        failed,
        doubtful={index: doubts[inputs[index]] for index in filled if inputs[index] in doubts},
        odd=[numbers.index(number) for number in column.odd],
    )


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
