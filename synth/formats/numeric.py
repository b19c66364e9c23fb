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


def number_in(cell: str, point: str) -> float | None:
    """The number that is all of the cell, if `point` is the decimal mark."""
    text = _plain(cell)
    if not _NUMERALS[point].fullmatch(text):
        return None
    number = float(re.sub(rf"[^\d{point}eE+-]", "", text).replace(point, "."))
    return number if math.isfinite(number) else None


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The mark with which most cells are numbers, if any. The others are more likely slips."""
    counts = {mark: sum(number_in(cell, mark) is not None for cell in cells) for mark in _NUMERALS}
    best = max(counts, key=counts.__getitem__)
    return best if 2 * counts[best] > len(cells) else None


def looks_numeric(table: Table, column: int) -> bool:
    if column in table.uncalculated():
        return True  # they may be, and `read_numbers` says what to do about them
    cells = [row[column] for row in table.rows if row[column].strip()]
    stored = [table.sheet.number(number - 1, column) is not None for number in table.numbers]
    return 2 * sum(stored) > len(cells) or decimal_mark(cells) is not None


def read_numbers(
    table: Table, columns: Sequence[int], point: str | None = None
) -> list[list[float]]:
    """The rows, cut to these columns. Without `point`, the cells must show which mark it is.

    A number that a workbook stores is taken with all its digits, however it is shown.
    """
    for column, numbers in table.uncalculated().items():
        if column in columns and (unknown := set(numbers).intersection(table.numbers)):
            raise InputError(table.ask_to_calculate(column, min(unknown)))
    read: dict[str, list[float]] = {mark: [] for mark in ([point] if point else _NUMERALS)}
    doubtful = None
    for number, row in zip(table.numbers, table.rows, strict=True):
        for column in columns:
            cell, stored = row[column], table.sheet.number(number - 1, column)
            for mark in list(read):
                if (value := number_in(cell, mark) if stored is None else stored) is None:
                    del read[mark]
                else:
                    read[mark].append(value)
            if not read:
                where = f"row {number}, column {table.header[column]!r}"
                raise InputError(f"{where} {_fault(_plain(cell))}")
            if stored is None and "," in cell:
                doubtful = doubtful or _plain(cell)
    if len(read) > 1 and doubtful:
        raise InputError(f"the comma in {doubtful!r} could be either mark: give --decimal")
    values, width = next(iter(read.values())), len(columns)
    return [values[start : start + width] for start in range(0, len(values), width)]


def _plain(cell: str) -> str:
    return cell.translate(_PLAIN).strip()


def _fault(cell: str) -> str:
    if not cell:
        return "is empty: fill it in, delete the row, or leave the column out of --features"
    if decimal_mark([cell]):
        return f"has {cell!r}, whose decimal mark is not that of the rest"
    return f"has {cell[:40]!r}, which is not a number"
