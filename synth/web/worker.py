"""The outside of a worker process: the server holds it to its limits of time and memory."""

from __future__ import annotations

import asyncio
import math
import os
import pickle
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress

import psutil
from attrs import Factory, define, frozen

from synth.cores import sharing_cores
from synth.formats.python import PythonFile
from synth.library import Library
from synth.web.jobs import BEGUN, READY, Event, Job, Limits, failure, line_of

POLL_SECONDS = 0.02
GRACE_CPU_SECONDS, GRACE_SECONDS = 1.0, 10.0
"""A worker that has not dropped a cancelled job by either is killed. On a busy machine it may wait
long for a core, and replacing it would only add to the load."""
MAX_LINE = 2**28
_CRASH = failure("crash", "the worker stopped unexpectedly, and is replaced")


@frozen
class Recipe:
    """All that a worker is started from, so that a replacement is the same as the first."""

    library: Library
    cells: Library
    """The library for filling a column."""
    limits: Limits
    files: tuple[PythonFile, ...] = ()
    workers: int = 1
    """How many share the cores."""


@define(eq=False)
class Ticket:
    """A job, and the lines of its reply as they come. An empty line is the end."""

    job: Job
    seconds: float
    lines: asyncio.Queue[bytes] = Factory(asyncio.Queue)
    closed: bool = False
    ahead: int | None = None
    """Its place in the queue, as last told."""

    def close(self, last: Event | None = None) -> None:
        if not self.closed:
            self.closed = True
            if last:
                self.lines.put_nowait(line_of(last))
            self.lines.put_nowait(b"")


class Worker:
    def __init__(self, process: Process, recipe: Recipe, on_exit: Callable[[], None]) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._memory = recipe.limits.memory
        self._fresh_size = 0
        self._exit = asyncio.create_task(process.wait())
        self._exit.add_done_callback(lambda _: on_exit())
        self._send(recipe.files)
        self._send((recipe.library, recipe.cells, recipe.limits))

    @staticmethod
    async def start(recipe: Recipe, on_exit: Callable[[], None]) -> Worker:
        path = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "synth.web.child"),
            stdin=PIPE,
            stdout=PIPE,
            limit=MAX_LINE,
            env=os.environ | path | sharing_cores(recipe.workers),
            start_new_session=True,  # Ctrl-C is for the server to handle
        )
        return Worker(process, recipe, on_exit)

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    async def warm(self) -> bool:
        """Wait, under no limit, until it is ready. False if it died instead."""
        line = await self._output.readline()
        self._fresh_size = self._resident()
        return line == READY

    async def attend(self, ticket: Ticket) -> bool:
        """Relay the reply to a job. True if the worker is fit for another.

        The ticket is left open only if the worker died before it began the job.
        """
        self._send(ticket.job)
        deadline = time.monotonic() + ticket.seconds
        begun, cpu_deadline = False, math.inf
        while (line := await self._next_line()) != READY:
            if line is not None and not line.endswith(b"\n"):
                if begun:
                    ticket.close(_CRASH)
                return False
            if line == BEGUN:
                begun = True
            elif line and not ticket.closed:
                ticket.lines.put_nowait(line)
            if self._resident() > self._memory:
                limit = f"{self._memory / 2**20:,.0f} MB"
                ticket.close(failure("memory", f"stopped at the memory limit of {limit}"))
                return False
            if cpu_deadline < math.inf:  # the job is cancelled
                if time.monotonic() > deadline or self._cpu_seconds() > cpu_deadline:
                    return False
            elif ticket.closed or time.monotonic() > deadline:
                ticket.close(failure("timeout", "stopped at the time limit"))
                self._send(None)
                deadline = time.monotonic() + GRACE_SECONDS
                cpu_deadline = self._cpu_seconds() + GRACE_CPU_SECONDS
        ticket.close()
        # What this job left behind must not eat into the next one's share.
        return self._resident() < self._fresh_size + self._memory / 4

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate()

    def _send(self, message: object) -> None:
        self._input.write(pickle.dumps(message))

    async def _next_line(self) -> bytes | None:
        try:
            async with asyncio.timeout(POLL_SECONDS):
                return await self._output.readline()
        except TimeoutError:
            return None
        except ValueError:  # longer than MAX_LINE
            return b""

    def _resident(self) -> int:
        try:
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def _cpu_seconds(self) -> float:
        try:
            return sum(psutil.Process(self._process.pid).cpu_times()[:2])
        except psutil.NoSuchProcess:
            return 0
