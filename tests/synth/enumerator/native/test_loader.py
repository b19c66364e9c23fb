"""Results are the same whether code is compiled, loaded from the cache or run by Python."""

import os
import runpy
import subprocess
import sys

import pytest

from synth.enumerator.native import loader, translate
from synth.lang.types import INT, arrow

SCRIPT = r"""
import synth
for type, library in ("[Int] -> [Int]", "lists"), ("String -> Double", "default"):
    print(*synth.enumerate(type, library, max_cost=4), sep="\n")
halve = synth.primitive("(Int -> Int) -> Int -> Int", name="halve")(lambda f, n: f(n) // 2)
print(*synth.enumerate("Int -> Int", synth.Library() | halve, max_cost=5))
print(synth.solve('f "abcde" 2 == "de" && f "xyz" 1 == "z"', timeout=600))
"""


def run(script=SCRIPT, **settings):
    command, environment = [sys.executable, "-c", script], os.environ | settings
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


@pytest.fixture(scope="module")
def compiled():
    return run().stdout


def test_python_gives_what_machine_code_does(compiled):
    assert len(compiled.splitlines()) > 50
    assert run(MAGICSYNTH_COMPILE="0").stdout == compiled


def test_a_machine_that_cannot_compile_gets_an_answer_and_one_warning(tmp_path):
    script = "import sys, synth; sys.modules['llvmlite'] = None\n"
    script += "print(synth.enumerate('[a] -> [a]', 'lists')[2])"
    result = run(script, MAGICSYNTH_CACHE=str(tmp_path))
    assert result.stdout == "\\xs -> reverse xs\n"
    assert result.stderr.count("compiling failed") == 1


def test_a_second_run_compiles_nothing(compiled):
    assert run(f"{SCRIPT}import sys; assert '{translate.__name__}' not in sys.modules").stdout


def test_a_function_whose_file_has_changed_is_not_compiled_from_it(tmp_path, capsys):
    path = tmp_path / "edited.py"
    path.write_text("def step(n):\n    return n + 17\n")
    step = runpy.run_path(path)["step"]
    path.write_text("def step(n):\n    return n + 18\n")
    assert loader.load(step, arrow(INT, INT)) == 0
    assert "has changed" in capsys.readouterr().err
