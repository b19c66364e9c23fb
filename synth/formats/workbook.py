"""xlsx workbooks. A cell is read as the text that it shows, so 7 in the format 000 is 007."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from functools import cached_property, partial
from itertools import chain, product
from typing import Any, ClassVar

from attrs import frozen
from python_calamine import CalamineWorkbook

from synth.errors import InputError, nearest
from synth.formats import number_format, sheet_xml
from synth.formats.cell_values import NUMBERS, Storage, iso_format, kinds_of, plain_texts
from synth.formats.number_format import GENERAL, TEXT_FORMAT
from synth.formats.sheet import MAX_PREAMBLE, TOTALS, Edit, Place, Sheet, address, header_naming
from synth.formats.sheet_xml import Formula, Range
from synth.formats.stale import stale_cells
from synth.formats.xlsx_parts import Parts

MAX_CELLS = 20_000_000

Values = Sequence[list[Any]]


@frozen
class Worksheet(Sheet):
    is_workbook: ClassVar[bool] = True
    grid: list[list[str]]
    values: Values
    """Those behind the grid."""
    parts: Parts
    title: str
    formulas: Sequence[Formula]
    unknown: Collection[Place]
    merged: Sequence[Range]
    totals: Sequence[Range]
    formats: Mapping[Place, str]
    """The number format of each cell that is shown through one."""

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """A formula that depends on a new cell loses its saved result, which is out of date."""
        places = [(row, edit.column) for edit in edits for row in edit.cells]
        stale = stale_cells(self._every_formula, self.title, places)
        parts, sheets = self.parts, self.parts.sheets
        changed = {
            sheets[title]: sheet_xml.without_results(parts.text(sheets[title]), stale[title])
            for title in {self.title, *stale}
        }
        for edit in edits:
            if edit.typed:
                storage = self._storage(edit.column, edit.typed)
            else:
                body = [text for row, text in edit.cells.items() if row != edit.heading]
                style = parts.add_style(edit.number_format, changed)
                formats = parts.number_formats | ({style: edit.number_format} if style else {})
                kinds = kinds_of(body, edit.number_format)
                storage = Storage(kinds, style or "0", formats, parts.epoch)
            cells = {
                row: partial(storage.stored, text, edit.formulas.get(row, ""))
                for row, text in edit.cells.items()
            }
            part = sheets[self.title]
            changed[part] = sheet_xml.with_cells(changed[part], edit.column, cells)
        changed[parts.workbook] = sheet_xml.recalculating(parts.text(parts.workbook))
        return parts.saved(changed)

    def number_format(self, column: int, typed: Sequence[int]) -> str:
        storage = self._storage(column, typed)
        if storage.kinds & {str, bool}:
            return TEXT_FORMAT if str in storage.kinds else ""
        return storage.formats.get(storage.style, GENERAL)

    def uncalculated(self) -> Collection[Place]:
        return self.unknown

    def dependants(self, cells: Iterable[Place], surely: bool) -> Collection[Place]:
        if not self.formulas:
            return ()
        stale = stale_cells(self._every_formula, self.title, cells, surely)[self.title]
        return [(row, column) for row, columns in stale.items() for column in columns]

    def reserved(self, column: int) -> dict[int, str]:
        def rows(ranges: Sequence[Range]) -> Iterator[tuple[int, Range]]:
            for cells in ranges:
                if column in cells.columns:
                    yield from ((row, cells) for row in _within(cells, self.grid).rows)

        reasons = {
            row: "has a formula that shows nothing"
            for row, _ in rows([formula.fills for formula in self.formulas])
            if column >= len(self.grid[row]) or not self.grid[row][column].strip()
        }
        for row, cells in rows(self.merged):
            if (row, column) != (cells.rows[0], cells.columns[0]):
                reasons[row] = "has a cell that is merged into another"
        return reasons | {row: TOTALS for row, _ in rows(self.totals)}

    def number(self, row: int, column: int) -> float | None:
        value = self.values[row][column]
        return float(value) if type(value) in NUMBERS else None

    def reference(self, row: int, column: int) -> str:
        row = self._merged_into.get((row, column), row)
        code = self.formats.get((row, column)) or iso_format(
            self.values[row][column], self.grid[row][column]
        )
        if code:
            quoted = code.replace('"', '""')
            return f'TRIM(TEXT({address(row, column)},"{quoted}"))'
        is_text = isinstance(self.values[row][column], str)
        return address(row, column) if is_text else f'({address(row, column)}&"")'

    @cached_property
    def _merged_into(self) -> dict[Place, int]:
        return dict(_spanned(self.merged, self.grid))

    @cached_property
    def _every_formula(self) -> dict[str, Sequence[Formula]]:
        return {
            title: self.formulas if title == self.title else _formulas(self.parts.text(part))
            for title, part in self.parts.sheets.items()
        }

    def _storage(self, column: int, typed: Sequence[int]) -> Storage:
        formats, epoch = self.parts.number_formats, self.parts.epoch
        style = sheet_xml.style_at(self.parts.text(self.parts.sheets[self.title]), typed[0], column)
        return Storage({type(self.values[row][column]) for row in typed}, style, formats, epoch)


def read_workbook(data: bytes, column: str | None, name: str | None) -> Worksheet:
    """calamine reads the values. What it does not tell is read from the XML."""
    try:
        parts = Parts(data)
        title, values = _choose(parts, column, name)
        xml = parts.text(parts.sheets[title])
        _restore_early_dates(values, xml, parts.epoch)
        grid, formats = plain_texts(values), {}
        for row, at, code in _formatted(values, xml, parts.number_formats):
            # A value that its format hides is read plainly: the cell is not empty.
            if shown := number_format.show(values[row][at], code):
                grid[row][at], formats[row, at] = shown, code
        formulas, merged = _formulas(xml), sheet_xml.merged(xml)
        totals = list(parts.totals_rows(parts.sheets[title]))
        if sum(len(rows) for rows, _ in (_within(each, grid) for each in merged)) > MAX_CELLS:
            raise InputError(f"its merged cells are over the limit of {MAX_CELLS:,}")
    except InputError:
        raise
    except Exception as error:  # zip, XML and calamine each have their own
        raise InputError(f"it is not an xlsx workbook ({error})") from None
    unknown = dict.fromkeys(_uncalculated(formulas, parts))
    for row, at in unknown:
        if row < len(grid) and at < len(grid[row]):
            grid[row][at] = ""
    for (row, at), top in _spanned(merged, grid):
        grid[row][at], values[row][at] = grid[top][at], values[top][at]
        if (top, at) in unknown:
            unknown[row, at] = None
    return Worksheet(grid, values, parts, title, formulas, unknown, merged, totals, formats)


def sheet_titles(data: bytes) -> list[str]:
    """Of a workbook that `read_workbook` has opened."""
    return list(Parts(data).sheets)


def _choose(parts: Parts, column: str | None, name: str | None) -> tuple[str, Values]:
    """The sheet's title, and its values."""
    titles = [title for title in parts.sheets if name is None or title.lower() == name.lower()]
    if not titles and name is None:
        raise InputError("it has no worksheet")
    if not titles:
        raise InputError(f"no sheet is called {name!r}{nearest(str(name), parts.sheets)}")
    # calamine makes room for the whole rectangle at once
    huge = [each for each in titles if sheet_xml.area(parts.text(parts.sheets[each])) > MAX_CELLS]
    titles = [title for title in titles if title not in huge]
    quick = CalamineWorkbook.from_filelike(io.BytesIO(parts.data))
    sheets = {title: quick.get_sheet_by_name(title, load_merged_cells=False) for title in titles}

    def values(title: str, rows: int | None = None) -> Values:
        return sheets[title].to_python(skip_empty_area=False, nrows=rows, preserve_errors=True)

    tops = {title: plain_texts(values(title, MAX_PREAMBLE)) for title in titles}
    named = [title for title in titles if header_naming(tops[title], column) is not None]
    if huge and not (named and column):
        raise InputError(f"the sheet {huge[0]!r} is over the limit of {MAX_CELLS:,} cells")
    if len(named) > 1:
        listed = ", ".join(map(repr, named))
        raise InputError(f"the sheets {listed} all have a column {column!r}: choose one")
    with_rows = [title for title in titles if sum(map(any, tops[title])) > 1]  # so not a cover
    title = (named or with_rows or titles)[0]
    return title, values(title)


def _formatted(
    values: Values, xml: str, codes: Mapping[str, str]
) -> Iterator[tuple[int, int, str]]:
    """The row, column and number format of each number or text that has one."""
    for row, at, style in sheet_xml.styled(xml, codes):
        value = values[row][at] if row < len(values) and at < len(values[row]) else ""
        if value != "" and type(value) in (int, float, str):
            yield row, at, codes[style]


def _spanned(merged: Sequence[Range], grid: Sequence[list[str]]) -> Iterator[tuple[Place, int]]:
    """A merged cell stands for every row that it spans: each such place, and the cell's own row."""
    for rows, columns in (_within(each, grid) for each in merged):
        yield from (((row, columns[0]), rows[0]) for row in rows[1:] if columns)


def _restore_early_dates(values: Values, xml: str, epoch: datetime) -> None:
    """calamine takes a date before the epoch for a time of day."""
    for row, at, serial in sheet_xml.negatives(xml) if time in map(type, chain(*values)) else ():
        if isinstance(values[row][at], time):
            moment = epoch + timedelta(seconds=round(float(serial) * 24 * 60 * 60))
            values[row][at] = moment if moment.time() != time() else moment.date()


def _formulas(xml: str) -> list[Formula]:
    formulas = list(sheet_xml.formulas(xml))
    if sum(len(each.fills.rows) * len(each.fills.columns) for each in formulas) > MAX_CELLS:
        raise InputError(f"its formulas are over the limit of {MAX_CELLS:,} cells")
    return formulas


def _uncalculated(formulas: Sequence[Formula], parts: Parts) -> Iterator[Place]:
    """Libraries that write workbooks save no results, or zeros and a request to calculate."""
    are_zeros = all(formula.result in ("0", None) for formula in formulas)
    are_placeholders = are_zeros and sheet_xml.asks_to_recalculate(parts.text(parts.workbook))
    for formula in formulas:
        if are_placeholders or formula.result is None:
            yield from product(*formula.fills)


def _within(cells: Range, grid: Sequence[list[str]]) -> Range:
    height, width = len(grid), len(grid[0]) if grid else 0
    return Range(
        range(cells.rows.start, min(cells.rows.stop, height)),
        range(cells.columns.start, min(cells.columns.stop, width)),
    )
