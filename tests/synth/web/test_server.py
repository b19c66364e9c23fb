"""A real server: what it refuses, and how it shares and replaces its workers."""

import socket
import sys
from contextlib import suppress

import psutil
import pytest

from synth.cli import main
from synth.web.jobs import MAX_BODY

JSON = {"Content-Type": "application/json"}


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
        ({"Host": "lab.example:80"}, 200),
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


def test_a_heavy_search_blocks_nothing_and_ends_with_its_connection(server, hopeless):
    with server.stream("search", text=hopeless) as heavy:
        assert "query" in (event["event"] for event in heavy)
        assert value(server, "6 * 7") == "42"
        with server.dawdling():
            tried = server.ask("try", program="succ", type="Int -> Int", arguments=["1"])
            assert tried[0]["value"] == "2"
            heavy.close()
            assert value(server, "1 + 1") == "2"


def test_jobs_in_a_row_go_to_one_worker_which_may_have_their_file_parsed(server):
    # An earlier test's job may still be ending.
    server.wait_until(lambda: len({value(server, 'unruly "pid"') for _ in range(4)}) == 1)


@pytest.fixture(scope="module")
def narrow(serve):
    with serve("--queue", "1", "--memory", "256") as running:
        yield running


def pid(server):
    """Of the only worker that searches."""
    return int(value(server, 'unruly "pid"'))


def test_the_queue_is_bounded_and_a_cancelled_job_leaves_its_worker_warm(narrow):
    before = pid(narrow)
    with narrow.dawdling() as first, narrow.stream("search", text="1 + 1") as second:
        assert next(second) == {"event": "queued", "ahead": 0}
        assert narrow.client.post("api/search", json={"text": "1"}).status_code == 503
        first.close()
        assert [event["value"] for event in second if "value" in event] == ["2"]
    assert pid(narrow) == before


@pytest.mark.parametrize(("how", "reason"), [("hoard", "memory"), ("crash", "crash")])
def test_a_worker_that_overruns_or_dies_is_replaced(narrow, how, reason):
    before = pid(narrow)
    assert narrow.ask("search", text=f'unruly "{how}"')[-1]["reason"] == reason
    assert pid(narrow) != before


def test_a_worker_that_ignores_a_cancellation_is_replaced(narrow):
    before = pid(narrow)
    with narrow.stream("search", text='unruly "hang"'):
        narrow.wait_until((narrow.folder / "hanging").exists)
    assert pid(narrow) != before


def test_a_worker_that_dies_idle_is_replaced_before_any_request(narrow):
    worker, before = psutil.Process(pid(narrow)), narrow.workers()
    worker.kill()
    narrow.wait_until(lambda: narrow.workers() - before)
    assert value(narrow, "1 + 1") == "2"


def test_a_job_that_a_dying_worker_never_began_goes_to_the_next(narrow):
    worker = psutil.Process(pid(narrow))
    worker.suspend()  # so that the server takes it for alive, and hands it the job
    narrow.wait_until(lambda: worker.status() == psutil.STATUS_STOPPED)
    with narrow.stream("search", text="1 + 1") as events:
        narrow.client.get("")
        worker.kill()
        assert list(events)[-2:] == [{"event": "value", "value": "2"}, {"event": "done"}]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_job_is_stopped_at_the_time_limit_and_no_worker_outlives_a_killed_server(serve):
    with serve("--timeout", "0.01") as server:
        workers = server.workers()
        assert server.ask("search", text='unruly "dawdle"')[-1]["reason"] == "timeout"
        with server.stream("try", program="unruly", type="String -> Int", arguments=["dawdle"]):
            server.process.kill()
            server.wait_until(lambda: all(map(has_ended, workers)))


def test_a_server_that_is_told_to_stop_ends_its_replies_and_its_workers(serve):
    with serve() as server, server.dawdling() as events:
        workers = server.workers()
        server.process.terminate()
        assert next(events)["reason"] == "stopping"
        server.wait_until(lambda: all(map(has_ended, workers)))


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "choose another --host or --port" in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "synth.web.server", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve"]) == 2
    assert '".[web]"' in capsys.readouterr().err
