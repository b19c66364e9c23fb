import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import httpx
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = int(os.environ.get("TEST_PATIENCE", 120))
"""Seconds to wait for what must happen."""
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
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


class User:
    """What a person does on the page. Rows go by their numbers, and columns by their titles."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=1000 * PATIENCE)

    def cell(self, title, row):
        return self.page.get_by_label(f"{title}, row {row}", exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def grid(self):
        """The rows that are drawn, less the empty ones."""
        script = "rows => rows.map(row => [...row.querySelectorAll('textarea')].map(f => f.value))"
        return list(filter(any, self.page.locator("#body [role=row]").evaluate_all(script)))

    def type(self, keys):
        for run in re.split("(\t)", keys):
            self.page.keyboard.press("Tab") if run == "\t" else self.page.keyboard.type(run)

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("ControlOrMeta+V")

    def ask(self, text):
        self.page.get_by_role("radio", name="Predicate").check()
        self.page.get_by_role("textbox", name="Predicate").fill(text)
        self.page.keyboard.press("Enter")

    def open(self, path):
        self.page.locator("#open-table-file").set_input_files(path)

    def downloaded(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value

    def copied(self, control):
        """What a click puts on the clipboard."""
        self.page.evaluate("navigator.clipboard.writeText('nothing')")
        control.click()
        read = partial(self.page.evaluate, "navigator.clipboard.readText()")
        Server.wait_until(lambda: read() != "nothing")
        return read()


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(playwright):
    if (path := shutil.which("chromium")) is None:
        pytest.skip("there is no chromium on PATH")
    with playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS) as browser:
        yield browser


@pytest.fixture
def context(chromium):
    with chromium.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        yield context


@pytest.fixture
def user(context, server):
    """Any error in a script, breach of the security policy or outside request fails the test."""
    faults = []
    page = context.new_page()
    user = User(page)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda each: server.url in each.url or faults.append(each.url))
    page.goto(server.url)
    expect(user.cell("Input", 1)).to_be_focused()
    yield user
    assert [fault for fault in faults if "Failed to load resource" not in str(fault)] == []


@pytest.fixture
def page(user):
    return user.page
