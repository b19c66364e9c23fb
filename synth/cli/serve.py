"""`synth serve`: the synthesizer as a web page."""

import asyncio
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from synth.cli.options import add_library_options, add_timeout_option, library_from
from synth.cli.ranges import whole
from synth.cores import CORES
from synth.errors import needs_extra
from synth.formats.python import PythonFile
from synth.web.jobs import Limits
from synth.web.worker import Recipe


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default 127.0.0.1)")
    add("--port", type=whole(0, 65535), default=8000, help="default 8000; 0 takes any free port")
    add("--open", action="store_true", help="open the page in a browser")
    add("--allow-host", action="append", default=[], metavar="NAME", help="answer to this name too")
    add_library_options(parser)
    add_timeout_option(parser, "a search")
    add("--memory", type=whole(256), default=1024, metavar="MB", help="a worker (default 1024)")
    add(
        "--workers",
        type=whole(1, 256),
        default=min(max(CORES, 2), 4),
        metavar="N",
        help="searches at once (default %(default)s)",
    )
    add("--queue", type=whole(0), default=16, metavar="N", help="waiting requests (default 16)")


def run(options: Namespace) -> int:
    with needs_extra("web"):
        from synth.web.server import listen, serve
    recipe = Recipe(
        library_from(options),
        library_from(Namespace(**vars(options) | {"library": options.library or "cells"})),
        Limits(options.timeout, options.memory * 2**20, options.queue),
        tuple(map(PythonFile.read, options.primitives)),
        options.workers,
    )
    with listen(options.host, options.port) as listener, suppress(KeyboardInterrupt):
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"

        def announce() -> None:
            print(url, flush=True)
            print("ready; Ctrl-C stops the server", file=sys.stderr)
            if options.open:
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

        print("starting the workers", file=sys.stderr)
        names = [options.host, *options.allow_host]
        asyncio.run(serve(listener, recipe, options.workers, names, announce))
    return 0
