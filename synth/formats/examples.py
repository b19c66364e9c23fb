"""Specifications as people type them at a shell or save them in a file."""

import ast
import json
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from synth.errors import InputError
from synth.files import read_text
from synth.lang.types import CHAR, STRING, Type, signature

Rows = list[tuple[Any, ...]]

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_ARROW = re.compile("->|→")
_PERSONS_NUMBER = re.compile(r"(?<![\w.])\d{1,3},\d{3}\b|^\(?(\+|00|\d+_)")
"""Python would misread 1,234 and +44."""
_NOT_LITERAL = object()


def read_specification(words: Sequence[str], type: Type | None = None) -> str | Rows:
    """Each word is a predicate, an example `INPUTS -> OUTPUT`, or a file with one on each line."""
    if len(words) == 1 and words[0].lower().endswith(".json") and _is_file(words[0]):
        return _read_json(words[0])
    lines = [line for word in words for line in (_lines(word) if _is_file(word) else [word])]
    examples = [line for line in lines if _is_example(line)]
    if not lines:
        raise InputError(f"{words[0]} holds no example and no predicate")
    if not examples:
        return lines[0] if len(lines) == 1 else "\n&& ".join(f"({line})" for line in lines)
    if len(examples) < len(lines):
        odd = next(line for line in lines if not _is_example(line))
        raise InputError(f"{odd!r} has no '->', so it is not an example as the others are")
    return read_examples(examples, type)


def read_examples(lines: Sequence[str], type: Type | None = None) -> Rows:
    """A side holds Python literals if it does in every example, and otherwise plain text."""
    lefts, rights = zip(*map(_sides, lines), strict=True)
    parameters, result = ((), None) if type is None else signature(type)
    inputs = [_literal(f"({left},)") for left in lefts]
    if _NOT_LITERAL in inputs or parameters in [(STRING,), (CHAR,)]:
        inputs = [(_text(left),) for left in lefts]
    outputs = read_column(rights, text=result in (STRING, CHAR))
    return [(*given, output) for given, output in zip(inputs, outputs, strict=True)]


def read_column(cells: Sequence[str], text: bool = False) -> list[Any]:
    """Python literals if every cell is one and `text` is not asked for; otherwise text."""
    values = list(map(_literal, cells))
    return list(map(_text, cells)) if text or _NOT_LITERAL in values else values


def _is_file(word: str) -> bool:
    return word == "-" or not (
        _ARROW.search(word) or re.search(r"""==|~=|["']|^\W*f\s|^\s*$|\bf\b.*[\s)]""", word)
    )


def _lines(path: str) -> list[str]:
    lines = (sys.stdin.read() if path == "-" else read_text(path)).split("\n")
    return [line for line in lines if line.strip() and (_ARROW.search(line) or line[0] != "#")]


def _read_json(path: str) -> Rows:
    text = read_text(path)
    try:
        rows = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}", text, error.pos) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} is nested too deeply, or holds too long a number") from None
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise InputError(f'{path} must hold a list of examples, as in [["abc", "cba"]]')
    return list(map(tuple, rows))


def _is_example(line: str) -> bool:
    """A predicate too may hold an arrow: in a string, a lambda or a type."""
    bare = _STRING.sub('""', line)
    haskell = re.search(r"(^|[\s(])f\s", bare) and re.search(r"\\\w.*->|::", bare)
    return bool(_ARROW.search(bare)) and not haskell


def _sides(line: str) -> tuple[str, str]:
    splits = [
        (line[: at.start()].strip(), line[at.end() :].strip()) for at in _ARROW.finditer(line)
    ]
    if len(splits) > 1:
        splits = [sides for sides in splits if _NOT_LITERAL not in map(_literal, sides)]
    if len(splits) != 1:
        raise InputError(f"{line!r} has several arrows: put its text in quotes")
    return splits[0]


def _literal(text: str) -> Any:
    if _PERSONS_NUMBER.search(text) and not re.search(r"""["'[]""", text):
        return _NOT_LITERAL
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return _NOT_LITERAL


def _text(side: str) -> str:
    value = _literal(side)
    return value if isinstance(value, str) else side
