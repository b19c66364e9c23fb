"""The reference evaluator, machine code and exported Python agree on data types and recursion."""

import pickle
from datetime import date

import pytest
from hypothesis import given, settings

from primitives.values import FAIL
from synth import Library, parse
from synth.enumerator.bank import Bank
from synth.lang.terms import Var, apply
from synth.lang.types import signature, variables
from synth.lang.values import conform
from tests.synth.export.test_python import assert_agrees
from tests.synth.lang.random_programs import random_cases
from tests.synth.lang.shapes import Colour, Leaf, Link, Node, Person, Pixel, Rose, Tree

LIBRARY = Library.load("lists").with_types(Tree, Link, Rose, Pixel, Person)
TREE = Node(Node(Leaf(), 1, Leaf()), 4, Node(Leaf(), 6, Leaf()))
ROSE = Rose(1, [Rose(2, []), Rose(3, [Rose(4, [])])])
ADA = Person("Ada", date(1815, 12, 10), frozenset({"b", "a"}), {"x": 2, "y": 5})
INSERT = (
    r"\t n -> let go Leaf = Node Leaf n Leaf; go (Node l x r) ="
    " if n < x then Node (go l) x r else Node l x (go r) in go t"
)
SIZE = "let go Leaf = 0; go (Node l _ r) = 1 + go l + go r in go"
CASES = [
    (SIZE, [TREE], 3),
    (INSERT, [Node(Leaf(), 4, Leaf()), 6], Node(Leaf(), 4, Node(Leaf(), 6, Leaf()))),
    (r"\t -> case t of { Leaf -> 0; Node _ x _ -> x }", [TREE], 4),
    (f"map ({SIZE})", [[TREE, Leaf()]], [3, 0]),
    (
        r"\t -> map (\n -> let go Leaf = 0; go (Node l x r) = x * n + go l in go t) [1, 2]",
        [TREE],
        [5, 10],
    ),
    ("value . left", [Node(Leaf(), 1, Leaf())], FAIL),
    (r"\t -> sort [t, left t, Leaf]", [TREE], [Leaf(), TREE.left, TREE]),
    ("let go (Rose n ts) = n : concat (map go ts) in go", [ROSE], [1, 2, 3, 4]),
    (
        r"\r -> let go (Rose _ ts) d = d : concatMap (\f -> f (d + 1)) (map go ts) in go r 0",
        [ROSE],
        [0, 1, 1, 2],
    ),
    (
        r"\k -> let go NoLink done = done; go (Link s rest) done = go rest (Link s done)"
        " in go k NoLink",
        [Link("a", Link("b"))],
        Link("b", Link("a")),
    ),
    (r"\n -> let go 0 = 1; go (succ m) = (m + 1) * go m in go n", [5], 120),
    (r"\xs -> let go [] = 0; go (x : ys) = x * length ys + go ys in go xs", [[3, 2, 1]], 8),
    (
        r"\xs -> let go [] = head []; go (x : ys) = if null ys then x + 0 else go ys in go xs",
        [[3, 2, 7]],
        7,
    ),
    (r"\p -> if colour p == RED then fst (at p) else 0", [Pixel((3, 4), Colour.RED)], 3),
    (r"\p -> Pixel (swap (at p)) GREEN", [Pixel((3, 4), Colour.RED)], Pixel((4, 3), Colour.GREEN)),
    (
        r"\p -> (head (born p), members (tags p), sum (elems (scores p)))",
        [ADA],
        (1815, ["a", "b"], 7),
    ),
    (r"\p -> fromMaybe (name p) (nickname p)", [ADA], "Ada"),
    (r"\p -> Person (name p) (born p) (tags p) (scores p) Nothing", [ADA], ADA),
    (r"\v -> sum (map fromJInt (filter isJInt (leaves v)))", [[1, [2, "x"], {"k": 4}, True]], 7),
    (r'\v -> atKey "k" v', [{"k": [1, None]}], [1, None]),
    (r"\d -> nub [counter (words d), counter (reverse (words d))]", ["a b"], [{"a": 1, "b": 1}]),
    (r"\(a, _, _, _, e) -> a + e", [(1, "b", "c", "d", 5)], 6),
    (r"\n -> until (< 10) (sum . digits) n", [98765], 8),
    (r"\n -> recurrence (\_ a b -> a + b) 0 1 n", [10], 55),
]
each_case = pytest.mark.parametrize(
    ("text", "arguments", "expected"), CASES, ids=[str(at) for at in range(len(CASES))]
)


def compiled(program, arguments):
    parameters, result = signature(program.type)
    inputs = [tuple(map(conform, arguments, parameters))]
    call = apply(program.term, *map(Var, reversed(range(len(parameters)))))
    return Bank(Library(), parameters, inputs, [result]).run([call], result, inputs)[0][0]


@each_case
def test_all_three_ways_to_run_it_give_the_value(text, arguments, expected):
    program = parse(text, LIBRARY)
    assert program.attempt(*arguments) == expected
    assert_agrees(program, [arguments])
    if not variables(program.type):
        assert compiled(program, arguments) == program.run(*arguments)


@each_case
def test_it_prints_and_parses_back(text, arguments, expected):
    program = parse(text, LIBRARY)
    assert parse(str(program), LIBRARY) == program == pickle.loads(pickle.dumps(program))


@settings(max_examples=60)
@given(random_cases(LIBRARY))
def test_random_programs_agree(case):
    program, inputs = case
    assert_agrees(program, inputs)
    assert parse(f"({program.expanded()}) :: {program.type}", LIBRARY).run(
        *inputs[0]
    ) == program.run(*inputs[0])
    assert compiled(program, inputs[0]) in (program.run(*inputs[0]), FAIL)


def test_a_fold_exports_as_the_function_that_a_person_would_write():
    assert (
        parse(INSERT, LIBRARY)
        .to_python("insert")
        .endswith(
            "def insert(t, n):\n"
            "    if isinstance(t, Leaf):\n"
            "        return Node(left=Leaf(), value=n, right=Leaf())\n"
            "    if n < t.value:\n"
            "        return Node(left=insert(t.left, n), value=t.value, right=t.right)\n"
            "    return Node(left=t.left, value=t.value, right=insert(t.right, n))\n"
        )
    )


@pytest.mark.parametrize(
    "text",
    [
        r"\xs -> let go [] = 0; go (x : ys) = x + go ys in go xs",
        r"\xs -> let go [] n = n; go (x : ys) n = go ys (n + x) in go xs 0",
        r"\xs -> let go 0 = 0; go (succ n) = 1 + go n in go (sum xs)",
        r"\xs -> let go [] n = 0; go (x : ys) n = x * n + go ys n in go xs 1",
        r"\xs -> let go [] = 0; go (x : ys) = if x < 1 then 0 else 1 + go ys in go xs",
        r"\xs -> let go 0 m = m; go (succ n) m = 1 + go n m in go (sum xs) 0",
        r"\xs -> let go [] ys = sum ys; go (x : r) ys = let on [] = x + go r [];"
        " on (y : s) = y + on s in on ys in go (take 1500 xs) (drop 1500 xs)",
    ],
)
def test_a_long_list_needs_no_deep_stack(text):
    exec(parse(text).to_python(), namespace := {})
    assert namespace["f"]([1] * 3000) == parse(text)([1] * 3000) == 3000


def test_a_recursive_call_may_be_made_by_a_function_that_is_passed_on():
    text = r"\xs -> let go [] k = k 0; go (x : ys) k = go ys (\n -> k n + x + go ys id) in go xs id"
    exec(parse(text).to_python(), namespace := {})
    assert namespace["f"]([1, 2, 3]) == parse(text)([1, 2, 3]) == 17
