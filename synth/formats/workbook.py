"""xlsx workbooks. A cell is read as the text that it shows, so 7 in the format 000 is 007."""

import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from operator import attrgetter
from typing import Any, ClassVar
from zipfile import ZIP_DEFLATED, ZipFile

from attrs import frozen
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.datetime import to_excel
from python_calamine import CalamineWorkbook, CellError

from synth.errors import InputError, nearest
from synth.formats.sheet_xml import (
    Value,
    area,
    formulas,
    negatives,
    recalculating,
    styled,
    with_values,
)
from synth.formats.table import MAX_BYTES, MAX_PREAMBLE, header_naming

MAX_CELLS = 20_000_000
_WORKBOOK = "xl/workbook.xml"
_NUMBERS = {int, float}

Values = Sequence[list[Any]]


@frozen
class Worksheet:
    is_workbook: ClassVar[bool] = True
    grid: list[list[str]]
    values: Values
    """Those behind the grid."""
    data: bytes
    part: str
    """The sheet's name in the archive."""
    epoch: datetime
    formulas: dict[tuple[int, int], bool]

    def with_cells(self, column: int, cells: Mapping[int, str], typed: Sequence[int]) -> bytes:
        read = _reader({type(self.values[index][column]) for index in typed}, self.epoch)
        values = {index + 1: read(text) for index, text in cells.items()}
        edits: dict[str, Callable[[str], str]] = {
            self.part: lambda xml: with_values(xml, column + 1, values, typed[0] + 1),
            _WORKBOOK: recalculating,
        }
        saved = io.BytesIO()
        with (
            ZipFile(io.BytesIO(self.data)) as old,
            ZipFile(saved, "w", ZIP_DEFLATED, compresslevel=3) as new,
        ):
            for name in old.namelist():
                content = old.read(name)
                new.writestr(name, edits[name](content.decode()) if name in edits else content)
        return saved.getvalue()


def read_workbook(data: bytes, column: str | None, name: str | None) -> Worksheet:
    """calamine reads the values. openpyxl, which is far slower, reads only styles and names."""
    try:
        book = ExcelReader(io.BytesIO(data), keep_links=False)
        if sum(entry.file_size for entry in book.archive.infolist()) > MAX_BYTES:
            raise InputError(f"it unpacks to over the limit of {MAX_BYTES:,} bytes")
        with warnings.catch_warnings(action="ignore"):  # about parts that it would drop on saving
            book.read_manifest()
            book.read_workbook()
            apply_stylesheet(book.archive, book.wb)
        part, values = _choose(book, data, column, name)
        xml = book.archive.read(part).decode()
        saved = formulas(xml, book.archive.read(_WORKBOOK).decode())
        _restore_early_dates(values, xml, book.wb.epoch)
        grid, widths = _shown(values), _padded_styles(book.wb)
        for row, at, style in styled(xml, widths):
            if row < len(grid) and at < len(grid[row]) and type(values[row][at]) in _NUMBERS:
                grid[row][at] = grid[row][at].zfill(widths[style])
    except InputError:
        raise
    except Exception as error:  # zip, XML and both libraries each have their own
        raise InputError(f"it is not an xlsx workbook ({error})") from None
    for (row, at), has_result in saved.items():
        if not has_result and row < len(grid) and at < len(grid[row]):
            grid[row][at] = ""
    return Worksheet(grid, values, data, part, book.wb.epoch, saved)


def _choose(book: Any, data: bytes, column: str | None, name: str | None) -> tuple[str, Values]:
    """The sheet's name in the archive, and its values."""
    parts = {
        sheet.name: link.target
        for sheet, link in book.parser.find_sheets()
        if link.Type.endswith("/worksheet")
    }
    titles = [title for title in parts if name is None or title.lower() == name.lower()]
    if not titles:
        raise InputError(f"no sheet is called {name!r}{nearest(str(name), parts)}")
    # calamine makes room for the whole rectangle at once
    huge = [each for each in titles if area(book.archive.read(parts[each]).decode()) > MAX_CELLS]
    titles = [title for title in titles if title not in huge]
    quick = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {title: quick.get_sheet_by_name(title, load_merged_cells=False) for title in titles}

    def values(title: str, rows: int | None = None) -> Values:
        return sheets[title].to_python(skip_empty_area=False, nrows=rows, preserve_errors=True)

    tops = {title: _shown(values(title, MAX_PREAMBLE)) for title in titles}
    named = [title for title in titles if header_naming(tops[title], column) is not None]
    if huge and not (named and column):
        raise InputError(f"the sheet {huge[0]!r} is over the limit of {MAX_CELLS:,} cells")
    if len(named) > 1:
        listed = ", ".join(map(repr, named))
        raise InputError(f"the sheets {listed} all have a column {column!r}: choose one")
    title = (named or titles)[0]
    return parts[title], values(title)


def _restore_early_dates(values: Values, xml: str, epoch: datetime) -> None:
    """calamine takes a date before the epoch for a time of day."""
    for row, at, serial in negatives(xml) if time in map(type, chain(*values)) else ():
        if isinstance(values[row][at], time):
            moment = epoch + timedelta(seconds=round(float(serial) * 24 * 60 * 60))
            values[row][at] = moment if moment.time() != time() else moment.date()


def _padded_styles(book: Any) -> dict[str, int]:
    """The width of each style whose format is such as 000."""
    widths = {
        BUILTIN_FORMATS_MAX_SIZE + index: len(pattern)
        for index, pattern in enumerate(book._number_formats)
        if set(pattern) == {"0"}
    }
    return {
        str(index): widths[style.numFmtId]
        for index, style in enumerate(book._cell_styles)
        if style.numFmtId in widths
    }


def _shown(values: Values) -> list[list[str]]:
    columns = []
    for cells in zip(*values, strict=True):
        spellings = _SPELLINGS
        if datetime in map(type, cells):  # then a bare date is one whose time is midnight
            spellings = spellings | {date: "{} 00:00:00".format}
        columns.append([spellings.get(type(cell), str)(cell) for cell in cells])
    return list(map(list, zip(*columns, strict=True)))


def _digits(number: float) -> str:
    rounded = f"{number:.15g}"  # a spreadsheet's precision
    return f"{Decimal(rounded):f}" if "e" in rounded else rounded


def _duration(span: timedelta) -> str:
    hours, rest = divmod(abs(span), timedelta(hours=1))
    return f"{'-' * (span < timedelta())}{hours}{str(rest).removeprefix('0')}"


_SPELLINGS: dict[type, Callable[[Any], str]] = {
    bool: lambda truth: str(truth).upper(),
    timedelta: _duration,
    CellError: attrgetter("value"),
    **dict.fromkeys(_NUMBERS, _digits),
}


def _reader(kinds: set[type], epoch: datetime) -> Callable[[str], Value]:
    """Filled cells are numbers, dates, times or durations if all the typed ones are."""

    def read(text: str) -> Value:
        if kinds == {bool}:
            return {"TRUE": True, "FALSE": False}.get(text, text)
        if kinds <= _NUMBERS and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):
            return float(text)
        if kinds <= {date, datetime} or kinds == {time}:
            with suppress(ValueError):
                moment = (time if time in kinds else datetime).fromisoformat(text)
                return float(to_excel(moment, epoch))  # type: ignore[no-untyped-call]
        if kinds == {timedelta} and (span := re.fullmatch(r"(-?)(\d+):(\d\d):(\d\d)", text)):
            hours, minutes, seconds = (int(span[1] + field) for field in span.groups()[1:])
            return timedelta(hours=hours, minutes=minutes, seconds=seconds) / timedelta(days=1)
        return text

    return read
