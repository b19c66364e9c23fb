"""A forked child has only the thread that forked: no lock that another held is ever released."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lock:
    """A reentrant lock that is free in a child. What it guards must survive being left midway."""

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def _renew(self) -> None:
        self.current = threading.RLock()


def delay_forks(lock: threading.RLock) -> None:
    """Make a fork wait until no other thread holds the lock, which must only be held briefly."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )


class cached(Generic[T]):  # noqa: N801
    """`functools.cached_property`, without the lock that it holds in Python 3.11."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, owner: object, _: type | None = None) -> T:
        value = vars(owner)[self._compute.__name__] = self._compute(owner)
        return value
