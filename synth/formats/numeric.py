"""Columns of numbers in a table, written with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Sequence

from synth.errors import InputError
from synth.formats.table import Table

_NUMERALS = {
    point: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|\d+)(?:[{point}]\d*)?|[{point}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for point, group in [(".", ","), (",", ".")]
}
_PLAIN = str.maketrans("−’\u00a0\u202f", "-'  ", "$€£¥")


def looks_numeric(table: Table, column: int) -> bool:
    """Most of its filled cells are numbers, so that any others are more likely slips than text."""
    if column in table.uncalculated():
        return True  # they may be, and `read_numbers` says what to do about them
    cells = [cell for row in table.rows if (cell := _plain(row[column]))]
    return 2 * sum(any(_reads(cell, point) for point in _NUMERALS) for cell in cells) > len(cells)


def read_numbers(
    table: Table, columns: Sequence[int], point: str | None = None
) -> list[list[float]]:
    """The rows, cut to these columns. Without `point`, the cells must show which mark it is."""
    for column in filter(table.uncalculated().__contains__, columns):
        raise InputError(table.ask_to_calculate(column))
    rows = [[_plain(row[column]) for column in columns] for row in table.rows]
    points = [point] if point else list(_NUMERALS)
    for number, row in zip(table.numbers, rows, strict=True):
        for column, cell in zip(columns, row, strict=True):
            points = [mark for mark in points if _reads(cell, mark)]
            if not points:
                where = f"row {number}, column {table.header[column]!r}"
                raise InputError(f"{where} {_fault(cell)}")
    if len(points) > 1 and (doubtful := [cell for row in rows for cell in row if "," in cell]):
        raise InputError(f"the comma in {doubtful[0]!r} could be either mark: give --decimal")
    return [[_value(cell, points[0]) for cell in row] for row in rows]


def _plain(cell: str) -> str:
    return cell.translate(_PLAIN).strip()


def _reads(cell: str, point: str) -> bool:
    return bool(_NUMERALS[point].fullmatch(cell)) and math.isfinite(_value(cell, point))


def _value(cell: str, point: str) -> float:
    return float(re.sub(rf"[^\d{point}eE+-]", "", cell).replace(point, "."))


def _fault(cell: str) -> str:
    if not cell:
        return "is empty: fill it in, delete the row, or leave the column out of --features"
    if any(_reads(cell, point) for point in _NUMERALS):
        return f"has {cell!r}, whose decimal mark is not that of the rest"
    return f"has {cell[:40]!r}, which is not a number"
