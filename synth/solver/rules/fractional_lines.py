"""Straight lines through fractional numbers, whose values may have been rounded."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from primitives import doubles, integers, ratios
from primitives.cells.numbers import round_nearest
from primitives.inverses.containers import PLACES
from primitives.logic import nearly_equal
from primitives.primitive import Primitive
from primitives.values import FAIL
from synth.lang.types import DOUBLE, INT, RATIO, Type
from synth.solver import measures
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import varying
from synth.solver.limits import CHECKED, LEAST_EVIDENCE, STEPS_FOR_A_DIVISOR
from synth.solver.literals import literal, roundings
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.linear import line
from synth.solver.witness_index import Use
from synth.solver.witnesses.proposal import attempt


class Rounding(NamedTuple):
    function: Callable[[Any], Any]
    around: Callable[[Derivation], Derivation]


_EXACT = Rounding(lambda value: value, lambda found: found)


@rule("fractional lines", integers.multiply)
def fractional(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type in (DOUBLE, RATIO) and _has_evidence(goal, context):
        yield Subproblem(partial(_fit, context, goal, goal.type))


@rule("rounded lines", doubles.nearest)
def rounded(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """The whole numbers nearest to a line, as inches give centimetres."""
    for type in (DOUBLE, RATIO) if goal.type == INT and _has_evidence(goal, context) else ():
        if type in context.arguments:
            yield Subproblem(partial(_fit, context, goal, type))


def _has_evidence(goal: Goal, context: Context) -> bool:
    """Any two points lie on a line."""
    return context.setting.literals is not None and len({*goal.exact.values()}) >= LEAST_EVIDENCE


def _fit(
    context: Context, goal: Goal, type: Type, effort: float, bound: float
) -> Derivation | None:
    if (times := context.use(integers.multiply, type)) is None:
        return None
    index = context.index(type, bound - times.cost - 1)
    columns, ys = list(goal.exact), list(goal.exact.values())
    places = next((n for n in (0, *PLACES) if all(round(y, n) == y for y in ys)), None)
    ways = [*_roundings(context, goal.type, type, places)]
    keys = index.ordinals(columns, scanned(effort + 1))
    context.meter.sweep(STEPS_FOR_A_DIVISOR * keys.size)  # `exp` takes as long
    rows = varying(keys)
    tolerance = 10.0 ** -(places or 0) if ways != [_EXACT] else 0
    is_straight = _are_straight(measures.doubles(keys[:, rows]), [*map(float, ys)], tolerance)
    found: list[Derivation] = []
    for row in rows[is_straight][:CHECKED].tolist():
        context.meter.spend(len(columns))
        number, xs = Row.of(index, row, columns), [index.values(row)[at] for at in columns]
        for way in ways:
            found += map(way.around, _through(context, number, xs, ys, way))
    best = min(found, key=lambda each: each.cost, default=None)
    return best if best and best.cost < bound else None


def _roundings(
    context: Context, wanted: Type, type: Type, places: int | None
) -> Iterator[Rounding]:
    """The library's ways to turn a value of `type` into one like the outputs."""

    def by(primitive: Primitive, *constants: Any) -> Iterator[Rounding]:
        for use in context.uses(primitive, wanted):
            if use.parameters[-1] == type:
                yield Rounding(
                    partial(primitive.function, *constants), partial(_call, use, constants)
                )

    if wanted == INT:
        yield from by(doubles.nearest)
        return
    yield _EXACT
    if places:
        yield from by(doubles.round_to, places)
        yield from by(ratios.round_ratio_to, places)
        yield from by(round_nearest, Fraction(1, 10**places))


def _call(use: Use, constants: Sequence[Any], number: Derivation) -> Derivation:
    return Node.of(use.head, use.cost, *map(literal, constants, use.parameters), number)


def _are_straight(xs: NDArray[np.float64], ys: list[float], tolerance: float) -> NDArray[np.bool_]:
    """For each row of `xs[column, row]`, whether all points lie near the line through its ends."""
    low, high = np.argmin(ys), np.argmax(ys)
    with np.errstate(all="ignore"):
        slopes = (ys[high] - ys[low]) / (xs[high] - xs[low])
        misses = abs(slopes * (xs - xs[low]) - np.subtract(ys, ys[low])[:, None])
        key_error = measures.ERROR * abs(slopes * xs).max(axis=0, initial=0)
        return np.asarray(np.isfinite(slopes) & (misses <= tolerance + key_error).all(axis=0))


def _through(
    context: Context, row: Row, xs: list[Any], ys: list[Any], rounding: Rounding
) -> Iterator[Derivation]:
    """As `a * x + b`, `(x + c) * d` and `(x + c) / d`, each with the fewest digits that fit."""
    type = row.index.type

    def near(value: Any) -> list[Any]:
        """Decimals with ever more digits."""
        finite = filter(math.isfinite, roundings(float(value)))
        return [Fraction(str(each)) if type == RATIO else each for each in finite]

    def first_fit(
        form: Callable[[Any, Any, Any], Any], slope: Any, offset: Callable[[Any], Any]
    ) -> Iterator[tuple[Any, Any]]:
        """The constants of `form(x, a, b)`: `a` near the slope, and `b` near `offset(a)`."""
        for a in filter(None, near(slope)):
            for b in [*near(0), *near(offset(a))]:
                values = [attempt(rounding.function, form(x, a, b)) for x in xs]
                if FAIL not in values and nearly_equal(values, ys):
                    yield a, b
                    return

    (y0, x0), (y1, x1) = min(zip(ys, xs, strict=True)), max(zip(ys, xs, strict=True))
    if x0 == x1 or not (slope := (y1 - y0) / (x1 - x0)):
        return
    mean_x, mean_y = (sum(each / len(values) for each in values) for values in (xs, ys))
    for a, b in first_fit(lambda x, a, b: a * x + b, slope, lambda a: mean_y - a * mean_x):
        yield from line(context, row, a, b)
    products = first_fit(lambda x, d, c: (x + c) * d, slope, lambda d: mean_y / d - mean_x)
    quotients = first_fit(lambda x, d, c: (x + c) / d, 1 / slope, lambda d: mean_y * d - mean_x)
    for primitive, fits in [(integers.multiply, products), (doubles.divide, quotients)]:
        if use := context.use(primitive, type):
            for d, c in fits:
                for moved in line(context, row, 1, c):
                    yield Node.of(use.head, use.cost, moved, literal(d, type))
