"""Values as people type them: in an example, a cell of the page's grid, or a try-it box."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from reprlib import repr as brief
from typing import Any

from primitives.values import Just, Nothing
from synth.errors import InputError
from synth.files import unique_keys
from synth.lang.escapes import IN_DOUBLE_QUOTES
from synth.lang.unify import MAX_TYPE_DEPTH

_QUOTED = rf"""(?:{IN_DOUBLE_QUOTES}|'(?:[^'\\]|\\.)*+')"""
_NUMBER = r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?![\w.+-])"
_TOKENS = re.compile(
    rf"(?:[][(){{}}:,\s]|{_NUMBER}|{_QUOTED}|None|null|set\(\)|(?i:true|false))*+", re.ASCII
)
"""Narrower than Python, to which 0x1F, 01.02, 1_000, 5j and `3 # of them` are numbers."""
_PERSONS_NUMBER = re.compile(r"(?<![\w.])\d{1,3},\d{3}\b|^\(?\+")
"""Python would misread 1,234 and +44."""
_WORD = re.compile(rf"({_QUOTED})|null|(?i:true|false)")
_EMPTY = re.compile(rf"({_QUOTED})|\{{\s*\}}")
_BRACKET = re.compile(r"[][{}]")
_MARK = re.compile(r"""["'[{]""")
_SHARED_WITH_JSON = re.compile(r"""(?:[][,. 0-9-]++|"[^"\\]*+")*+""")


def read_column(cells: Sequence[str], text: bool = False) -> list[Any]:
    """Literals if every cell is one and `text` is not asked for; otherwise text."""
    if not text:
        if (values := read_literals(cells)) is not None:
            return values
        _check_brackets(cells)
    return list(map(_text, cells))


def read_literals(cells: Sequence[str]) -> list[Any] | None:
    """None unless every cell is a literal, or a Maybe of one as answers print it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
            values = list(map(_value, cells))
            if any("{" in cell for cell in cells) and _are_sets(cells):
                return [_value(_EMPTY.sub(lambda it: it[1] or "set()", cell)) for cell in cells]
            return values
    except SyntaxError as error:
        if "too many nested" not in error.msg:
            return None
    except MemoryError:  # the parser's own stack is full
        pass
    raise InputError(f"a value is nested over the limit of {MAX_TYPE_DEPTH} levels")


def _are_sets(cells: Sequence[str]) -> bool:
    """Whether some braces are empty, some hold a set and none a dict: {} is then the empty set."""
    code = "".join(re.sub(_QUOTED, '""', " ".join(cells)).split())
    return ":" not in code and code.count("{") > code.count("{}") > 0


def _value(cell: str) -> Any:
    if cell == "Nothing":
        return Nothing
    return Just(_literal(cell[5:])) if cell.startswith("Just ") else _literal(cell)


def _literal(cell: str) -> Any:
    if not _MARK.search(cell) and _PERSONS_NUMBER.search(cell):
        raise SyntaxError("not a literal")
    if (value := _as_json(cell)) is not None:
        return value
    if not _TOKENS.fullmatch(cell):
        raise SyntaxError("not a literal")
    if "e" in cell.lower() or "null" in cell:
        cell = _WORD.sub(lambda word: word[1] or word[0].replace("null", "None").title(), cell)
    try:
        value = ast.literal_eval(tree := ast.parse(cell.strip(), mode="eval"))
    except (ValueError, TypeError, RecursionError):  # as for `1 -2`, `(1)(2)` and `{[1]}`
        raise SyntaxError("not a literal") from None
    for node in ast.walk(tree) if ":" in cell else ():
        if isinstance(node, ast.Dict):
            unique_keys([(ast.literal_eval(key), None) for key in node.keys if key])
    return value


def _as_json(cell: str) -> Any:
    """Most cells mean the same as JSON, which is read ten times as fast. None for the others."""
    is_tuple = cell.startswith("(") and cell.endswith(",)")
    text = f"[{cell[1:-2]}]" if is_tuple else cell
    if text.count("[") > MAX_TYPE_DEPTH or not _SHARED_WITH_JSON.fullmatch(text):
        return None
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return (tuple(value) or None) if is_tuple else value


def _text(cell: str) -> str:
    values = read_literals([cell]) if cell.startswith(('"', "'")) else None
    return values[0] if values and isinstance(values[0], str) else cell


def _check_brackets(cells: Sequence[str]) -> None:
    """A slip in one list or dict must not turn all the others into text."""
    whole, odd = list[str](), list[str]()
    for cell in filter(_BRACKET.search, cells):
        if not read_literals([cell]):
            odd.append(cell)
        elif _BRACKET.search(re.sub(_QUOTED, "", cell)):
            whole.append(cell)
    for cell in odd if whole else ():
        if cell.count("[") != cell.count("]") or cell.count("{") != cell.count("}"):
            raise InputError(f"the brackets of {brief(cell)} do not match; quotes make it text")
        if 2 * len(whole) >= len(cells):
            raise InputError(
                f"{brief(cell)} is not well formed, as {brief(whole[0])} is: see its commas,"
                " numbers and quotes. To make it text, put it in quotes"
            )
