import json
import os
import subprocess
import sys

import pytest

from primitives.values import Just, Nothing
from synth.cli import main
from synth.errors import InputError
from synth.formats.examples import read_specification
from synth.lang.parse import parse_type


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(words), *capsys.readouterr())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Pat O'Hara -> O'Hara", '"a b" -> b'], [("Pat O'Hara", "O'Hara"), ("a b", "b")]),
        (['"abc", 2 -> "bc"'], [("abc", 2, "bc")]),
        (["[1,234] -> [True]"], [([1, 234], [True])]),
        (["1,234 -> 1234", "007 -> 7"], [("1,234", 1234), ("007", 7)]),
        (["12 -> 1", "ab -> a"], [("12", "1"), ("ab", "a")]),
        (["+44 → 44"], [("+44", 44)]),
        (["0x1F -> 01.02", "1_000 -> 3 # of them"], [("0x1F", "01.02"), ("1_000", "3 # of them")]),
        (["[true] -> FALSE", "[] -> true"], [([True], False), ([], True)]),
        (['"true", 1e-07 -> -.5'], [("true", 1e-07, -0.5)]),
        (["{a} -> ...", "() -> 1-2"], [("{a}", "..."), ("()", "1-2")]),
        (["ab -> b; cd -> d", "e;f -> f;"], [("ab", "b"), ("cd", "d"), ("e;f", "f;")]),
        ([r"C:\dir -> dir", "a::b -> b"], [(r"C:\dir", "dir"), ("a::b", "b")]),
        (['"a->b" -> "b"'], [("a->b", "b")]),
        (['f "a->b" == "b"'], 'f "a->b" == "b"'),
        ([r"f (\x -> x) 1 == 1"], r"f (\x -> x) 1 == 1"),
    ],
)
def test_words(words, expected):
    assert read_specification(words) == expected


def test_a_type_makes_digits_text():
    assert read_specification(["12 -> 1"], parse_type("String -> String")) == [("12", "1")]


def test_files(tmp_path):
    (tmp_path / "my examples.txt").write_bytes(b"\xef\xbb\xbf# two\r\nab -> b\r\n\r\n#c -> c\r\n")
    (tmp_path / "e.JSON").write_text('[["ab", 1, "b"]]')
    (tmp_path / "bad.txt").write_text("ab -> b\ncd d\n")
    assert read_specification([str(tmp_path / "my examples.txt")]) == [("ab", "b"), ("#c", "c")]
    assert read_specification([str(tmp_path / "e.JSON")]) == [("ab", 1, "b")]
    with pytest.raises(InputError, match="'cd d' has no"):
        read_specification([str(tmp_path / "bad.txt")])


def test_a_piped_file_reads_as_a_saved_one():
    command = [sys.executable, "-m", "synth", "check", "tail", "-"]
    piped = "\ufeffab -> b\r\néd -> d\r\n".encode()
    assert subprocess.check_output(command, input=piped) == b"passed\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_of_error(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "synth", "--help"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_solve_prints_an_answer_that_check_passes(run):
    spec = ["abc -> cba", "xy -> yx"]
    status, out, _ = run("solve", *spec)
    assert status == 0
    assert run("check", out.strip(), *spec)[:2] == (0, "passed\n")


@pytest.mark.parametrize(
    "words", [["-1->1", "--timeout", "9", "-5 -> 5", "3->3"], ["--", "-1->1", "-5->5", "3->3"]]
)
def test_examples_may_stand_among_options_and_start_with_a_minus(run, words):
    assert run("solve", *words)[:2] == (0, "\\n -> abs n\n")


def test_a_wrong_command_or_option_gets_a_short_hint(run):
    assert run("slove") == (2, "", "error: there is no command 'slove'; did you mean 'solve'?\n")
    assert "`synth solve --help`" in run("solve", "a -> b", "--jsn")[2]
    assert "-n: expected a whole number from 1" in run("solve", "a -> b", "-n", "x")[2]
    assert run("--version")[1].startswith("magicsynth 0.")


def test_solve_exports_python(run):
    scope = {}
    exec(run("solve", 'f "abcde" 2 == "de" && f "xyz" 1 == "z"', "--python")[1], scope)
    assert scope["f"]("hello", 3) == "llo"


def test_several_answers_come_with_inputs_that_tell_them_apart(run):
    _, out, err = run("solve", "2 -> 4", "-n", "3")
    assert len(set(out.splitlines())) == 3
    assert "they differ on f " in err


def test_failure_as_text_and_as_json(run):
    status, out, err = run("solve", "a -> 1", "a -> 2")
    assert (status, out) == (1, "")
    assert "examples 1 and 2" in err
    status, out, _ = run("solve", "a -> 1", "a -> 2", "--json", "-n", "2")
    assert (status, json.loads(out)["not_found"]["reason"]) == (1, "contradiction")


def test_check_names_what_is_missed(run):
    status, out, _ = run("check", "tail", "abc -> bc", "xy -> x", '"" -> ""')
    assert status == 1
    assert out.splitlines() == [
        'example 2: f "xy" == "x", but the program gives "y"',
        'example 3: f "" == "", but the program is undefined',
        "failed",
    ]
    assert "predicate is false" in run("check", "negate", "f 2 > f 1")[1]
    assert "has type Bool -> Bool" in run("check", "not", "1 -> 2")[2]


def test_a_maybe_may_be_typed_as_it_is_printed():
    assert read_specification(["[1] -> Just 1", "[] -> Nothing"]) == [([1], Just(1)), ([], Nothing)]
    assert read_specification(["a -> Just so", "b -> Nothing"]) == [
        ("a", "Just so"),
        ("b", "Nothing"),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["f -1 == 1"], "needs parentheses"),
        (["[1, 2] -> 3", "[4, 5 -> 9"], "brackets of '[4, 5' do not match"),
        (['{"a": 1} -> 1', '{"b": 2 -> 2'], "do not match"),
        (["[1, 2] -> 3", "[4 5] -> 9"], "'[4 5]' is not well formed"),
        (['1, ["a"] -> 1', "2, [“b”] -> 2"], "is not well formed"),
        (['{"a": 1, "a": 2} -> 3'], "has the key 'a' twice"),
        (["abc => cba"], "write an example as"),
        (["table.csv"], "synth fill"),
    ],
)
def test_a_slip_is_not_read_as_another_problem(run, words, message):
    status, _, error = run("solve", *words)
    assert status == 2
    assert message in error


def test_text_with_brackets_stays_text():
    rows = read_specification(["[1] -> a", "[x] y -> b", "see [2] -> c"])
    assert [given for given, _ in rows] == ["[1]", "[x] y", "see [2]"]


@pytest.mark.parametrize(
    ("program", "examples"),
    [
        (r"\t n -> heightT t + n", ['N "a, (" L, 2 -> 3', "L, -4 -> -4"]),
        (r'\t -> if isL t then "no leaf" else "x"', ["L -> no leaf", 'N "" L -> x']),
        (r"\s -> [N s L]", ['ab -> [N "ab" L]']),
        ("words", ['L M -> ["L", "M"]']),
    ],
)
def test_examples_may_use_declared_constructors(run, tmp_path, program, examples):
    (library := tmp_path / "t.lib").write_text("data T = L | N String T")
    assert run("check", program, *examples, "--library", str(library))[0] == 0


def test_a_saved_predicate_may_run_over_lines(tmp_path):
    (path := tmp_path / "wish.txt").write_text(
        "f 1 == 2 &&\n  f 2 == 3\n  -- more\n  || f 0 == 1\nf 5 > 1"
    )
    assert read_specification([str(path)]) == "(f 1 == 2 && f 2 == 3 || f 0 == 1)\n&& (f 5 > 1)"
