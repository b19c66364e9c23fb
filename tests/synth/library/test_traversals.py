import pytest

import synth
from benchmarks.recursive_tasks import Leaf, Link, Node, Rose

TREE = Node(Node(Leaf(), 1, Leaf()), 2, Node(Leaf(), 3, Node(Leaf(), 4, Leaf())))
ROSE = Rose(1, [Rose(2, [Rose(3, [])]), Rose(4, [])])


@pytest.mark.parametrize(
    ("name", "value", "result"),
    [
        ("itemsLeafOrNode", TREE, [1, 2, 3, 4]),
        ("preorderLeafOrNode", TREE, [2, 1, 3, 4]),
        ("postorderLeafOrNode", TREE, [1, 4, 3, 2]),
        ("levelsLeafOrNode", TREE, [[2], [1, 3], [4]]),
        ("heightLeafOrNode", TREE, 3),
        ("levelsRose", ROSE, [[1], [2, 4], [3]]),
        ("map label . partsRose", ROSE, [1, 2, 3, 4]),
        ("toLink", [5, 6], Link(5, Link(6, None))),
    ],
)
def test_a_recursive_type_brings_its_traversals(name, value, result):
    library = synth.Library.load("default").with_types(Leaf | Node, Rose, Link | None)
    assert synth.parse(name, library)(value) == result
