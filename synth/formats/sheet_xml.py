"""Reading and setting cells in the XML of a worksheet, and leaving all else as it came.

Saving through openpyxl would lose the results of formulas, and whatever it does not model.
Rows and columns count from 0.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from html import escape, unescape
from math import prod
from typing import NamedTuple

from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from synth.formats.sheet import Place, address

Value = str | float | bool

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_FILLED = re.compile(r"""<(?:\w+:)?c\b(?:[^>]*?\sr=["'](\w+))?[^>]*+(?<!/)>(?!</)""")
_FORMULA = re.compile(r"<((?:\w+:)?)f\b([^>]*?)(?:/>|>([^<]*)</\1f>)")
_RESULT = re.compile(r"<(?:\w+:)?v\b[^>]*>([^<]+)")
_MERGED = re.compile(r"""mergeCell\s+ref=["']([^"']+)""")
_SPANS = re.compile(r'\sspans="[^"]*"')
_DIMENSION = re.compile(r"""(<(?:\w+:)?dimension\s+ref=["']\w+:)([A-Z]+)""")
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BEFORE_CALCULATION = re.compile(
    r"(?s).*</((?:\w+:)?)(?:sheets|functionGroups|externalReferences|definedNames)>"
)
_LAST_ROW, _LAST_COLUMN = 2**20, 2**14


class Range(NamedTuple):
    rows: range
    columns: range

    @staticmethod
    def parse(text: str) -> "Range":
        """From B2, B2:C9, B:C or 2:9."""
        left, top, right, bottom = range_boundaries(text)
        top, bottom = sorted([top or 1, bottom or _LAST_ROW])
        left, right = sorted([left or 1, right or _LAST_COLUMN])
        return Range(range(top - 1, bottom), range(left - 1, right))


class Formula(NamedTuple):
    text: str
    origin: Place
    """The cell for which the text is written: another, if the formula is shared."""
    fills: Range
    """The cell itself, or the range of an array formula."""
    result: str | None


class Stored(NamedTuple):
    value: Value
    style: str
    formula: str = ""
    """If there is one, `value` is its result."""


def with_cells(xml: str, column: int, cells: Mapping[int, Callable[[str], Stored]]) -> str:
    """`cells` gives, by row, a function from the style of the old cell to the new cell."""

    def edit(index: int, prefix: str, content: str) -> str:
        at, old = _locate(content, column)
        value, style, formula = cells[index](_style(old))
        kind, inner = _content(value, formula, prefix)
        place = address(index, column)
        cell = f'<{prefix}c r="{place}" s="{style}"{kind}>{inner}</{prefix}c>'
        return content[:at] + cell + content[old.end() if old else at :]

    def widened(found: re.Match[str]) -> str:
        return found[1] + get_column_letter(max(column + 1, column_index_from_string(found[2])))

    return _DIMENSION.sub(widened, _edited(xml, cells, edit), count=1)


def without_results(xml: str, places: Mapping[int, Collection[int]]) -> str:
    """The cells, given as columns by row, keep their formulas and styles but lose their values."""

    def edit(index: int, prefix: str, content: str) -> str:
        for column, cell in reversed([*_cells(content)]):
            if column in places[index]:
                attributes = re.sub(r"""\s(t|vm)=["']\w*["']""", "", cell[2])
                formula = found[0] if (found := _FORMULA.search(cell[0])) else ""
                bare = f"<{prefix}c{attributes}>{formula}</{prefix}c>"
                content = content[: cell.start()] + bare + content[cell.end() :]
        return content

    return _edited(xml, places, edit)


def recalculating(workbook: str) -> str:
    """The workbook's own XML, with a request to calculate every formula when it is opened."""
    if not re.search(r"<(\w+:)?calcPr\b", workbook):
        workbook = _BEFORE_CALCULATION.sub(r"\g<0><\1calcPr/>", workbook, count=1)
    unset = re.sub(r"""\sfullCalcOnLoad=["']\w*["']""", "", workbook)
    return re.sub(r"<(\w+:)?calcPr\b", r'\g<0> fullCalcOnLoad="1"', unset)


def asks_to_recalculate(workbook: str) -> bool:
    return _attribute("fullCalcOnLoad", workbook) in ("1", "true")


def formulas(xml: str) -> Iterator[Formula]:
    shared: dict[str, tuple[str, Place]] = {}
    for row, column, cell in _having(xml, _FORMULA):
        [(_, attributes, text)] = _FORMULA.findall(cell[0])
        kind, source = _attribute("t", attributes), (unescape(text), (row, column))
        if kind == "shared":
            source = shared.setdefault(_attribute("si", attributes), source)
        fills = Range(range(row, row + 1), range(column, column + 1))
        if kind in ("array", "dataTable") and (reference := _attribute("ref", attributes)):
            fills = Range.parse(reference)
        found, is_text = _RESULT.search(cell[0]), _attribute("t", cell[2]) == "str"
        yield Formula(*source, fills, found[1] if found else "" if is_text else None)


def merged(xml: str) -> list[Range]:
    return list(map(Range.parse, _MERGED.findall(xml)))


def area(xml: str) -> int:
    """The number of cells from A1 to the last row and column with any content."""
    places = _FILLED.findall(xml)
    if "" in places:  # a cell may leave its place to be counted
        filled = [(row + 1, at + 1) for row, at, _ in _having(xml, _FILLED)]
        return prod(map(max, zip(*filled, strict=True)))
    text = " ".join(places)
    columns = map(column_index_from_string, {*re.findall("[A-Za-z]+", text)})
    return max(columns, default=0) * max(map(int, re.findall("[0-9]+", text)), default=0)


def styled(xml: str, styles: Collection[str]) -> Iterator[tuple[int, int, str]]:
    """The row, column and style of each cell that has one of these styles."""
    wanted = re.compile(rf"""\ss=["'](?:{"|".join(styles)})["']""")
    for row, column, cell in _having(xml, wanted) if styles else ():
        yield row, column, _style(cell)


def style_at(xml: str, row: int, column: int) -> str:
    content = next((found[3] or "" for index, found in _rows(xml) if index == row), "")
    return _style(_locate(content, column)[1])


def negatives(xml: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and text of each value that starts with a minus."""
    for row, column, cell in _having(xml, re.compile("v>-")):
        yield row, column, _RESULT.findall(cell[0])[0]


def _edited(xml: str, rows: Collection[int], edit: Callable[[int, str, str], str]) -> str:
    """`edit` takes a row's index, its namespace prefix and its content, and gives new content."""
    pieces, done = [], 0
    for index, row in _rows(xml):
        if index in rows:
            prefix, attributes, content = row.groups("")
            attributes = _SPANS.sub("", attributes)  # an optional hint, now perhaps wrong
            new = f"<{prefix}row{attributes}>{edit(index, prefix, content)}</{prefix}row>"
            pieces += [xml[done : row.start()], new]
            done = row.end()
    return "".join([*pieces, xml[done:]])


def _having(xml: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
    """The row, column and XML of each cell in which the pattern occurs."""
    for index, row in _rows(xml) if pattern.search(xml) else ():
        for column, cell in _cells(row[3]) if pattern.search(row[3] or "") else ():
            if pattern.search(cell[0]):
                yield index, column, cell


def _rows(xml: str) -> Iterator[tuple[int, re.Match[str]]]:
    number = 0
    for row in _ROW.finditer(xml):
        number = int(_attribute("r", row[2]) or number + 1)
        yield number - 1, row


def _cells(row: str) -> Iterator[tuple[int, re.Match[str]]]:
    number = 0
    for cell in _CELL.finditer(row):
        letters = _attribute("r", cell[2]).rstrip("0123456789")
        number = column_index_from_string(letters) if letters else number + 1
        yield number - 1, cell


def _locate(row: str, column: int) -> tuple[int, re.Match[str] | None]:
    """Where the column's cell stands or belongs in a row, and the cell if it is there."""
    end = 0
    for index, cell in _cells(row):
        if index >= column:
            return cell.start(), cell if index == column else None
        end = cell.end()
    return end, None


def _style(cell: re.Match[str] | None) -> str:
    return (cell and _attribute("s", cell[2])) or "0"


def _content(value: Value, formula: str, prefix: str) -> tuple[str, str]:
    """A cell's type attribute, and what stands inside it."""
    inner = f"<{prefix}f>{_escaped(formula)}</{prefix}f>" if formula else ""
    if not isinstance(value, str):
        number = int(value) if value % 1 == 0 else value
        return ' t="b"' * isinstance(value, bool), f"{inner}<{prefix}v>{number}</{prefix}v>"
    if formula:
        return ' t="str"', f"{inner}<{prefix}v>{_escaped(value)}</{prefix}v>"
    run = f'<{prefix}t xml:space="preserve">{_escaped(value)}</{prefix}t>'
    return (' t="inlineStr"', f"<{prefix}is>{run}</{prefix}is>") if value else ("", "")


def _escaped(text: str) -> str:
    return escape(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)


def _attribute(name: str, attributes: str) -> str:
    found = _named(name).search(attributes)
    return found[1] if found else ""


@cache
def _named(name: str) -> re.Pattern[str]:
    return re.compile(rf"""\s{name}=["']([^"']*)""")
