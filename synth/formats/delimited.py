"""CSV and TSV. Filled cells are spliced into the file's own text, so nothing else changes."""

import codecs
import csv
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import BinaryIO

from attrs import frozen

from synth.errors import InputError
from synth.formats import apostrophes
from synth.formats.encodings import Encoding
from synth.formats.sheet import MAX_PREAMBLE, Edit, Sheet, header_naming

MAX_CELL = 2**24
"""Characters. A quote that is never closed makes one cell of the rest of the file."""

_DELIMITERS = "\t;,|"
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_BOM = codecs.BOM_UTF8.decode()


@frozen
class Delimited(Sheet):
    """A whole file, or some of its rows."""

    grid: list[list[str]]
    records: list[str]
    """The text of each row, with its line end."""
    delimiter: str
    encoding: Encoding
    marked: bool
    """Whether it starts with a byte-order mark."""
    verbatim: bool
    """Whether apostrophes that guard against formulas are neither dropped nor added."""

    def edited(self, edits: Sequence[Edit]) -> bytes:
        records, widths = list(self.records), list(map(len, self.grid))
        for edit in edits:
            self._splice(edit, records, widths)
        try:
            return (_BOM * self.marked + "".join(records)).encode(self.encoding.name)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(
                f"{self.encoding.name} has no {letter!r}: save the table as UTF-8"
            ) from None

    def _splice(self, edit: Edit, records: list[str], widths: list[int]) -> None:
        column, field, separator = edit.column, _field(self.delimiter), re.escape(self.delimiter)
        before = re.compile(rf"((?:(?>{field}){separator}){{0,{column}}})({field})")
        special = re.compile(rf'[{separator}"\r\n]|^ | $')
        models = [before.match(self.records[index]) for index in edit.typed]
        always = all(model and model[2].lstrip().startswith('"') for model in models) and not all(
            special.search(self.grid[index][column]) for index in edit.typed
        )
        cells = list(edit.cells.values())
        for at in () if self.verbatim else apostrophes.at_risk(cells):
            cells[at] = apostrophes.guarded(cells[at])
        for index, cell in zip(edit.cells, cells, strict=True):
            if always or special.search(cell):
                cell = '"' + cell.replace('"', '""') + '"'
            record, missing = records[index], column + 1 - widths[index]
            if missing > 0:
                body = record.rstrip("\r\n")
                records[index] = body + self.delimiter * missing + cell + record[len(body) :]
                widths[index] = column + 1
            elif found := before.match(record):
                records[index] = found[1] + cell + record[found.end() :]

    def indented(self) -> Collection[int]:
        mark = self.delimiter + " "
        return {
            column
            for record in self.records
            if record[:1] == " " or mark in record
            for column, cell in enumerate(_fields(record, self.delimiter))
            if cell.startswith(" ")
        }


def read_delimited(
    file: BinaryIO,
    column: str | None,
    encoding: Encoding,
    verbatim: bool,
    rows: int | None = None,
    usual: str = ",",
) -> Iterator[Delimited]:
    """The whole file as one sheet, or as several of so many `rows`.

    A file of one column shows no delimiter, and gets the `usual` one if a column is added.
    """
    lines = io.TextIOWrapper(file, encoding.name, newline="")
    try:
        first = lines.readline()
        head = [first.removeprefix(_BOM), *islice(lines, 2 * MAX_PREAMBLE)]
        csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
        declared = _DECLARATION.fullmatch(head[0])
        delimiter = declared[1] if declared else _delimiter(head, column) or usual
        marked = first.startswith(_BOM)
        for grid, texts in _batches(chain(head, lines), delimiter, rows):
            if declared:
                grid[0], declared = [], None
            if not verbatim and apostrophes.may_be_in("".join(texts)):
                grid = [list(map(apostrophes.unguarded, row)) for row in grid]
            yield Delimited(grid, texts, delimiter, encoding, marked, verbatim)
            marked = False
    except UnicodeError as error:
        raise InputError(
            f"it is not {encoding.name} text ({error}):"
            " save it as UTF-8, or name the encoding with --encoding"
        ) from None


def _batches(
    lines: Iterator[str], delimiter: str, size: int | None
) -> Iterator[tuple[list[list[str]], list[str]]]:
    """The cells and the text of so many rows at a time."""
    done = 0
    while texts := list(islice(lines, size)):
        try:
            grid = list(csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            break
        if len(grid) != len(texts):
            break
        yield grid, texts
        done += len(texts)
    # From here on a row may have several lines, or stray quotes.
    records = _records(chain(texts, lines), delimiter, done)
    while batch := list(islice(records, size)):
        yield [row for row, _ in batch], [text for _, text in batch]


def _records(lines: Iterator[str], delimiter: str, count: int) -> Iterator[tuple[list[str], str]]:
    """The cells and the text of each row, of which `count` came before."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        for line in chain((returned.popleft() for _ in range(len(returned))), lines):
            taken.append(line)
            yield line

    row: list[str] = []
    while True:
        try:
            for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield row, "".join(taken)
                taken.clear()
                count += 1
            return
        except csv.Error as error:
            line, *rest = taken
            cells = _fields(line, delimiter)
            # Many programs write TSV with no quoting at all.
            is_whole = delimiter == "\t" and len(cells) == len(row)
            if len(line) > MAX_CELL:
                raise InputError(
                    f"row {count + 1} is over the limit of {MAX_CELL:,} characters"
                ) from None
            if not is_whole and any(re.fullmatch(' *"(?:[^"]|"")*+', cell) for cell in cells):
                raise InputError(
                    f"row {count + 1}: a quote is not closed properly ({error})"
                ) from None
            yield list(map(_unquoted, cells)), line
            returned.extendleft(reversed(rest))
            taken.clear()
            count += 1


@cache
def _field(delimiter: str) -> str:
    """A pattern for one cell. Quotes count only around all of it, unlike `"Weird Al" Yankovic`."""
    ends = rf"{re.escape(delimiter)}\r\n"
    return rf'(?: *"(?:[^"]|"")*+" *(?![^{ends}])|[^{ends}]*)'


def _fields(record: str, delimiter: str) -> list[str]:
    """The text of each cell, with its quotes and spaces."""
    return re.findall(rf"{re.escape(delimiter)}({_field(delimiter)})", delimiter + record)


def _unquoted(text: str) -> str:
    quoted = re.fullmatch(' *"((?:[^"]|"")*+)" *', text)
    return quoted[1].replace('""', '"') if quoted else text.lstrip(" ")


def _delimiter(lines: Sequence[str], column: str | None) -> str | None:
    ratings = {each: _plausibility(lines, each, column) for each in _DELIMITERS}
    best = max(ratings, key=ratings.__getitem__)
    return best if any(ratings[best]) else None


def _plausibility(lines: Iterable[str], delimiter: str, column: str | None) -> tuple[bool, int]:
    """The right delimiter shows the column's name, and gives most rows one width."""
    try:
        grid = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return False, 0
    widths = Counter(len(row) for row in grid if len(row) > 1)
    return header_naming(grid, column) is not None, max(widths.values(), default=0)
