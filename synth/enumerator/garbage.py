"""Giving back the memory of banks that are no longer used."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_BYTES_BETWEEN_COLLECTIONS = 2**27


class Garbage:
    """Banks hold cycles, and Python's collector, which counts objects, overlooks their arrays."""

    def __init__(self) -> None:
        self._bytes = 0

    def note(self, size: int) -> None:
        self._bytes += size

    def collect_if_due(self) -> None:
        if self._bytes > _BYTES_BETWEEN_COLLECTIONS:
            self._bytes = 0
            gc.collect()
            if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
                libc.malloc_trim(0)  # glibc keeps freed pages until it is asked for them


GARBAGE = Garbage()


@contextmanager
def collector_paused() -> Iterator[None]:
    """While a bank grows: it makes many objects and frees few, so collecting only rereads them."""
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            gc.enable()
