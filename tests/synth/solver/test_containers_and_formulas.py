"""Rules for maps, tables and formulas."""

import math
from random import Random

import pytest

import synth
from primitives.logic import nearly_equal

chance = Random(0)
WORDS = ["".join(chance.choices("abcdeABC", k=chance.randint(3, 9))) for _ in range(60)]
LISTS = [[chance.randint(1, 30) for _ in range(chance.randint(2, 5))] for _ in range(12)]
NUMBERS = [[chance.randint(1, 400) for _ in range(5)] for _ in range(30)]
TABLES = [dict(zip(WORDS[at:], each, strict=False)) for at, each in enumerate(LISTS)]
POINTS = dict(zip("abcde", (1, 3, 7, 2, 10), strict=True))


def singly(values):
    return [(each,) for each in values]


TASKS = {
    "polynomial": (lambda n: n * (n + 1) * (4 * n - 1) // 6, singly(range(3, 13))),
    "multiple of pi": (lambda r, h: math.pi * r * r * (h + r / 3), [n[:2] for n in NUMBERS[:9]]),
    "least of five": (min, NUMBERS),
    "residue": (lambda xs: sum(xs) % 37 + 11, singly(NUMBERS[:12])),
    "sequence": (lambda n: [7 * i * i + 3 for i in range(1, n // 2 + 1)], singly(range(3, 14))),
    "translation": (lambda s: s.translate(str.maketrans("abd", "x-a")), singly(WORDS[:8])),
    "scores": (lambda s: sum(POINTS[c] for c in s.lower()), singly(WORDS)),
    "values changed": (lambda d: {k: 7 * v + 13 for k, v in d.items()}, singly(TABLES)),
    "values sifted": (lambda d: {k: v for k, v in d.items() if v % 3 == 1}, singly(TABLES)),
    "keys in another order": (lambda xs: {x: xs.count(x) for x in sorted(xs)}, singly(LISTS)),
    "pairs that pass": (
        lambda xs: sum(x < y for i, x in enumerate(xs) for y in xs[:i]),
        singly([*LISTS, *([n % 30 for n in each] for each in NUMBERS)]),
    ),
    "pairs": (lambda xs: sum(x * y for i, x in enumerate(xs) for y in xs[:i]), singly(LISTS)),
}


@pytest.mark.parametrize("name", TASKS)
def test_it_is_found_and_right_on_unseen_inputs(name):
    function, inputs = TASKS[name]
    examples = [(*each, function(*each)) for each in inputs]
    program = synth.solve(examples[:-2], effort=2_000_000, timeout=120)
    assert all(nearly_equal(program(*each[:-1]), each[-1]) for each in examples[-2:]), program


def test_a_line_that_is_a_lambda_is_written_out():
    program = synth.solve([(each, sorted({*each})) for each in [[3, 1, 3, 2], *LISTS]])
    assert "let" not in str(program)


def test_a_map_is_taken_apart_into_pairs_though_no_example_has_one():
    maps = [{"ab": 1, "b": 2}, {"xy": 5}, {"k": 3, "mo": 9, "z": 4}]
    examples = [(each, {value: key for key, value in each.items()}) for each in maps]
    program = synth.solve(examples, effort=500_000, timeout=60)
    assert program({"one": 7, "two": -1}) == {7: "one", -1: "two"}
