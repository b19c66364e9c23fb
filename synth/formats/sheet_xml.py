"""Setting cells in the XML of a worksheet, and leaving all else as it came.

Saving through openpyxl would lose the results of formulas, and whatever it does not model.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from math import prod
from xml.sax.saxutils import escape

from openpyxl.utils import column_index_from_string, get_column_letter

Value = str | float | bool

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_FILLED = re.compile(r"""<(?:\w+:)?c\b(?:[^>]*?\sr=["'](\w+))?[^>]*+(?<!/)>(?!</)""")
_FORMULA = re.compile(r"<(?:\w+:)?f\b")
_RESULT = re.compile(r"<(?:\w+:)?v\b[^>]*>([^<]+)")
_SPANS = re.compile(r'\sspans="[^"]*"')
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def with_values(xml: str, column: int, values: Mapping[int, Value], model: int) -> str:
    """Rows and columns count from 1. A number takes the style of the cell in the row `model`."""
    numbered = {number: row for number, row in _rows(xml) if number in values or number == model}
    _, like = _locate(numbered[model][3], column)
    pieces, done = [], 0
    for number, row in numbered.items():
        if number not in values:
            continue
        prefix, attributes, cells = row.groups("")
        at, old = _locate(cells, column)
        value = values[number]
        look = old if isinstance(value, str) else like
        style = f' s="{found}"' if look and (found := _attribute("s", look[2])) else ""
        kind, content = _content(value, prefix)
        place = f"{get_column_letter(column)}{number}"
        cell = f'<{prefix}c r="{place}"{style} t="{kind}">{content}</{prefix}c>'
        cells = cells[:at] + cell + cells[old.end() if old else at :]
        attributes = _SPANS.sub("", attributes)  # an optional hint, now perhaps wrong
        pieces += [xml[done : row.start()], f"<{prefix}row{attributes}>{cells}</{prefix}row>"]
        done = row.end()
    return "".join([*pieces, xml[done:]])


def formulas(xml: str, workbook: str) -> dict[tuple[int, int], bool]:
    """By row and column, counted from 0, whether the result of each formula was saved.

    Libraries calculate nothing: they save no results, or all zeros and a request to calculate.
    """
    results = dict(_results(xml))
    stale = _attribute("fullCalcOnLoad", workbook) in ("1", "true")
    stand_ins = stale and {*results.values()} <= {"0", None}
    return {place: result is not None and not stand_ins for place, result in results.items()}


def area(xml: str) -> int:
    """The number of cells from A1 to the last row and column with any content."""
    places = _FILLED.findall(xml)
    if "" in places:  # a cell may leave its place to be counted
        rows = [(number, row[3] or "") for number, row in _rows(xml)]
        filled = [(n, at) for n, row in rows for at, cell in _cells(row) if cell[3]]
        return prod(map(max, zip(*filled, strict=True)))
    text = " ".join(places)
    columns = map(column_index_from_string, {*re.findall("[A-Za-z]+", text)})
    return max(columns, default=0) * max(map(int, re.findall("[0-9]+", text)), default=0)


def styled(xml: str, styles: Collection[str]) -> Iterator[tuple[int, int, str]]:
    """The row and column, counted from 0, and the style of each cell that has one of these."""
    wanted = re.compile(rf"""\ss=["']({"|".join(styles)})["']""")
    for number, row in _rows(xml) if styles else ():
        for column, cell in _cells(row[3]) if wanted.search(row[3] or "") else ():
            if found := wanted.search(cell[2]):
                yield number - 1, column - 1, found[1]


def negatives(xml: str) -> Iterator[tuple[int, int, str]]:
    """The row and column, counted from 0, and the text of each value that starts with a minus."""
    for number, row in _rows(xml):
        for column, cell in _cells(row[3]) if "v>-" in row[0] else ():
            if (found := _RESULT.search(cell[0])) and found[1].startswith("-"):
                yield number - 1, column - 1, found[1]


def recalculating(workbook: str) -> str:
    """Formulas that read the filled cells are brought up to date when the workbook is opened."""
    unset = re.sub(r'\sfullCalcOnLoad="\w*"', "", workbook)
    return re.sub(r"<(\w+:)?calcPr\b", r'\g<0> fullCalcOnLoad="1"', unset)


def _results(xml: str) -> Iterator[tuple[tuple[int, int], str | None]]:
    for number, row in _rows(xml) if _FORMULA.search(xml) else ():
        for column, cell in _cells(row[3]) if _FORMULA.search(row[0]) else ():
            if _FORMULA.search(cell[0]):
                found, is_text = _RESULT.search(cell[0]), _attribute("t", cell[2]) == "str"
                yield (number - 1, column - 1), found[1] if found else "" if is_text else None


def _rows(xml: str) -> Iterator[tuple[int, re.Match[str]]]:
    number = 0
    for row in _ROW.finditer(xml):
        number = int(_attribute("r", row[2]) or number + 1)
        yield number, row


def _cells(row: str) -> Iterator[tuple[int, re.Match[str]]]:
    index = 0
    for cell in _CELL.finditer(row):
        letters = _attribute("r", cell[2]).rstrip("0123456789")
        index = column_index_from_string(letters) if letters else index + 1
        yield index, cell


def _locate(row: str, column: int) -> tuple[int, re.Match[str] | None]:
    """Where the column's cell stands or belongs in a row, and the cell if it is there."""
    end = 0
    for index, cell in _cells(row):
        if index >= column:
            return cell.start(), cell if index == column else None
        end = cell.end()
    return end, None


def _content(value: Value, prefix: str) -> tuple[str, str]:
    if isinstance(value, str):
        text = escape(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        run = f'<{prefix}t xml:space="preserve">{text}</{prefix}t>'
        return "inlineStr", f"<{prefix}is>{run}</{prefix}is>"
    kind = "b" if isinstance(value, bool) else "n"
    return kind, f"<{prefix}v>{int(value) if value % 1 == 0 else value}</{prefix}v>"


def _attribute(name: str, attributes: str) -> str:
    found = _named(name).search(attributes)
    return found[1] if found else ""


@cache
def _named(name: str) -> re.Pattern[str]:
    return re.compile(rf"""\s{name}=["']([^"']*)""")
