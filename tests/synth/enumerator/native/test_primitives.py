"""Each shipped primitive does the same compiled as in the reference evaluator."""

import pytest

from primitives import BUILTINS
from synth.enumerator.bank import Bank
from synth.enumerator.native.operations import machine_code
from synth.enumerator.probes import sample_inputs
from synth.lang.evaluate import Limits, evaluate
from synth.lang.parse import scheme_of
from synth.lang.terms import Ref, Var, abstract, apply
from synth.lang.types import CHAR, INT, STRING, signature, variables
from synth.lang.unify import substitute
from synth.library import Library

# These build so much that the compiled path gives up on long lists sooner.
EXPLOSIVE = {"permutations", "subsequences"}
SEARCHED = sorted(
    {each for name in ("default", "strings") for each in Library.load(name).definitions},
    key=repr,
)


@pytest.fixture(scope="module", autouse=True)
def _compiled_together():
    machine_code(BUILTINS)


def instances(primitive):
    type = scheme_of(primitive).type
    return {substitute(type, dict.fromkeys(variables(type), each)) for each in (INT, CHAR, STRING)}


def disagreements(primitive, type, inputs):
    parameters, result = signature(type)
    call = apply(Ref(primitive), *[Var(index) for index in reversed(range(len(parameters)))])
    bank = Bank(Library(), parameters, inputs, [result])
    reference = evaluate(abstract(call, len(parameters)), type, Limits(bank.memo.max_length))
    (compiled,) = bank.run([call], result, inputs)
    expected = [reference(*row) if parameters else reference for row in inputs]
    return [each for each in zip(inputs, compiled, expected, strict=True) if each[1] != each[2]]


@pytest.mark.parametrize("primitive", BUILTINS, ids=lambda each: each.name)
def test_compiled_agrees_with_reference(primitive):
    for type in instances(primitive):
        parameters, _ = signature(type)
        inputs = sample_inputs(parameters, 30, seed=1)
        if primitive.name in EXPLOSIVE:
            inputs = [row for row in inputs if len(row[0]) < 5]
        assert disagreements(primitive, type, inputs) == []


@pytest.mark.parametrize("text", ["Ünï çödé\u2003ß", " İǅ\x85\ud800 ", "１２", "-12", "😀 a"])
def test_text_beyond_ascii(text):
    for primitive in BUILTINS:
        type = scheme_of(primitive).type
        inputs = {(STRING,): [(text,)], (CHAR,): [(character,) for character in text]}
        if signature(type)[0] in inputs and not variables(type):
            assert disagreements(primitive, type, inputs[signature(type)[0]]) == []


def test_overflow_is_failure_on_both_paths():
    edges = [0, 1, -1, 2, 3, 2**31, -(2**31), 2**61, 2**62 - 1, 1 - 2**62]
    for primitive in BUILTINS:
        if primitive.type == "Int -> Int -> Int" and primitive.name != "^":
            pairs = [(x, y) for x in edges for y in edges]
            assert disagreements(primitive, scheme_of(primitive).type, pairs) == [], primitive.name


def test_what_is_searched_by_default_is_compiled():
    in_python = [
        p.name for p, code in zip(SEARCHED, machine_code(SEARCHED), strict=True) if not code
    ]
    assert len(in_python) <= 4, in_python
