import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import httpx
import psutil
import pytest

PATIENCE = 120
"""Seconds to wait for what must happen."""
UNRULY = """
import os, signal, time
import synth

@synth.primitive("String -> Int", cost=50)
def unruly(how):
    print("noise on standard output", flush=True)
    if how == "crash":
        os._exit(1)
    if how == "hang":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        open("hanging", "w").close()
        while True:
            pass
    hoard = b"x" * (300 * 2**20 * (how == "hoard"))
    while how in ("hoard", "dawdle"):
        time.sleep(0.01)
    return os.getpid() + len(hoard)
"""


class Events:
    def __init__(self, response):
        self.close = response.close
        self._lines = response.iter_lines()

    def __iter__(self):
        return self

    def __next__(self):
        return json.loads(next(self._lines))


class Server:
    """`synth serve` on a free port of this machine, with the primitive `unruly`.

    By default its time limit is so long that a worker comes free only if a job is cancelled.
    """

    def __init__(self, make_folder, *options):
        self.folder = make_folder("server")
        (self.folder / "unruly.py").write_text(UNRULY)
        command = [sys.executable, "-m", "synth", "serve", "--port", "0", "--workers", "1"]
        command += ["--timeout", "600", "--primitives", "unruly.py", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=self.folder)
        self.url = self.process.stdout.readline().strip()
        self.client = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=PATIENCE)

    def workers(self):
        return set(psutil.Process(self.process.pid).children())

    @contextmanager
    def stream(self, path, **job):
        with self.client.stream("POST", f"api/{path}", json=job) as response:
            yield Events(response)

    def ask(self, path, **job):
        with self.stream(path, **job) as events:
            return list(events)

    @contextmanager
    def dawdling(self):
        """Keeps a worker busy until the stream is closed."""
        with self.stream("search", text='unruly "dawdle"') as events:
            assert "query" in (event["event"] for event in events)
            yield events

    @staticmethod
    def wait_until(holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    return partial(Server, tmp_path_factory.mktemp)


@pytest.fixture(scope="session")
def server(serve):
    with serve("--workers", "2", "--allow-host", "Lab.example") as running:
        yield running


@pytest.fixture(scope="session")
def hopeless():
    return 'length (f "a" :: String) == 977 && null (f "a")'
