"""A bounded queue in front of warm workers, each replaced when it dies or overruns."""

import asyncio
from collections import deque
from contextlib import suppress

from synth.errors import InputError
from synth.web.jobs import Job, failure, line_of
from synth.web.worker import Recipe, Ticket, Worker

RETRY_SECONDS = 1.0
_STOPPING = failure("stopping", "the server is stopping")


class Busy(Exception):
    """The queue is full."""


class Pool:
    def __init__(self, recipe: Recipe, size: int, seconds: float) -> None:
        """`seconds` is the time for one job, counted from when a worker takes it."""
        self._recipe, self._size, self._seconds = recipe, size, seconds
        self._waiting: deque[Ticket] = deque()
        self._idle: list[Worker] = []
        """The last to come free goes first: it is likeliest to have the user's file parsed."""
        self._stirred = asyncio.Event()
        self._keepers: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Returns when every worker is warm."""
        firsts = [asyncio.Future[bool]() for _ in range(self._size)]
        self._keepers = [asyncio.create_task(self._keep(first)) for first in firsts]
        if not all(await asyncio.gather(*firsts)):
            raise InputError("a worker process could not start")

    async def stop(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)
        while self._waiting:
            self._waiting.pop().close(_STOPPING)

    def submit(self, job: Job, extra_seconds: float = 0) -> Ticket:
        if len(self._waiting) - len(self._idle) >= self._recipe.limits.queue:
            raise Busy
        ticket = Ticket(job, self._seconds + extra_seconds)
        self._waiting.append(ticket)
        self._announce()
        self._stirred.set()
        return ticket

    def withdraw(self, ticket: Ticket) -> None:
        """Nobody is listening any more: free its place in the queue, or its worker."""
        ticket.close()
        if ticket in self._waiting:
            self._waiting.remove(ticket)
            self._announce()

    def _announce(self) -> None:
        """Tell each job that has no worker ready for it its place in the queue, if that is new."""
        for ahead, ticket in enumerate(self._waiting, -len(self._idle)):
            if 0 <= ahead != ticket.ahead:
                ticket.ahead = ahead
                ticket.lines.put_nowait(line_of({"event": "queued", "ahead": ahead}))

    async def _keep(self, first: asyncio.Future[bool]) -> None:
        """Keep one place in the pool filled."""
        while True:
            with suppress(OSError):  # the system may be short of processes for a while
                worker = await Worker.start(self._recipe, self._stirred.set)
                try:
                    if await worker.warm():
                        _settle(first, True)
                        await self._employ(worker)
                        continue
                finally:
                    await worker.stop()
            _settle(first, False)
            await asyncio.sleep(RETRY_SECONDS)

    async def _employ(self, worker: Worker) -> None:
        while ticket := await self._next_for(worker):
            try:
                if not await worker.attend(ticket):
                    return
            finally:
                if not ticket.closed:  # for the next worker, or for `stop` to close
                    self._waiting.appendleft(ticket)
                    self._stirred.set()

    async def _next_for(self, worker: Worker) -> Ticket | None:
        """None if the worker dies while it waits."""
        self._idle.append(worker)
        while worker.is_alive and not (self._waiting and worker is self._idle[-1]):
            self._stirred.clear()
            await self._stirred.wait()
        self._idle.remove(worker)
        self._stirred.set()  # it may now be another's turn
        ticket = self._waiting.popleft() if worker.is_alive else None
        self._announce()
        return ticket


def _settle(first: asyncio.Future[bool], started: bool) -> None:
    if not first.done():
        first.set_result(started)
