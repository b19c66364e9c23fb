"""Specifications as people type them at a shell or a prompt, or save them in a file."""

import os
import re
from collections.abc import Iterable, Sequence
from reprlib import repr as brief
from typing import Any

from synth.errors import InputError
from synth.files import read_json, read_text
from synth.formats.constructors import Column, constructed, constructed_arguments, type_of_rows
from synth.formats.literals import read_column, read_literals
from synth.lang.escapes import QUOTED
from synth.lang.types import CHAR, STRING, Type, signature
from synth.library import Library
from synth.spec.spec import Spec
from synth.spec.specify import specify

Rows = list[tuple[Any, ...]]

MAX_EXAMPLES = 1_000_000
MAX_LINE = 1_000_000
MAX_ARROWS = 100

_NO_LIBRARY = Library(())
_ARROW = re.compile("->|→")
_QUOTED = re.compile(QUOTED)
_CODE = re.compile(r"^(?>.*?(?<![\w:\\])\\\s*[\w(]).*->|::", re.DOTALL)
"""A lambda or an annotation, whose arrows are not an example's."""
_PIECE = re.compile(rf"(?:{QUOTED}|[^;\n])++")
_REMARK = re.compile("#|-- ")
_RUNS_ON = re.compile(r"(?<=&&|\|\||==)\0|\0(?=&&|\|\||==)")
_NO_FILE = re.compile(r"""->|→|==|~=|["']|^\W*f\s|^\s*$|^(?>.*?\bf\b).*[\s)]""")
_FORMS = """write an example as 'abc -> cba', or a predicate as 'f "abc" == "cba"'"""


def read_specification(
    words: Sequence[str], type: Type | None = None, library: Library = _NO_LIBRARY
) -> str | Rows | Spec:
    """Each word is a predicate, an example `INPUTS -> OUTPUT`, or a file with one on each line.

    Examples may use the constructors of the library's types.
    """
    if len(words) == 1 and words[0].lower().endswith(".json") and _is_file(words[0]):
        return _json_rows(words[0])
    lines = [line for word in words for line in (_lines(word) if _is_file(word) else [word])]
    if not lines:
        raise InputError(f"{words[0]} holds no example and no predicate")
    check_length(max(lines, key=len))
    # Here no expression is expected, so `std::vector -> vector` is an example.
    others = [
        line for line in lines if not has_arrow(line) or (has_code(line) and mentions_f(line))
    ]
    if not others:
        return _rows([example for line in lines for example in _apart(line)], type, library)
    if len(others) < len(lines):
        raise InputError(f"{brief(others[0])} has no '->', so it is no example as the others are")
    if not any(map(mentions_f, lines)):
        raise InputError(f"{brief(lines[0])} is no example and no predicate: {_FORMS}")
    whole = _RUNS_ON.sub(" ", "\0".join(lines)).split("\0")
    return whole[0] if len(whole) == 1 else "\n&& ".join(f"({line})" for line in whole)


def read_examples(text: str, library: Library = _NO_LIBRARY) -> Rows | Spec:
    """Examples with a semicolon or a line break between them."""
    pieces = [piece for piece in _PIECE.finditer(text) if piece[0].strip()]
    for piece in pieces:
        if not _ARROW.search(piece[0]):
            message = "an example is INPUTS -> OUTPUT; put text that holds a ; in double quotes"
            raise InputError(message, text, piece.end() - len(piece[0].lstrip()))
    return _rows([piece[0] for piece in pieces], None, library)


def check_length(line: str) -> None:
    if len(line) > MAX_LINE:
        raise InputError(f"{brief(line)} is over the limit of {MAX_LINE:,} characters")


def unquoted(text: str) -> str:
    """The text with its strings and characters emptied."""
    return _QUOTED.sub('""', text) if '"' in text or "'" in text else text


def has_arrow(text: str) -> bool:
    return bool(_ARROW.search(text) and _ARROW.search(unquoted(text)))


def has_code(text: str) -> bool:
    return ("\\" in text or "::" in text) and bool(_CODE.search(unquoted(text)))


def mentions_f(text: str) -> bool:
    return bool(re.search(r"\bf\b", unquoted(text)))


def _rows(examples: Sequence[str], type: Type | None, library: Library) -> Rows | Spec:
    """A side holds literals or constructors if it does in every example, and otherwise text."""
    lefts, rights = zip(*map(_sides, examples), strict=True)
    parameters, result = ((), None) if type is None else signature(type)
    is_text, gives_text = parameters in [(STRING,), (CHAR,)], result in (STRING, CHAR)
    given = None if is_text else constructed_arguments(lefts, library)
    built = None if gives_text else constructed(rights, library)
    outputs = built or Column(read_column(rights, gives_text))
    arguments: Iterable[Sequence[Any]]
    if given:
        arguments = zip(*(each.values for each in given), strict=True)
    else:
        inputs = None if is_text else read_literals([f"({left},)" for left in lefts])
        arguments = inputs or zip(read_column(lefts, is_text), strict=True)
    rows = [(*each, output) for each, output in zip(arguments, outputs.values, strict=True)]
    if not (given or built):
        return rows
    known = {at: each.type for at, each in enumerate(given or ())} | {-1: outputs.type}
    return specify(rows, type or type_of_rows(rows, known), library)


def _apart(line: str) -> list[str]:
    """A semicolon is text, unless there is an example on each side of it."""
    pieces = list(filter(str.strip, _PIECE.findall(line))) if ";" in line else []
    return pieces if len(pieces) > 1 and all(map(has_arrow, pieces)) else [line]


def _sides(example: str) -> Sequence[str]:
    if len(sides := _ARROW.split(example, MAX_ARROWS + 1)) == 2:
        return sides[0].strip(), sides[1].strip()
    if len(sides) > MAX_ARROWS + 1:
        raise InputError(f"an example is over the limit of {MAX_ARROWS} arrows: use a .json file")
    cuts = (
        (example[: at.start()].strip(), example[at.end() :].strip())
        for at in _ARROW.finditer(example)
    )
    if len(readings := list(filter(read_literals, cuts))) != 1:
        hint = "give examples apart, and text in quotes"
        raise InputError(f"{brief(example)} has several arrows: {hint}")
    return readings[0]


def _is_file(word: str) -> bool:
    return not _NO_FILE.search(word) or os.path.isfile(word)


def _lines(path: str) -> list[str]:
    if path.lower().endswith((".csv", ".tsv", ".xlsx", ".jsonl")):
        command = "batch" if path.lower().endswith("l") else "fill"
        raise InputError(f"{path} is a file for `synth {command}`; here, {_FORMS}")
    if path != "-" and not os.path.exists(path):
        raise InputError(f"cannot read {path}: there is no such file; {_FORMS}")
    text = read_text(path)
    if text.count("\n") > MAX_EXAMPLES:
        raise InputError(f"{path} is over the limit of {MAX_EXAMPLES:,} lines")
    if "\n(synth-fun" in f"\n{text}":
        raise InputError(f"{path} is a SyGuS problem: give it in a file whose name ends in .sl")
    lines = filter(None, map(str.strip, text.split("\n")))
    return [line for line in lines if not _REMARK.match(line) or _ARROW.search(line)]


def _json_rows(path: str) -> Rows:
    rows = read_json(read_text(path), path)
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise InputError(f'{path} must hold a list of examples, as in [["abc", "cba"]]')
    if len(rows) > MAX_EXAMPLES:
        raise InputError(f"{path} is over the limit of {MAX_EXAMPLES:,} examples")
    return list(map(tuple, rows))
