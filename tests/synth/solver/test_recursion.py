"""Recursion is found from a dozen random examples, which are far from trace-complete."""

import pytest

import synth
from benchmarks.recursive_tasks import SHOWN, Leaf, Node, Rose, examples

TASKS = [
    *("tree size", "tree mirror", "tree heaviest path", "tree print", "search tree insert"),
    *("rose mirror", "link reverse", "nested flatten", "tribonacci", "derangements", "halvings"),
    *("expression drop negations", "tree nodes at a level"),
]


@pytest.mark.parametrize("name", TASKS)
def test_the_answer_is_right_on_larger_inputs_and_so_is_its_python(name):
    made = examples(name)
    program = synth.solve(made[:SHOWN], effort=4_000_000, timeout=60, min_confidence=0)
    module = {}
    exec(program.to_python(), module)
    for *inputs, output in made[SHOWN:]:
        assert program(*inputs) == module["f"](*inputs) == output, str(program)


def test_a_fold_prints_as_equations_and_parses_back():
    program = synth.solve(examples("tree mirror")[:SHOWN], effort=2_000_000, timeout=60)
    assert "go (Node u n v) = Node (go v) n (go u)" in str(program)
    library = synth.Library.load("default").with_types(Leaf | Node)
    assert synth.parse(str(program), library) == program


@pytest.mark.parametrize(
    "name", ["zip trees", "zip roses", "merge unsorted", "diameter", "largest segment sum"]
)
def test_two_structures_and_pairs_are_equations_that_parse_back_and_export(name):
    made = examples(name)
    program = synth.solve(made[:SHOWN], effort=1_200_000, timeout=60, min_confidence=0.5)
    library = synth.Library.load("default").with_types(Leaf | Node, Rose)
    assert "let go " in str(program)
    assert synth.parse(str(program), library) == program
    exec(program.to_python(), module := {})
    for *inputs, output in made[SHOWN:]:
        assert program(*inputs) == module["f"](*inputs) == output, str(program)


def test_a_fold_keeps_the_result_of_a_part_that_no_example_needs():
    def chain(length, side):
        if not length:
            return Leaf()
        return Node(*[chain(length - 1, side), length, Leaf()][::side])

    def diameter(t):
        """With the height."""
        if t == Leaf():
            return 0, 0
        (left, low), (right, high) = diameter(t.left), diameter(t.right)
        return max(left, right, low + high), 1 + max(low, high)

    fork = Node(chain(3, 1), 0, chain(3, -1))
    trees = [tree for tree, _ in examples("tree size")[:SHOWN]]
    trees = [t for t in trees if t == Leaf() or diameter(t.left)[0] < diameter(t)[0]]
    shown = [(t, diameter(t)[0]) for t in [*trees, fork, Node(Leaf(), 1, fork)]]
    program = synth.solve(shown, effort=1_200_000, timeout=60, min_confidence=0)
    assert program(Node(fork, 1, Leaf())) == 6


def test_an_argument_may_change_on_the_way_down():
    def cut(t, n):
        return t if t == Leaf() else Node(cut(t.left, n + 1), n, cut(t.right, n + 1))

    trees = [tree for tree, _ in examples("tree size")]
    made = [(tree, at % 5, cut(tree, at % 5)) for at, tree in enumerate(trees)]
    program = synth.solve(made[:SHOWN], effort=6_000_000, timeout=60, min_confidence=0)
    assert all(program(tree, n) == output for tree, n, output in made[SHOWN:]), str(program)


def test_a_step_is_repeated_until_a_test_holds():
    def odd_part(n):
        return n if n % 2 else odd_part(n // 2)

    made = [(n, odd_part(n)) for n in (6, 40, 7, 96, 22, 1000, 52, 448, 15, 304)]
    library = synth.Library.load("default")
    lines = ("until", "odd", "div", "2")
    small = synth.Library(
        c for c in library.components if str(synth.Program(c.term, c.scheme.type, 0)) in lines
    )
    program = synth.solve(made, library=small, effort=2_000_000, timeout=60)
    assert program(3 * 2**20) == 3
