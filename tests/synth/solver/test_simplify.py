"""No answer holds a step that does nothing."""

import pytest

import synth
from synth.solver.simplify import respelt, shorter_forms


@pytest.mark.parametrize(
    ("padded", "plain"),
    [
        (r"\xs -> sum (filter (divides 1) xs)", r"\xs -> sum xs"),
        (r"\n m -> gcd n (max m 2)", r"\n m -> gcd n m"),
        (r"\n -> n * (2 + 3)", r"\n -> n * 5"),
    ],
)
def test_a_step_can_be_dropped_or_computed(padded, plain):
    assert synth.parse(plain).term in shorter_forms(synth.parse(padded), literals=True)


@pytest.mark.parametrize(
    ("clumsy", "plain"),
    [
        (r"\n m -> not (n < m + 1)", r"\n m -> m + 1 <= n"),
        (r"\xs -> imap (\_ n -> n + sum xs) xs", r"\xs -> map (\n -> n + sum xs) xs"),
        (str([*range(26)]), str([*range(26)])),
    ],
)
def test_an_answer_is_respelt_as_a_person_would_write_it(clumsy, plain):
    default = synth.Library.load("default")
    assert respelt(synth.parse(clumsy).term, default, literals=True) == synth.parse(plain).term


@pytest.mark.parametrize(
    "examples",
    [
        [(12, 18, 6), (35, 14, 7), (9, 28, 1), (40, 16, 8), (27, 45, 9)],
        [([4, 9, 2], 15), ([10, 3], 13), ([7, 7, 1, 5], 20)],
        [("ab cd", "Cd"), ("x yzw", "Yzw"), ("one two six", "Six")],
    ],
)
def test_no_shorter_form_of_an_answer_fits(examples):
    answer = synth.solve(examples, effort=500_000, timeout=60)
    for term in shorter_forms(answer, literals=True):
        shorter = synth.Program(term, answer.type, 0)
        assert any(shorter.attempt(*inputs) != output for *inputs, output in examples), str(shorter)
