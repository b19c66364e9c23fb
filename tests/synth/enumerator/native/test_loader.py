"""Results are the same whether code is compiled, loaded from the cache or run by Python."""

import os
import subprocess
import sys

import pytest

from synth.enumerator.native.object_cache import ObjectFile, find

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


@pytest.mark.parametrize(
    "breakage", ["sys.modules['llvmlite'] = None", "sys.executable = '/no/such/python'"]
)
def test_a_machine_that_cannot_compile_gets_an_answer_and_one_warning(breakage, tmp_path):
    script = f"import sys, synth; {breakage}; print(synth.enumerate('[a] -> [a]', 'lists')[2])"
    result = run(script, MAGICSYNTH_CACHE=str(tmp_path))
    assert result.stdout == "\\xs -> reverse xs\n"
    assert result.stderr.count("compiling failed") == 1


def test_a_second_run_compiles_nothing(compiled):
    assert run("import sys; sys.executable = None\n" + SCRIPT).stdout == compiled


@pytest.mark.parametrize("damage", [lambda _: b"", lambda code: code[:-9], bytes.swapcase])
def test_a_damaged_file_is_not_loaded(damage, tmp_path):
    file = ObjectFile(["1", "2"], b"some\nobject code")
    file.save(tmp_path)
    assert find(tmp_path, {"2", "3"}) == [file]
    assert find(tmp_path, {"3"}) == []
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert find(tmp_path, {"2"}) == []
