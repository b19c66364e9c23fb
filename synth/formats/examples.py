"""Specifications as people type them at a shell or a prompt, or save them in a file."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from reprlib import repr as brief
from typing import Any

from synth.errors import InputError
from synth.files import read_json, read_text
from synth.formats.literals import read_column, read_literals
from synth.lang.data import DataType
from synth.lang.escapes import QUOTED
from synth.lang.show import show_value
from synth.lang.types import CHAR, STRING, Type, signature

Rows = list[tuple[Any, ...]]

MAX_EXAMPLES = 1_000_000
MAX_LINE = 1_000_000
MAX_ARROWS = 100

_ARROW = re.compile("->|→")
_QUOTED = re.compile(QUOTED)
_CODE = re.compile(r"^(?>.*?(?<![\w:\\])\\\s*[\w(]).*->|::", re.DOTALL)
"""A lambda or an annotation, whose arrows are not an example's."""
_PIECE = re.compile(rf"(?:{QUOTED}|[^;\n])++")
_WORD = re.compile(r"\b[^\W\d][\w']*")
_VALUE_WORDS = {"True", "False", "Just", "Nothing", "Left", "Right", "fromList", "toSet"}
_PUNCTUATION = re.compile(rf"{QUOTED}|[][(),]")
_REMARK = re.compile("#|-- ")
_RUNS_ON = re.compile(r"(?<=&&|\|\||==)\0|\0(?=&&|\|\||==)")
_NO_FILE = re.compile(r"""->|→|==|~=|["']|^\W*f\s|^\s*$|^(?>.*?\bf\b).*[\s)]""")
_FORMS = """write an example as 'abc -> cba', or a predicate as 'f "abc" == "cba"'"""


def read_specification(
    words: Sequence[str], type: Type | None = None, declared: Sequence[DataType] = ()
) -> str | Rows:
    """Each word is a predicate, an example `INPUTS -> OUTPUT`, or a file with one on each line.

    Examples may use the constructors of the `declared` types.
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
        return _rows([example for line in lines for example in _apart(line)], type, declared)
    if len(others) < len(lines):
        raise InputError(f"{brief(others[0])} has no '->', so it is no example as the others are")
    if not any(map(mentions_f, lines)):
        raise InputError(f"{brief(lines[0])} is no example and no predicate: {_FORMS}")
    whole = _RUNS_ON.sub(" ", "\0".join(lines)).split("\0")
    return whole[0] if len(whole) == 1 else "\n&& ".join(f"({line})" for line in whole)


def read_examples(text: str, declared: Sequence[DataType] = ()) -> str | Rows:
    """Examples with a semicolon or a line break between them."""
    pieces = [piece for piece in _PIECE.finditer(text) if piece[0].strip()]
    for piece in pieces:
        if not _ARROW.search(piece[0]):
            message = "an example is INPUTS -> OUTPUT; put text that holds a ; in double quotes"
            raise InputError(message, text, piece.end() - len(piece[0].lstrip()))
    return _rows([piece[0] for piece in pieces], None, declared)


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


def _rows(examples: Sequence[str], type: Type | None, declared: Sequence[DataType]) -> str | Rows:
    """A side holds literals if it does in every example, and otherwise plain text."""
    lefts, rights = zip(*map(_sides, examples), strict=True)
    parameters, result = ((), None) if type is None else signature(type)
    is_text, gives_text = parameters in [(STRING,), (CHAR,)], result in (STRING, CHAR)
    constructors = {each.name for data in declared for each in data.constructors}
    takes_data = not is_text and _are_built(lefts, constructors)
    gives_data = not gives_text and _are_built(rights, constructors)
    inputs = None if is_text else read_literals([f"({left},)" for left in lefts])
    outputs = rights if gives_data else read_column(rights, gives_text)
    if takes_data:
        arguments: Iterable[Sequence[Any]] = map(_at_commas, lefts)
    else:
        arguments = inputs or zip(read_column(lefts, is_text), strict=True)
    rows = [(*given, output) for given, output in zip(arguments, outputs, strict=True)]
    if not (takes_data or gives_data):
        return rows
    # Only the language's own reader knows constructors, so these become a predicate.
    code, result_code = (str if it else show_value for it in (takes_data, gives_data))
    calls = (" ".join(f"({code(each)})" for each in row[:-1]) for row in rows)
    return "\n&& ".join(
        f"f {call} == ({result_code(output)})" for call, output in zip(calls, outputs, strict=True)
    )


def _are_built(cells: Sequence[str], constructors: set[str]) -> bool:
    """Whether they use some of the constructors, and no word that a value could not."""
    words = {*_WORD.findall(unquoted("\n".join(cells)))} if constructors else set()
    return bool(words & constructors) and words <= constructors | _VALUE_WORDS


def _at_commas(arguments: str) -> list[str]:
    """Cut at each comma outside brackets and quotes."""
    cuts, depth = [-1], 0
    for mark in _PUNCTUATION.finditer(arguments):
        depth += (mark[0] in ("(", "[")) - (mark[0] in (")", "]"))
        cuts += [mark.start()] * (mark[0] == "," and not depth)
    return [arguments[start + 1 : end] for start, end in pairwise([*cuts, len(arguments)])]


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
