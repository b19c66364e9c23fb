import pytest

from synth import InputError, Library
from synth.formats.examples import read_examples, read_specification
from synth.lang.parse import parse_type
from synth.library.file import read_library
from synth.spec.specify import specify

TYPES = Library(read_library("data Color = Red | Green\ndata T a = Leaf | Node (T a) a (T a)", "t"))


def spec_of(text):
    return specify(read_examples(text, TYPES), library=TYPES)


@pytest.mark.parametrize(
    ("text", "type"),
    [
        ("Red -> None; Green -> 2", "Color -> Maybe Int"),
        ("None -> Red; 1 -> Green", "Maybe Int -> Color"),
        ("Red, 'a,b' -> 1; Green, 'c' -> 2", "Color -> String -> Int"),
        ("true, Red -> x; false, Green -> y", "Bool -> Color -> String"),
        ("Red, {1, 2} -> 1; Green, { } -> 2", "Color -> Set Int -> Int"),
        ("Red -> (1, 2, 3, 4); Green -> (1, 2)", "Color -> [Int]"),
        ("Node Leaf 1 Leaf -> [Red]; Node Leaf 2.5 Leaf -> []", "T Double -> [Color]"),
        ("Leaf -> Just Red", "T Int -> Maybe Color"),
        ("Red -> 1; Purple -> 2", "String -> Int"),
        ("Red, I said -> 1; Green, he said -> 2", "String -> Int"),
        ('"Red" -> 1; "Green" -> 2', "String -> Int"),
    ],
)
def test_literals_beside_constructors_are_read_as_they_are_elsewhere(text, type):
    spec = spec_of(text)
    assert str(spec.type) == type
    assert len(spec.examples) == text.count("->")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Node Leaf 7 Leef -> 1; Leaf -> 0", "unknown name 'Leef'"),
        (
            "Node Leaf 7 -> 1; Leaf -> 0",
            "'Node Leaf 7' is not a value: a constructor lacks a field",
        ),
        ("Red -> 1; Leaf -> 0", "not values of one type"),
        ("Red, 1 -> 1; Green -> 2", "number of arguments"),
        ("1, 1 -> Red; 2 -> Green", "example 2 has 1 argument"),
    ],
)
def test_a_slip_among_constructors_is_named(text, message):
    with pytest.raises(InputError, match=message):
        spec_of(text)


def test_too_many_constructors_are_refused():
    with pytest.raises(InputError, match=r"^values with constructors are over the limit"):
        spec_of("Node Leaf 1 Leaf -> 1;" * 13_000)


def test_a_declared_type_says_what_is_constructed():
    def spec(type):
        type = parse_type(type, TYPES.names)
        return specify(read_specification(["Red -> Node Leaf 1 Leaf"], type, TYPES), type, TYPES)

    assert spec("String -> String").examples[0].inputs == ("Red",)
    assert repr(spec("Color -> T Double").examples[0].output[2]) == "1.0"
