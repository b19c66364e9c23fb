import os
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synth import InputError, Just, parse
from synth.lang.names import BUILTIN_NAMES
from synth.lang.parse import parse_term
from synth.lang.syntax import MAX_LENGTH


def short(value):
    return ascii(value)[:30]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 4 - 5", -2),
        ("2 ^ 3 ^ 2", 512),
        ("-2 ^ 2", -4),
        ("2.0 ^^ -1 * 4", 2.0),
        ("- (1::Int) + 3", 2),
        ("7 `div` 2 * 2", 6),
        ("1 : 2 : [3] ++ [4]", [1, 2, 3, 4]),
        ("1 < 2 && 2 < 1 || 0x10 == 16", True),
        ("sum . map (* 2) $ take 2 $ [1, 2, 3]", 6),
        ("map ($ 8) [(+ 3), (4 -), (`mod` 3), (-) 1, (+ 2 * 3)]", [11, -4, 2, -7, 14]),
        ("([1..3], [9, 7 .. 4], ['a'..'c'])", ([1, 2, 3], [9, 7, 5], "abc")),
        ("((), (,) 1 'a', Just (-1))", ((), (1, "a"), Just(-1))),
        ("let double x = x * 2; y = double 3 in if y > 5 then y else 0", 6),
        (r"(\(a, (b, _)) -> a - b) (5, (2, 'x'))", 3),
        (r"(\length -> length + 1) 1", 2),
        (r"(\iF -> if iF then 1 else 2) True", 1),
        (r'"\n\t\\\"\65\x41\o101\1\&2\SOH\SO\&H\^A\DEL"', '\n\t\\"AAA\x012\x01\x0eH\x01\x7f'),
        ('"a\\\n   \\b"', "ab"),
        (r"""['\'', '"', '\\', '字']""", "'\"\\字"),
        ("1 + 2 / 4", 1.5),
        ("sqrt 4 + 1e1", 12.0),
        ("1 % 3 + 0.5 + 1", Fraction(11, 6)),
        ("round (fromIntegral (length [(), ()]) / 4)", 0),
        ("(fmap succ (Just 'a'), fmap succ [1])", (Just("b"), [2])),
    ],
    ids=short,
)
def test_notation(text, value):
    assert repr(parse(text)()) == repr(value)


@pytest.mark.parametrize(
    ("text", "scheme"),
    [
        (r"\f xs -> map f (reverse xs)", "(a -> b) -> [a] -> [b]"),
        (r"\xs y -> (sort xs, y)", "Ord a => [a] -> b -> ([a], b)"),
        ("sort :: [z] -> [z]", "Ord z => [z] -> [z]"),
        (r"\x -> x + 1", "Int -> Int"),
        (r"\x -> x + 0.5", "Double -> Double"),
        (r"\x -> numerator (x + 1)", "Ratio Int -> Int"),
        ('""', "String"),
        ("([1, 2], [1, 2.5])", "([Int], [Double])"),
    ],
)
def test_inference(text, scheme):
    assert str(parse_term(text, BUILTIN_NAMES)[1]) == scheme


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        (r"\x -> revrse x", 6, "did you mean 'reverse'"),
        ("1 != 2", 2, "did you mean '/='"),
        ("1 == 1 and 2 == 2 or False", 7, "write && for 'and'"),
        ("map and 'a'", 8, "expected"),
        ("[x | x <- [1]]", 3, "no comprehensions"),
        ("lambda x: x", 0, "a function is written"),
        (r"\(x:xs) -> x", 2, "no pattern for"),
        ("[1 ..]", 5, "finite"),
        ("1 = 2", 2, "did you mean '=='"),
        ("take 'a'", 5, "expected Int, but this has type Char"),
        ("toUpper 1", 8, "expected Char, but this is a number"),
        ("[1, 2.5, 'a']", 1, "expected Char, but this is a number"),
        ("['a', 'b', True]", 11, "expected Char, but this has type Bool"),
        ("take 1.5", 5, "with a fraction"),
        ("'a' + 'b'", 4, "'\\+' cannot have type Char"),
        ("not True False", 9, "too many"),
        ("length reverse", 7, "argument missing"),
        ("id == id", 3, "cannot be compared"),
        ("reverse :: a -> b", 0, "expected a -> b"),
        (r"\x -> x x", 8, "expected"),
        ("1 == 2 == 3", 7, "parentheses"),
        ("map (1 + 2 *)", 4, "needs parentheses"),
        ("'ab'", 0, "double quotes"),
        ('1 : "ab', 4, "never closed"),
        (r'"a\q"', 2, "unknown escape"),
        (r'"\9999999"', 1, "no character"),
        ("“a”", 0, "straight"),
        ("map (id", 4, "never closed"),
        ("1 +", 3, "ends too soon"),
        ("9" * 5000, 0, "out of range"),
        ("1e999999999 :: Ratio Int", 0, "out of range"),
        (f"[1 + {10**4000}]", 5, "out of range"),
    ],
    ids=short,
)
def test_a_mistake_is_pointed_at(text, position, message):
    with pytest.raises(InputError, match=message) as error:
        parse(text)
    assert (error.value.text, error.value.position) == (text, position)


def test_free_names_become_parameters_and_keep_positions():
    assert str(parse_term("f 1 == 'a'", BUILTIN_NAMES, free=["f"])[1]) == "(Int -> Char) -> Bool"
    with pytest.raises(InputError) as error:
        parse_term("f 1 == oops", BUILTIN_NAMES, free=["f"])
    assert error.value.position == 7


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000,
        "not $ " * 2000 + "True",
        "id" + " id" * 2000,
        "\\x -> " * 2000 + "1",
        "1" + " - 1" * 2000,
        ("[" + "[], " * 19) * 6 + "[]" + "]" * 6,
        "if True then 1 else " * 500 + "1",
        "let a = (1, 1) in " + "let a = (a, a) in " * 40 + "a",
        "1" + " " * MAX_LENGTH,
    ],
    ids=short,
)
def test_what_is_too_big_is_refused(text):
    with pytest.raises(InputError, match="limit"):
        parse(text)


def test_long_flat_input_works():
    numbers = list(range(1000))
    program = parse(str(numbers))
    assert program() == numbers
    assert str(program) == str(numbers)
    assert program.to_python().endswith(f"return {numbers}\n")
    assert parse(" && ".join(f"{n} + 1 > {n}" for n in range(300)))() is True


def test_the_deepest_program_can_be_used_in_every_way():
    program = parse("\\s -> " + "map toUpper (" * 96 + "s" + ")" * 96)
    namespace = {}
    exec(program.to_python(), namespace)
    assert program("a") == namespace["f"]("a") == "A"
    assert parse(str(program)) == program


TOKENS = r"""( ) [ ] , .. \ -> :: x 1 2.5 'a' "b" - + . $ `div` map if then else let = in Int a"""


@settings(max_examples=400)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=7).map(" ".join))
def test_any_text_is_a_program_or_an_input_error(text):
    program = None
    with suppress(InputError):
        program = parse(text)
    assert program is None or parse(str(program)) == program


def test_every_reference_line_parses_and_prints(shared):
    lines = (shared / "libraries" / "magichaskeller_primitives.txt").read_text().splitlines()
    texts = [line[2:] for line in lines if line[:1].isdigit()]
    texts += [
        f"\\f -> {line}" for line in (shared / "data" / "predicates.txt").read_text().splitlines()
    ]
    assert len(texts) > 200
    for program in map(parse, texts):
        assert parse(str(program)) == program


def test_the_parser_works_where_no_cache_can_be_written(tmp_path):
    (blocked := tmp_path / "file").touch()
    script = "from synth.lang.parse import parse_type; print(parse_type('[Char]'))"
    environment = os.environ | {"MAGICSYNTH_CACHE": str(blocked)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"String", b"")
