"""Sorts: the numbers by which compiled code tells variables of different types apart.

A set of sorts is one word. Sorts may share a bit, so it can only show that a sort is absent.
"""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

from synth.enumerator.native.layout import ANY_SORT, ARGUMENT_SORT
from synth.lang.types import Type

__all__ = ["ANY_SORT", "ARGUMENT_SORT", "bits_of", "sort_of"]

_BITS_FOR_TYPES = 62


@lru_cache(maxsize=4096)
def sort_of(type: Type) -> int:
    """The same in every process, so that every process does the same work."""
    digest = hashlib.blake2b(str(type).encode(), digest_size=7).digest()
    return ARGUMENT_SORT + 1 + int.from_bytes(digest)


def bits_of(types: Iterable[Type]) -> int:
    """The set of their sorts. The lowest bit is for the arguments, which no lambda binds."""
    return sum({2 << sort_of(type) % _BITS_FOR_TYPES for type in types})
