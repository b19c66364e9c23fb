"""xlsx workbooks. A cell is read as the text that it shows, so 7 in the format 000 is 007."""

import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, ClassVar
from zipfile import ZipFile

import openpyxl
from attrs import frozen
from openpyxl.utils.exceptions import IllegalCharacterError

from synth.errors import InputError, nearest
from synth.formats.table import MAX_BYTES, MAX_PREAMBLE, header_naming

MAX_CELLS = 20_000_000


@frozen
class Worksheet:
    is_workbook: ClassVar[bool] = True
    grid: list[list[str]]
    sheet: Any

    def with_cells(self, column: int, cells: Mapping[int, str], typed: Sequence[int]) -> bytes:
        models = [self.sheet.cell(index + 1, column + 1) for index in typed]
        read = _reader([model.value for model in models])
        for index, text in cells.items():
            cell = self.sheet.cell(index + 1, column + 1)
            if cell.data_type == "f" or isinstance(cell, openpyxl.cell.MergedCell):
                continue  # it shows nothing, but it is the user's
            try:
                cell.value = value = read(text)
            except IllegalCharacterError:
                raise InputError(f"row {index + 1}: a workbook cannot hold {text!r}") from None
            if isinstance(value, str):
                cell.data_type = "s"  # even if it starts with =
            elif models[0].number_format != "General":
                cell.number_format = models[0].number_format
        saved = io.BytesIO()
        self.sheet.parent.save(saved)
        return saved.getvalue()


def read_workbook(data: bytes, column: str | None, name: str | None) -> Worksheet:
    book = _load(data, data_only=False)
    sheets = book.worksheets
    if name is not None:
        sheets = [each for each in sheets if each.title.casefold() == name.casefold()]
        if not sheets:
            raise InputError(f"no sheet is called {name!r}{nearest(name, book.sheetnames)}")
    named = [
        each for each in sheets if header_naming(_grid(each, MAX_PREAMBLE), column) is not None
    ]
    if len(named) > 1:
        titles = ", ".join(repr(each.title) for each in named)
        raise InputError(f"the sheets {titles} all have a column {column!r}: choose one")
    sheet = (named or sheets)[0]
    grid = _grid(sheet, sheet.max_row)
    formulas = [cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    if formulas:
        results = _load(data, data_only=True)[sheet.title]
        for cell in formulas:
            grid[cell.row - 1][cell.column - 1] = _shown(results[cell.coordinate])
    return Worksheet(grid, sheet)


def _load(data: bytes, data_only: bool) -> Any:
    try:
        if sum(entry.file_size for entry in ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise InputError(f"it unpacks to over the limit of {MAX_BYTES:,} bytes")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Workbook contains no default style")
            return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only, rich_text=True)
    except InputError:
        raise
    except Exception as error:  # zip, XML and openpyxl each have their own
        raise InputError(f"it is not an xlsx workbook ({error})") from None


def _grid(sheet: Any, rows: int) -> list[list[str]]:
    rows = min(rows, sheet.max_row)
    if rows * sheet.max_column > MAX_CELLS:
        raise InputError(f"the sheet {sheet.title!r} spans over the limit of {MAX_CELLS:,} cells")
    return [[_shown(cell) for cell in row] for row in sheet.iter_rows(max_row=rows)]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "f":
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


def _reader(models: Sequence[Any]) -> Callable[[str], Any]:
    """Filled cells are numbers, dates or times if all the typed ones are."""

    def read(text: str) -> Any:
        try:
            return parse(text)
        except ValueError:
            return text

    parsers: list[tuple[Any, Callable[[str], Any]]] = [
        (bool, lambda text: {"TRUE": True, "FALSE": False}.get(text, text)),
        (
            int | float,
            lambda text: float(text) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", text) else text,
        ),
        (date, datetime.fromisoformat),
        (time, time.fromisoformat),
        (object, str),
    ]
    parse = next(each for kind, each in parsers if all(isinstance(v, kind) for v in models))
    return read
