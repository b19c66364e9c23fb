"""Limits on a search, and the error that says which one stopped it."""

import time
from functools import cache
from typing import Literal

from attrs import Factory, frozen

from synth.native.loader import seconds_compiling

Reason = Literal["timeout", "memory", "effort"]


class Stopped(Exception):
    """A search reached a limit. What it had found is kept, and it can go on from there."""

    def __init__(self, reason: Reason, message: str = "") -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1] or f"the search stopped: {self.reason}")


@frozen
class Budget:
    deadline: float | None = None
    """By `time.monotonic`. Time spent compiling moves it on."""
    memory: int | None = None
    """Bytes; by default, half of the machine's."""
    effort: int | None = None
    """Candidates tried in the life of the bank. Unlike time, it gives repeatable results."""
    _compiled_before: float = Factory(seconds_compiling)

    def remaining(self) -> float:
        """Seconds."""
        if self.deadline is None:
            return float("inf")
        return self.deadline + seconds_compiling() - self._compiled_before - time.monotonic()

    def check_time(self) -> None:
        if self.remaining() <= 0:
            raise Stopped("timeout")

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
