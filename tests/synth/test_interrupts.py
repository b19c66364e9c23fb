import signal
import sys
import time

import pytest

from synth.interrupts import deferring_interrupts, redeliver_interrupts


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


def test_a_deferred_interrupt_hurries_the_block_and_arrives_after_it():
    events, handler = [], signal.getsignal(signal.SIGINT)

    def block():
        with deferring_interrupts(lambda: events.append("hurried")):
            signal.raise_signal(signal.SIGINT)
            events.append("finished")

    with pytest.raises(KeyboardInterrupt):
        block()
    assert events == ["hurried", "finished"]
    assert signal.getsignal(signal.SIGINT) is handler
