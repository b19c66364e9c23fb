"""Fields: the parts of a question, and of its past, that become the solver's arguments.

Alignment shows what varies, and the solver finds a *reader* for it: a program from the question
to that text. The main search is then spent on the operation, and not on the wording around it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from attrs import evolve, field, frozen

from agent.policy.alignment import Column
from synth.lang.show import show_value
from synth.lang.terms import App, Term, Var
from synth.lang.types import CHAR, INT, STRING, Type, arrow, list_of
from synth.library import parse
from synth.program import Program

NUMERAL = re.compile(r"-?[1-9][0-9]{0,14}|0")
TEXTS = list_of(STRING)

_KEPT_READERS = 24


@frozen
class Field:
    values: tuple[Any, ...]
    """One for each question."""
    type: Type = STRING
    term: Term = Var(0)  # noqa: RUF009
    """Reads the value. Its free variables are those of `policy.compose`."""
    text: Column | None = field(default=None, eq=False)
    """The slot, if the field is one slot read as text, a number or a character."""

    def then(self, body: str, result: Type = STRING) -> "Field":
        """The field that the expression `body` computes from this one, which it calls `x`."""
        return self.through(function_of_x(body, self.type, result), result)

    def through(self, function: Program, result: Type = STRING) -> "Field":
        values = tuple(map(function.attempt, self.values))
        return Field(values, result, App(function.term, self.term))


CONVERSIONS: dict[Type, str] = {INT: "read x", CHAR: "head x", STRING: "x"}


@lru_cache(maxsize=1024)
def function_of_x(body: str, parameter: Type, result: Type) -> Program:
    return parse(rf"(\x -> {body}) :: {arrow(parameter, result)}")


def quoted(text: str) -> str:
    return show_value(text, STRING)


def typed(text: Field) -> Iterator[Field]:
    """A field of text as a number or a character, if it always is one; then the field itself."""
    if all(map(NUMERAL.fullmatch, text.values)):
        yield evolve(text.then(CONVERSIONS[INT], INT), text=text.text)
    elif all(len(value) == 1 for value in text.values):
        yield evolve(text.then(CONVERSIONS[CHAR], CHAR), text=text.text)
    yield text


def numbers_if_possible(texts: Field) -> Field:
    numeric = all(NUMERAL.fullmatch(item) for items in texts.values for item in items)
    return texts.then("map read x", list_of(INT)) if numeric else texts


class Readers:
    """Finds readers with `solve`, and tries those that it found before first."""

    def __init__(self, solve: Callable[[Sequence[str], Column], Program | None]) -> None:
        self._solve = solve
        self._known: list[Program] = []

    def fields(self, questions: Sequence[str], columns: Sequence[Column]) -> Iterator[Field]:
        """A field of text for each column that some program reads from the questions."""
        whole = Field(tuple(questions))
        for column in columns:
            pairs = list(zip(questions, column, strict=True))
            fitting = (old for old in self._known if all(old.attempt(q) == v for q, v in pairs))
            if reader := next(fitting, None) or self._solve(questions, column):
                self._known = list(dict.fromkeys([reader, *self._known]))[:_KEPT_READERS]
                yield Field(column, STRING, App(reader.term, whole.term), column)
