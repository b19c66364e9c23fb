"""xlsx workbooks. A cell is read as the text that it shows, so 7 in the format 000 is 007."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from typing import Any, ClassVar
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from attrs import frozen
from openpyxl.utils.datetime import to_excel

from synth.errors import InputError, nearest
from synth.formats.sheet_xml import Value, formulas, recalculating, with_values
from synth.formats.table import MAX_BYTES, MAX_PREAMBLE, header_naming

MAX_CELLS = 20_000_000
_WORKBOOK = "xl/workbook.xml"


@frozen
class Worksheet:
    is_workbook: ClassVar[bool] = True
    grid: list[list[str]]
    kinds: list[tuple[type, ...]]
    """Of the values behind the grid."""
    data: bytes
    part: str
    """The sheet's name in the archive."""
    epoch: datetime
    formulas: dict[tuple[int, int], bool]

    def with_cells(self, column: int, cells: Mapping[int, str], typed: Sequence[int]) -> bytes:
        read = _reader({self.kinds[index][column] for index in typed}, self.epoch)
        values = {index + 1: read(text) for index, text in cells.items()}
        edits: dict[str, Callable[[str], str]] = {
            self.part: lambda xml: with_values(xml, column + 1, values, typed[0] + 1),
            _WORKBOOK: recalculating,
        }
        saved = io.BytesIO()
        with ZipFile(io.BytesIO(self.data)) as old, ZipFile(saved, "w", ZIP_DEFLATED) as new:
            for name in old.namelist():
                content = old.read(name)
                new.writestr(name, edits[name](content.decode()) if name in edits else content)
        return saved.getvalue()


def read_workbook(data: bytes, column: str | None, name: str | None) -> Worksheet:
    try:
        archive = ZipFile(io.BytesIO(data))
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise InputError(f"it unpacks to over the limit of {MAX_BYTES:,} bytes")
        with warnings.catch_warnings(action="ignore"):  # about parts that it would drop on saving
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = _choose(book, column, name)
            rows = list(_rows(sheet))
        part = sheet._worksheet_path
        saved = formulas(archive.read(part).decode(), archive.read(_WORKBOOK).decode())
    except InputError:
        raise
    except Exception as error:  # zip, XML and openpyxl each have their own
        raise InputError(f"it is not an xlsx workbook ({error})") from None
    width = max((len(texts) for texts, _ in rows), default=0)
    grid = [texts and texts + [""] * (width - len(texts)) for texts, _ in rows]
    for (row, at), has_result in saved.items():
        if not has_result and at < len(grid[row]):
            grid[row][at] = ""
    return Worksheet(grid, [kinds for _, kinds in rows], data, part, book.epoch, saved)


def _choose(book: Any, column: str | None, name: str | None) -> Any:
    sheets = [
        each for each in book.worksheets if name is None or each.title.lower() == name.lower()
    ]
    if not sheets:
        raise InputError(f"no sheet is called {name!r}{nearest(str(name), book.sheetnames)}")
    tops = [[texts for texts, _ in islice(_rows(each), MAX_PREAMBLE)] for each in sheets]
    named = [
        each
        for each, top in zip(sheets, tops, strict=True)
        if header_naming(top, column) is not None
    ]
    if len(named) > 1:
        titles = ", ".join(repr(each.title) for each in named)
        raise InputError(f"the sheets {titles} all have a column {column!r}: choose one")
    return (named or sheets)[0]


def _rows(sheet: Any) -> Iterator[tuple[list[str], tuple[type, ...]]]:
    sheet.reset_dimensions()  # some programs write them wrong
    width = 1
    for count, row in enumerate(sheet.iter_rows(), 1):
        texts = list(map(_shown, row))
        while texts and not texts[-1]:
            texts.pop()
        if count * (width := max(width, len(texts))) > MAX_CELLS:
            raise InputError(f"the sheet {sheet.title!r} is over the limit of {MAX_CELLS:,} cells")
        yield texts, tuple([type(cell.value) for cell in row[: len(texts)]])


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = f"{Decimal(f'{value:.15g}'):f}"  # a spreadsheet's precision
        return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
    if (
        isinstance(value, datetime)
        and value.time() == time()
        and "h" not in cell.number_format.lower()
    ):
        return str(value.date())
    return str(value)


def _reader(kinds: set[type], epoch: datetime) -> Callable[[str], Value]:
    """Filled cells are numbers, dates or times if all the typed ones are."""

    def read(text: str) -> Value:
        if kinds == {bool}:
            return {"TRUE": True, "FALSE": False}.get(text, text)
        if kinds <= {int, float} and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):
            return float(text)
        if kinds <= {date, datetime} or kinds == {time}:
            with suppress(ValueError):
                moment = (time if time in kinds else datetime).fromisoformat(text)
                return float(to_excel(moment, epoch))  # type: ignore[no-untyped-call]
        return text

    return read
