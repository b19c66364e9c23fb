from pathlib import Path

import pytest

import synth
from primitives import BUILTINS
from synth.lang.names import BUILTIN_NAMES
from synth.library.reference import describe, entries, manual


def test_every_general_primitive_has_an_entry():
    general = {each.name for each in BUILTINS if ".cells." not in each.function.__module__}
    assert {name for name in general if not name.startswith(",,")} <= entries().keys()


def test_every_primitive_is_explained():
    assert [name for name in BUILTIN_NAMES if describe(name, BUILTIN_NAMES)[-1][0] != " "] == []


def test_every_example_uses_its_primitive_and_has_a_value():
    for name, entry in entries().items():
        assert name in entry.example
        assert entry.value != "undefined", name


def test_the_manual_is_up_to_date():
    """`synth library doc > docs/primitives.md` writes it."""
    assert (Path(__file__).parents[3] / "docs" / "primitives.md").read_text("utf-8") == manual()


def test_an_operator_may_be_in_parentheses():
    assert describe("(++)", BUILTIN_NAMES) == describe("++", BUILTIN_NAMES)
    with pytest.raises(synth.InputError, match="did you mean 'reverse'"):
        describe("revrse", BUILTIN_NAMES)
