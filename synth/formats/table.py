"""Tables as people save them: CSV, TSV and xlsx, perhaps with a title and empty rows."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol

from attrs import frozen

from synth.errors import InputError, nearest
from synth.files import StrPath, read_bytes

MAX_BYTES = 2**30
"""Of a file, or of a workbook's contents."""
MAX_PREAMBLE = 100
"""Rows above the header."""

Grid = Sequence[list[str]]


class Sheet(Protocol):
    is_workbook: ClassVar[bool]

    @property
    def grid(self) -> Grid:
        """Every row of the file, as text."""

    @property
    def formulas(self) -> Mapping[tuple[int, int], bool]:
        """By row and column index, whether the result was saved. If not, the grid has a blank."""

    def with_cells(self, column: int, cells: Mapping[int, str], typed: Sequence[int]) -> bytes:
        """The file again, with `cells` by row index. They take after those in the `typed` rows."""


@frozen
class Table:
    header: list[str]
    rows: list[list[str]]
    """Each as wide as the header. Empty rows are left out."""
    numbers: list[int]
    """Of each row, as a spreadsheet shows it: the file's first row is 1."""
    sheet: Sheet

    def column(self, name: str) -> int:
        return find_column(self.header, name)

    def uncalculated(self) -> dict[int, list[int]]:
        """By column, the numbers of the rows where a formula was saved without its result."""
        found: dict[int, list[int]] = {}
        for (row, column), has_result in self.sheet.formulas.items():
            if not has_result and column < len(self.header):
                found.setdefault(column, []).append(row + 1)
        return found

    def ask_to_calculate(self, column: int) -> str:
        return (
            f"row {self.uncalculated()[column][0]} of {self.header[column]!r} holds a formula"
            " without its result: open the workbook in a spreadsheet and save it"
        )


def read_table(
    path: StrPath,
    column: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    verbatim: bool = False,
) -> Table:
    """The name of a `column`, if one is known, helps to find the header and the sheet.

    In CSV, an apostrophe keeps text from being taken for a formula, unless `verbatim`.
    """
    data = read_bytes(path, MAX_BYTES)
    try:
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("it is an old or encrypted workbook: save it as .xlsx or .csv")
        if data.startswith(b"PK\x03\x04"):
            from synth.formats.workbook import read_workbook

            return _table(read_workbook(data, column, sheet), column)
        if sheet is not None:
            raise InputError("only a workbook has sheets")
        from synth.formats.delimited import read_delimited

        return _table(read_delimited(data, column, encoding, verbatim), column)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def find_column(header: Sequence[str], name: str) -> int:
    """Letter case and spaces count only where they tell two columns apart."""
    for spelling in (str, _plain):
        found = [index for index, title in enumerate(header) if spelling(title) == spelling(name)]
        if len(found) == 1:
            return found[0]
    if found:
        raise InputError(f"{len(found)} columns are called {name!r}: rename one")
    listed = f"; the columns are {', '.join(map(repr, header[:20]))}"
    raise InputError(f"no column is called {name!r}{nearest(name, header) or listed}")


def header_naming(grid: Grid, column: str | None) -> int | None:
    """The first row that holds the name among others, and so is no title."""
    for index, row in enumerate(grid[:MAX_PREAMBLE]):
        if column is not None and _filled(row) > 1 and _plain(column) in map(_plain, row):
            return index
    return None


def _table(sheet: Sheet, column: str | None) -> Table:
    grid = sheet.grid
    top = header_naming(grid, column)
    if top is None:
        widths = Counter(filter(None, map(_filled, grid[: 2 * MAX_PREAMBLE])))
        if not widths:
            raise InputError("it holds no table")
        usual = max(widths, key=lambda width: (widths[width], width))
        top = next(
            i for i, row in enumerate(grid) if _filled(row) >= max(usual, min(2, max(widths)))
        )
    header = [title.strip() for title in grid[top]]
    rows, numbers = [], []
    width, titles = len(header), grid[top]
    for number, row in enumerate(grid[top + 1 :], top + 2):
        if len(row) > width and _filled(row[width:]):
            raise InputError(
                f"row {number} has {len(row)} cells, but the header has {width}:"
                " put quotes around a cell that holds the separator"
            )
        if "".join(row).strip() and row != titles:
            rows.append(row if len(row) == width else [*row[:width], *[""] * (width - len(row))])
            numbers.append(number)
    return Table(header, rows, numbers, sheet)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _plain(title: str) -> str:
    return " ".join(unicodedata.normalize("NFC", title).casefold().split())
