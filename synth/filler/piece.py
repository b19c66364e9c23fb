"""Expressions over a row's cells, which carry their values on the typed rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from operator import is_
from typing import Any

from primitives import BUILTINS
from primitives.primitive import Primitive
from primitives.values import FAIL
from synth.lang.parse import scheme_of
from synth.lang.terms import App, Ref, Term, Var, abstract, apply, subterms
from synth.lang.types import STRING, arrow, signature, variables
from synth.lang.values import is_small_ratio, term_of, type_of
from synth.program import Program

_FAILURES = (ArithmeticError, LookupError, ValueError)
_ON_RATIOS = {each.name: each for each in BUILTINS[::-1] if "-> Ratio Int" in each.type}
PLUS, MINUS, TIMES, OVER, ABS = (_ON_RATIOS[name] for name in ("+", "-", "*", "/", "abs"))


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """One call, failing just where it would in a program."""
    for argument in arguments:
        if argument is FAIL:
            return FAIL
    try:
        value = function(*arguments)
    except _FAILURES:
        return FAIL
    return FAIL if value.__class__ is Fraction and not is_small_ratio(value) else value


class Piece:
    """A primitive applied to constants and other pieces. Costs are description lengths."""

    def __init__(self, cost: float, primitive: Primitive, *arguments: Any) -> None:
        self.cost = cost
        """Of this step alone: a step that several pieces share is paid for once."""
        self.primitive = primitive
        self.arguments = arguments

    def then(self, cost: float, primitive: Primitive, *constants: Any) -> Piece:
        return Piece(cost, primitive, *constants, self)

    @cached_property
    def values(self) -> tuple[Any, ...]:
        """On the typed rows."""
        return self._run(lambda piece: piece.values)

    @property
    def is_defined(self) -> bool:
        return FAIL not in self.values

    @cached_property
    def trial(self) -> tuple[Any, ...]:
        """On a sample of the unfilled rows."""
        return self._run(lambda piece: piece.trial)

    @cached_property
    def steps(self) -> frozenset[Piece]:
        return frozenset([self]).union(*(source.steps for source in self._sources()))

    @cached_property
    def total(self) -> float:
        return round(sum(step.cost for step in self.steps), 6)

    @cached_property
    def source(self) -> Piece:
        return list(self._sources())[-1]

    @cached_property
    def column(self) -> Piece:
        """The one that it is cut from."""
        return self.source.column if self.arguments else self

    def term(self, indices: Mapping[int, int]) -> Term:
        """`indices` gives the de Bruijn index of each column."""
        types, _ = signature(scheme_of(self.primitive).type)
        arguments = [
            argument.term(indices)
            if isinstance(argument, Piece)
            else term_of(argument, type_of(argument) if variables(type) else type)
            for argument, type in zip(self.arguments, types, strict=True)
        ]
        return apply(Ref(self.primitive), *arguments)

    def over(self, columns: Sequence[Piece], made: dict[Piece, Piece] | None = None) -> Piece:
        """The same expression on other rows. Steps that were shared stay so, through `made`."""
        made = {} if made is None else made
        if self not in made:
            arguments = [
                each.over(columns, made) if isinstance(each, Piece) else each
                for each in self.arguments
            ]
            made[self] = Piece(self.cost, self.primitive, *arguments)
        return made[self]

    def program(self) -> tuple[Program, list[int]]:
        """A function of the columns that it reads, and their indices."""
        read = sorted({step.index for step in self.steps if isinstance(step, Column)}) or [0]
        body = self.term({column: index for index, column in enumerate(reversed(read))})
        cost = sum(not isinstance(part, App) for part in subterms(body))
        return Program(abstract(body, len(read)), arrow(*[STRING] * (len(read) + 1)), cost), read

    def _sources(self) -> Iterator[Piece]:
        return (argument for argument in self.arguments if isinstance(argument, Piece))

    def _run(self, read: Callable[[Piece], tuple[Any, ...]]) -> tuple[Any, ...]:
        count = len(read(self.source))
        columns = [
            read(each) if isinstance(each, Piece) else [each] * count for each in self.arguments
        ]
        function, lazy = self.primitive.function, self.primitive.lazy
        rows = zip(*columns, strict=True)
        if lazy:  # a conditional
            return tuple([FAIL if row[0] is FAIL else function(*row) for row in rows])
        if not any(any(map(is_, read(each), repeat(FAIL))) for each in self._sources()):
            with suppress(*_FAILURES):  # most columns have no failure, and then this is quicker
                values = tuple(map(function, *columns))
                if Fraction not in map(type, values[:1]) or all(map(is_small_ratio, values)):
                    return values
        return tuple([attempt(function, *row) for row in rows])


Derive = Callable[..., Piece]
"""Makes a Piece, or gives the one that it made before from the same arguments."""


def plus(source: Piece, amount: Fraction, cost: float, derive: Derive = Piece) -> Piece:
    return derive(cost, PLUS if amount > 0 else MINUS, source, abs(amount)) if amount else source


class Column(Piece):
    def __init__(self, index: int, typed: Sequence[str], sample: Sequence[str]) -> None:
        self.index, self.cost, self.arguments = index, 0.0, ()
        self.values, self.trial = tuple(typed), tuple(sample)

    def term(self, indices: Mapping[int, int]) -> Term:
        return Var(indices[self.index])

    def over(self, columns: Sequence[Piece], made: dict[Piece, Piece] | None = None) -> Piece:
        return columns[self.index]


class Constant(Piece):
    def __init__(self, cost: float, text: str, like: Piece) -> None:
        self.text, self.cost, self.arguments = text, cost, ()
        self.values, self.trial = (text,) * len(like.values), (text,) * len(like.trial)

    def term(self, indices: Mapping[int, int]) -> Term:
        return term_of(self.text, STRING)

    def over(self, columns: Sequence[Piece], made: dict[Piece, Piece] | None = None) -> Piece:
        return Constant(self.cost, self.text, columns[0])
