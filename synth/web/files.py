"""The table of a request: opening a file, laying the user's edits over it, and writing it again."""

import csv
import io
from base64 import b64encode
from functools import lru_cache

from attrs import evolve

from synth.errors import InputError
from synth.filler.kinds import EMPTY
from synth.filler.rows import Lists
from synth.filler.rule import Rule, rules_in
from synth.filler.tables import TableSource, written
from synth.formats.apostrophes import guarded
from synth.formats.delimited import Delimited
from synth.formats.table import Table, parse_table
from synth.formats.workbook import sheet_titles
from synth.library import LibraryLike
from synth.web.jobs import MAX_COLUMNS, MAX_ROWS, Download, Event, File, Open

_SAMPLE = 40
"""Characters of a cell that show how an encoding reads."""


class Typed(Lists):
    """Rows that were typed or pasted on the page, which counts them from 1."""

    def __init__(self, header: list[str], rows: list[list[str]]) -> None:
        super().__init__([header, *rows], has_header=True)
        self.numbers = range(1, len(rows) + 1)


def opened(job: Open, library: LibraryLike) -> Event:
    if (file := job.file) is None:
        raise InputError("there is no file to open")
    if file.name.lower().endswith(".rule"):
        text = file.data.decode("utf-8-sig", "replace")
        rule = rule_in(text, file.name, library)
        names = [*map(str, rule.columns)]
        return {"event": "rule", "text": text, "column": str(rule.column), "columns": names}
    table = _parsed(file)
    return {
        "event": "table",
        "header": table.header,
        "rows": table.rows,
        "top": table.top + 1,
        "numbers": table.numbers,
        "sheet": getattr(table.sheet, "title", None),
        "sheets": sheet_titles(file.data) if table.sheet.is_workbook else [],
        "encodings": _readings(table),
    }


def rule_in(text: str, name: str, library: LibraryLike) -> Rule:
    rule, *others = rules_in(text, name, library)
    if others:
        raise InputError(f"{name} fills several columns: use synth fill --rule for it")
    return rule


def table_of(job: Download) -> tuple[list[str], list[list[str]], int]:
    """The header, the rows with their edits, and the column to fill."""
    table = job.file and _parsed(job.file)
    given, own = (table.rows, table.header) if table else (job.rows, [])
    width = len(job.header) or max(map(len, given), default=0)
    header = [*own, *job.header[len(own) :]] if job.header or table else _titles(width)
    if len(header) < 2 or any(len(row) > len(header) for row in given):
        raise InputError("every row needs the same number of inputs, and then an output")
    rows = [[*row, *[""] * (len(header) - len(row))] for row in given]
    try:
        target = range(len(header))[job.column]
        for column, cells in job.edits.items():
            for index, text in cells.items():
                rows[index][column] = text
    except IndexError:
        raise InputError("the table has no such row or column") from None
    return header, rows, target


def source_of(file: File | None, header: list[str], rows: list[list[str]]) -> Typed | TableSource:
    """The table as the filler takes it."""
    if file is None:
        return Typed(header, rows)
    return TableSource(evolve(_parsed(file), header=header, rows=rows))


def downloaded(job: Download) -> Event:
    """The file with its edits, or else the rows as CSV. The filled cells are among the edits."""
    header, rows, target = table_of(job)
    emptied = {*job.edits, target} if job.file else range(len(header))
    for row in rows:
        for at in emptied:
            if row[at].strip() == EMPTY:
                row[at] = ""
    data = _edited(job.file, header, rows) if job.file else _as_csv([header, *rows])
    return {"event": "file", "data": b64encode(data).decode()}


def _edited(file: File, header: list[str], rows: list[list[str]]) -> bytes:
    """Cells that are as they were keep their bytes. A new column gets a cell in every row."""
    given = _parsed(file)
    columns = {}
    for at, title in enumerate(header):
        is_new, pairs = at >= len(given.header), enumerate(zip(rows, given.rows, strict=True))
        if cells := {i: row[at] for i, (row, old) in pairs if is_new or row[at] != old[at]}:
            columns[title] = cells
    if not columns:
        return file.data
    return written(TableSource(evolve(given, header=header, rows=rows)), columns)


def _as_csv(rows: list[list[str]]) -> bytes:
    """Excel takes CSV for UTF-8 only if it starts with a byte-order mark."""
    csv.writer(text := io.StringIO()).writerows(map(guarded, row) for row in rows)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


@lru_cache(maxsize=1)
def _parsed(file: File) -> Table:
    """Each keystroke brings the same file again."""
    table = parse_table(file.data, file.name, sheet=file.sheet, encoding=file.encoding)
    if len(table.rows) > MAX_ROWS or len(table.header) > MAX_COLUMNS:
        raise InputError(
            f"{file.name} is over the page's limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns:"
            " use the command synth fill for it"
        )
    return table


def _readings(table: Table) -> dict[str, str]:
    """If the encoding is in doubt, a cell as each candidate reads it."""
    if isinstance(table.sheet, Delimited) and (encoding := table.sheet.encoding).rival:
        for cell in (cell[:_SAMPLE] for row in table.rows for cell in row):
            if (other := encoding.reread(cell)) != cell:
                return {encoding.name: cell, encoding.rival: other}
    return {}


def _titles(width: int) -> list[str]:
    return [*(f"Input {at}" if width > 2 else "Input" for at in range(1, width)), "Output"]
