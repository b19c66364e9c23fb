"""Comparing a row with a literal that the bank lacks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from primitives import logic
from primitives.primitive import Primitive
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


def with_literal(use: Use, row: Row, value: Any, *, first: bool = False) -> Derivation:
    operands = literal(value, row.index.type), row
    return Node.of(use.head, use.cost - LITERAL_DISCOUNT, *(operands if first else operands[::-1]))


def compared(
    context: Context, less: Use, number: Row, gap: tuple[Any, Any], *, is_above: bool
) -> Derivation:
    """The test that it lies above a gap between two of its values, or below, by `<` or `<=`."""

    def forms() -> Iterator[Derivation]:
        low, high = gap
        ceiling, floor = roundest_above(low, high), -roundest_above(-high, -low)
        yield with_literal(less, number, floor if is_above else ceiling, first=is_above)
        if at_most := comparison(context, logic.at_most, number.index.type):
            yield with_literal(at_most, number, ceiling if is_above else floor, first=is_above)

    best, *others = sorted(forms(), key=lambda each: each.cost)
    return Rivals(best, others)
