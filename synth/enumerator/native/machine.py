"""Running kernels, on one thread or on all of them, and answering their calls into Python."""

import ctypes
import os
import threading
from array import array
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from synth.cores import threads
from synth.deadlines import GRACE, Overdue, interrupt, interruptible
from synth.enumerator.native import layout as at
from synth.enumerator.native.loader import kernel
from synth.enumerator.native.memory import MEMORY, address_of
from synth.interrupts import deferring_interrupts
from synth.lang.convert import Undefined

THREADS = threads()
_WORK_FOR_ONE_THREAD = 3000  # values; fewer do not repay waking the others
_POLL_SECONDS = 0.02

_Word = ctypes.c_int64
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, _Word, _Word)

ANSWERS: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By the address of an operation, whatever can `answer(machine, arguments)` for it in Python."""

current = threading.local()
"""Its `lease` is on the machine for which this thread is running Python."""


class Machine:
    """One thread's memory. As a `Space`, it holds values until its kernel moves on."""

    def __init__(self) -> None:
        self._words = np.zeros(at.MACHINE_SIZE, np.int64)
        self.address = address_of(self._words)
        self.check: Callable[[], None] = lambda: None
        self.error: BaseException | None = None
        self.kept: list[object] = []
        self._outputs = array("q", [0, 0])
        _MACHINES[self.address] = self

    def reserve(self, count: int) -> int:
        """Beyond the value's allowance: a remembered failure must not depend on who asked."""
        m = self.address
        start, end = MEMORY[m + at.TOP], m + at.MACHINE_SIZE
        if start + count > end:
            raise OverflowError
        MEMORY[m + at.TOP] = start + count
        MEMORY[m + at.LIMIT] = min(MEMORY[m + at.LIMIT] + count, end)
        return start

    def keep(self, owner: object) -> None:
        self.kept.append(owner)

    def call(self, name: str, argument: int) -> int:
        result, _ = self._outputs.buffer_info()
        _entry(name)(result, result + 8, self.address, argument)
        return self._outputs[0]


class Lease:
    """The use of a machine during one call into Python, for running the closures that it passed.

    A user's primitive may hand such a function to other threads, or keep it after it has returned.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine: Machine | None = machine
        self._lock = threading.RLock()

    @contextmanager
    def machine(self) -> Iterator[Machine]:
        with self._lock:
            if self._machine is None:
                raise Undefined("a function was called after the primitive that got it returned")
            outer, current.lease = getattr(current, "lease", None), self
            try:
                yield self._machine
            finally:
                current.lease = outer

    def end(self) -> None:
        with self._lock:
            self._machine = None


_MACHINES: dict[int, Machine] = {}
_idle: list[Machine] = []


@cache
def _entry(name: str) -> Callable[..., int]:
    return _Entry(kernel(name))


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Keyed by process, as threads do not survive a fork."""
    return ThreadPoolExecutor(THREADS, thread_name_prefix="synth")


def _callback(result: int, _: int, m: int, arguments: int) -> int:
    machine, outer = _MACHINES[m], getattr(current, "lease", None)
    lease = current.lease = Lease(machine)
    try:
        operation, MEMORY[m + at.ASKED] = MEMORY[m + at.ASKED], 0
        machine.check()
        MEMORY[result >> 3] = interruptible("", ANSWERS[operation].answer, machine, arguments)
    except BaseException as error:  # nothing may unwind through machine code
        machine.error = error
    lease.end()
    current.lease = outer
    return 0


_THUNK = _Entry(_callback)
_CALLBACK = ctypes.cast(_THUNK, ctypes.c_void_p).value or 0


def run(
    name: str,
    count: int,
    fields: Mapping[int, int],
    work: int = 0,
    check: Callable[[], None] = lambda: None,
) -> "array[int]":
    """Run a kernel for each index below `count`, and give the job as it ended.

    `work` is about how many values that takes. `check` is called now and then, and may raise.
    """
    job = array("q", bytes(8 * at.JOB_SIZE))
    for field, word in fields.items():
        job[field] = word
    job[at.KERNEL], job[at.COUNT], job[at.CALLBACK] = kernel(name), count, _CALLBACK
    job[at.EVALUATOR], job[at.STRIDE] = kernel("evaluate_closure"), min(count // 64 + 1, 256)
    if work <= _WORK_FOR_ONE_THREAD or hasattr(current, "pooled"):
        _drive(job, check)
        return job

    def stop() -> None:
        job[at.STOP] = 1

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
            while wait(shares, _POLL_SECONDS).not_done and not job[at.STOP]:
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
    return job


def _drive(job: "array[int]", check: Callable[[], None]) -> None:
    try:
        machine = _idle.pop()
    except IndexError:
        machine = Machine()
    machine.check, machine.error = check, None
    machine.call("drive", job.buffer_info()[0] >> 3)
    error, machine.check, machine.error = machine.error, lambda: None, None
    machine.kept.clear()
    _idle.append(machine)
    if job[at.STOP]:
        # With no error on record, another thread has one, or Ctrl-C fell just outside the `try`.
        raise error or KeyboardInterrupt
