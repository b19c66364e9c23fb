"""Python's view of the words that compiled code works on."""

import ctypes
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]

BYTES = memoryview((ctypes.c_char * (2**48 - 8)).from_address(0)).cast("B")
MEMORY = BYTES.cast("q")
"""The address space, by word. An address is good for as long as its array or arena lives."""

SLACK = 4
"""Words that are left after the last value, as compiled code copies several at a time."""

_LARGEST_CHUNK = 2**22
_Nothing = ctypes.c_char * 0


def address_of(words: Words) -> int:
    """Of a contiguous array. This takes half the time of asking numpy."""
    return ctypes.addressof(_Nothing.from_buffer(words.data)) >> 3


def view(address: int, count: int) -> Words:
    return np.asarray(MEMORY[address : address + count])


class Space(Protocol):
    """Somewhere for encoded values to live."""

    def reserve(self, count: int) -> int: ...

    def keep(self, owner: object) -> None:
        """Keep alive something that the values here refer to."""


def put(space: Space, words: Sequence[int] | Words) -> int:
    start = space.reserve(len(words))
    view(start, len(words))[:] = words
    return start


class Arena:
    """Words that never move, and are freed all together."""

    def __init__(self) -> None:
        self.used = 0
        self._owned: list[object] = []
        self._next = self._end = 0

    def reserve(self, count: int) -> int:
        if self._next + count + SLACK >= self._end:
            # Pages cost nothing until they are touched.
            chunk = np.empty(count + min(32 + 2 * self.used, _LARGEST_CHUNK), np.int64)
            self.keep(chunk)
            start = address_of(chunk)
            self._next, self._end = start, start + len(chunk)  # Ctrl-C cannot part the two
        self._next += count
        self.used += count
        return self._next - count

    def release(self, count: int) -> None:
        """Give back the end of the last reservation."""
        self._next -= count
        self.used -= count

    def keep(self, owner: object) -> None:
        self._owned.append(owner)
