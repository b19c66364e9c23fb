"""Choosing a few rows to stand for many, by their layouts.

A row's layout is its text with each capital as A, each small letter as a and each digit as 9.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

from synth.cost.layouts import SCANNED, spread, varied

Cells = tuple[str, ...]

_SIGNS = str.maketrans(ascii_uppercase + ascii_lowercase + digits, "A" * 26 + "a" * 26 + "9" * 10)


class Zipped(Sequence[Cells]):
    """The rows of some columns, which are put together only if they are read."""

    def __init__(self, columns: Sequence[Sequence[str]]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, at: Any) -> Any:
        cells = tuple(column[at] for column in self._columns)
        return list(zip(*cells, strict=True)) if isinstance(at, slice) else cells


def representatives(rows: Sequence[Cells], count: int) -> list[Cells]:
    """Up to `count` different rows: one of each layout, the least alike first, then the rest."""
    distinct = list(dict.fromkeys(spread(rows, SCANNED)))
    if len(distinct) <= count:
        return distinct
    return varied(varied(distinct, _layout, len(distinct)), _outline, count)


def novel(rows: Sequence[Cells], known: Sequence[Cells]) -> list[Cells]:
    """One row of each layout that `known` lacks. The lengths of words do not count."""
    firsts: dict[str, Cells | None] = dict.fromkeys(map(_outline, known))
    for row in spread(rows, SCANNED):
        firsts.setdefault(_outline(row), row)
    return [row for row in firsts.values() if row]


def _layout(row: Cells) -> str:
    return "\0".join(row).translate(_SIGNS)


def _outline(row: Cells) -> str:
    return re.sub(r"([Aa])\1+", r"\1", re.sub(r"[^\W\d\0-\x7f]+", "é", _layout(row)))
