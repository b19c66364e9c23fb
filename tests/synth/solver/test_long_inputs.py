"""Long examples are solved on short stand-ins, and the answer still meets them whole."""

from itertools import pairwise
from random import Random

import pytest

import synth
from synth.solver.shrinking import shrunk
from synth.spec.specify import specify

WORDS = "ox red fig tree lamp stone river orange window harbour".split()  # noqa: SIM905


def numbers(chance):
    return [chance.randrange(-999, 9999) for _ in range(chance.randint(200, 300))]


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(200, 300)))


def examples(draw, rule):
    inputs = [draw(Random(seed)) for seed in range(3)]
    return [(each, rule(each)) for each in inputs]


@pytest.mark.parametrize(
    ("draw", "rule"),
    [
        (numbers, lambda xs: [3 * x for x in xs]),
        (numbers, lambda xs: [b - a for a, b in pairwise(xs)]),
        (numbers, lambda xs: [0, *(i * x for i, x in enumerate(xs))]),
        (numbers, lambda xs: [x - min(xs) for x in xs]),
        (numbers, lambda xs: [-x for x in reversed(xs)]),
        (numbers, lambda xs: [y for x in xs for y in (x, 1)]),
        (numbers, lambda xs: sorted(x for x in xs if x % 2)),
        (numbers, lambda xs: sorted(xs)[:2]),
        (sentence, lambda s: "".join(f"{word[0]}." for word in s.split())),
        (sentence, lambda s: s.title().replace(" ", "")),
        (sentence, lambda s: " ".join(word for word in s.split() if "o" in word)),
        (sentence, lambda s: f"<{s.split()[1]}|{s.split()[-1]}>"),
    ],
)
def test_some_stand_ins_are_short_and_follow_the_rule(draw, rule):
    given = examples(draw, rule)
    [first, *_] = (
        spec.examples[0]
        for spec in shrunk(specify(given))
        if all(rule(*each.inputs) == each.output for each in spec.examples)
    )
    assert len(first.inputs[0]) < len(given[0][0]) / 10


def test_an_answer_found_on_stand_ins_meets_the_long_examples():
    given = examples(sentence, lambda s: s.replace(" ", ";") + "!")
    assert synth.solve(given, effort=250_000)("a b c") == "a;b;c!"


def test_what_fits_only_the_stand_ins_is_no_answer():
    given = examples(numbers, lambda xs: [*xs[:180], 7 * xs[180] + 1, *xs[181:]])
    with pytest.raises(synth.NotFound):
        synth.solve(given, literals=False, effort=10_000)


def test_a_total_of_lists_too_long_for_columns():
    given = examples(numbers, lambda xs: sum(x * x for x in xs))
    assert synth.solve(given, effort=1_000_000)([1, 2, 5]) == 30


@pytest.mark.parametrize("size", [5, 300])
def test_lists_as_sets_at_any_length(size):
    chance = Random(size)
    xs, ys = ([[chance.randrange(size)] for _ in range(size)] for _ in range(2))
    nub = [x for i, x in enumerate(xs) if x not in xs[:i]]
    rest = [x for i, x in enumerate(xs) if xs[:i].count(x) >= ys.count(x)]
    both = synth.parse(r"\xs ys -> [nub xs, intersect xs ys, union ys xs, xs \\ ys]")
    assert both(xs, ys) == [
        nub,
        [x for x in xs if x in ys],
        ys + [x for x in nub if x not in ys],
        rest,
    ]
