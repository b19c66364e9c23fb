"""Which formulas of a workbook have results that a change to some cells puts out of date.

A formula is taken to read every cell unless all that it reads is written as plain references.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from synth.formats.sheet import Place
from synth.formats.sheet_xml import Formula, Range

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_TOKEN = re.compile(
    r'"[^"]*"|#[A-Z/0]+[!?]?'
    rf"|(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?"
    rf"(?P<cells>{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+)(?![\w.(])"
    r"|(?P<indirect>(?:INDIRECT|OFFSET|[\w.]*ANCHORARRAY)\()|[\w.]+\("
    r"|(?:TRUE|FALSE|[\d.]+(?:E[-+]?\d+)?)\b|(?P<name>[\w\[':])"
)
_PASSES = 20
"""Over the ranges that formulas read. Those that are not reached by then count as changed."""

_Cell = tuple[str, int, int]


class _Reference(NamedTuple):
    sheet: str | None
    cells: Range
    relative: Sequence[bool]
    """Whether it moves with a shared formula: its top, bottom, left and right."""


def stale_cells(
    formulas: Mapping[str, Sequence[Formula]],
    sheet: str,
    changed: Iterable[Place],
    surely: bool = False,
) -> dict[str, dict[int, set[int]]]:
    """By sheet and row, the columns of the cells whose results may depend on a changed cell.

    If `surely`, only plain references count.
    """
    readers: dict[_Cell, list[tuple[str, Formula]]] = defaultdict(list)
    ranges: dict[tuple[str, Range], list[tuple[str, Formula]]] = defaultdict(list)
    reached = []
    titles = {title.casefold(): title for title in formulas}
    for title, listed in formulas.items():
        for formula in listed:
            if (references := _references(formula.text)) is None and not surely:
                reached.append((title, formula))
            for reference in references or ():
                read = title if reference.sheet is None else titles.get(reference.sheet)
                rows, columns = cells = _moved(reference, formula)
                if read is None:  # another workbook
                    continue
                if len(rows) == len(columns) == 1:
                    readers[read, rows[0], columns[0]].append((title, formula))
                else:
                    ranges[read, cells].append((title, formula))
    dirty: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    stale: dict[str, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))

    def change(title: str, row: int, column: int) -> None:
        dirty[title][column].append(row)
        reached.extend(readers.pop((title, row, column), ()))

    for row, column in changed:
        change(sheet, row, column)
    for count in range(_PASSES + 2):
        while reached:
            title, formula = reached.pop()
            for row, column in product(*formula.fills):
                if column not in stale[title][row]:
                    stale[title][row].add(column)
                    change(title, row, column)
        for by_column in dirty.values():
            for listed_rows in by_column.values():
                listed_rows.sort()
        for key in [key for key in ranges if count == _PASSES or _meets(key[1], dirty[key[0]])]:
            reached += ranges.pop(key)
        if not reached:
            break
    return stale


def _meets(cells: Range, dirty: Mapping[int, Sequence[int]]) -> bool:
    """`dirty` holds the sorted rows of each column."""
    return any(
        bisect_left(rows, cells.rows.start) < bisect_left(rows, cells.rows.stop)
        for column, rows in dirty.items()
        if column in cells.columns
    )


@lru_cache(maxsize=1024)
def _references(formula: str) -> list[_Reference] | None:
    """None if it also reads through a name, a table, or a function that computes an address."""
    tokens = list(_TOKEN.finditer(formula))
    if not formula or any(token["indirect"] or token["name"] for token in tokens):
        return None
    return [_reference(token["sheet"], token["cells"]) for token in tokens if token["cells"]]


def _reference(sheet: str | None, text: str) -> _Reference:
    def ends(pattern: str) -> Iterator[bool]:
        anchors = re.findall(pattern, text) or ["$"]
        return (anchor != "$" for anchor in (anchors[0], anchors[-1]))

    title = sheet and re.sub("^'|'$", "", sheet).replace("''", "'").casefold()
    return _Reference(title, Range.parse(text), [*ends(r"(\$?)\d+"), *ends(r"(\$?)[A-Z]+")])


def _moved(reference: _Reference, formula: Formula) -> Range:
    def shifted(span: range, by: int, moves: Sequence[bool]) -> range:
        first, last = sorted([span[0] + by * moves[0], span[-1] + by * moves[1]])
        return range(first, last + 1)

    down, across = (
        span[0] - start for span, start in zip(formula.fills, formula.origin, strict=True)
    )
    if down == across == 0:
        return reference.cells
    rows, columns = reference.cells
    return Range(
        shifted(rows, down, reference.relative[:2]),
        shifted(columns, across, reference.relative[2:]),
    )
