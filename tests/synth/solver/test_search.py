"""What `solve` and `solutions` promise, whatever way the answer is found."""

import math
import random
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth.enumerator import budget
from synth.lang.parse import parse_type
from synth.library.file import read_library
from synth.solver.measures import magnitude
from synth.solver.pruning import specialised
from synth.solver.search import Search
from synth.spec.specify import specify

NOISE = [("qwhv", "Zx81k"), ("ploe", "7tRm"), ("mnas", "Ju0pq2"), ("ciwd", "Wy5"), ("kef", "B9oL3")]


def library(*lines):
    return synth.Library(read_library("\n".join(f"0 {line}" for line in lines), "test", ()))


def test_an_answer_has_its_type_and_cost_and_parses_back():
    program = synth.solve([("abcde", 2, "de"), ("xyz", 1, "z")])
    assert program("hello", 3) == "llo"
    assert str(program.type) == "String -> Int -> String"
    assert program.cost == synth.parse(str(program)).cost == 4


def test_a_predicate_that_gives_no_examples_is_tried_on_programs():
    program = synth.solve(lambda f: all(f(n) > 2 * n for n in range(5)), type="Int -> Int")
    assert all(program(n) > 2 * n for n in range(5))


def test_a_predicate_beside_examples_is_obeyed():
    program = synth.solve("f 2 == 4 && f 3 > 6")
    assert program(2) == 4
    assert program(3) > 6


def test_forbidden_outputs_are_avoided():
    assert synth.solve([(2, 4)], forbidden=[(3, 6)])(3) != 6
    assert synth.solve([(2, 4)], forbidden=[(3, 9)])(3) != 9


def test_a_program_that_is_defined_on_the_unlabelled_inputs_wins():
    examples = [("ab cd", "cd"), ("x yz", "yz")]
    assert synth.solve(examples, unlabelled=["p q", "", "r s"]).attempt("") == ""


def test_outputs_of_a_like_shape_win():
    examples = [("id 42", "42"), ("no 7", "7")]
    assert synth.solve(examples, unlabelled=["ab 13 x", "cd 5 y"])("ab 13 x") == "13"


def test_an_unlabelled_input_outside_the_first_few_counts_too():
    others = [f"w{n} z{n}" for n in range(30)]
    program = synth.solve([("a1 b2", "b2"), ("c3 d4", "d4")], unlabelled=[*others, ""])
    assert program.attempt("") == ""


def test_one_odd_example_among_a_thousand_is_met():
    chance = random.Random(0)
    inputs = [[chance.randrange(1, 99) for _ in range(chance.randrange(1, 6))] for _ in range(999)]
    examples = [(xs, xs[1:]) for xs in [*inputs, []]]
    program = synth.solve(examples)
    assert all(program(xs) == ys for xs, ys in examples)
    assert program.cost == 3


def test_a_rule_beats_a_table():
    program = synth.solve([(1, 20), (2, 37), (5, 88)])
    assert program(10) == 173


def test_two_examples_get_a_rule_or_nothing():
    phones = [("5551234567", "555-123-4567"), ("2025550199", "202-555-0199")]
    assert synth.solve(phones, effort=300_000)("9087654321") == "908-765-4321"
    with pytest.raises(synth.NotFound):
        synth.solve(NOISE[:2], effort=300_000, timeout=60)


def test_a_flag_may_choose_between_constants():
    assert synth.solve([(True, "yes"), (False, "no")], effort=200_000)(True) == "yes"


def test_noise_gets_no_table():
    with pytest.raises(synth.NotFound):
        synth.solve(NOISE, effort=400_000, timeout=60)


def test_without_literals_only_the_library_has_constants():
    with pytest.raises(synth.NotFound):
        synth.solve([("a", "a~q"), ("bc", "bc~q")], literals=False, effort=100_000, timeout=60)


def test_text_in_any_script():
    program = synth.solve([("Ада Лавлейс", "Лавлейс・А"), ("山田 太郎", "太郎・山")])
    assert program("😀x yz") == "yz・😀"


def test_a_detour_through_another_type_is_taken_in_the_end():
    digits = library("show", "read", "reverse", "(+)", "1 :: Int")
    assert synth.solve([(123, 321), (45, 54)], library=digits)(907) == 709


def test_a_library_of_many_types_is_not_multiplied_out(shared):
    many = synth.Library.load(shared / "libraries" / "magichaskeller_primitives.txt")
    assert len(specialised(many, parse_type("String -> Int -> String"))) <= len(many)
    assert synth.solve('f "abc" 2 == "aabbcc"', library=many, effort=300_000)("xy", 3) == "xxxyyy"


def test_the_same_effort_gives_the_same_search():
    def outcome():
        search = Search(specify(NOISE), synth.Library.of(None), timeout=60, effort=150_000)
        with pytest.raises(synth.NotFound) as caught:
            search.best()
        return caught.value.reason, search.tried

    reason, tried = outcome()
    assert (reason, tried) == outcome()
    assert reason == "effort"
    assert 150_000 <= tried < 200_000


@pytest.mark.usefixtures("real_clock")
def test_a_timeout_says_so():
    with pytest.raises(synth.NotFound, match="before the timeout") as caught:
        synth.solve(NOISE, timeout=0.2)
    assert caught.value.reason == "timeout"


def test_a_memory_budget_says_so():
    with pytest.raises(synth.NotFound) as caught:
        synth.solve(NOISE, memory=2**20, timeout=60)
    assert caught.value.reason == "memory"


def test_a_finite_library_is_exhausted():
    with pytest.raises(synth.NotFound) as caught:
        synth.solve([("abc", "b"), ("de", "f")], library=library("reverse"), timeout=60)
    assert caught.value.reason == "exhausted"


def test_a_contradiction_is_named():
    with pytest.raises(synth.NotFound, match="examples 1 and 3") as caught:
        synth.solve([("a", "b"), ("c", "d"), ("a", "c")])
    assert caught.value.reason == "contradiction"


def test_the_nearest_program_comes_with_the_examples_that_it_misses():
    examples = [("abc", "cba"), ("hello", "olleh"), ("xy", "yx"), ("pqr", "Zk7")]
    with pytest.raises(synth.NotFound, match='f "pqr" == "Zk7"') as caught:
        synth.solve(examples, library=library("reverse", "(++)"), literals=False, effort=50_000)
    assert caught.value.nearest("abcd") == "dcba"
    assert [example.inputs for example in caught.value.misses] == [("pqr",)]


@pytest.mark.parametrize("limit", [{"timeout": 0}, {"timeout": "9"}, {"effort": -1}, {"memory": 0}])
def test_bad_limits_are_refused(limit):
    with pytest.raises(synth.InputError, match=next(iter(limit))):
        synth.solve([(1, 2)], **limit)


def test_a_guide_rewrites_the_costs():
    def shun(name):
        return lambda spec, library: library.with_costs(
            [9 if name in repr(each.term) else each.cost for each in library.components]
        )

    ends = library("head", "last")
    assert synth.solve([("aba", "a")], "String -> Char", ends, guide=shun("head"))("xy") == "y"
    assert synth.solve([("aba", "a")], "String -> Char", ends, guide=shun("last"))("xy") == "x"


def test_solutions_start_with_the_answer_and_differ_in_behaviour():
    examples = [("ab cd", "cd")]
    programs = list(islice(synth.solutions(examples), 6))
    assert programs[0] == synth.solve(examples)
    assert all(program("ab cd") == "cd" for program in programs)
    for at, program in enumerate(programs):
        for earlier in programs[:at]:
            assert synth.exemplify(earlier, program, like=[("ab cd",)]) is not None


def test_solutions_end_when_the_library_does():
    programs = synth.solutions([("aba", "aba"), ("c", "c")], library=library("reverse"), timeout=60)
    assert sorted(program("xy") for program in programs) == ["xy", "yx"]


def test_the_clock_stops_between_solutions(monkeypatch):
    programs = synth.solutions([("ab cd", "cd")], timeout=30)
    next(programs)
    clock = budget.clock
    monkeypatch.setattr(budget, "clock", lambda: clock() + 100)
    assert len(list(islice(programs, 8))) == 8


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.text("ab -", max_size=6), st.text("ab-", max_size=4)), min_size=1, max_size=4
    )
)
def test_any_answer_fits_its_examples(examples):
    try:
        program = synth.solve(examples, "String -> String", effort=30_000, timeout=60)
    except synth.NotFound as failure:
        assert failure.reason in ("effort", "contradiction", "coincidence")  # noqa: PT017
    else:
        assert [program(text) for text, _ in examples] == [output for _, output in examples]


def test_solutions_can_be_sliced_without_disturbing_the_iteration():
    programs = synth.solutions([("ab cd", "cd")])
    first = next(programs)
    assert programs[:3] == [first, programs[1], programs[2]]
    assert next(programs) == programs[1] != first


def test_a_double_that_deduction_asks_for_may_be_out_of_range():
    keys = [magnitude(value, 0) for value in (-math.inf, -1.0, math.nan, 1.0, math.inf)]
    assert keys == sorted(set(keys))
