"""The keys that slow a run down, pause it and step through it."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

HELP = "space pause · . step · n next answer · - slower · + faster"
_FIRST_PACE, _FASTEST, _SLOWEST = 40, 1000, 1

Keys = Callable[[float], str]
"""Waits at most so many seconds for keys, and gives those that were pressed."""


class Controls:
    """`pace` is in steps a second. A pace of 0 starts the run paused."""

    def __init__(self, keys: Keys, pace: float = math.inf) -> None:
        self.pace = pace or _FIRST_PACE
        self.paused = not pace
        self._keys = keys
        self._to_next_answer = False

    def __str__(self) -> str:
        if self.paused:
            return "paused"
        return "full speed" if math.isinf(self.pace) else f"{self.pace:.0f} steps a second"

    def shows_each_step(self, judged: bool) -> bool:
        """Whether to show and hold the step just made. `judged` is whether it ended an answer."""
        self._to_next_answer &= not judged
        return not self._to_next_answer and (self.paused or not math.isinf(self.pace))

    def hold(self, redraw: Callable[[], None]) -> None:
        """Act on keys until the next step is due."""
        due = time.monotonic() + 1 / self.pace
        while True:
            waits = self.paused and not self._to_next_answer
            for key in self._keys(1 if waits else max(0, due - time.monotonic())):
                if self._press(key):
                    return
                redraw()
            if self._to_next_answer or (not self.paused and time.monotonic() >= due):
                return

    def _press(self, key: str) -> bool:
        """True if the key asks for the next step."""
        if key in ".n":
            self.paused, self._to_next_answer = True, key == "n"
        elif key == " ":
            self.paused = not self.paused
        elif key == "-":
            self.pace = _FIRST_PACE if math.isinf(self.pace) else max(_SLOWEST, self.pace / 2)
        elif key in "+=":
            self.pace = 2 * self.pace if 2 * self.pace < _FASTEST else math.inf
        return key in ".n"


def has_keyboard() -> bool:
    """Whether keys can be read. A job in the background would be stopped for trying."""
    return os.name == "posix" and sys.stdin.isatty() and os.tcgetpgrp(0) == os.getpgrp()


def _no_keys(seconds: float) -> str:
    time.sleep(seconds)
    return ""


@contextmanager
def keyboard() -> Iterator[Keys]:
    """Keys one at a time, as they are pressed. Without a keyboard it only waits."""
    if not has_keyboard():
        yield _no_keys
        return
    import select
    import termios
    import tty

    def read(seconds: float) -> str:
        return os.read(0, 1).decode("latin-1") if select.select([0], [], [], seconds)[0] else ""

    settings = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSANOW)
        yield read
    finally:
        termios.tcsetattr(0, termios.TCSANOW, settings)
