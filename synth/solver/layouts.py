"""What values look like, and choosing a few that look different to stand for many."""

import re
from collections.abc import Callable, Hashable, Iterable
from itertools import chain, islice, zip_longest
from typing import Any, TypeVar

T = TypeVar("T")

_LONGEST = 500
_RUNS = [
    (re.compile(pattern), sign)
    for pattern, sign in [(r"[^\W\d_A-Z]", "a"), ("[A-Z]", "A"), (r"\d", "0")]
]
_REPEATS = re.compile(r"(.)\1+")
_LETTERS = re.compile("a+")


def widths(value: Any) -> str:
    """A value's layout: for text, its marks, its capitals and the width of each number."""
    if isinstance(value, str):
        value = value[:_LONGEST]
        for pattern, sign in _RUNS:
            value = pattern.sub(sign, value)
        return _LETTERS.sub("a", value)
    if isinstance(value, tuple):
        return "\t".join(map(widths, value))
    return "[]" if value == [] else ""


def shape(value: Any) -> str:
    return _REPEATS.sub(r"\1", widths(value))


def varied(items: Iterable[T], key: Callable[[T], Hashable], count: int) -> list[T]:
    """Up to `count` items, one of each kind in turn."""
    kinds: dict[Hashable, list[T]] = {}
    for item in items:
        kinds.setdefault(key(item), []).append(item)
    turns = chain.from_iterable(zip_longest(*kinds.values()))
    return list(islice((item for item in turns if item is not None), count))
