import pytest

from synth.errors import InputError
from synth.lang.parse import parse_scheme, parse_type
from synth.lang.types import CHAR, INT, TVar
from synth.lang.unify import Unifier, match, substitute


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[Char] -> [[Char]]", "String -> [String]"),
        ("forall a b . (a -> b) -> (->) (Maybe a) (Maybe b)", "(a -> b) -> Maybe a -> Maybe b"),
        ("(->) (Ratio Int) ((Int, Rational))", "Ratio Int -> (Int, Ratio Int)"),
        ("(,,) a ([] b) ()", "(a, [b], ())"),
        ("Maybe (Either Integer (a -> a))", "Maybe (Either Int (a -> a))"),
        ("Eq a => a", "Ord a => a"),
        ("forall a b.(Eq a, Ord b) => a -> b", "(Ord a, Ord b) => a -> b"),
    ],
)
def test_types_print_plainly_and_parse_back(text, shown):
    assert str(parse_scheme(text)) == shown
    assert parse_scheme(shown) == parse_scheme(text)


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("String -> Strng", 10, "did you mean 'String'"),
        ("int -> Int", 0, "did you mean 'Int'"),
        ("List Int", 0, r"written \[Int\]"),
        ("Int -> Maybe", 7, "takes 1 type argument, not 0"),
        ("Int Int", 0, "takes 0"),
        ("Ratio Double", 0, "Ratio Int"),
        ("Monad a => a", 0, "Eq a"),
        ("Int ->", 6, "ends too soon"),
        ("", 0, "ends too soon"),
        ("[Int -> Int", 0, "never closed"),
        ("Int -> " * 1000 + "Int", 350, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_type_is_pointed_at(text, position, message):
    with pytest.raises(InputError, match=message) as error:
        parse_type(text)
    assert error.value.position == position


def test_matching_is_one_way():
    pattern = parse_type("a -> [a]")
    assert match(pattern, parse_type("Char -> String")) == {"a": CHAR}
    assert match(pattern, parse_type("b -> [b]")) == {"a": TVar("b")}
    assert match(pattern, parse_type("Int -> String")) is None
    assert match(pattern, parse_type("Int -> [Int]"), {"a": CHAR}) is None
    assert match(INT, TVar("a")) is None
    assert substitute(pattern, {"a": INT}) == parse_type("Int -> [Int]")


def test_a_failed_unification_binds_nothing():
    unifier = Unifier()
    pair = unifier.instantiate(parse_type("(a, a)"))
    assert not unifier.unify(pair, parse_type("(Int, Char)"))
    assert unifier.unify(pair, parse_type("(Char, Char)"))
    assert unifier.resolve(pair) == parse_type("(Char, Char)")
