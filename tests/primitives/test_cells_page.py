"""The tables of docs/cells.md are true, and leave nothing out."""

import re
from pathlib import Path

import pytest

import synth
from primitives import BUILTINS
from primitives.cells.dates import show_date
from primitives.cells.tokens import CLASSES, join_tokens

PAGE = (Path(__file__).parents[2] / "docs" / "cells.md").read_text("utf-8")
EXPRESSIONS = re.findall(r"^\| `(\w+ [^`]+)` \| `([^`]+)` \|", PAGE, re.M)
TOKENS = re.findall(r"^\| `(<[^`]+>)` \| `([^`]+)` \| `([^`]+)` \|", PAGE, re.M)


@pytest.mark.parametrize(("expression", "shown"), EXPRESSIONS)
def test_expressions(expression, shown):
    value = synth.parse(rf'(\m -> {expression}) (readDate "ymd" "2024-05-15 10:40")').attempt()
    assert (show_date("%Y-%m-%d %H:%M", value) if isinstance(value, list) else str(value)) == shown


@pytest.mark.parametrize(("marker", "text", "tokens"), TOKENS)
def test_token_classes(marker, text, tokens):
    assert join_tokens(marker, "·", text) == tokens


def test_every_class_and_primitive_is_there():
    def kinds(markers):
        return {re.sub(r"\d+", "", each) for each in markers}

    assert kinds(CLASSES) == kinds(marker for marker, *_ in TOKENS)
    names = [each.name for each in BUILTINS if ".cells." in each.function.__module__]
    assert [name for name in names if not re.search(rf"[`(]{name}\b", PAGE)] == []
