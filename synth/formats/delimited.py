"""CSV and TSV. Filled cells are spliced into the file's own text, so nothing else changes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, ClassVar

import chardet
from attrs import frozen

from synth.errors import InputError
from synth.formats import apostrophes
from synth.formats.table import MAX_BYTES, MAX_PREAMBLE, header_naming

_DELIMITERS = "\t;,|"
_DETECTION: dict[str, Any] = {
    "include_encodings": ["utf-8", "utf-16", "utf-16-le", "cp1252"],
    "no_match_encoding": None,
    "max_bytes": MAX_BYTES,
}
_BOM = "\ufeff"


@frozen
class Delimited:
    is_workbook: ClassVar[bool] = False
    formulas: ClassVar[Mapping[tuple[int, int], bool]] = {}
    grid: list[list[str]]
    records: list[str]
    """The text of each row, with its line end."""
    delimiter: str
    encoding: str
    marked: bool
    """Whether the file starts with a byte-order mark."""

    def with_cells(self, column: int, cells: Mapping[int, str], typed: Sequence[int]) -> bytes:
        field = rf'(?: *"(?:[^"]|"")*"|[^{self.delimiter}\r\n]*)'
        separator = re.escape(self.delimiter)
        before = re.compile(rf"((?:(?>{field}){separator}){{0,{column}}})({field})")
        special = re.compile(rf'[{self.delimiter}"\r\n]|^ | $')
        models = [before.match(self.records[index]) for index in typed]
        always = all(model and model[2].lstrip().startswith('"') for model in models) and not all(
            special.search(self.grid[index][column]) for index in typed
        )
        records = list(self.records)
        for index, cell in cells.items():
            if always or special.search(cell):
                cell = '"' + cell.replace('"', '""') + '"'
            record, missing = records[index], column + 1 - len(self.grid[index])
            if missing > 0:
                body = record.rstrip("\r\n")
                records[index] = body + self.delimiter * missing + cell + record[len(body) :]
            elif found := before.match(record):
                records[index] = found[1] + cell + record[found.end() :]
        try:
            return (_BOM * self.marked + "".join(records)).encode(self.encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise InputError(
                f"{self.encoding} has no {letter!r}: save the table as UTF-8"
            ) from None


def read_delimited(
    data: bytes, column: str | None, encoding: str | None, verbatim: bool
) -> Delimited:
    encoding = encoding or chardet.detect(data, **_DETECTION)["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"it is not {encoding} text ({error}): save it as UTF-8, or name the encoding"
        ) from None
    lines = io.StringIO(text.removeprefix(_BOM), newline="").readlines()
    delimiter = max(_DELIMITERS, key=lambda each: _plausibility(lines, each, column))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    grid, ends = [], [0]
    try:
        for row in reader:
            grid.append(row)
            ends.append(reader.line_num)
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a quote is not closed properly"
        raise InputError(f"row {len(grid) + 1}: {cause} ({error})") from None
    if len(grid) < len(lines):  # some cell holds a line end
        lines = ["".join(lines[start:end]) for start, end in pairwise(ends)]
    if not verbatim and apostrophes.may_be_in(text):
        grid = [list(map(apostrophes.unguarded, row)) for row in grid]
    return Delimited(grid, lines, delimiter, encoding, text.startswith(_BOM))


def _plausibility(lines: list[str], delimiter: str, column: str | None) -> tuple[bool, int]:
    """The right delimiter shows the column's name, and gives most rows one width."""
    try:
        grid = [
            *islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 2 * MAX_PREAMBLE)
        ]
    except csv.Error:
        return False, 0
    widths = Counter(len(row) for row in grid if len(row) > 1)
    return header_naming(grid, column) is not None, max(widths.values(), default=0)
