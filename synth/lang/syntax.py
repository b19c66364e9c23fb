"""Expressions as they were written: with names and positions, and before any type is known."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from attrs import define

from synth.errors import InputError
from synth.lang.terms import Definition, Lit

MAX_LENGTH = 250_000
MAX_DEPTH = 100
LONGEST_RUN = 20
"""Longer lists and operator chains become balanced trees, so that no term is deep."""

KEYWORDS = frozenset({"if", "then", "else", "let", "in", "case", "of", "forall"})
_PUNCTUATION = frozenset({"\\", "->", "=>", "::", "..", "="})
_OPERATOR = re.compile(r"[!#$%&*+./<=>?@\\^|~:-]+")
_IDENTIFIER = re.compile(r"[^\W\d][\w']*")

T = TypeVar("T")


class Written(NamedTuple):
    """A type, before its names are looked up."""

    position: int
    name: str
    arguments: tuple[Written, ...] = ()


class WrittenScheme(NamedTuple):
    context: Written | None
    type: Written


@define(eq=False)
class Name:
    position: int
    text: str
    builtin: bool = False
    """Set where notation such as `[x]` or `if` stands for the name, which nothing may shadow."""


@define(eq=False)
class Number:
    position: int
    text: str


@define(eq=False)
class Constant:
    position: int
    literal: Lit


@define(eq=False)
class Lambda:
    position: int
    parameter: str
    body: Expression


@define(eq=False)
class Apply:
    position: int
    function: Expression
    argument: Expression


@define(eq=False)
class Annotated:
    position: int
    expression: Expression
    scheme: WrittenScheme


@define(eq=False)
class Items:
    """A list in brackets."""

    position: int
    items: Sequence[Expression]


@define(eq=False)
class Clause:
    position: int
    constructor: str | None
    """None for a pattern that matches anything."""
    variables: Sequence[str]
    body: Expression


@define(eq=False)
class Match:
    """A function given by a clause for each constructor. If it has a name, it may call itself."""

    position: int
    function: str
    clauses: Sequence[Clause]


@define(eq=False)
class Resolved:
    position: int
    definition: Definition


Expression = Name | Number | Constant | Lambda | Apply | Annotated | Items | Match | Resolved


def error_at(position: int | None, message: str) -> InputError:
    """An error that gets its text from the entry point that it passes through."""
    return InputError(message, None, position)


@contextmanager
def pointing_into(text: str) -> Iterator[None]:
    """Gives the text to errors that have only a position."""
    try:
        yield
    except InputError as error:
        if error.text is not None:
            raise
        raise InputError(error.message, text, error.position) from None


def too_deep(position: int | None) -> InputError:
    return error_at(position, f"this is nested over the limit of {MAX_DEPTH} levels")


def is_operator(name: str) -> bool:
    return _OPERATOR.fullmatch(name) is not None


def is_name(name: str) -> bool:
    """Whether programs can refer to a definition that has this name."""
    spelt = is_operator(name) or _IDENTIFIER.fullmatch(name) is not None
    return spelt and name not in KEYWORDS | _PUNCTUATION


def tuple_name(width: int) -> str:
    """The name of the constructor of tuples this wide."""
    return "," * (width - 1) or "()"


def balanced(items: Sequence[T], join: Callable[[T, T], T]) -> T:
    middle = len(items) // 2
    if not middle:
        return items[0]
    return join(balanced(items[:middle], join), balanced(items[middle:], join))


def item_depth(index: int, count: int) -> int:
    """At most how far down `list_literal` puts this one of so many items."""
    return 2 * ((count - 1) // LONGEST_RUN).bit_length() + index % LONGEST_RUN + 2


def list_literal(items: Sequence[T], call: Callable[..., T]) -> T:
    """What `[a, b, c]` stands for, where `call(name, *arguments)` applies a builtin."""
    runs = []
    for start in range(0, len(items) or 1, LONGEST_RUN):
        run = call("[]")
        for item in reversed(items[start : start + LONGEST_RUN]):
            run = call(":", item, run)
        runs.append(run)
    return balanced(runs, lambda left, right: call("++", left, right))
