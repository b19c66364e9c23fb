"""Choosing a few rows to stand for many."""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain, islice, zip_longest
from typing import TypeVar

T = TypeVar("T")


def varied(items: Iterable[T], key: Callable[[T], Hashable], count: int) -> list[T]:
    """Up to `count` items, one of each kind in turn."""
    kinds: dict[Hashable, list[T]] = {}
    for item in items:
        kinds.setdefault(key(item), []).append(item)
    turns = chain.from_iterable(zip_longest(*kinds.values()))
    return list(islice((item for item in turns if item is not None), count))
