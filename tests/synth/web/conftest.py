import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import psutil
import pytest


class Events:
    def __init__(self, response):
        self.close = response.close
        self._lines = response.iter_lines()

    def __iter__(self):
        return self

    def __next__(self):
        return json.loads(next(self._lines))


class Server:
    """`synth serve` on a free port of this machine."""

    def __init__(self, *options):
        command = [sys.executable, "-m", "synth", "serve", "--port", "0", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=30)

    def workers(self):
        return set(psutil.Process(self.process.pid).children())

    @contextmanager
    def stream(self, path, **job):
        with self.client.stream("POST", f"api/{path}", json=job) as response:
            yield Events(response)

    def ask(self, path, **job):
        with self.stream(path, **job) as events:
            return list(events)


@pytest.fixture(scope="session")
def serve():
    return Server


@pytest.fixture(scope="session")
def server():
    """Its time limit is so long that a worker comes free only if a search is cancelled."""
    with Server("--workers", "2", "--queue", "1", "--timeout", "600") as running:
        yield running


@pytest.fixture(scope="session")
def hopeless():
    return 'length (f "a" :: String) == 977 && null (f "a")'
