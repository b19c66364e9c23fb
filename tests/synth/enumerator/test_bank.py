from itertools import product

import pytest

import synth
from primitives.values import FAIL
from synth.enumerator.bank import FAILED, Bank
from synth.enumerator.budget import Budget
from synth.lang.terms import Var
from synth.lang.types import CHAR, DOUBLE, INT, STRING, list_of

INPUTS = [("ab cd",), ("",), ("xyz",)]


def starts(value, wanted):
    return wanted.startswith(value)


@pytest.fixture
def bank():
    return Bank(synth.Library.load("strings"), [STRING], INPUTS, [STRING])


def test_scans_agree_with_python(bank):
    level, wanted = bank.level(STRING, 4), ["ab cd!", "xy"]
    rows = [(row[0], row[2]) for row in level.values()]
    holds = [
        [FAILED if v is FAIL else starts(v, w) for v, w in zip(r, wanted, strict=True)]
        for r in rows
    ]
    assert level.measure(starts, wanted, STRING, [0, 2]).tolist() == holds
    chosen = [index for index, row in enumerate(holds) if row == [True, True]]
    assert chosen
    assert level.select(starts, wanted, STRING, [0, 2]).tolist() == chosen


def test_equal_values_have_equal_hashes(bank):
    level = bank.level(CHAR, 2)
    assert FAIL in level.values()[0] + level.values()[-1]
    assert level.hashes().tolist() == [bank.hashes(CHAR, row).tolist() for row in level.values()]


@pytest.mark.parametrize(("leaves", "type"), [((0, -1), INT), ("ab", CHAR), ((0.0, 2.0), DOUBLE)])
def test_values_that_differ_only_in_shape_have_different_hashes(bank, leaves, type):
    values = list(leaves)
    for longest in 1, 2, 3:
        type = list_of(type)
        values = [list(each) for n in range(longest + 1) for each in product(values, repeat=n)]
        values = ["".join(each) for each in values] if type == STRING else values
    assert len(set(bank.hashes(type, values).tolist())) == len(values) == 2380


def test_effort_stops_at_the_same_place_and_the_partial_is_a_prefix(bank):
    bank.level(STRING, 4)
    bank.budget = Budget(effort=bank.tried + 1500)
    with pytest.raises(synth.Stopped, match="effort"):
        bank.level(STRING, 6)
    assert bank.tried == bank.budget.effort
    partial = bank.partial_level(STRING, 5).values()
    bank.budget = Budget()
    assert partial
    assert bank.level(STRING, 5).values()[: len(partial)] == partial


@pytest.mark.parametrize("words", [["a" * 300, "b"], [f"{n:0100}" for n in range(100)]])
def test_limits_on_length_allow_for_what_the_inputs_hold(words):
    type = list_of(STRING)
    bank = Bank(synth.Library.load("lists"), [type], [(words,)], [type])
    assert [words[0]] in bank.level(STRING, 2).values()
    assert [words[::-1]] in bank.level(type, 2).values()


def test_nesting_can_be_bounded():
    def lambdas(max_nesting):
        bank = Bank(synth.Library.load("strings"), [STRING], INPUTS, [STRING], (), 0, max_nesting)
        level = bank.level(STRING, 4)
        return any("Lam" in repr(level.term(index)) for index in range(len(level)))

    assert lambdas(1)
    assert not lambdas(0)


def test_a_skill_runs_as_its_expansion_does():
    plain = synth.parse(r"\xs -> if null xs then 0 else head xs + foldr (\x n -> x * n) 1 xs")
    library = synth.Library.load("lists").learn([plain, plain])
    assert library.skills
    arguments = [list_of(INT)]
    inputs = [([],), ([2, 3],), ([5],)]
    bank = Bank(library, arguments, inputs, [INT])
    rows = [row for cost in range(5) for row in bank.level(INT, cost).values()]
    assert [plain(*row) for row in inputs] in rows


def test_a_level_has_the_same_values_whether_or_not_there_is_room_to_cache_them(bank):
    level = bank.level(STRING, 4)
    values = level.values()
    level.cache_values(room=3)
    assert not level.is_cached
    assert level.values() == values
    level.cache_values(room=10**6)
    assert level.is_cached
    assert level.values() == values


def test_many_texts_come_back_as_they_went_in(bank):
    texts = ["", "a", "\0é", "\ud83d\ude00", "😀 \ufeff", "\ud800"] * 50
    inputs = [(text,) for text in texts]
    assert bank.run([Var(0)], STRING, inputs) == [texts]
