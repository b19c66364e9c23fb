"""The page's grid of examples: from cells to a specification, and from values back to cells."""

import json
import re
from typing import Any

from synth.errors import InputError
from synth.formats.literals import read_column
from synth.library import Library
from synth.spec.spec import Spec
from synth.spec.specify import specify

Rows = list[list[str]]

# Where text is wanted, a number too long to be a count or a position is a phone number or the like.
_CODE = re.compile(r"\d{4,}")


def read_grid(rows: Rows, library: Library) -> tuple[Spec, dict[int, tuple[Any, ...]]]:
    """Also the inputs of the rows that have no output yet, by their index."""
    if len(set(map(len, rows))) != 1 or len(rows[0]) < 2:
        raise InputError("every row needs the same number of inputs, and then an output")
    labelled, blank = _kinds(rows)
    if not labelled:
        raise InputError("type an output for at least one row")
    outputs = _read([rows[index][-1] for index in labelled])
    columns = []
    for at in range(len(rows[0]) - 1):
        cells = [rows[index][at] for index in labelled + blank]
        is_code = isinstance(outputs[0], str) and any(map(_CODE.fullmatch, cells))
        if not is_code:
            _check_gaps(cells, at, len(labelled))
        columns.append(_read(cells, is_code))
    inputs = dict(zip(labelled + blank, zip(*columns, strict=True), strict=True))
    examples = [(*inputs.pop(i), output) for i, output in zip(labelled, outputs, strict=True)]
    return specify(examples, library=library, unlabelled=inputs.values()), inputs


def blamed_cell(rows: Rows, message: str) -> tuple[int, int] | None:
    """The row and column that a complaint about an example names."""
    named = re.match(r"(example|unlabelled input) (\d+), (?:argument (\d+)|the output)", message)
    if named is None:
        return None
    kind, number, argument = named.groups()
    indices = _kinds(rows)[kind != "example"]
    return indices[int(number) - 1], int(argument or len(rows[0])) - 1


def write_cell(value: Any) -> str:
    """Text goes without quotes wherever it would be read back as the same text."""
    if not isinstance(value, str):
        return repr(value)
    is_plain = value and value == value.strip() and value.isprintable()
    if is_plain and read_column([value]) == [value]:
        return value
    return json.dumps(value, ensure_ascii=False)


def _read(cells: list[str], text: bool = False) -> list[Any]:
    """One cell that a person would take for text makes its whole column text."""
    values = read_column(cells, text)
    return read_column(cells, text=True) if any(map(_is_text, cells, values)) else values


def _is_text(cell: str, value: Any) -> bool:
    if isinstance(value, tuple):
        return not cell.lstrip().startswith("(")
    return not isinstance(value, int | float | list)


def _check_gaps(cells: list[str], column: int, examples: int) -> None:
    """An empty cell is empty text, which would silently turn a column of numbers into text."""
    typed = _read([cell for cell in cells if cell])
    if "" in cells and not all(isinstance(value, str) for value in typed):
        at = cells.index("")
        row = f"example {at + 1}" if at < examples else f"unlabelled input {at - examples + 1}"
        raise InputError(f"{row}, argument {column + 1}: this cell is empty")


def _kinds(rows: Rows) -> tuple[list[int], list[int]]:
    """The indices of the rows with an output, and of those with only inputs."""
    labelled = [index for index, row in enumerate(rows) if row[-1]]
    return labelled, [index for index, row in enumerate(rows) if any(row) and not row[-1]]
