"""Comparing a row with a literal that the bank lacks."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from primitives import logic
from primitives.primitive import Primitive
from synth.cost.model import NO_FEATURES, Features
from synth.lang.types import BOOL, Type
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Rivals, Row
from synth.solver.goal import roundest_above
from synth.solver.literals import literal
from synth.solver.witness_index import Use

LITERAL_DISCOUNT = 1.0
"""Most conditions compare with a literal."""


def comparison(context: Context, primitive: Primitive, type: Type) -> Use | None:
    uses = context.uses(primitive, BOOL)
    return next((use for use in uses if use.parameters == (type, type)), None)


def with_literal(
    use: Use, row: Row, value: Any, *, first: bool = False, traits: Features = NO_FEATURES
) -> Derivation:
    operands = literal(value, row.index.type), row
    ordered = operands if first else operands[::-1]
    return Node.of(use.head, use.cost - LITERAL_DISCOUNT, *ordered, traits=traits)


def compared(
    context: Context, less: Use, number: Row, values: Sequence[Any], at: int, *, is_above: bool
) -> Derivation:
    """The test that it lies above the gap before `values[at]`, or below it, by `<` or `<=`.

    `values` are the number's own, in order.
    """
    low, high = values[at - 1], values[at]
    ceiling, floor = roundest_above(low, high), -roundest_above(-high, -low)
    test = partial(with_literal, first=is_above, traits={"slack": _slack(values, at)})
    forms = [test(less, number, floor if is_above else ceiling)]
    if at_most := comparison(context, logic.at_most, number.index.type):
        forms.append(test(at_most, number, ceiling if is_above else floor))
    best, *others = sorted(forms, key=lambda each: each.cost)
    return Rivals(best, others)


def _slack(values: Sequence[Any], at: int) -> float:
    """The share of the values' range in which the threshold could as well lie."""
    is_whole = isinstance(values[0], int)
    ends = (values[each] for each in (0, at - 1, at, -1))
    least, low, high, most = ends if is_whole else map(Fraction, ends)
    return float((high - low - is_whole) / (most - least))
