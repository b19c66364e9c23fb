import pickle

import pytest

from synth import parse
from tests.synth.export.test_python import assert_agrees
from tests.synth.lang.test_data import LIBRARY, compiled


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("[1, -2]", "[1,-2]"),
        ('(\'a\', "b\\"", True, ())', '(\'a\',"b\\"",True,())'),
        ("Just (Just (-1.5))", "Just (Just (-1.5))"),
        ("[Left 1, Right LT]", "[Left 1,Right LT]"),
        ("(-1) % 2", "(-1) % 2"),
        ('(counter "aa", toSet [2, 1])', "(fromList [('a',2)],fromList [1,2])"),
        ("Node (Node Leaf 1 Leaf) (-2) Leaf", "Node (Node Leaf 1 Leaf) (-2) Leaf"),
        ("Rose 1 [Rose 2 []]", "Rose 1 [Rose 2 []]"),
        ('JObject (fromList [("k", JNull)])', 'JObject (fromList [("k",JNull)])'),
    ],
)
def test_show_writes_any_value_as_haskell_does(value, text):
    program = parse(f"show ({value})", LIBRARY)
    assert program() == compiled(program, []) == text
    assert parse(str(program), LIBRARY) == program == pickle.loads(pickle.dumps(program))
    assert_agrees(program, [()])


def test_the_type_is_printed_where_show_would_otherwise_take_an_int():
    program = parse(r"(\xs -> show xs) :: [Int] -> String")
    assert parse(str(program))([1]) == "[1]"
