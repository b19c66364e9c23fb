import pytest

import synth
from synth.lang.parse import parse_scheme
from synth.query import MAX_SHOWN, read_query, show_result
from synth.spec.spec import Spec


def read(text):
    return read_query(text, synth.Library.of(None))


@pytest.mark.parametrize("text", ["Int", "[a] -> [a]", "a -> b -> a", "Ord a => [a] -> Maybe a"])
def test_types(text):
    assert read(text) == parse_scheme(text)


@pytest.mark.parametrize(
    ("text", "examples"),
    [
        ('f "ab" 2 == "b"', [(("ab", 2), "b")]),
        ('f "a -> b" == "Int"', [(("a -> b",), "Int")]),
        ("f (3 :: Int) == 4", [((3,), 4)]),
        (r"C:\dir -> dir", [((r"C:\dir",), "dir")]),
        ("abc -> cba", [(("abc",), "cba")]),
        ("Ada L → A; Bo X → B;", [(("Ada L",), "A"), (("Bo X",), "B")]),
        ('"a;b" -> "b"\n"c" -> "c"', [(("a;b",), "b"), (("c",), "c")]),
        ("[1, 2], 1 -> 2", [(([1, 2], 1), 2)]),
        ("f 1 == 2\n\nf 2 == 4 &&\nf 3\n  == 6\n", [((1,), 2), ((2,), 4), ((3,), 6)]),
        ("f 1\nnot (\nf 2)", [((1,), True), ((2,), False)]),
    ],
)
def test_specifications(text, examples):
    spec = read(text)
    assert isinstance(spec, Spec)
    assert [(each.inputs, each.output) for each in spec.examples] == examples


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Just 3", "Just 3"),
        ("[]", "[]"),
        ("True", "True"),
        ('"f -> Int"', '"f -> Int"'),
        ("let f x = x + 1 in f 2", "3"),
        (r"(\f -> f 1) succ", "2"),
        ("3 :: Double", "3.0"),
    ],
)
def test_expressions(text, shown):
    assert show_result(read(text).program) == shown


@pytest.mark.parametrize(
    ("text", "message", "position"),
    [
        ("Int -> Strng", "did you mean 'String'", 7),
        ('f "a" == revrse "a"', "did you mean 'reverse'", 9),
        ("f 1 == 2\nf 2 == 4\nf 3 == sux 5", "unknown name 'sux'", 25),
        ("double 1 == 2", "must be called f", 0),
        ("int -> [int]", "starts with a capital", None),
        ("x", "unknown name 'x'", 0),
        ("1 -> 2; 3", "an example is", 8),
    ],
)
def test_a_mistake_is_blamed_on_what_the_line_looks_like(text, message, position):
    with pytest.raises(synth.InputError, match=message) as raised:
        read(text)
    assert raised.value.position == position


def test_a_type_is_never_taken_for_an_example():
    assert read("Int → Int") == parse_scheme("Int -> Int")
    with pytest.raises(synth.InputError, match="Monad"):
        read("Monad m => m -> m")


def test_a_long_value_says_that_it_is_cut_short():
    shown = show_result(read("[1 .. 100000]").program)
    assert shown.startswith("[1, 2, 3")
    assert shown[MAX_SHOWN:] == " ... (cut short)"
