"""A term that a witness proposes, with its values on the examples and on unlabelled inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import repeat
from operator import is_
from typing import Any

from primitives import BUILTINS
from primitives.lists import append
from primitives.logic import choose
from primitives.primitive import Primitive
from primitives.values import FAIL
from synth.cost.model import MODEL, NO_FEATURES, Features
from synth.cost.prior import VARIABLE, Slot, choices, kind_of, slots_of
from synth.lang.parse import scheme_of
from synth.lang.terms import Ref, Term, Var, apply
from synth.lang.types import Type, signature, variables
from synth.lang.values import term_of, type_of

PIECE = slots_of(append, "String")[0]
"""Where a piece of a concatenation stands."""
_TEST = slots_of(choose, "String")[0]
FAILURES = (ArithmeticError, LookupError, ValueError)
_ON_RATIOS = {each.name: each for each in BUILTINS[::-1] if "-> Ratio Int" in each.type}
PLUS, MINUS, TIMES, OVER, ABS = (_ON_RATIOS[name] for name in ("+", "-", "*", "/", "abs"))


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """One call, failing just where it would in a program."""
    for argument in arguments:
        if argument is FAIL:
            return FAIL
    try:
        return function(*arguments)
    except FAILURES:
        return FAIL


@cache
def cost_in(slot: Slot, symbol: str) -> float:
    return MODEL.prior.of(slot.holding(symbol))


@lru_cache(maxsize=2**14, typed=True)
def constant_cost(slot: Slot, value: Any) -> float:
    if isinstance(value, tuple):  # the entries of a lookup
        return MODEL.prior.total(choices(term_of([*value], type_of([*value])), slot))
    return MODEL.prior.total(slot.spelling(value))


class Proposal:
    """A primitive applied to constants and other proposals. Its costs come from the prior."""

    traits: Features = NO_FEATURES
    """Features of this step that the prior cannot see."""
    piece_traits: Features = NO_FEATURES
    """Those that count only where it stands in the output by itself."""

    is_parsed = False
    """Whether it reads a known format, such as JSON. What agrees with it otherwise is by luck."""

    def __init__(self, primitive: Primitive, *arguments: Any) -> None:
        self.primitive, self.arguments = primitive, arguments

    def then(self, primitive: Primitive, *constants: Any) -> Proposal:
        """The primitive applied to the constants, and last to this."""
        return Proposal(primitive, *constants, self)

    def having(self, traits: Features) -> Proposal:
        """Itself, with more traits. They must be given before a cost is asked for."""
        self.traits = {**self.traits, **traits}
        return self

    def parsing(self) -> Proposal:
        self.is_parsed = True
        return self

    def as_cell(self) -> Proposal:
        """Itself, to be read as an argument is: on an input where it fails, it looks empty."""
        self.trial = tuple("" if each is FAIL else each for each in self.trial)
        return self

    @cached_property
    def symbol(self) -> str:
        return self.primitive.name

    @cached_property
    def kind(self) -> str:
        """Of its value. A polymorphic primitive gives numbers for numbers, and else text."""
        result = signature(scheme_of(self.primitive).type)[1]
        if not variables(result):
            return kind_of(result)
        return self.source.kind if self.source.kind in ("Ratio", "Int") else "String"

    @cached_property
    def step_cost(self) -> float:
        """Of choosing its arguments, but not theirs. Pieces that share a step pay for it once."""
        return MODEL.cost(self.traits) + sum(
            cost_in(slot, each.symbol) if isinstance(each, Proposal) else constant_cost(slot, each)
            for each, slot in zip(self.arguments, slots_of(self.primitive, self.kind), strict=True)
        )

    @cached_property
    def values(self) -> tuple[Any, ...]:
        """On the examples."""
        return self._run(lambda each: each.values)

    @property
    def is_defined(self) -> bool:
        return FAIL not in self.values

    @cached_property
    def trial(self) -> tuple[Any, ...]:
        """On the unlabelled inputs."""
        return self._run(lambda each: each.trial)

    @cached_property
    def steps(self) -> frozenset[Proposal]:
        return frozenset([self]).union(*(source.steps for source in self._sources()))

    @cached_property
    def total(self) -> float:
        """Its whole cost: as a piece if it is text, as a test if a Bool, or else in any slot."""
        slot = {"String": PIECE, "Bool": _TEST}.get(self.kind, Slot("", 0, self.kind))
        return round(cost_in(slot, self.symbol) + sum(step.step_cost for step in self.steps), 6)

    @cached_property
    def source(self) -> Proposal:
        """The last of its arguments that is not a constant."""
        return list(self._sources())[-1]

    @cached_property
    def argument(self) -> Proposal:
        """The program's argument that it is made from, through its sources."""
        return self.source.argument if self.arguments else self

    def term(self) -> Term:
        types, _ = signature(scheme_of(self.primitive).type)
        return apply(Ref(self.primitive), *map(_term, self.arguments, types))

    def _sources(self) -> Iterator[Proposal]:
        return (argument for argument in self.arguments if isinstance(argument, Proposal))

    def _run(self, read: Callable[[Proposal], tuple[Any, ...]]) -> tuple[Any, ...]:
        count = len(read(self.source))
        columns = [
            read(each) if isinstance(each, Proposal) else [each] * count for each in self.arguments
        ]
        function, lazy = self.primitive.function, self.primitive.lazy
        rows = zip(*columns, strict=True)
        if lazy:  # a conditional
            return tuple([FAIL if row[0] is FAIL else function(*row) for row in rows])
        if not any(any(map(is_, read(each), repeat(FAIL))) for each in self._sources()):
            with suppress(*FAILURES):  # most columns have no failure, and then this is quicker
                return tuple(map(function, *columns))
        return tuple([attempt(function, *row) for row in rows])


def _term(argument: Any, type: Type) -> Term:
    if isinstance(argument, Proposal):
        return argument.term()
    value = [*argument] if isinstance(argument, tuple) else argument
    return term_of(value, type_of(value) if variables(type) else type)


Derive = Callable[..., Proposal]
"""Makes a Proposal, or gives the one that it made before from the same arguments."""


def plus(source: Proposal, amount: Fraction, derive: Derive = Proposal) -> Proposal:
    return derive(PLUS if amount > 0 else MINUS, source, abs(amount)) if amount else source


class Argument(Proposal):
    """A variable of the program, by its de Bruijn index."""

    def __init__(self, index: int, values: Sequence[Any], trial: Sequence[Any]) -> None:
        self.index, self.arguments = index, ()
        self.symbol, self.kind, self.step_cost = VARIABLE, "String", 0.0
        self.values, self.trial = tuple(values), tuple(trial)

    def term(self) -> Term:
        return Var(self.index)
