"""A program's variables as text, which is what every family of witnesses reads."""

from collections.abc import Sequence
from typing import Any

from primitives import ratios, text
from primitives.cells import dates, numbers
from primitives.cells.read_date import read_date
from primitives.primitive import Primitive
from synth.lang.terms import Term
from synth.lang.types import DOUBLE, INT, RATIO, STRING, Type, list_of
from synth.solver.witnesses.proposal import Argument, Proposal

_DATE, _CLOCK = "%Y-%m-%d", " %H:%M:%S"


class _Shown(Proposal):
    """A number or a date as text. Reading that back is written as the `value` itself."""

    def __init__(self, value: Proposal, primitive: Primitive, *arguments: Any) -> None:
        super().__init__(primitive, *arguments)
        self.value, self.argument = value, self

    def then(self, primitive: Primitive, *constants: Any) -> Proposal:
        read = _ReadBack(primitive, *constants, self)
        if primitive in (numbers.read_number, read_date) and read.values == self.value.values:
            return read
        return super().then(primitive, *constants)


class _ReadBack(Proposal):
    step_cost = 0.0

    def term(self) -> Term:
        assert isinstance(self.source, _Shown)
        return self.source.value.term()


def as_text(variable: Argument, type: Type) -> Proposal | None:
    """None if it is no text, number or date."""
    if type == STRING:
        return variable
    if type == INT:
        return _Shown(variable.then(ratios.to_ratio), text.show, variable)
    if type == DOUBLE:
        return _Shown(variable.then(numbers.to_decimal), text.show_double, variable)
    if type == RATIO:
        return _Shown(variable, numbers.show_number, "0.#*", variable)
    if type == list_of(INT) and all(map(dates.is_moment, variable.values)):
        return _Shown(variable, dates.show_date, _pattern(variable.values), variable)
    return None


def _pattern(moments: Sequence[dates.Moment]) -> str:
    return _DATE if any(-1 in each for each in moments) else _DATE + _CLOCK
