"""Starting the workers and the HTTP server, and stopping them in the right order."""

import asyncio
import mimetypes
import socket
from collections.abc import Callable, Iterable

import uvicorn

from synth.errors import InputError
from synth.web.app import application
from synth.web.pool import Pool
from synth.web.worker import Recipe

OVERTIME = 2.0
"""Seconds past its timeout in which a search may still say how near it came."""


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        hint = "choose another --host or --port"
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}; {hint}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # replies come in small pieces
    return listener


async def serve(
    listener: socket.socket,
    recipe: Recipe,
    workers: int,
    names: Iterable[str],
    on_ready: Callable[[], None],
) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, which modules refuse
    runs = Pool(recipe, 1, recipe.limits.quick_seconds)
    searches = Pool(recipe, workers, recipe.limits.seconds + OVERTIME)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            await stop_workers()  # which ends the replies that uvicorn would wait for
            await super().shutdown(sockets)

    async def stop_workers() -> None:
        await asyncio.gather(runs.stop(), searches.stop())

    config = uvicorn.Config(
        application(searches, runs, names),
        lifespan="off",
        ws="none",
        log_level="warning",
        limit_concurrency=256 + 2 * recipe.limits.queue,
        timeout_graceful_shutdown=2,
    )
    try:
        await runs.start()  # alone, so that a first run compiles only once
        await searches.start()
        on_ready()
        await Server(config).serve([listener])
    finally:
        await stop_workers()
