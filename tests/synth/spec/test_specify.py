import pytest

import synth
from synth import InputError, Just, Left, Nothing, Right
from synth.solver.exemplify import differences
from synth.spec.specify import specify


def rows(spec):
    return [(*example.inputs, example.output) for example in spec.examples]


@pytest.mark.parametrize(
    ("examples", "type"),
    [
        ([("abcde", 2, "de")], "String -> Int -> String"),
        ([([], 0), ([1.5], 1)], "[Double] -> Int"),
        ([(1, 2), (2, 2.5)], "Int -> Double"),
        ([([], [])], "[Int] -> [Int]"),
        ([(Nothing, Left("a")), (Just(1), Right(True))], "Maybe Int -> Either String Bool"),
        ([((1, "a"), True)], "(Int, String) -> Bool"),
        ([([1, 3],)], "[Int]"),
    ],
)
def test_the_type_is_inferred(examples, type):
    assert str(specify(examples).type) == type


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([("1", 1), (2, 2), (3, 3)], "example 1, argument 1: '1' has type String"),
        ([(1, 1), (2, True), (3, 3)], "example 2, the output: True has type Bool"),
        ([(1, 1), (1, 2, 3), (3, 3)], "example 2 has 2 arguments"),
        ([([1], 1), ([2, 3], 2), (["4"], 4)], "example 3, argument 1: .* has type .String."),
        ([(object(), 1)], "example 1, argument 1: .* not a value"),
        ([(1, 10**4000)], "example 1, the output: .* limit"),
        (("ab", "ba"), "example 1 must be a tuple"),
        ({"ab": "ba"}, "expected examples"),
        ([], "no examples"),
    ],
)
def test_the_odd_example_is_named(examples, message):
    with pytest.raises(InputError, match=message):
        specify(examples)


def test_a_declared_type_is_checked_and_kept():
    assert str(specify([("ab", "a")], "String -> Char").type) == "String -> Char"
    assert str(specify([([1], [1])], "[a] -> [a]").type) == "[a] -> [a]"
    assert str(specify([("ab", "ba")], "[a] -> [a]").type) == "String -> String"
    with pytest.raises(InputError, match="example 1, the output"):
        specify([([1], ["a"])], "[a] -> [a]")


def test_a_general_answer_runs_on_other_types():
    assert synth.solve([([1, 2, 4], [4, 2, 1])], "[a] -> [a]")("abc") == "cba"


def test_contradictions_name_both_examples():
    with pytest.raises(synth.NotFound, match=r'examples 1 and 4 .* f "a" == 1, but f "a" == 3'):
        synth.solve([("a", 1), ("b", 2), ("a", 1), ("a", 3)])
    assert "forbidden" in specify([(1, 2)], forbidden=[(1, 2)]).contradiction()
    assert specify([(1, 2), (1, 2)], forbidden=[(1, 3)]).contradiction() is None


def test_forbidden_outputs_and_unlabelled_inputs():
    spec = specify([(2, 4)], forbidden=[(3, 9)], unlabelled=[5, (6,), 5])
    assert spec.unlabelled == ((5,), (6,))
    assert spec.accepts(synth.parse(r"\n -> n + n"))
    assert not spec.accepts(synth.parse(r"\n -> n * n"))


def test_doubles_are_near_unless_the_predicate_says_equal():
    plus = synth.parse("(+) :: Double -> Double -> Double")
    assert specify([(0.1, 0.2, 0.3)]).accepts(plus)
    assert specify("f 0.1 0.2 ~= 0.3").accepts(plus)
    assert not specify("f 0.1 0.2 == 0.3").accepts(plus)


@pytest.mark.parametrize(
    ("predicate", "examples"),
    [
        ('f "abc" 2 == "bc" && "z" == f "xyz" 1', [("abc", 2, "bc"), ("xyz", 1, "z")]),
        ("f 'a' && not (f 'b')", [("a", True), ("b", False)]),
        ("map f [1 .. 3] == [1, 4, 9]", [(1, 1), (2, 4), (3, 9)]),
        ("f (Just (-1)) == Left (1, 'a')", [(Just(-1), Left((1, "a")))]),
        (lambda f: f("ab") == "ba" and "" == f(""), [("ab", "ba"), ("", "")]),  # noqa: SIM300
        (lambda f: all([f(n) == n * n for n in (2, 3)]), [(2, 4), (3, 9)]),  # noqa: C419
        (lambda f: [f(1), f(2)] == [5, 6], [(1, 5), (2, 6)]),
    ],
)
def test_conjuncts_become_examples(predicate, examples):
    spec = specify(predicate)
    assert rows(spec) == examples
    assert spec.predicate is None


@pytest.mark.parametrize(
    "predicate",
    [
        "f 1 == 2 && (f 2 == 3 || f 2 == 4) && f 5 > f 4",
        lambda f: f(1) == 2 and (f(2) == 3 or f(2) == 4) and f(5) > f(4),
    ],
)
def test_the_rest_stays_a_predicate(predicate):
    spec = specify(predicate)
    assert rows(spec) == [(1, 2)]
    assert {(2,), (4,), (5,)} <= set(spec.probes)
    verdicts = [spec.accepts(synth.parse(text)) for text in ("(+ 1)", "(* 2)", "(3 -)", "div 2")]
    assert verdicts == [True, True, False, False]


def test_a_result_that_is_never_compared_keeps_the_predicate():
    spec = specify(lambda f: f(1) == 1 and not isinstance(f(0), int))
    assert not spec.accepts(synth.parse("(* 1)"))


def test_a_predicate_may_state_a_property():
    def largest_first(f):
        return all(sorted(f(x)) == sorted(x) and f(x)[0] == max(x) for x in ([1, 3, 2], [5, 9, 1]))

    assert largest_first(synth.solve(largest_first, "[Int] -> [Int]"))
    with pytest.raises(InputError, match="does not show its type"):
        specify(largest_first)


@pytest.mark.parametrize(
    ("predicate", "message"),
    [
        ("1 == 1", "about f"),
        ("f 1 + 1", "True or False"),
        ("f (head []) == 1", "undefined"),
        ('f "a" == revrese "a"', "did you mean 'reverse'.*column 10"),
    ],
)
def test_bad_predicates(predicate, message):
    with pytest.raises(InputError, match=message):
        specify(predicate)


def test_every_query_of_magichaskeller_is_understood(shared):
    specs = list(map(specify, (shared / "data/predicates.txt").read_text().splitlines()))
    assert len(specs) == 39
    assert sum(spec.predicate is None for spec in specs) == 37


def test_exemplify_finds_a_difference_only_where_there_is_one():
    first, second = synth.parse("last . words"), synth.parse('after " "')
    (text,) = synth.exemplify(first, second, like=[("Ada Lovelace",), ("Grace Hopper",)])
    assert set(text.split()) <= {"Ada", "Lovelace", "Grace", "Hopper"}
    assert first.attempt(text) != second.attempt(text)
    assert synth.exemplify(synth.parse("reverse . reverse"), synth.parse("take 1000")) is None
    with pytest.raises(InputError, match="different types"):
        synth.exemplify(first, synth.parse("not"))


def test_each_difference_splits_the_programs_in_another_way():
    programs = [synth.parse(text) for text in ("abs", "max 0", "(* 1)")]
    found = differences(programs)
    assert found[0].inputs[0] < 0
    assert [len(set(each.outputs)) for each in found] == [3]
