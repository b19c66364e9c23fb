"""Input that is deep, huge or made to be slow gets a refusal that names the limit."""

import pytest

from synth import InputError
from synth.formats import sygus
from synth.formats.examples import read_specification
from synth.formats.tasks import read_tasks
from synth.library.file import read_library
from synth.spec.specify import specify

MANY = 20_000


def skills(body, count):
    lines = [f"0 s{n + 1} = {body.format(f's{n}')}" for n in range(count)]
    return "\n".join(["s0 = tail", *lines])


def problem(production, body="s", macros=0):
    definitions = ["s", *(body.format(f"m{n}") for n in range(macros))]
    return "".join(
        f"(define-fun m{n} ((s String)) String {text})" for n, text in enumerate(definitions)
    ) + (
        f"(synth-fun f ((x String)) String ((S String (x {production}))))"
        '(constraint (= (f "a") "b"))'
    )


LIBRARIES = {
    "200 levels": skills(r"\x -> {0} x", 300),
    "50,000 parts": skills("{0} . {0}", 60),
    "20,000 lines": "0 id\n" * (MANY + 1),
    "never closed": "0 " + '"\\' * 100_000,
}
PROBLEMS = {
    "100 deep": "(" * MANY,
    "characters": "a " * 3_000_000,
    "100 symbols": problem(f"(str.++ {'S ' * MANY})"),
    "50,000 parts": problem("(m60 S)", "({0} ({0} s))", 60),
    "100 macros": problem("S", macros=100),
    "10,000 productions": problem("1 " * MANY),
    "100 non-terminals": problem("))" + "(T Int (1))" * 100 + "(U Int (1"),
    "40 parameters": f"(synth-fun f ({'(x Int)' * 41}) Int)",
    "200 levels": problem("(m90 S)", "(str.++ s ({0} s))", 90),
}
EXAMPLES = {
    "100 arrows": "a->" * MANY,
    "limit of 40": "1, " * 600 + "1 -> 1",
    "50 levels": "[" * MANY + "]" * MANY + " -> 1",
    "1,000,000 characters": "[" + "1," * 600_000 + "] -> 1",
    "1,000,000 lines": "a -> b\n" * 1_000_001,
}
TASKS = {
    "50 levels": '{"examples": [[[' + "[" * 500 + "]" * 500 + "], 1]]}",
    "nested too deeply": "[" * MANY,
    "holds no task": "x\n" * MANY + '{"examples": [[[1], 1]]}',
}


@pytest.mark.parametrize("message", LIBRARIES)
def test_libraries(message):
    with pytest.raises(InputError, match=message):
        read_library(LIBRARIES[message], "test.lib")


@pytest.mark.parametrize("message", PROBLEMS)
def test_sygus(message):
    with pytest.raises(InputError, match=message):
        sygus.loads(PROBLEMS[message])


@pytest.mark.parametrize("message", EXAMPLES)
def test_examples(message, tmp_path):
    (path := tmp_path / "examples").write_text(EXAMPLES[message])
    with pytest.raises(InputError, match=message):
        specify(read_specification([str(path)]))


@pytest.mark.parametrize("message", TASKS)
def test_tasks(message, tmp_path):
    (path := tmp_path / "tasks").write_text(TASKS[message])
    with pytest.raises(InputError, match=message):
        read_tasks(path)
