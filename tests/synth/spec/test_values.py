"""Python's values go into a search, and come out of its answer in the same classes."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import synth
from synth.cli import main
from synth.formats.examples import read_specification
from synth.spec.specify import specify
from tests.synth.export.test_python import assert_agrees
from tests.synth.lang.shapes import Colour, Leaf, Link, Node, Pixel, Tree

LISTS = [[3, 1, 2], [10, 7], [5, 5, 9, 1], [4], [8, 20, 6, 6, 13]]
PEOPLE = [{"name": n, "age": a} for n, a in [("Ada", 36), ("Bo", 7), ("Cy", 58), ("Di", 21)]]
DAYS = [date(2024, 2, 28), date(2023, 12, 31), date(2001, 7, 4), date(1999, 2, 28)]


@pytest.mark.parametrize(
    ("values", "type"),
    [
        ([1, None], "Maybe Int"),
        ([(1, 2), (1, 2, 3)], "[Int]"),
        ([(1, "a", 2.5, True)], "(Int, String, Double, Bool)"),
        ([{"a": 1}, {"b": 2}], "Map String Int"),
        (PEOPLE, "NameAge"),
        ([[1, [2]], [[3], 4]], "[Json]"),
        ([frozenset("a")], "Set String"),
        ([Node(Leaf(), 1, Leaf())], "Tree"),
        ([Link("a"), None], "Link"),
        ([np.zeros((2, 2))], "[[Double]]"),
    ],
)
def test_the_type_of(values, type):
    assert str(specify([(each, 0) for each in values]).type) == f"{type} -> Int"


@pytest.mark.parametrize(
    ("function", "inputs"),
    [
        (lambda xs: xs[::-1], [tuple(each) for each in LISTS]),
        (frozenset, LISTS),
        (Counter, LISTS),
        (lambda d: sum(d.values()), [dict(enumerate(each)) for each in LISTS]),
        (lambda xs: xs[0] if xs else None, [[], *LISTS]),
        (lambda person: {"who": person["name"].upper()}, PEOPLE),
        (
            lambda p: Pixel(p.at[::-1], p.colour),
            [Pixel((n, n * n), c) for n in (7, 9) for c in Colour],
        ),
        (np.sort, [np.array(each, np.int32) for each in LISTS]),
        (lambda day: date.fromordinal(day.toordinal() + 1), DAYS),
        (lambda x: x + x, [Decimal(each) for each in ("1.3", "20.01", "7.7", "0.123")]),
        (lambda n: n * n, [3, 12, 7, 2**80, 31, 10**30]),
    ],
    ids=[
        "tuple",
        "frozenset",
        "Counter",
        "map",
        "None",
        "record",
        "named tuple",
        "array",
        "date",
        "Decimal",
        "big",
    ],
)
def test_an_answer_gives_back_the_classes_of_its_examples(function, inputs):
    program = synth.solve([(each, function(each)) for each in inputs[:-1]], timeout=60)
    expected, namespace = function(inputs[-1]), {}
    exec(program.to_python(), namespace)
    assert repr(program(inputs[-1])) == repr(namespace["f"](inputs[-1])) == repr(expected)


def test_a_primitive_takes_its_type_from_its_hints():
    library = synth.Library.load("lists") | keys_in
    program = synth.parse(r"\t -> members (keys_in (Node t 9 t))", library)
    assert str(program.type) == "Tree -> [Int]"
    assert program(Node(Leaf(), 4, Leaf())) == [4, 9]
    assert_agrees(program, [(Node(Leaf(), 4, Leaf()),)])


@synth.primitive
def keys_in(tree: Tree) -> set[int]:
    return (
        set() if isinstance(tree, Leaf) else {tree.value, *keys_in(tree.left), *keys_in(tree.right)}
    )


def test_a_cyclic_deep_or_vast_object_is_refused():
    cycle, chain, shared, loop = Link("a"), None, Leaf(), []
    cycle.next = cycle
    loop.append({"k": loop})
    for _ in range(100_000):
        chain = Link("a", chain)
    for _ in range(60):
        shared = Node(shared, 0, shared)
    for value, message in (cycle, "itself"), (loop, "itself"), (chain, "nested"), (shared, "parts"):
        with pytest.raises(synth.InputError, match=f"example 1, argument 1: .*{message}"):
            synth.solve([(value, 1)])
        with pytest.raises(synth.InputError, match=message):
            synth.parse("id")(value)


def test_a_class_that_cannot_be_imported_is_named():
    @dataclass
    class Local:
        size: int

    program = synth.parse("size", synth.Library.load("lists").with_types(Local))
    assert program(Local(3)) == 3
    with pytest.raises(synth.InputError, match="cannot export Local"):
        program.to_python()


def test_json_in_a_file_and_on_the_command_line(tmp_path, capsys):
    rows = [[each, each["age"] + 1] for each in PEOPLE]
    (path := tmp_path / "people.json").write_text(json.dumps(rows))
    assert main(["check", r"\p -> age p + 1", str(path)]) == 0
    typed = ['{"k": [1]} -> 1', '{"j": []} -> null', "{} -> None"]
    assert main(["check", "listToMaybe . concat . elems", *typed]) == 0


@pytest.mark.parametrize(
    ("odd", "message"),
    [
        ('{"a": 3}', "lacks the key 'b'"),
        ('{"a": 3, "b": "z", "c": [1]}', "has the extra key 'c'"),
        ('{"a": 3, "b": "z", "a": 4}', "has the key 'a' twice"),
    ],
)
def test_a_slip_among_the_keys_of_json_objects_is_named(odd, message, tmp_path, capsys):
    path = tmp_path / "examples.json"
    path.write_text(f'[[{{"a": 1, "b": "x"}}, 1], [{{"b": "y", "a": 2}}, 2], [{odd}, 3]]')
    assert main(["solve", str(path)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("empty", ["set()", "{}"])
def test_an_empty_set_among_typed_sets(empty):
    rows = read_specification([f"{{1, 2}}, 3 -> [{empty}]", f"{empty}, 4 -> [{{4}}]"])
    assert rows == [({1, 2}, 3, [set()]), (set(), 4, [{4}])]
