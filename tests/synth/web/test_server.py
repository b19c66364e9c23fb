"""A real server: what it refuses, and how it shares and replaces its workers."""

import socket
import sys

import psutil
import pytest

from synth.cli import main
from synth.web.jobs import MAX_BODY

JSON = {"Content-Type": "application/json"}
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
    hoard = b"x" * (300 * 2**20 * (how == "hoard"))
    while how in ("hang", "hoard", "dawdle"):
        time.sleep(0.01)
    return os.getpid() + len(hoard)
"""


def value(server, text):
    *_, last, done = server.ask("search", text=text)
    assert done == {"event": "done"}
    return last["value"]


def test_the_page_is_on_this_machine_and_may_load_nothing_from_outside(server):
    assert server.url.startswith("http://127.0.0.1:")
    policy = server.client.get("").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_its_own_page_may_ask(server, headers, status):
    response = server.client.post("api/search", content='{"text": "1"}', headers=JSON | headers)
    assert response.status_code == status


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b"[" * 10**5, b'{"text": 1}', b'{"rows": ["a"]}', b'{"\\ud800": 1}'],
    ids=lambda body: repr(body[:16]),
)
def test_a_malformed_request_is_explained(server, body):
    response = server.client.post("api/search", content=body, headers=JSON)
    assert response.status_code == 400
    assert "cannot be read" in response.json()["message"]


def test_size_is_limited_even_where_none_is_declared(server):
    chunks = iter([b" " * MAX_BODY, b"{}"])
    assert server.client.post("api/search", content=chunks, headers=JSON).status_code == 413


def test_heavy_searches_block_nothing_and_end_with_their_connection(server, hopeless):
    workers = server.workers()
    with server.stream("search", text=hopeless) as first:
        assert "query" in (event["event"] for event in first)
        assert value(server, "6 * 7") == "42"
        with server.stream("search", text=hopeless) as second:
            assert "query" in (event["event"] for event in second)
            tried = server.ask("try", program="succ", type="Int -> Int", arguments=["1"])
            assert tried[0]["value"] == "2"
            with server.stream("search", text="1 + 1") as third:
                assert next(third) == {"event": "queued", "ahead": 0}
                assert server.client.post("api/search", json={"text": "1"}).status_code == 503
                second.close()
                assert [event["value"] for event in third if "value" in event] == ["2"]
    assert server.workers() == workers


@pytest.fixture(scope="module")
def strict(serve, tmp_path_factory):
    (file := tmp_path_factory.mktemp("strict") / "unruly.py").write_text(UNRULY)
    limits = ["--workers", "1", "--timeout", "0.1", "--memory", "256"]
    with serve(*limits, "--primitives", str(file), "--allow-host", "Lab.example") as running:
        yield running


def test_a_further_name_can_be_allowed(strict):
    assert strict.client.get("", headers={"Host": "lab.example:80"}).status_code == 200


def test_a_search_that_runs_out_of_time_says_how_far_it_came(strict, hopeless):
    last = strict.ask("search", text=hopeless)[-1]
    assert last["reason"] == "timeout"
    assert "candidates tried" in last["message"]


@pytest.mark.parametrize(
    ("how", "reason", "replaced"),
    [
        ("dawdle", "timeout", False),
        ("hang", "timeout", True),
        ("hoard", "memory", True),
        ("crash", "crash", True),
    ],
)
def test_a_worker_is_held_to_its_limits(strict, how, reason, replaced):
    before = value(strict, 'unruly "pid"')
    assert strict.ask("search", text=f'unruly "{how}"')[-1]["reason"] == reason
    assert (value(strict, 'unruly "pid"') != before) == replaced


def test_a_worker_that_dies_idle_costs_no_request(strict):
    worker = psutil.Process(int(value(strict, 'unruly "pid"')))
    worker.kill()
    worker.wait(30)
    assert value(strict, "1 + 1") == "2"


def test_a_job_that_a_dying_worker_never_began_goes_to_the_next(serve):
    with serve("--workers", "1", "--timeout", "600") as server:
        workers = server.workers()
        for worker in workers:
            worker.suspend()  # so that the server takes it for alive, and hands it the job
        with server.stream("search", text="1 + 1") as events:
            server.client.get("")
            for worker in workers:
                worker.kill()
            assert list(events)[-2:] == [{"event": "value", "value": "2"}, {"event": "done"}]


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_no_worker_outlives_the_server(serve, hopeless, how):
    with (
        serve("--workers", "1", "--timeout", "600") as server,
        server.stream("search", text=hopeless) as events,
    ):
        assert next(events)["event"] == "query"
        workers = server.workers()
        getattr(server.process, how)()
        _, left = psutil.wait_procs(workers, timeout=5)
        assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
        if how == "terminate":
            assert next(events)["reason"] == "stopping"


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "choose another --host or --port" in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "synth.web.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve"]) == 2
    assert '".[web]"' in capsys.readouterr().err
