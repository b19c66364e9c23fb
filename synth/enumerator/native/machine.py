"""Running kernels, on one thread or on all of them, and answering their calls into Python."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from synth.cores import threads
from synth.deadlines import GRACE, Overdue, interrupt, interruptible
from synth.enumerator.native.layout import Job, Machine
from synth.enumerator.native.loader import callback, entry, kernel
from synth.enumerator.native.memory import SLACK, address_of
from synth.interrupts import deferring_interrupts
from synth.lang.convert import Undefined

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

THREADS = threads()
_WORK_FOR_ONE_THREAD = 3000  # values; fewer do not repay waking the others
_POLL_SECONDS = 0.02

ANSWERS: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By the address of an opcode, whatever can `answer(host, arguments)` for it in Python."""

current = threading.local()
"""Its `lease` is on the machine for which this thread is running Python."""


class Host:
    """Python's side of a machine. As a `Space`, it holds values until its kernel moves on."""

    def __init__(self) -> None:
        self._words = np.zeros(Machine.SIZE + SLACK, np.int64)
        self.machine = Machine(address_of(self._words))
        self.check: Callable[[], None] = lambda: None
        self.error: BaseException | None = None
        self.kept: list[object] = []
        _HOSTS[self.machine] = self

    def reserve(self, count: int) -> int:
        """Beyond the value's allowance: a cached failure must not depend on who asked."""
        m = self.machine
        start, end = m.top, m + Machine.SIZE
        if start + count > end:
            raise OverflowError
        m.top, m.limit = start + count, min(m.limit + count, end)
        return start

    def keep(self, owner: object) -> None:
        self.kept.append(owner)

    def call(self, kernel: str, argument: int) -> int:
        return entry(kernel)(self.machine, argument)


class Lease:
    """The use of a machine during one call into Python, for running the closures that it passed.

    A user's primitive may hand such a function to other threads, or keep it after it has returned.
    """

    def __init__(self, host: Host) -> None:
        self._host: Host | None = host
        self._lock = threading.RLock()

    @contextmanager
    def host(self) -> Iterator[Host]:
        with self._lock:
            if self._host is None:
                raise Undefined("a function was called after the primitive that got it returned")
            outer, current.lease = getattr(current, "lease", None), self
            try:
                yield self._host
            finally:
                current.lease = outer

    def end(self) -> None:
        with self._lock:
            self._host = None


_HOSTS: dict[int, Host] = {}
_idle: list[Host] = []


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """Keyed by process, as threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(THREADS, thread_name_prefix="synth")


def _answer(machine: int, arguments: int) -> int:
    """Run the primitive that a machine has `asked` for."""
    host, outer = _HOSTS[machine], getattr(current, "lease", None)
    m, lease = host.machine, Lease(host)
    current.lease = lease
    try:
        opcode = m.asked
        host.check()
        m.reply, m.asked = interruptible("", ANSWERS[opcode].answer, host, arguments), 0
    except BaseException as error:  # nothing may unwind through machine code
        host.error, m.asked = error, 1
    lease.end()
    current.lease = outer
    return 0


def run(
    name: str, job: Job, count: int = 1, work: int = 0, check: Callable[[], None] = lambda: None
) -> None:
    """Run a kernel for each index below `count`.

    `work` is about how many values that takes. `check` is called now and then, and may raise.
    """
    job.kernel, job.count, job.stride = kernel(name), count, min(count // 64 + 1, 256)
    job.evaluator, job.callback = kernel("evaluate"), callback(_answer)[0]
    if work <= _WORK_FOR_ONE_THREAD or hasattr(current, "pooled"):
        _drive(job, check)
        return
    from concurrent.futures import wait  # slow to import, and small searches never get here

    def stop() -> None:
        job.stop = 1

    def drive() -> None:
        current.pooled = True  # a primitive that itself searches must not wait for this pool
        drivers.add(thread := threading.get_ident())
        try:
            _drive(job, check)
        finally:
            drivers.remove(thread)

    shares, drivers = [], set[int]()
    with deferring_interrupts(stop):
        try:
            for _ in range(THREADS):
                shares.append(_pool(os.getpid()).submit(drive))
            while wait(shares, _POLL_SECONDS).not_done and not job.stop:
                check()
        except BaseException:
            stop()
            raise
        finally:
            while wait(shares, GRACE).not_done:
                interrupt(drivers.copy())
    errors = [error for share in shares if (error := share.exception())]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, KeyboardInterrupt | Overdue))


def _drive(job: Job, check: Callable[[], None]) -> None:
    try:
        host = _idle.pop()
    except IndexError:
        host = Host()
    host.check, host.error = check, None
    host.call("drive", job)
    error, host.check, host.error = host.error, lambda: None, None
    host.kept.clear()
    _idle.append(host)
    if job.stop:
        # With no error on record, another thread has one, or Ctrl-C fell just outside the `try`.
        raise error or KeyboardInterrupt
