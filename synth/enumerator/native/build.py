"""Sharing a batch of compilations among child processes."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue

from synth.cores import CORES
from synth.enumerator.native.calls import lower
from synth.enumerator.native.loader import Job
from synth.enumerator.native.lower import Unsupported

_JOBS_PER_PROCESS = 6  # fewer do not repay the start of numba
# `compiler` optimises once, after linking, so numba need not.
_SETTINGS = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "0"}


def build(jobs: dict[str, Job]) -> Iterator[tuple[str, bytes]]:
    """Object code for each source or function; empty where it cannot be lowered."""
    sources = {}
    for symbol, job in jobs.items():
        try:
            sources[symbol] = job if isinstance(job, str) else lower(*job)
        except Unsupported:
            yield symbol, b""
    if not sources:
        return
    if len(sources) >= _JOBS_PER_PROCESS:
        print(f"compiling {len(sources)} functions; this happens only once", file=sys.stderr)
    count = min(CORES, 8, len(sources) // _JOBS_PER_PROCESS + 1)
    idle: SimpleQueue[subprocess.Popen[str]] = SimpleQueue()

    def compile_one(symbol: str) -> tuple[str, bytes]:
        child = idle.get()
        try:
            assert child.stdin
            assert child.stdout
            request = json.dumps({"symbol": symbol, "source": sources[symbol]})
            print(request, file=child.stdin, flush=True)
            if not (reply := child.stdout.readline()):
                raise RuntimeError(f"the compiler failed on:\n{sources[symbol]}")
            return symbol, bytes.fromhex(reply)
        finally:
            idle.put(child)

    with ExitStack() as stack:
        children = [stack.enter_context(_start_compiler()) for _ in range(count)]
        pool = stack.enter_context(ThreadPoolExecutor(count))
        for child in children:
            idle.put(child)
            stack.callback(child.kill)
        yield from pool.map(compile_one, sources)


def _start_compiler() -> subprocess.Popen[str]:
    # The child must import this very package, wherever it was imported from.
    path = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "synth.enumerator.native.compiler"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | _SETTINGS | {"PYTHONPATH": path},
        start_new_session=True,  # Ctrl-C is for the parent to handle
    )
