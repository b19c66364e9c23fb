"""Specifications as people type them at a shell or save them in a file."""

import ast
import json
import os
import re
import sys
import warnings
from collections.abc import Sequence
from reprlib import repr as brief
from typing import Any

from primitives.values import Just, Nothing
from synth.errors import InputError
from synth.files import read_text
from synth.lang.types import CHAR, STRING, Type, signature

Rows = list[tuple[Any, ...]]

MAX_ARROWS = 100

_STRING = re.compile(r'(?<!\\)"(?:[^"\\]|\\.)*"')
_REMARK = re.compile("#|-- ")
_RUNS_ON = re.compile(r"(?<=&&|\|\||==)\0|\0(?=&&|\|\||==)")
_ARROW = re.compile("->|→")
_PERSONS_NUMBER = re.compile(r"(?<![\w.])\d{1,3},\d{3}\b|^\(?(\+|00|\d+_)")
"""Python would misread 1,234 and +44."""
_NOT_LITERAL = object()
_FORMS = """write an example as 'abc -> cba', or a predicate as 'f "abc" == "cba"'"""


def read_specification(words: Sequence[str], type: Type | None = None) -> str | Rows:
    """Each word is a predicate, an example `INPUTS -> OUTPUT`, or a file with one on each line."""
    if len(words) == 1 and words[0].lower().endswith(".json") and _is_file(words[0]):
        return _read_json(words[0])
    lines = [line for word in words for line in (_lines(word) if _is_file(word) else [word])]
    examples = [line for line in lines if _is_example(line)]
    if not lines:
        raise InputError(f"{words[0]} holds no example and no predicate")
    if not examples and not any(re.search(r"\bf\b", line) for line in lines):
        raise InputError(f"{brief(lines[0])} is no example and no predicate: {_FORMS}")
    if not examples:
        whole = _RUNS_ON.sub(" ", "\0".join(lines)).split("\0")
        return whole[0] if len(whole) == 1 else "\n&& ".join(f"({line})" for line in whole)
    if len(examples) < len(lines):
        odd = next(line for line in lines if not _is_example(line))
        raise InputError(f"{odd!r} has no '->', so it is not an example as the others are")
    return read_examples(examples, type)


def read_examples(lines: Sequence[str], type: Type | None = None) -> Rows:
    """A side holds Python literals if it does in every example, and otherwise plain text."""
    lefts, rights = zip(*map(_sides, lines), strict=True)
    parameters, result = ((), None) if type is None else signature(type)
    inputs = [_literal(f"({left},)") for left in lefts]
    if (text := parameters in [(STRING,), (CHAR,)]) or _NOT_LITERAL in inputs:
        inputs = [(value,) for value in read_column(lefts, text)]
    outputs = read_column(rights, text=result in (STRING, CHAR))
    return [(*given, output) for given, output in zip(inputs, outputs, strict=True)]


def read_column(cells: Sequence[str], text: bool = False) -> list[Any]:
    """Python literals if every cell is one and `text` is not asked for; otherwise text."""
    values = list(map(_value, cells))
    if not text and _NOT_LITERAL not in values:
        return values
    if not text and any(isinstance(value, list) for value in values):
        for cell, value in zip(cells, values, strict=True):
            if value is _NOT_LITERAL and cell.count("[") != cell.count("]"):
                raise InputError(f"the brackets of {brief(cell)} do not match; quotes make it text")
    return list(map(_text, cells))


def _is_file(word: str) -> bool:
    return word == "-" or not (
        _ARROW.search(word) or re.search(r"""==|~=|["']|^\W*f\s|^\s*$|^(?>.*?\bf\b).*[\s)]""", word)
    )


def _lines(path: str) -> list[str]:
    if path.lower().endswith((".csv", ".tsv", ".xlsx", ".jsonl")):
        command = "batch" if path.lower().endswith("l") else "fill"
        raise InputError(f"{path} is a file for `synth {command}`; here, {_FORMS}")
    if path != "-" and not os.path.exists(path):
        raise InputError(f"cannot read {path}: there is no such file; {_FORMS}")
    text = sys.stdin.read().removeprefix("\ufeff") if path == "-" else read_text(path)
    if re.search(r"^\(synth-fun\s", text, re.MULTILINE):
        raise InputError(f"{path} is a SyGuS problem: give it in a file whose name ends in .sl")
    lines = [line.strip() for line in text.split("\n")]
    return [line for line in lines if line and (_ARROW.search(line) or not _REMARK.match(line))]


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
    haskell = re.search(r"(^|[\s(])f\s", bare) and re.search(r"^(?>.*?\\\w).*->|::", bare)
    return bool(_ARROW.search(bare)) and not haskell


def _sides(line: str) -> tuple[str, str]:
    if len(_ARROW.findall(line)) > MAX_ARROWS:
        raise InputError(f"an example is over the limit of {MAX_ARROWS} arrows: use a .json file")
    splits = [
        (line[: at.start()].strip(), line[at.end() :].strip()) for at in _ARROW.finditer(line)
    ]
    if len(splits) > 1:
        splits = [sides for sides in splits if _NOT_LITERAL not in map(_literal, sides)]
    if len(splits) != 1:
        raise InputError(f"{line!r} has several arrows: give examples apart, and text in quotes")
    return splits[0]


def _literal(text: str) -> Any:
    if _PERSONS_NUMBER.search(text) and not re.search(r"""["'[]""", text):
        return _NOT_LITERAL
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return _NOT_LITERAL


def _value(cell: str) -> Any:
    """A literal, or a Maybe of one as answers print it."""
    if cell.startswith("Just ") and (inner := _literal(cell[5:].strip())) is not _NOT_LITERAL:
        return Just(inner)
    return Nothing if cell == "Nothing" else _literal(cell)


def _text(side: str) -> str:
    value = _literal(side)
    return value if isinstance(value, str) else side
