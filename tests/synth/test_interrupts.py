import sys
import time

import pytest

from synth.interrupts import redeliver_interrupts


class Interrupted:
    def __del__(self):
        raise KeyboardInterrupt


def test_an_interrupt_that_lands_in_a_finaliser_still_arrives(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)  # restored afterwards
    redeliver_interrupts()

    def search():
        Interrupted()
        for _ in range(1000):
            time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt):
        search()
