import pytest

from synth.solver.answers import Answers

KEYS = [0, 3, -1, slice(2), slice(1, 4, 2), slice(-2, None), slice(3, 0, -1), slice(None, 1, -1)]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_answers_are_indexed_as_a_list_is(key):
    assert Answers(range(5))[key] == list(range(5))[key]
