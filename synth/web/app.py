"""The routes: a static page, and requests whose replies stream as lines of JSON."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from attrs import frozen
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from synth.errors import InputError
from synth.web.guard import Guard, refusal
from synth.web.jobs import (
    MAX_BODY,
    SECONDS_PER_BYTE,
    Download,
    Exemplify,
    Job,
    Open,
    Search,
    Try,
    read_job,
)
from synth.web.pool import Busy, Pool

UPLOAD_SECONDS = 30


def application(searches: Pool, runs: Pool, names: Iterable[str]) -> ASGIApp:
    """Running programs has a pool of its own, so that it never waits behind a search."""
    routes = [
        Route("/api/search", _Endpoint(Search, searches), methods=["POST"]),
        Route("/api/open", _Endpoint(Open, searches), methods=["POST"]),
        Route("/api/download", _Endpoint(Download, searches), methods=["POST"]),
        Route("/api/exemplify", _Endpoint(Exemplify, runs), methods=["POST"]),
        Route("/api/try", _Endpoint(Try, runs), methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Guard(Starlette(routes=routes), names)


@frozen
class _Endpoint:
    kind: type[Job]
    pool: Pool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (refused := await self._serve(Request(scope, receive), send)) is not None:
            await refused(scope, receive, send)

    async def _serve(self, request: Request, send: Send) -> Response | None:
        try:
            body = bytearray()
            async with asyncio.timeout(UPLOAD_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > MAX_BODY:
                        return refusal(413, f"this is over the limit of {MAX_BODY:,} bytes")
            job = read_job(self.kind, bytes(body))
            ticket = self.pool.submit(job, SECONDS_PER_BYTE * len(body))
        except (TimeoutError, ClientDisconnect):
            return refusal(408, "the request did not arrive in time")
        except InputError as error:
            return refusal(400, ascii(error.message)[1:-1])
        except Busy:
            return refusal(503, "too many requests are waiting: try again in a moment")
        # With the body read, the only message left to come is that the browser has gone.
        departure = asyncio.ensure_future(request.receive())
        departure.add_done_callback(lambda _: self.pool.withdraw(ticket))
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while line := await ticket.lines.get():
                await send({"type": "http.response.body", "body": line, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            departure.cancel()
        return None
