"""What values look like, and choosing a few that look different to stand for many."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import Any, TypeVar

T = TypeVar("T")

LONGEST = 500
"""Of a longer text, so many characters show what it is like."""
SURVEYED, SCANNED = 2000, 20_000
"""So many examples or inputs stand for all in a search; and so many rows, in a table."""
_RUNS = [
    (re.compile(pattern), sign)
    for pattern, sign in [(r"[^\W\d_A-Z]", "a"), ("[A-Z]", "A"), (r"\d", "0")]
]
_SIGN = re.compile(r"^-(?=\W?\d)")
_REPEATS = re.compile(r"(.)\1+")
_LETTERS = re.compile("a+")


def widths(value: Any) -> str:
    """A value's layout: for text, its marks, its capitals and the width of each number.

    A minus sign at the start is no part of it, or dropping signs would look like tidiness.
    """
    if isinstance(value, str):
        value = _SIGN.sub("", value[:LONGEST]) if "-" in value else value[:LONGEST]
        if not value.isascii():
            value = "".join("A" if each.isupper() else each for each in value)
        for pattern, sign in _RUNS:
            value = pattern.sub(sign, value)
        return _LETTERS.sub("a", value)
    if isinstance(value, tuple):
        return "\t".join(map(widths, value))
    return "[]" if value == [] else ""


def shape(value: Any) -> str:
    """Its layout, without the widths."""
    return _REPEATS.sub(r"\1", widths(value))


@lru_cache(maxsize=8192)
def form(text: str) -> str:
    """Coarser than a shape: each number is a 9 and each word an a, so "O'Hara: -1.5" is "a: 9"."""
    words = re.sub(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", "a", text)
    return re.sub(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*", "9", words)


def nearest(value: Any, others: Sequence[Any]) -> int:
    """The position of the one whose layout is most like the value's."""
    layout = widths(value)
    likeness = [_likeness(layout, widths(other)) for other in others]
    return likeness.index(max(likeness))


@lru_cache(maxsize=8192)
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def spread(items: Sequence[T], count: int = SURVEYED) -> Sequence[T]:
    """Up to `count` of them, evenly spaced."""
    return items[:: 1 + len(items) // count]


def varied(items: Iterable[T], key: Callable[[T], Hashable], count: int) -> list[T]:
    """Up to `count` items, one of each kind in turn."""
    kinds: dict[Hashable, list[T]] = {}
    for item in items:
        kinds.setdefault(key(item), []).append(item)
    turns = chain.from_iterable(zip_longest(*kinds.values()))
    return list(islice((item for item in turns if item is not None), count))
