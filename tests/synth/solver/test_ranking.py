"""A program that fits by chance pays for it, and the one that was meant does not."""

import pytest

import synth
from synth.solver.habits import Habits
from synth.solver.ranking import Ranking
from synth.solver.units import mixtures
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
    habits = Habits(spec.examples)
    assert habits.penalty(meant) < 0.5 < habits.penalty(lucky)


@pytest.mark.parametrize(
    ("program", "count"),
    [
        (r"\xs -> xs !! minimum xs", 1),
        (r"\xs -> drop (2 + last xs) xs", 1),
        (r"\xs -> length xs `elem` xs", 1),
        (r"\xs -> sort xs !! (length xs `div` 2)", 0),
        (r"\xs -> removeAt (index (maximum xs) xs) xs", 0),
        (r"\n -> replicate n n", 0),
    ],
)
def test_places_and_items_are_told_apart(program, count):
    assert mixtures(synth.parse(program).term) == count


def test_an_argument_that_is_mentioned_but_never_matters_is_unused():
    spec = specify([("a", "one", "ONE"), ("b", "two", "TWO"), ("c", "six", "SIX"), ("d", "", "")])
    plain, planted = (
        synth.parse(rf"(\t s -> {body}) :: {spec.type}")
        for body in ("upper s", 'upper (replace "?" t s)')
    )
    penalties = [Ranking(spec).penalty(each, each.term.body.body, []) for each in (plain, planted)]
    assert penalties[1] >= penalties[0] > 3
