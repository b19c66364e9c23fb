"""Choosing a few rows to stand for many, by their layouts.

A row's layout is its text with each capital as A, each small letter as a and each digit as 9.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, TypeVar

Cells = tuple[str, ...]
T = TypeVar("T")

_SCANNED = 50_000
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


def spread(items: Sequence[T]) -> Sequence[T]:
    """As many as are worth looking through, from all over."""
    return items[:: 1 + len(items) // _SCANNED]


def representatives(rows: Sequence[Cells], count: int) -> list[Cells]:
    """Up to `count` different rows: one of each layout, the least alike first, then the rest."""
    distinct = list(dict.fromkeys(spread(rows)))
    if len(distinct) <= count:
        return distinct
    exact = _one_of_each(distinct, _layout)
    others = distinct[:: len(distinct) // count]
    return list(dict.fromkeys([*_one_of_each(exact, _outline), *exact, *others]))[:count]


def novel(rows: Sequence[Cells], known: Sequence[Cells]) -> list[Cells]:
    """One row of each layout that `known` lacks. The lengths of words do not count."""
    seen = set(map(_outline, known))
    firsts = _one_of_each(_one_of_each(spread(rows), _layout), _outline)
    return [row for row in firsts if _outline(row) not in seen]


def _one_of_each(rows: Iterable[Cells], key: Callable[[Cells], str]) -> list[Cells]:
    firsts: dict[str, Cells] = {}
    for row in rows:
        firsts.setdefault(key(row), row)
    return list(firsts.values())


def _layout(row: Cells) -> str:
    return "\0".join(row).translate(_SIGNS)


def _outline(row: Cells) -> str:
    return re.sub(r"([Aa])\1+", r"\1", re.sub(r"[^\W\d\0-\x7f]+", "é", _layout(row)))
