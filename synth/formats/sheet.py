"""What the readers of CSV and of xlsx have in common: a grid of text that can be written back."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from attrs import field, frozen

MAX_BYTES = 2**30
"""Of a file that is read whole, or of a workbook's contents."""
MAX_PREAMBLE = 100
"""Rows above the header."""

TOTALS = "totals the others"
"""Why a row is no record, in words that follow "which"."""

Grid = Sequence[list[str]]
Place = tuple[int, int]
"""A row and a column."""


@frozen
class Edit:
    """New cells for one column, which may lie beyond the last."""

    column: int
    cells: Mapping[int, str]
    """By row."""
    typed: Sequence[int]
    """The rows whose cells they take after."""
    heading: int
    """The row of the header."""
    formulas: Mapping[int, str] = field(factory=dict)
    """In a workbook, such a row gets the formula, with its cell as the saved result."""
    number_format: str = ""
    """In a workbook, what the cells take if there is no typed one. `@` is that of text."""


class Sheet:
    """Rows and columns count from 0. The defaults are those of a file that holds only text."""

    is_workbook: ClassVar[bool] = False
    grid: Grid
    """Every row of the file, as it is shown."""

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """The file again, with all else as it was."""
        raise NotImplementedError

    def number_format(self, column: int, typed: Sequence[int]) -> str:
        """That of the typed cells, if the file has such things."""
        return ""

    def uncalculated(self) -> Collection[Place]:
        """The formulas that were saved without their results. The grid has a blank."""
        return ()

    def dependants(self, cells: Iterable[Place], surely: bool) -> Collection[Place]:
        """The formulas that are computed from these cells, or unless `surely`, that may be."""
        return ()

    def reserved(self, column: int) -> dict[int, str]:
        """By row, why a cell may be neither written nor taken for an example."""
        return {}

    def number(self, row: int, column: int) -> float | None:
        """The number in a cell, with all its digits, if the file stores it as one."""
        return None

    def reference(self, row: int, column: int) -> str:
        """What a spreadsheet formula writes for the text of a cell."""
        return address(row, column)

    def indented(self) -> Collection[int]:
        """The columns in which some cell starts with spaces that the grid leaves out."""
        return ()


def header_naming(grid: Grid, column: str | None) -> int | None:
    """The first row that holds the name among others, and so is no title."""
    for index, row in enumerate(grid[:MAX_PREAMBLE]):
        if column is not None and filled(row) > 1 and plain(column) in map(plain, row):
            return index
    return None


def address(row: int, column: int) -> str:
    """B7 for row 6 and column 1."""
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def plain(title: str) -> str:
    """Without what does not count in the name of a column."""
    return " ".join(unicodedata.normalize("NFC", title).casefold().split())
