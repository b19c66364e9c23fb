from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synth import Just, Left, Nothing, Program, parse
from synth.lang.names import BUILTIN_NAMES
from synth.lang.parse import parse_term, parse_type
from synth.lang.show import show_value
from synth.lang.terms import Lit, Ref, subterms
from synth.lang.types import CHAR, RATIO, STRING
from tests.synth.lang.random_programs import cases


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"\x -> map (\y -> toUpper y) x", r"\s -> map toUpper s"),
        (r"\a b -> take b (reverse a)", r"\xs n -> take n (reverse xs)"),
        (r"\x -> filter (\y -> (/=) y ' ') x", r"\s -> filter (/= ' ') s"),
        (r"map (\y -> (-) 1 y)", "map (1 -)"),
        (r"map (\y -> y - 1)", r"map (\n -> n - 1)"),
        (r"map (\y -> mod y 2)", "map (`mod` 2)"),
        (r"\a b -> iF ((a == 1) && (a > -2)) 0 a", r"\n _ -> if n == 1 && n > -2 then 0 else n"),
        ("((1 - 2) - (3 - (-4))) * (5 * 6)", "(1 - 2 - (3 - (-4))) * (5 * 6)"),
        (r'"a" ++ ("b" \\ "c")', r'"a" ++ ("b" \\ "c")'),
        ("(,) (1 : 2 : []) (enumFromTo 1 3)", "([1, 2], [1 .. 3])"),
        (r"(\x -> x * x) 3", "let n = 3 in n * n"),
        (r"(\x -> x ++ []) :: String -> String", r'\s -> s ++ ""'),
        (r"(\x -> x + 1) :: Double -> Double", r"\x -> x + 1.0"),
        (r"(\x -> x + x) :: Double -> Double", r"\x -> (x :: Double) + x"),
        (r"(\x -> fromIntegral x) :: Int -> Rational", r"\n -> (fromIntegral n :: Ratio Int)"),
        (r"(\x -> [x]) :: Char -> String", r"(\x -> [x]) :: Char -> String"),
        ("succ :: Char -> Char", "succ :: Char -> Char"),
        (r"(\x -> []) :: [a] -> [a]", r"(\_ -> []) :: [a] -> [a]"),
        (r"\x -> abs (succ x) :: Double", r"\x -> abs (succ (x :: Double))"),
        ("succ :: Int -> Int", "succ"),
        ("numerator 2", "numerator 2"),
        (r"\f -> (f :: Int -> a) !! 0", r"\f -> ((!!) :: (Int -> t0) -> Int -> t0) f 0"),
    ],
)
def test_programs_read_as_a_person_would_write_them(written, shown):
    assert str(parse(written)) == shown
    assert parse(shown) == parse(written)


@settings(max_examples=80)
@given(cases)
def test_printing_then_parsing_gives_the_same_program(case):
    program, inputs = case
    used = (part.definition for part in subterms(program.term) if isinstance(part, Ref))
    names = {definition.name: [definition] for definition in used} | BUILTIN_NAMES
    term, scheme = parse_term(str(program), names)
    again = Program(term, scheme.type, 1)
    assert again == program
    assert hash(again) == hash(program)
    assert str(again) == str(program)
    assert [again.attempt(*row) for row in inputs] == [program.attempt(*row) for row in inputs]


@given(st.text(st.characters() | st.sampled_from("\\'\"\n1&")))
def test_any_text_survives_as_a_literal(text):
    for literal in [Lit(text, STRING), *(Lit(character, CHAR) for character in text[:2])]:
        assert parse(str(Program(literal, literal.type, 1)))() == literal.value


def test_a_fraction_literal_parses_back():
    third = Program(Lit(Fraction(-1, 3), RATIO), RATIO, 1)
    assert parse(str(third)) == third


def test_many_ambiguities_are_all_annotated():
    program = parse(rf"\s -> [{'show (read s :: Double), ' * 60}s]")
    assert parse(str(program)) == program


@pytest.mark.parametrize("operator", [":", "++"])
def test_a_long_chain_keeps_its_shape(operator):
    item = {":": "1", "++": "[1]"}[operator]
    program = parse(f"{item} {operator} (" * 30 + "[]" + ")" * 30)
    assert parse(str(program)) == program


@pytest.mark.parametrize(
    ("value", "type", "shown"),
    [
        ("a", "Char", "'a'"),
        (["a", ""], "[String]", '["a", ""]'),
        ((Just(-1), Nothing), "(Maybe Int, Maybe Int)", "(Just (-1), Nothing)"),
        (Just(Left(Fraction(1, 2))), "Maybe (Either Rational a)", "Just (Left (1 % 2))"),
        ([-1, 1], "[Ordering]", "[LT, GT]"),
        ([True], "a", "[True]"),
    ],
)
def test_values(value, type, shown):
    assert show_value(value, parse_type(type)) == shown


def test_an_annotation_is_at_the_programs_own_type():
    typed = "(Int -> Int) -> Maybe Int -> Maybe Int"
    program = parse(rf"(\f mx -> fmap (\_ -> f 6) mx) :: {typed}")
    assert str(parse(f"({program}) negate (Just 1)")()) == "Just(-6)"
