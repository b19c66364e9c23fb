"""The inside of a worker process.

It reads pickles from the server: the libraries and limits, then jobs, where None cancels the
current one. It answers each with BEGUN, then events as lines of JSON, then READY.
"""

import _thread
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from synth.cores import tune_process
from synth.interrupts import redeliver_interrupts
from synth.query import warm_up
from synth.web.answers import Answerer
from synth.web.jobs import BEGUN, READY, Job, Search, line_of


class _Inbox:
    """A thread reads the jobs, so that a cancellation gets through while one runs."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[tuple[Job, threading.Event]] = SimpleQueue()
        self.running: threading.Event | None = None
        """Set once its job is cancelled. None wherever an interruption would be unsafe."""
        signal.signal(signal.SIGINT, lambda *_: self.check())
        threading.Thread(target=self._listen, daemon=True).start()

    def check(self) -> None:
        if self.running and self.running.is_set():
            raise KeyboardInterrupt

    def _listen(self) -> None:
        cancelled = threading.Event()
        with suppress(EOFError):
            while True:
                if (job := pickle.load(sys.stdin.buffer)) is None:
                    cancelled.set()
                    _thread.interrupt_main()
                else:
                    self.jobs.put((job, cancelled := threading.Event()))
        os._exit(0)  # the server is gone


def _answer(answerer: Answerer, inbox: _Inbox, send: Callable[[bytes], None]) -> None:
    job, cancelled = inbox.jobs.get()
    send(BEGUN)
    events = answerer.reply(job)
    try:
        while True:
            inbox.running = cancelled
            inbox.check()
            event = next(events, None)
            inbox.running = None
            if event is None:
                return
            send(line_of(event))
    except KeyboardInterrupt:
        inbox.running = None


def main() -> None:
    tune_process()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a user's primitive prints must not pass for a reply

    def send(line: bytes) -> None:
        replies.write(line)
        replies.flush()

    for file in pickle.load(sys.stdin.buffer):
        file.primitives()  # the library refers to these
    answerer = Answerer(*pickle.load(sys.stdin.buffer))
    inbox = _Inbox()
    redeliver_interrupts()
    warm_up(answerer.library)
    # Loads the filler, the exporters and the lexers.
    list(answerer.reply(Search(rows=[["a b", "b"], ["c d", ""]], count=1)))
    while True:
        send(READY)
        _answer(answerer, inbox, send)


if __name__ == "__main__":
    main()
