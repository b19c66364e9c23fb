"""Running jobs on local cores or a Dask cluster, through `concurrent.futures`."""

from __future__ import annotations

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    ProcessPoolExecutor,
    as_completed,
)
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Self, TypeVar

from synth.cores import sharing_cores, tune_process
from synth.errors import InputError, needs_extra

Job = TypeVar("Job")
Answer = TypeVar("Answer")


class Workers:
    """`jobs` local processes, or the workers of a scheduler. They start on first use."""

    def __init__(self, jobs: int = 1, scheduler: str | None = None) -> None:
        self.jobs = jobs
        self.scheduler = scheduler
        self._stack = ExitStack()
        self._executor: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._executor = None
        self._stack.close()

    def run(
        self, work: Callable[[Job], Answer], jobs: Sequence[Job]
    ) -> Iterator[tuple[Job, Answer | BaseException]]:
        """Every job once, with its answer or its error, in the order in which they finish."""
        batches = [list(jobs)] if jobs else []
        while batches:
            batch = batches.pop()
            unfinished = dict(enumerate(batch))
            try:
                executor = self._open()
                futures = {executor.submit(work, job): i for i, job in unfinished.items()}
                for future in as_completed(futures):
                    if isinstance(error := future.exception(), BrokenExecutor | CancelledError):
                        raise error
                    yield unfinished.pop(futures[future]), error or future.result()
            except CancelledError:
                raise ConnectionError(f"lost the scheduler at {self.scheduler}") from None
            except BrokenExecutor as error:
                self.close()
                if len(batch) == 1:
                    yield batch[0], error
                    continue
                # One of the jobs in hand may have killed its process: each gets a try alone.
                left = list(unfinished.values())
                suspects, others = left[: self.jobs], left[self.jobs :]
                batches += [*([others] if others else []), *([job] for job in suspects)]

    def _open(self) -> Executor:
        if self._executor is None:
            opening = _cluster(self.scheduler) if self.scheduler else _processes(self.jobs)
            self._executor = self._stack.enter_context(opening)
        return self._executor


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    context = get_context("spawn")  # a forked child would inherit locks that threads hold
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _live_while, (lifeline, sharing_cores(count)))
    with pool, lifeline, held:  # the pipe closes first, so the pool waits for no job
        yield pool


def _live_while(lifeline: Connection, environment: dict[str, str]) -> None:
    """End this worker as soon as its parent lets go of the pipe, even by being killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    os.environ.update(environment)
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    with needs_extra("cluster"):
        from distributed import Client
    # It logs a traceback for each connection error, which is reported here in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
