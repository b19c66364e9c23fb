"""A program that fits by chance pays for it, and the one that was meant does not."""

import pytest

import synth
from synth.solver.features import Behaviour
from synth.solver.invariants import Invariants
from synth.spec.specify import specify


@pytest.mark.parametrize(
    ("examples", "meant", "lucky"),
    [
        (
            [([3, 9, 4], [3, 4]), ([7, 1, 2, 5], [1, 2, 5]), ([2, 4, 8, 6], [2, 4, 6])],
            r"\xs -> deleteAll (maximum xs) xs",
            r"\xs -> init (sort xs)",
        ),
        (
            [("John Smith", "John"), ("Mary Evans", "Mary")],
            r"\s -> head (words s)",
            r"\s -> take 4 s",
        ),
    ],
)
def test_what_the_examples_share_is_expected_elsewhere(examples, meant, lucky):
    spec = specify(examples)
    meant, lucky = (synth.parse(f"({each}) :: {spec.type}") for each in (meant, lucky))
    assert spec.accepts(lucky)
    invariants = Invariants(spec.examples)
    assert invariants.surprise(meant) < 0.5 < invariants.surprise(lucky)


def test_an_argument_that_is_mentioned_but_never_matters_is_unused():
    spec = specify([("a", "one", "ONE"), ("b", "two", "TWO"), ("c", "six", "SIX"), ("d", "", "")])
    plain, planted = (
        synth.parse(rf"(\t s -> {body}) :: {spec.type}")
        for body in ("upper s", 'upper (replace "?" t s)')
    )
    for each in (plain, planted):
        assert Behaviour(spec).features(each, [])["unused arguments"] == 1
