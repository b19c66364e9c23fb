"""Each way of working back from the outputs, on a program beyond the bank's reach."""

import random
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from primitives import BUILTINS
from primitives.inverse import Except, Inverse, undo
from primitives.inverses import inverses_of
from primitives.values import FAIL
from synth.cost.model import MODEL
from synth.enumerator.probes import sample_inputs
from synth.lang.evaluate import evaluate
from synth.lang.parse import scheme_of
from synth.lang.terms import Ref, subterms
from synth.lang.types import CHAR, INT, signature, variables
from synth.lang.unify import substitute
from synth.library.file import read_library
from synth.solver import scheduler
from synth.solver.goal import roundest

EFFORT = 2_500_000


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    """Only reach is tested here, so the first fit will do, and the look for a better is short."""
    monkeypatch.setattr(scheduler, "_DOUBTED", 2)
    monkeypatch.setitem(MODEL.thresholds, "answer", 0)


ON_LISTS = {
    "concatenation": lambda xs: [9, 3, *xs, xs[0], 77],
    "a constant list": lambda xs: [11, 19, 24, 33, 42, 5, 82],
    "items by position": lambda xs: [xs[2], xs[1], 40, xs[4], *xs[5:]],
    "map and a line": lambda xs: [x // 4 * 7 + 15 for x in xs],
    "map with a branch": lambda xs: [0 if x < 30 else x for x in xs],
    "map that sees the list": lambda xs: [x - min(xs) + 12 for x in xs],
    "map by index": lambda xs: [x + 13 * i for i, x in enumerate(xs)],
    "filter by two tests": lambda xs: [x for x in xs if 20 <= x < 70],
    "concatMap": lambda xs: [y for x in xs for y in (x, 55, x)],
    "scan": lambda xs: [max(xs[: i + 1]) for i in range(len(xs))],
    "sort by a key": lambda xs: sorted(xs, key=lambda x: x % 3),
    "a total of neighbours": lambda xs: max(a * b for a, b in pairwise(xs)),
    "a count": lambda xs: [sum(x > 60 for x in xs)],
    "filter by index": lambda xs: [x for i, x in enumerate(xs) if i % 3 != 2],
    "insertion": lambda xs: [*xs[:3], xs[0] + xs[-1], *xs[3:]],
    "a choice inside": lambda xs: [xs[0], 81 if len(xs) < 7 else 52, *xs[1:]],
}


@pytest.mark.parametrize("name", ON_LISTS)
def test_lists(name):
    chance = random.Random(1)
    inputs = [chance.choices(range(5, 100, 10), k=chance.randint(5, 8)) for _ in range(30)]
    examples = [(xs, ON_LISTS[name](xs)) for xs in inputs]
    program = synth.solve(examples[:20], effort=EFFORT, timeout=60)
    assert [program(xs) for xs, _ in examples[20:]] == [ys for _, ys in examples[20:]], str(program)


def some_scores(chance):
    names = chance.sample(
        ["ox", "red", "fig", "tree", "lamp", "stone", "river"], chance.randint(3, 6)
    )
    return [(name, chance.randrange(100)) for name in names]


ON_RECORDS = {
    "one field, in the order of another": lambda rows: [
        name for name, _ in sorted(rows, key=lambda row: row[1])
    ],
    "one field, by a test of another": lambda rows: [name for name, n in rows if n > 40],
    "a sum over those that pass": lambda rows: sum(len(name) for name, n in rows if n % 2),
    "a join of a part for each": lambda rows: "&".join(f"{name}={n}" for name, n in rows),
}


@pytest.mark.parametrize("name", ON_RECORDS)
def test_records(name):
    chance = random.Random(1)
    examples = [(rows, ON_RECORDS[name](rows)) for rows in map(some_scores, [chance] * 20)]
    program = synth.solve(examples[:10], effort=EFFORT, timeout=60)
    assert [program(xs) for xs, _ in examples[10:]] == [ys for _, ys in examples[10:]], str(program)


@pytest.mark.parametrize(
    ("examples", "answer"),
    [
        ([(0.0, 32.0), (36.6, 97.88), (-7.5, 18.5)], r"\x -> 1.8 * x + 32.0"),
        ([(50.0, 10.0), (75.0, 23.888889), (1.0, -17.222222)], r"\x -> (x - 32.0) / 1.8"),
        ([([1.5, 7.0], [3.81, 17.78]), ([0.3], [0.762])], r"\xs -> map (2.54 *) xs"),
        (
            [(["ox", "red", "fig"], "'ox', 'red', 'fig'"), (["a", "bc"], "'a', 'bc'")],
            r"""\ws -> "'" ++ intercalate "', '" ws ++ "'" """.strip(),
        ),
    ],
)
def test_constants_are_as_a_person_would_write_them(examples, answer):
    assert str(synth.solve(examples, effort=EFFORT, timeout=60)) == answer


TOTALS = {
    "a choice by a key": lambda xs, n: min(xs, key=lambda x: abs(x - n)),
    "a multiple and a rest": lambda xs, n: 37 * max(xs) + xs[1] * n,
}


@pytest.mark.parametrize("name", TOTALS)
def test_one_number_from_a_list(name):
    chance = random.Random(1)
    inputs = [(chance.sample(range(99), 5), chance.randrange(99)) for _ in range(30)]
    examples = [(*each, TOTALS[name](*each)) for each in inputs]
    program = synth.solve(examples[:12], effort=EFFORT, timeout=60, min_confidence=0.5)
    assert [program(*each) for each in inputs] == [each[-1] for each in examples], str(program)


def test_a_sort_key_beside_a_character():
    examples = [("a", "banana", "aaabnn"), ("z", "zebraz", "zzebra"), ("o", "foot", "ooft")]
    predicate = " && ".join(f'f \'{c}\' "{s}" == "{y}"' for c, s, y in examples)
    assert synth.solve(predicate, effort=EFFORT, timeout=60)("l", "hello") == "llheo"


def test_a_field_of_the_record_with_a_key():
    prices = [("ox", 310), ("fig", 27), ("lamp", 145), ("tree", 82)]
    examples = [("fig", prices, 27), ("ox", [("red", 5), ("a", 3), ("ox", 961)], 961)]
    examples += [("lamp", prices[2:], 145), ("tree", prices, 82)]
    assert synth.solve(examples, effort=EFFORT, timeout=60)("b", [("b", 7), ("c", 1)]) == 7


def test_records_of_three_fields():
    examples = [(("Ada", "Byron", 36), "Byron, Ada (36)"), (("Al", "Ek", 41), "Ek, Al (41)")]
    assert synth.solve(examples, effort=EFFORT, timeout=60)(("Jo", "Li", 7)) == "Li, Jo (7)"


def test_a_map_over_long_lists_takes_little_effort():
    lists = [random.Random(size).choices(range(1000), k=size) for size in (5000, 4000, 4500)]
    program = synth.solve(
        [(xs, [3 * x + 7 for x in xs]) for xs in lists], effort=200_000, timeout=60
    )
    assert program([1, -5]) == [10, -8]


def library(*lines, primitives=()):
    text = "\n".join(f"0 {line}" for line in lines)
    return synth.Library(read_library(text, "test", primitives))


SMT = ("(++)", "strSubstr", "strIndexOf", "strReplace", "length", "(+)", "(-)", "0", "1", '""')


def test_substrings_between_computed_positions():
    examples = [
        ("ab-cde-f", "f/cde"),
        ("wxyz-q-rs", "rs/q"),
        ("a-bb-cccc", "cccc/bb"),
        ("-xyzzy-mno", "mno/xyzzy"),
    ]
    program = synth.solve(
        examples, library=library(*SMT, '"-"', '"/"'), literals=False, effort=EFFORT, timeout=60
    )
    assert all(program(text) == output for text, output in examples)
    assert program.cost > 15


def test_a_chain_of_deletions_is_found_by_stepping_stones():
    texts = ["8.1-45<6>", "<97>6-5.4", "1-2>3<.45", ".7<<7-7>", "12345"]
    examples = [(text, "".join(filter(str.isdigit, text))) for text in texts]
    marks = library("strReplace", '""', '"."', '"-"', '"<"', '">"')
    program = synth.solve(examples, library=marks, literals=False, effort=EFFORT, timeout=60)
    assert program("<1>-2.3<") == "123"


def test_cases_on_a_word():
    examples = [
        ("up cat", "CAT"), ("up horse", "HORSE"), ("up newt", "NEWT"),
        ("back dog", "god"), ("back mouse", "esuom"), ("back fly", "ylf"),
        ("twice ox", "oxox"), ("twice eel", "eeleel"), ("twice lion", "lionlion"),
    ]  # fmt: skip
    program = synth.solve(examples, effort=EFFORT, timeout=60)
    assert [program(f"{word} goat") for word in ("up", "back", "twice")] == [
        "GOAT",
        "taog",
        "goatgoat",
    ]


def test_a_fold_stands_in_for_a_missing_primitive():
    small = library("foldr", "[]", "(:)", "iF", "elem", "not")
    examples = [([1, 2, 1, 3], [2, 1, 3]), ([5, 5, 4], [5, 4]), ([7, 8, 9, 8, 7], [9, 8, 7])]
    assert synth.solve(examples, library=small, effort=EFFORT, timeout=60)([4, 6, 4]) == [6, 4]


def test_deduction_keeps_to_the_library():
    narrow = library("(:) :: Char -> String -> String", "reverse", "drop 1")
    program = synth.solve([("abc", "<<[ba"), ("wxyz", "<<[yxw")], library=narrow)
    assert program("pq") == "<<[p"
    assert {part.definition.name for part in subterms(program.term) if isinstance(part, Ref)} == {
        ":",
        "reverse",
        "drop",
    }


def shifted(text, by):
    return "".join(chr(ord(char) + by * at) for at, char in enumerate(text))


def cipher(inverse):
    return synth.primitive("String -> String", name="cipher", inverse=inverse)(
        lambda text: shifted(text, 7)
    )


SECRETS = [(name, shifted(f"Dear {name}, welcome", 7)) for name in ("Ann", "Robert", "Li")]


def test_a_users_inverse_reaches_what_the_bank_cannot():
    undone = cipher(undo(lambda output: [shifted(output, -7)]))
    program = synth.solve(SECRETS, library=library("(++)") | undone, effort=300_000, timeout=60)
    assert program("Zoe") == shifted("Dear Zoe, welcome", 7)
    with pytest.raises(synth.NotFound):
        synth.solve(SECRETS, library=library("(++)") | cipher(None), effort=300_000, timeout=60)


@pytest.mark.parametrize(
    "wrong", [lambda output: [output], lambda output: 1 / 0, lambda output: None]
)
def test_a_wrong_inverse_gives_no_wrong_answer(wrong):
    with pytest.raises(synth.NotFound):
        synth.solve(
            SECRETS, library=library("(++)") | cipher(undo(wrong)), effort=100_000, timeout=60
        )


@pytest.mark.parametrize("wrong", [lambda output: output, lambda output: [len(output)]])
def test_an_ill_typed_inverse_is_named(wrong):
    with pytest.raises(synth.InputError, match="the inverse of cipher"):
        synth.solve(SECRETS, library=library("(++)") | cipher(undo(wrong)))


def some(allowed, actual):
    if isinstance(allowed, Except):
        return [] if actual in allowed.values else [actual]
    if isinstance(allowed, range):
        return [end for end in (*allowed[:1], *allowed[-1:]) if abs(end) < 1000]
    return allowed[:4]


FIRST_ORDER = [
    pytest.param(builtin, inverse, id=f"{builtin.name} {builtin.type} {at}")
    for builtin in BUILTINS
    for at, inverse in enumerate(inverses_of(builtin))
    if isinstance(inverse, Inverse) and "Double" not in builtin.type
]


@pytest.mark.parametrize(("builtin", "inverse"), FIRST_ORDER)
def test_what_a_shipped_inverse_allows_gives_the_output(builtin, inverse):
    type = scheme_of(builtin).type
    item = CHAR if builtin.name == "intercalate" else INT
    type = substitute(type, dict.fromkeys(variables(type), item))
    function = evaluate(Ref(builtin), type)
    checked = 0
    for arguments in sample_inputs(signature(type)[0], 150, like=[]):
        output, guessed = function(*arguments), {at: arguments[at] for at in sorted(inverse.given)}
        if output is FAIL or not all(
            fits(guessed[at], output) for at, fits in inverse.given.items() if fits
        ):
            continue
        try:
            alloweds = inverse.function(output, *guessed.values())
        except (ValueError, IndexError, TypeError):
            continue
        unknown = [at for at in range(len(arguments)) if at not in guessed]
        options = [
            some(allowed, arguments[at])
            for at, allowed in zip(unknown, alloweds or [[]] * len(unknown), strict=True)
        ]
        for choice in product(*options):
            found = guessed | dict(zip(unknown, choice, strict=True))
            assert function(*(found[at] for at in sorted(found))) == output, (arguments, found)
            checked += 1
    assert checked


@given(st.integers(-500, 500), st.integers(0, 300))
def test_the_roundest_number_is_in_its_range(low, width):
    assert low <= roundest(low, low + width) <= low + width


def test_the_roundest_number():
    assert [roundest(47, 53), roundest(21, 29), roundest(-3, 8), roundest(6, 8)] == [50, 25, 0, 7]
