"""A grid whose cells are the language's values, such as lists, as a specification."""

import json
import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from synth.errors import InputError, brief
from synth.filler.column import explained
from synth.formats.literals import read_column, read_literals
from synth.library import Library
from synth.solver.outcome import NotFound, Reason
from synth.spec.spec import Inputs, Spec
from synth.spec.specify import specify

Rows = Sequence[Sequence[str]]

_EVIDENCE = 200
"""So many rows show what a column holds."""
_STRUCTURE = re.compile(r"\s*(\[|\(.*, )")
"""A tuple needs the space: (12,50) is an accountant's negative number."""
_EXAMPLE = re.compile(r"(example|unlabelled input) (\d+), (?:argument (\d+)|the output)")


class CellError(InputError):
    """A mistake in these cells, each given by the index of its row and of its column."""

    def __init__(self, message: str, *cells: tuple[int, int]) -> None:
        super().__init__(message)
        self.cells = cells


class Unexplained(NotFound):
    """No rule gives all the typed cells. `cells` are those that the failure points to, if any."""

    def __init__(self, reason: Reason, message: str, *cells: tuple[int, int]) -> None:
        super().__init__(reason, message)
        self.cells = cells


def holds_structures(rows: Rows) -> bool:
    """Whether half or more of some column's cells are lists or tuples."""
    return any(map(_is_structured, zip(*rows[:_EVIDENCE], strict=True)))


def holds_whole_numbers(rows: Rows) -> bool:
    """Whether some column holds whole numbers or truth values, and none holds other numbers."""
    columns = [read_literals([*filter(None, cells)]) or [] for cells in zip(*rows, strict=True)]
    kinds = {type(value) for values in columns for value in values}
    return bool(kinds & {int, bool}) and float not in kinds


def input_columns(rows: Rows, target: int) -> list[int]:
    """An empty column is no argument."""
    return [at for at in range(len(rows[0])) if at != target and any(row[at] for row in rows)]


def read_grid(rows: Rows, target: int, library: Library) -> tuple[Spec, dict[int, Inputs]]:
    """Also the inputs of the rows to fill, by index."""
    if not (columns := input_columns(rows, target)):
        raise InputError("type an input beside the result")
    typed = [index for index, row in enumerate(rows) if row[target]]
    blank = [index for index, row in enumerate(rows) if any(row) and not row[target]]
    outputs = _read(rows, typed, target)
    arguments = zip(*(_read(rows, typed + blank, at) for at in columns), strict=True)
    inputs = dict(zip(typed + blank, arguments, strict=True))
    examples = [(*inputs.pop(index), output) for index, output in zip(typed, outputs, strict=True)]
    first: dict[str, tuple[int, Any]] = {}
    for index, (*given, output) in zip(typed, examples, strict=True):
        earlier, expected = first.setdefault(repr(given), (index, output))
        if output != expected:
            message = f"rows {earlier + 1} and {index + 1} are alike, but their results differ"
            raise Unexplained("contradiction", message, (earlier, target), (index, target))
    try:
        return specify(examples, library=library, unlabelled=inputs.values()), inputs
    except InputError as error:
        if (named := _EXAMPLE.match(error.message)) is None:
            raise
        index = (typed if named[1] == "example" else blank)[int(named[2]) - 1]
        column = columns[int(named[3]) - 1] if named[3] else target
        raise CellError(f"row {index + 1}{error.message[named.end() :]}", (index, column)) from None


def unexplained(error: NotFound, rows: Rows, target: int) -> Unexplained:
    """The failure of a search on what `read_grid` gave, in terms of rows."""
    typed = [index for index, row in enumerate(rows) if row[target]]
    misses = [evolve(each, number=typed[each.number - 1] + 1) for each in error.misses]
    message = explained(NotFound(error.reason, nearest=error.nearest, misses=misses))
    blamed = misses if error.reason == "slip" else ()
    return Unexplained(error.reason, message, *((each.number - 1, target) for each in blamed))


def write_cell(value: Any) -> str:
    """Text goes without quotes wherever it would be read back as the same text."""
    if not isinstance(value, str):
        return repr(value)
    is_plain = value and value == value.strip() and value.isprintable()
    if is_plain and read_column([value]) == [value]:
        return value
    return json.dumps(value, ensure_ascii=False)


def _read(rows: Rows, indices: Sequence[int], column: int) -> list[Any]:
    """A slip or a gap among values must not turn their whole column into text."""
    cells = [rows[index][column] for index in indices]
    if _is_structured(cells[:_EVIDENCE]):
        slips = [index for index in indices if not read_literals([rows[index][column]])]
    elif _are_values([*filter(None, cells)]):
        slips = [index for index in indices if not rows[index][column]]
    else:
        return read_column(cells, text=True)
    if slips:
        slip = rows[slips[0]][column]
        fault = (
            f"{brief(slip)} is not well formed: see its brackets and commas"
            if slip
            else "a cell is empty"
        )
        raise CellError(
            f"row {slips[0] + 1}: {fault}", *((index, column) for index in reversed(slips))
        )
    return read_column(cells)


def _is_structured(cells: Sequence[str]) -> bool:
    good = sum(bool(_STRUCTURE.match(cell) and read_literals([cell])) for cell in cells)
    return 0 < sum(map(bool, cells)) <= 2 * good


def _are_values(cells: Sequence[str]) -> bool:
    """A person takes `1,2` and `None` for text."""
    return all(isinstance(value, int | float) for value in read_literals(cells) or [None])
