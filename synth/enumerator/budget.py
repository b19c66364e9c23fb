"""Limits on a search, and the error that says which one stopped it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal

from attrs import field, frozen

from synth.deadlines import Overdue, Watchdog
from synth.enumerator.native.loader import seconds_compiling

Reason = Literal["timeout", "memory", "effort"]


class Stopped(Exception):
    """A search reached a limit. What it had found is kept, and it can go on from there."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail or f"the search stopped: {self.reason}"


def clock() -> float:
    """The seconds that every time limit is counted in. It stands still while code is compiled."""
    return time.monotonic() - seconds_compiling()


@frozen
class Budget:
    seconds: float = math.inf
    """From when the budget is made."""
    memory: int | None = None
    """Bytes; by default, half of the machine's."""
    effort: int | None = None
    """Candidates tried in the life of the bank. Unlike time, it gives repeatable results."""
    _started: float = field()

    @_started.default
    def _now(self) -> float:
        return clock()

    def remaining(self) -> float:
        """Seconds."""
        return self._started + self.seconds - clock()

    def check_time(self) -> None:
        if self.remaining() <= 0:
            raise Stopped("timeout")

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """When time is up, stop users' Python and the evaluator too, with Stopped.

        Its `detail` names the primitive or the predicate that was running.
        """
        watchdog = Watchdog(self.remaining)
        try:
            with watchdog.watching():
                yield
        except (Overdue, Stopped) as error:
            if isinstance(error, Stopped) and not watchdog.culprit:
                raise
            detail = watchdog.culprit and f"{watchdog.culprit} was still running"
            raise Stopped("timeout", detail) from None

    def allows(self, size: int) -> bool:
        # Small searches, which are most, do not stop to ask the system.
        return size <= (self.memory or (size if size < 2**27 else half_of_ram()))

    def check_memory(self, size: int) -> None:
        if not self.allows(size):
            limit = (self.memory or half_of_ram()) / 2**20
            raise Stopped(
                "memory",
                f"the search reached its memory budget of {limit:,.0f} MB:"
                " lower the cost, use a smaller library, or allow more memory",
            )


@cache
def half_of_ram() -> int:
    import psutil

    return psutil.virtual_memory().total // 2
