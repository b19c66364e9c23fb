"""Ctrl-C may land between any two instructions. These are the places where it must not."""

from __future__ import annotations

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_DELAY = 0.02  # seconds; by then the finaliser has returned


def redeliver_interrupts() -> None:
    """Python drops a Ctrl-C that lands in a finaliser, and a search runs many of those."""
    report = sys.unraisablehook

    def hook(dropped: sys.UnraisableHookArgs) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(_DELAY, _thread.interrupt_main).start()
        else:
            report(dropped)

    sys.unraisablehook = hook


@contextmanager
def deferring_interrupts(hurry: Callable[[], None] = lambda: None) -> Iterator[None]:
    """A Ctrl-C in the block calls `hurry`, and is raised when the block ends.

    Raised inside `threading`, it could leave a lock held, and inside rich a line half written.
    """
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    raised = []

    def defer(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as error:
            raised.append(error)
            hurry()

    signal.signal(signal.SIGINT, defer)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if raised:
            raise raised[0]
