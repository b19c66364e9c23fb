"""Stopping code that never looks at the clock: users' Python, and the reference evaluator.

A search checks its own time between steps. Code that may take any time at all is called through
`interruptible`. While a `Watchdog` is open and its time is up, it raises `Overdue` in that code.
"""

from __future__ import annotations

import ctypes
import faulthandler
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

GRACE = 0.25
"""Seconds past the deadline in which a call may still end by itself."""
_TICK = 0.05
_LONGEST_WAIT = 3600
_LAST_RESORT = 3
_STANDARD_ERROR = 2

_local = threading.local()
"""Its `watchdog` is the innermost that this thread has open."""
_may_exit = False


class Overdue(BaseException):
    """Not an `Exception`, which a primitive or the evaluator would take for failure."""


def interruptible(name: str, function: Callable[..., T], *arguments: Any) -> T:
    """Call the function. A watchdog finds this frame on the stack, and blames `name` if any."""
    return function(*arguments)


def interrupt(threads: Iterable[int]) -> None:
    """Raise Overdue in each of the threads that is in an interruptible call."""
    frames = sys._current_frames()
    for thread in frames.keys() & threads:
        stack = [frame for frame, _ in traceback.walk_stack(frames[thread])]
        names = [each.f_locals["name"] for each in stack if each.f_code is interruptible.__code__]
        if watchdog := getattr(_local, "watchdog", None):
            watchdog.culprit = watchdog.culprit or next(filter(None, names), "")
        if names:
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


@contextmanager
def exiting_when_stuck(allowed: bool) -> Iterator[None]:
    """If allowed, end the process with a traceback if a watchdog cannot get through.

    A loop inside a C function, such as `sum(itertools.count())`, can be stopped in no other way.
    """
    global _may_exit
    before, _may_exit = _may_exit, allowed
    try:
        yield
    finally:
        _may_exit = before


class Watchdog:
    def __init__(self, remaining: Callable[[], float]) -> None:
        """`remaining` gives the seconds left to the thread that makes this watchdog."""
        self.culprit = ""
        """The name of what it interrupted."""
        self._remaining = remaining
        self._thread = threading.get_ident()

    @contextmanager
    def watching(self) -> Iterator[None]:
        outer, _local.watchdog = getattr(_local, "watchdog", None), self
        timer = self._by_signal if _alarm_is_free() else self._by_thread
        try:
            self._arm_last_resort()
            with timer(self._delay()):
                yield
        finally:
            _local.watchdog = outer
            if _may_exit:
                faulthandler.cancel_dump_traceback_later()

    def _delay(self) -> float:
        return min(max(self._remaining(), 0), _LONGEST_WAIT) + GRACE

    def _arm_last_resort(self) -> None:
        if _may_exit:
            seconds = self._delay() + _LAST_RESORT
            faulthandler.dump_traceback_later(seconds, exit=True, file=_STANDARD_ERROR)

    def _tick(self, *_: object) -> None:
        if self._remaining() < 0:
            interrupt([self._thread])
        else:  # the clock has stood still, as it does for the compiler
            self._arm_last_resort()

    @contextmanager
    def _by_signal(self, delay: float) -> Iterator[None]:
        """A signal also breaks into a sleep, a read or a regular expression."""
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, delay, _TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)

    @contextmanager
    def _by_thread(self, delay: float) -> Iterator[None]:
        closed = threading.Event()

        def watch() -> None:
            _local.watchdog = self
            closed.wait(delay)
            while not closed.wait(_TICK):
                self._tick()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            closed.set()


def _alarm_is_free() -> bool:
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and not signal.getitimer(signal.ITIMER_REAL)[0]
    )
