import pickle

import pytest
from hypothesis import given

from primitives.primitive import primitive
from primitives.values import FAIL
from synth import Failure, InputError, Just, Left, Library, Nothing, Program, Right, parse
from synth.lang.core import eta_long
from synth.lang.evaluate import Limits, evaluate
from synth.lang.parse import parse_type
from synth.lang.values import freeze, type_of
from tests.synth.lang.random_programs import cases


def using(*primitives):
    library = Library.load("strings")
    for each in primitives:
        library |= each
    return library


@pytest.mark.parametrize(
    "text",
    [
        "head []",
        "1 `div` 0",
        "10 ^ 3999 * 10",
        "1e308 * 10",
        "length [head []]",
        "length (map head [[]])",
        "if head [] then 1 else 1",
    ],
)
def test_failure_is_a_value(text):
    assert parse(text).attempt() is FAIL
    with pytest.raises(Failure, match="is undefined"):
        parse(text)()


@pytest.mark.parametrize(
    "text",
    [
        "if True then True else head []",
        "not (False && head [])",
        "True || head []",
        "let x = head [] in True",
        r"(\f -> f (head [])) (\_ -> True)",
        "null (map (const (head [] + 1)) [])",
        "null (filter (== head []) [])",
    ],
)
def test_what_is_not_needed_cannot_fail(text):
    assert parse(text)() is True


def test_work_is_skipped_or_shared():
    calls = []
    library = using(primitive("Int -> Int", name="noted")(lambda n: calls.append(n) or n))
    text = r"\xs -> let y = noted 1 in if y == y then map (+ noted 2) xs else [noted 3]"
    assert parse(text, library)([1, 2, 3]) == [3, 4, 5]
    assert calls == [1, 2]


def test_limits_apply_to_each_call_afresh():
    count = parse(r"\n -> map succ [1 .. n]")
    by_fuel = evaluate(count.term, count.type, Limits(fuel=3))
    assert [by_fuel(n) for n in (3, 4, 3)] == [[2, 3, 4], FAIL, [2, 3, 4]]
    by_length = evaluate(count.term, count.type, Limits(length=2))
    assert [by_length(n) for n in (3, 2)] == [FAIL, [2, 3]]


def test_functions_are_values():
    assert parse("foldr (.) id [(+ 1), (* 2)]")(5) == 11
    assert parse("head (zipWith (+) [1] [2] : [])")() == [3]
    [halve] = parse("map (flip div) [2]")()
    [fail] = parse("map (flip div) [0]")()
    assert (halve(9), fail(9)) == (4, FAIL)
    twice = parse(r"\f x -> f (f x)")
    assert twice(str.upper, "a") == "A"
    assert twice.attempt(lambda _: FAIL, 1) is FAIL


@pytest.mark.parametrize(
    ("text", "arguments", "result"),
    [
        (r"\xs -> sort xs ++ xs", ["ba"], "abba"),
        (r"\xs -> sort xs ++ xs", [[2, 1]], [1, 2, 2, 1]),
        (r"\xs -> sort xs ++ xs", [["b"]], ["b", "b"]),
        ("(:)", ["a", "bc"], "abc"),
        ("(:)", ["a", []], ["a"]),
        ("(++)", [[], "a"], "a"),
        ("concat", [["ab", "c"]], "abc"),
        ("unzip", [[("a", 1)]], (["a"], [1])),
        ("subsequences", ["ab"], ["", "a", "b", "ab"]),
        ("sqrt", [4], 2.0),
        ("reverse", [range(2)], [1, 0]),
    ],
)
def test_a_call_takes_the_type_of_its_arguments(text, arguments, result):
    assert repr(parse(text)(*arguments)) == repr(result)


def test_one_program_serves_many_types():
    twice = parse(r"\xs -> sort (xs ++ xs)")
    assert [twice("a"), twice([1]), twice("b"), twice(["c"])] == ["aa", [1, 1], "bb", ["c", "c"]]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("take", [1], "takes 2 arguments, not 1"),
        ("take", ["1", "a"], "argument 1: expected Int, but got '1'"),
        ("take", [1, 5], "argument 2: expected"),
        ("succ", [True], "expected Int"),
        ("succ", [10**5000], "limit"),
        ("sqrt", [float("nan")], "expected Double"),
        ("toUpper", ["ab"], "expected Char"),
        ("words", [None], "expected String"),
        ("sum", [[1, "a"]], "expected Int, but got 'a'"),
        ("id", [object()], "not a value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_arguments_are_checked_at_the_door(text, arguments, message):
    with pytest.raises(InputError, match=message):
        parse(text).attempt(*arguments)


def test_a_primitive_cannot_change_its_arguments():
    library = using(primitive("[[Int]] -> Int", name="pop")(lambda rows: rows[0].pop()))
    rows = [[1, 2]]
    assert parse(r"\r -> (pop r, pop r, r)", library)(rows) == (2, 2, [[1, 2]])
    assert rows == [[1, 2]]


@pytest.mark.parametrize("result", [None, 1, ["a"], ("a",), b"a"])
def test_a_primitive_that_returns_the_wrong_type_fails(result):
    program = parse("wrong 1", using(primitive("Int -> String", name="wrong")(lambda _: result)))
    with pytest.raises(Failure, match="expected String"):
        program()


@given(cases)
def test_expansion_and_eta_keep_behaviour(case):
    program, inputs = case
    long = Program(eta_long(program.term, program.type), program.type, 1)
    for row in inputs:
        assert program.expanded().attempt(*row) == long.attempt(*row) == program.attempt(*row)


def test_programs_are_equal_up_to_eta_and_can_be_pickled():
    program = parse(r"\s -> map (\c -> toUpper c) s")
    assert program("a") == "A"
    assert program == parse("map toUpper") != parse("map toLower")
    copy = pickle.loads(pickle.dumps(program))
    assert (copy, copy.cost, copy("b")) == (program, 4, "B")


@pytest.mark.parametrize(
    ("values", "type"),
    [
        (["a"], "String"),
        ([[], [[]], [[1, 2.5]]], "[[Double]]"),
        ([([], Nothing)], "([a], Maybe b)"),
        ([Left(True), Right(Just(()))], "Either Bool (Maybe ())"),
    ],
)
def test_the_type_of_values(values, type):
    assert type_of(*values) == parse_type(type)


def test_frozen_values_hash_by_content():
    assert len({freeze(v) for v in ([Just([1])], [Just([1])], [Just([])], [Nothing])}) == 3


def test_a_repeated_call_is_made_once_and_only_if_needed():
    calls = []
    library = using(primitive("Int -> Int", name="noted")(lambda n: calls.append(n) or n))
    program = parse(r"\n -> if n < 0 then 0 else noted (n + 1) * noted (n + 1)", library)
    assert (program(-5), program(2), calls) == (0, 9, [3])
