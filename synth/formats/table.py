"""Tables as people save them: CSV, TSV and xlsx, perhaps with a title and empty rows."""

import io
from collections import Counter
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import BinaryIO

from attrs import evolve, frozen

from synth.errors import InputError, nearest
from synth.files import StrPath, read_bytes
from synth.formats.delimited import read_delimited
from synth.formats.encodings import encoding_of
from synth.formats.sheet import MAX_BYTES, MAX_PREAMBLE, Grid, Sheet, filled, header_naming, plain


@frozen
class Table:
    header: list[str]
    rows: list[list[str]]
    """Each as wide as the header. Empty rows are left out."""
    numbers: list[int]
    """Of each row, as a spreadsheet shows it: the file's first row is 1."""
    sheet: Sheet
    top: int
    """The header's row in the file, counted from 0."""
    start: int = 0
    """The same for the sheet's first row: a long CSV file may be read as several tables."""

    def column(self, name: str) -> int:
        return find_column(self.header, name)

    def without(self, indices: Collection[int]) -> "Table":
        kept = [index for index in range(len(self.rows)) if index not in indices]
        return evolve(
            self, rows=[self.rows[i] for i in kept], numbers=[self.numbers[i] for i in kept]
        )

    def uncalculated(self) -> dict[int, list[int]]:
        """By column, the numbers of the rows where a formula was saved without its result."""
        found: dict[int, list[int]] = {}
        for row, column in self.sheet.uncalculated():
            if column < len(self.header):
                found.setdefault(column, []).append(row + 1)
        return found

    def ask_to_calculate(self, column: int, number: int) -> str:
        return (
            f"row {number} of {self.header[column]!r} holds a formula"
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
    return parse_table(data, path, column, sheet=sheet, encoding=encoding, verbatim=verbatim)


def parse_table(
    data: bytes,
    path: StrPath,
    column: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    verbatim: bool = False,
) -> Table:
    """As `read_table`, from the contents of the file. Messages call it `path`."""
    with closing(read_tables(io.BytesIO(data), path, column, sheet, encoding, verbatim)) as tables:
        return next(tables)


def read_tables(
    file: BinaryIO,
    path: StrPath,
    column: str | None,
    sheet: str | None,
    encoding: str | None,
    verbatim: bool,
    rows: int | None = None,
) -> Generator[Table, None, None]:
    """As `read_table`, from an open file. Given `rows`, CSV is read that many rows at a time."""
    try:
        sheets = _sheets(file, path, column, sheet, encoding, verbatim, rows)
        first = next(sheets)
        top = _header_row(first.grid, column)
        titles, start = first.grid[top], 0
        for each in chain([first], sheets):
            yield _table(each, titles, top, start)
            start += len(each.grid)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def find_column(header: Sequence[str], name: str, or_new: bool = False) -> int:
    """Letter case and spaces count only where they tell two columns apart.

    With `or_new`, a name that is not there belongs to the column after the last.
    """
    for spelling in (str, plain):
        found = [index for index, title in enumerate(header) if spelling(title) == spelling(name)]
        if len(found) == 1:
            return found[0]
    if found:
        raise InputError(f"{len(found)} columns are called {name!r}: rename one")
    if or_new:
        return len(header)
    listed = f"; the columns are {', '.join(map(repr, header[:20]))}"
    raise InputError(f"no column is called {name!r}{nearest(name, header) or listed}")


def _sheets(
    file: BinaryIO,
    path: StrPath,
    column: str | None,
    sheet: str | None,
    encoding: str | None,
    verbatim: bool,
    rows: int | None,
) -> Iterator[Sheet]:
    signature = file.read(4)
    file.seek(0)
    if signature == b"\xd0\xcf\x11\xe0":
        raise InputError("it is an old or encrypted workbook: save it as .xlsx or .csv")
    if signature == b"PK\x03\x04":
        from synth.formats.workbook import read_workbook

        return iter([read_workbook(file.read(), column, sheet)])
    if sheet is not None:
        raise InputError("only a workbook has sheets")
    usual = "\t" if str(path).lower().endswith((".tsv", ".tab")) else ","
    return read_delimited(file, column, encoding_of(file, encoding), verbatim, rows, usual)


def _header_row(grid: Grid, column: str | None) -> int:
    if (top := header_naming(grid, column)) is not None:
        return top
    widths = Counter(filter(None, map(filled, grid[: 2 * MAX_PREAMBLE])))
    if not widths:
        raise InputError("it holds no table")
    usual = max(widths, key=lambda width: (widths[width], width))
    return next(i for i, row in enumerate(grid) if filled(row) >= max(usual, min(2, max(widths))))


def _table(sheet: Sheet, titles: list[str], top: int, start: int) -> Table:
    header, width, first = [title.strip() for title in titles], len(titles), max(0, top + 1 - start)
    body = list(sheet.grid[first:])
    is_regular = {*map(len, body)} == {width} and all(map(str.strip, map("".join, body)))
    if is_regular and titles not in body:
        numbers = list(range(start + first + 1, start + first + 1 + len(body)))
        return Table(header, body, numbers, sheet, top, start)
    rows, numbers = [], []
    for number, row in enumerate(body, start + first + 1):
        if len(row) > width and filled(row[width:]):
            raise InputError(
                f"row {number} has {len(row)} cells, but the header has {width}:"
                " put quotes around a cell that holds the separator"
            )
        if "".join(row).strip() and row != titles:
            rows.append(row if len(row) == width else [*row[:width], *[""] * (width - len(row))])
            numbers.append(number)
    return Table(header, rows, numbers, sheet, top, start)
