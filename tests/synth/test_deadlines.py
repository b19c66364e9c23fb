"""A timeout holds whatever users' Python does, and names what was running."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import synth
from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget
from synth.lang.types import INT

pytestmark = pytest.mark.usefixtures("real_clock")


def spin(value):
    while True:
        try:  # noqa: SIM105
            value = value + value[:0] if isinstance(value, str) else value
        except Exception:
            pass


def sleep(value):
    time.sleep(3600)


def backtrack(value):
    return re.match("(a*)*b", "a" * 100)


def solve_with(function, type, examples):
    library = synth.Library() | synth.primitive(type, name="stuck")(function)
    with pytest.raises(synth.NotFound, match="the primitive stuck was still running") as caught:
        synth.solve(examples, library=library, timeout=0.3)
    assert caught.value.reason == "timeout"


@pytest.mark.parametrize("function", [spin, sleep, backtrack])
def test_a_primitive_that_never_returns(function):
    solve_with(function, "Int -> Int", [(1, 20), (2, 7)])
    solve_with(function, "String -> String", [("a", "xy"), ("b", "z")])


def test_away_from_the_main_thread():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(solve_with, spin, "Int -> Int", [(1, 20), (2, 7)]).result()


def test_on_the_enumerators_own_threads():
    library = synth.Library() | synth.primitive("Int -> Int", name="stuck")(spin)
    bank = Bank(library, [INT], [(n,) for n in range(5000)], [INT])
    bank.level(INT, 1)
    bank.budget = Budget(0.3)
    with pytest.raises(synth.Stopped, match="primitive stuck"), bank.budget.enforced():
        bank.level(INT, 2)


@pytest.mark.parametrize(
    "predicate",
    [r"f 1 > 3 && sum (map (\x -> f x) [1..3000000]) == 7", lambda f: f(1) > 3 and spin(0)],
)
def test_a_costly_predicate(predicate):
    with pytest.raises(synth.NotFound, match="the predicate was still running"):
        synth.solve(predicate, "Int -> Int", timeout=0.5)


def command(tmp_path, body, *words):
    source = f"import itertools, synth\n@synth.primitive('Int -> Int')\ndef stuck(n):\n    {body}\n"
    (tmp_path / "own.py").write_text(source)
    words = [sys.executable, "-m", "synth", *words, "--primitives", tmp_path / "own.py"]
    return subprocess.run([*words, "--timeout", "1"], capture_output=True, text=True, timeout=300)


def test_a_batch_goes_on(tmp_path):
    tasks = [
        {"name": "first", "type": "Int -> Int", "examples": [[[77777], 20], [[2], 7], [[5], 1]]},
        {"name": "second", "type": "Int -> Int", "examples": [[[1], 1], [[2], 2], [[9], 9]]},
    ]
    (path := tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    body = "while n == 77777: pass"
    first, second, _ = command(tmp_path, body, "batch", path, "--jobs", "1").stdout.splitlines()
    assert first == "first: unsolved (timeout: the primitive stuck was still running)"
    assert second.startswith(r"second: \x -> x  -- confidence")


def test_a_command_ends_even_if_nothing_can_interrupt_it(tmp_path):
    ended = command(tmp_path, "return sum(itertools.count())", "solve", "1 -> 20", "2 -> 7")
    assert ended.returncode == 1
    assert "in stuck" in ended.stderr
