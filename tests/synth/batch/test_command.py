import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from primitives.values import Just, Nothing
from synth import Library
from synth.cli import main
from synth.formats.tasks import read_tasks
from synth.spec.specify import specify

LIBRARY = "0 reverse :: [Int] -> [Int]\n0 tail :: [Int] -> [Int]\n0 sort :: [Int] -> [Int]\n"
INPUTS = [[3, 1, 4, 2, 9, 5, 7], [8, 6, 7, 5, 3, 0, 9, 1]]


def task(name, function):
    examples = [[[xs], function(xs)] for xs in INPUTS]
    return json.dumps({"name": name, "type": "[Int] -> [Int]", "examples": examples})


TASKS = [
    task("backwards", lambda xs: xs[::-1]),
    task("descending", lambda xs: sorted(xs)[::-1]),
    task("inner", lambda xs: xs[1:-1]),
    task("rest sorted", lambda xs: sorted(xs[1:])),
]
DOUBLED = task("doubled", lambda xs: [2 * x for x in xs])
HOPELESS = json.dumps({"name": "hopeless", "examples": [[[[1]], [2]], [[[1]], [3]]]})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.lib").write_text(LIBRARY)
    return tmp_path


def command(folder, lines, *options):
    (folder / "tasks.jsonl").write_text("\n".join(lines))
    usual = ["--library", "small.lib", "--out", "out.jsonl", "--timeout", "600"]
    return ["batch", "tasks.jsonl", *usual, *options]


def results(folder):
    return [json.loads(line) for line in (folder / "out.jsonl").read_text().splitlines()]


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", *arguments], text=True, **options)


def test_bad_lines_are_reported_and_the_rest_go_on(folder, capsys):
    mistyped = '{"type": "Int -> Int", "examples": [[["a"], 1]]}'
    lines = [TASKS[0], "{oops", "", '{"examples": [[1, 2]]}', mistyped, TASKS[1], HOPELESS]
    assert main(command(folder, lines)) == 2
    output = capsys.readouterr()
    assert [n for n in range(1, 8) if f"tasks.jsonl, line {n}:" in output.err] == [2, 4, 5]
    assert "backwards: reverse" in output.out.replace("\\xs -> ", "")
    assert output.out.endswith("solved 2 of 6, 3 invalid, 1 unsolved\n")


def test_a_killed_run_resumes_without_redoing_or_losing_a_task(folder):
    arguments = command(folder, TASKS)
    with start("synth", *arguments, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.kill()
    before = results(folder)
    assert before
    with open("out.jsonl", "a") as file:
        file.write('{"version": 1, "name": "desc')
    assert main(arguments) == 0
    after = results(folder)
    assert after[: len(before)] == before
    assert sorted(result["name"] for result in after) == [json.loads(t)["name"] for t in TASKS]


def test_learning_is_saved_and_a_rerun_repeats_nothing(folder):
    arguments = command(folder, [*TASKS, HOPELESS], "--learn", "--save", "new.lib")
    assert main(arguments) == 1
    first, library = results(folder), Library.load("new.lib")
    assert [result["round"] for result in first] == [1] * 5 + [2]
    assert library.skills
    assert main(arguments) == 1
    assert (results(folder), Library.load("new.lib")) == (first, library)


def test_a_task_that_timed_out_is_tried_again_only_with_more_time(folder):
    for timeout, attempts in ("0.02", 1), ("0.01", 1), ("0.03", 2):
        assert main(command(folder, [DOUBLED], "--timeout", timeout)) == 1
        assert [result["reason"] for result in results(folder)] == ["timeout"] * attempts


def test_workers_get_the_users_primitives(folder):
    (folder / "mine.py").write_text(
        "import synth\n\n@synth.primitive('[Int] -> [Int]')\n"
        "def twice(xs):\n    return [2 * x for x in xs]\n"
    )
    assert main(command(folder, [DOUBLED], "--primitives", "mine.py")) == 0
    assert "twice" in results(folder)[0]["program"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "tasks.jsonl"], "named twice"),
        (["--out", "small.lib"], "small.lib, line 1: this is not a version 2 result"),
        (["--learn", "--save", "tasks.jsonl"], "named twice"),
        (["--learn", "--save", "nowhere/new.lib"], "a folder that exists"),
        (["--save", "small.lib"], "--save needs --learn"),
        (["--timeout", "nan"], "positive number"),
        (["--jobs", "0"], "from 1 to 256"),
    ],
)
def test_bad_options_harm_no_file(folder, capsys, options, message):
    assert main(command(folder, TASKS, *options)) == 2
    assert message in capsys.readouterr().err
    assert (folder / "small.lib").read_text() == LIBRARY
    assert (folder / "tasks.jsonl").read_text() == "\n".join(TASKS)


def test_types_supply_what_json_lacks(folder):
    examples = [[[[[1, True]]], 1], [[[]], None]]
    line = json.dumps({"name": None, "Type": "[(Int, Bool)] -> Maybe Int", "examples": examples})
    (folder / "tasks.jsonl").write_bytes(f"\ufeff\r\n{line}\r\n".encode())
    [read], complaints = read_tasks("tasks.jsonl")
    assert (read.name, complaints) == ("line 2", [])
    examples = specify(read.examples, read.type).examples
    assert [(*each.inputs, each.output) for each in examples] == [
        ([(1, True)], Just(1)),
        ([], Nothing),
    ]


def test_one_json_list_of_tasks_will_do(folder):
    (folder / "tasks.json").write_text(json.dumps([json.loads(TASKS[0]), 7], indent=2))
    [read], [complaint] = read_tasks("tasks.json")
    assert read.examples == tuple((xs, xs[::-1]) for xs in INPUTS)
    assert complaint.startswith("tasks.json, task 2: expected")


def test_a_cluster_that_loses_a_worker_loses_no_task(folder):
    distributed = pytest.importorskip("distributed")
    # The first worker to call this primitive dies in the middle of its task.
    (folder / "mine.py").write_text(
        "import os, synth\n\n@synth.primitive('[Int] -> [Int]')\n"
        "def twice(xs):\n"
        "    try:\n        os.mkdir('died')\n"
        "    except FileExistsError:\n        return [2 * x for x in xs]\n"
        "    os._exit(1)\n"
    )
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with ExitStack() as stack:
        cluster = stack.enter_context(distributed.LocalCluster(n_workers=0, **local))
        address, workers = cluster.scheduler_address, []
        for _ in range(2):
            options = ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
            options += ["--dashboard-address=127.0.0.1:0"]
            workers.append(stack.enter_context(start("dask", "worker", address, *options)))
            stack.callback(workers[-1].kill)
        cluster.wait_for_workers(2, timeout=120)
        lines = [*TASKS, DOUBLED]
        assert main(command(folder, lines, "--scheduler", address, "--primitives", "mine.py")) == 0
    assert (folder / "died").exists()
    assert [result["status"] for result in results(folder)] == ["solved"] * 5


def test_save_replaces_a_library_but_no_other_file(folder):
    (folder / "notes.txt").write_text("keep me")
    assert main(command(folder, TASKS[:1], "--learn", "--save", "notes.txt")) == 2
    assert (folder / "notes.txt").read_text() == "keep me"
    for _ in range(2):
        assert main(command(folder, TASKS[:1], "--learn", "--save", "learned.lib")) == 0
