"""Typed examples that use the constructors of declared types, as `Node Leaf 7 Leaf, 2 -> 9`."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from primitives.values import FAIL
from synth.errors import InputError, brief
from synth.formats.literals import read_literals
from synth.lang.escapes import QUOTED
from synth.lang.parse import parse_term
from synth.lang.syntax import MAX_LENGTH
from synth.lang.types import TCon, Type, arrow, holds_function, signature
from synth.lang.unify import ground
from synth.library import Library
from synth.program import Program
from synth.spec.infer import Entry, infer

_WORD = re.compile(rf"{QUOTED}|\b([^\W\d][\w']*)")
_PUNCTUATION = re.compile(rf"{QUOTED}|'[^']*'|[][(){{}},]")
_VALUE_WORDS = {"True", "False", "Just", "Nothing", "Left", "Right", "fromList", "toSet"}


class Column(NamedTuple):
    """One argument of every example, or every output."""

    values: Sequence[Any]
    type: Type | None = None
    """Given where constructors built the values. Python's own show their type."""


def constructed_arguments(sides: Sequence[str], library: Library) -> list[Column] | None:
    """None unless some arguments are constructed, and the others are literals."""
    if not library.data_types:
        return None
    rows = list(map(_at_commas, sides))
    if len({*map(len, rows)}) > 1:
        if _are_constructed(sides, library):
            odd = next(at for at, row in enumerate(rows) if len(row) != len(rows[0]))
            both = f"{brief(sides[0])!r} and {brief(sides[odd])!r}"
            raise InputError(f"{both} differ in their number of arguments")
        return None
    columns = [
        constructed(cells, library) or Column(read_literals(cells) or ())
        for cells in zip(*rows, strict=True)
    ]
    is_read = any(each.type for each in columns) and all(each.values for each in columns)
    return columns if is_read else None


def constructed(cells: Sequence[str], library: Library) -> Column | None:
    """The values that the cells build; None if they are literals or text."""
    if not _are_constructed(cells, library):
        return None
    if len(_as_list(cells)) > MAX_LENGTH:
        raise InputError(
            f"values with constructors are over the limit of {MAX_LENGTH:,} characters"
        )
    try:
        return _evaluated(cells, library)
    except InputError as error:
        problem = f"{brief(', '.join(cells))!r} are not values of one type: {error.message}"
    for cell in cells:
        try:
            _evaluated([cell], library)
        except InputError as error:
            problem = f"{brief(cell)!r} is not a value: {error.message}"
            break
    raise InputError(f"{problem} (quotes make it text)")


def type_of_rows(rows: Sequence[Sequence[Any]], known: Mapping[int, Type | None]) -> Type:
    """`known` has the types of constructed columns by position, the output's being -1."""
    types = {at: type for at, type in known.items() if type}
    entries = []
    for number, row in enumerate(rows, 1):
        plain = [*row]
        for at in types:
            plain[at] = 0  # a stand-in, while the other columns are inferred
        entries.append(Entry("example", number, tuple(plain)))
    parameters, result = signature(infer(entries))
    inferred = [*parameters, result]
    for at, type in types.items():
        inferred[at] = type
    return arrow(*inferred)


def _as_list(cells: Sequence[str]) -> str:
    return f"[({'), ('.join(cells)})]"


def _evaluated(cells: Sequence[str], library: Library) -> Column:
    term, scheme = parse_term(_as_list(cells), library.names)
    if holds_function(type := ground(scheme.type)):
        raise InputError("a constructor lacks a field")
    if (values := Program(term, type, 0).run()) is FAIL:
        raise InputError("it is undefined")
    assert isinstance(type, TCon)
    return Column(values, type.arguments[0])


def _are_constructed(cells: Sequence[str], library: Library) -> bool:
    """Whether half have a value's words alone, and the rest a constructor: a slip is not text."""
    names = {each.name for data in library.data_types for each in data.constructors}
    words = [{*_WORD.findall(cell)} - {""} for cell in cells] if names else []
    odd = [each for each in words if not each <= names | _VALUE_WORDS]
    has_any = any(each & names for each in words)
    return has_any and 2 * len(odd) <= len(cells) and all(each & names for each in odd)


def _at_commas(arguments: str) -> list[str]:
    """Cut at each comma outside brackets and quotes."""
    cuts, depth = [-1], 0
    for mark in _PUNCTUATION.finditer(arguments):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and not depth:
            cuts.append(mark.start())
    return [arguments[start + 1 : end].strip() for start, end in pairwise([*cuts, len(arguments)])]
