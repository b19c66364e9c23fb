"""Python drops a Ctrl-C that lands in a finaliser, and a search runs many of those."""

from __future__ import annotations

import _thread
import sys
import threading

_DELAY = 0.02  # seconds; by then the finaliser has returned


def redeliver_interrupts() -> None:
    report = sys.unraisablehook

    def hook(dropped: sys.UnraisableHookArgs) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(_DELAY, _thread.interrupt_main).start()
        else:
            report(dropped)

    sys.unraisablehook = hook
