"""Straight lines: the outputs are a multiple of some row, plus a constant or another row."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from primitives import doubles, integers
from primitives.inverses.containers import PLACES
from primitives.logic import nearly_equal
from primitives.values import INT_LIMIT
from synth.enumerator.bank import FAILED
from synth.lang.types import DOUBLE, INT
from synth.solver import measures
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import Index, Ints, fingerprints
from synth.solver.limits import CHECKED, LEAST_EVIDENCE, STEPS_FOR_A_DIVISOR
from synth.solver.literals import literal, roundings
from synth.solver.rule import Subproblem, rule
from synth.solver.witness_index import Use


@rule("linear", integers.multiply)
def linear(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type in (INT, DOUBLE) and context.setting.literals is not None:
        for times in context.uses(integers.multiply, goal.type, bound):
            yield Subproblem(partial(_fit, context, times, goal))


def _fit(
    context: Context, times: Use, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    index = context.index(goal.type, bound - times.cost - 1)
    lines = (_whole_lines if goal.type == INT else _real_lines)(context, index, goal, effort)
    if goal.type == INT:
        lines = chain(lines, _multiples_and_rests(context, index, goal, effort))
    best = min(lines, key=lambda line: line.cost, default=None)
    return best if best and best.cost < bound else None


def _whole_lines(context: Context, index: Index, goal: Goal, effort: float) -> Iterator[Derivation]:
    columns, ys = list(goal.exact), np.array(list(goal.exact.values()))
    low, high = ys.argmin(), ys.argmax()
    if not 0 < int(ys[high]) - int(ys[low]) < INT_LIMIT:
        return
    xs = index.keys[columns, : scanned(effort + 1)]
    context.meter.sweep(xs.size)
    runs = np.where((xs != FAILED).all(axis=0), xs[high] - xs[low], 0)
    rows = np.flatnonzero(runs)
    slopes = (ys[high] - ys[low]) // runs[rows]
    straight = ((xs[:, rows] - xs[low, rows]) * slopes == (ys - ys[low])[:, None]).all(axis=0)
    for row, slope in zip(
        rows[straight][:CHECKED].tolist(), slopes[straight].tolist(), strict=False
    ):
        offset = int(ys[low]) - slope * int(xs[low, row])
        yield from _line(context, Row.of(index, row, columns), slope, offset)


def _multiples_and_rests(
    context: Context, index: Index, goal: Goal, effort: float
) -> Iterator[Derivation]:
    """As in `60 * hours + minutes`: what one row leaves points the same way as another."""
    plus, columns = context.use(integers.add, INT), list(goal.exact)
    if plus is None or len(columns) < LEAST_EVIDENCE or effort < LEAST_EVIDENCE:
        return
    xs = index.keys[columns, : scanned(effort)]
    rows = index.varying(columns, scanned(effort))
    if not len(rows):
        return
    context.meter.sweep(STEPS_FOR_A_DIVISOR * xs.size, steps=2)
    sizes, ways = _directions(xs[:, rows])
    wanted, needed = _directions(np.array(list(goal.exact.values()))[:, None] - xs[:, rows])
    known, firsts = np.unique(ways, return_index=True)
    partners = firsts[known.searchsorted(needed).clip(max=len(known) - 1)]
    rests = np.flatnonzero((ways[partners] == needed) & (wanted % sizes[partners] == 0))
    costs = index.costs[rows[rests]] + index.costs[rows[partners[rests]]]
    for rest in rests[np.argsort(costs, kind="stable")[:CHECKED]]:
        row, slope = rows[partners[rest]], int(wanted[rest] // sizes[partners[rest]])
        for multiple in _line(context, Row.of(index, row, columns), slope, 0):
            yield Node.of(plus.head, plus.cost, multiple, Row.of(index, rows[rest], columns))


def _directions(xs: Ints) -> tuple[Ints, Ints]:
    """For each row, the factor that its values share, and a fingerprint of them without it."""
    factors = np.gcd.reduce(xs).clip(1) * np.where(xs.sum(axis=0) < 0, -1, 1)
    return factors, fingerprints(xs // factors)


def _real_lines(context: Context, index: Index, goal: Goal, effort: float) -> Iterator[Derivation]:
    """Exact ones, and those that give the outputs when rounded to as many places as they have."""
    columns, ys = list(goal.exact), list(goal.exact.values())
    if len(set(ys)) < LEAST_EVIDENCE:  # any two points lie on a line
        return
    rounding = context.use(doubles.round_to, DOUBLE)
    places = next((n for n in PLACES if rounding and all(round(y, n) == y for y in ys)), 0)
    count, tolerance = min(scanned(effort + 1), len(index)), 10.0**-places if places else 0
    context.meter.sweep(STEPS_FOR_A_DIVISOR * len(columns) * count)  # `exp` takes as long
    rows = index.varying(columns, count)
    is_straight = _are_straight(measures.doubles(index.block(columns, rows)), ys, tolerance)
    for row in rows[is_straight][:CHECKED].tolist():
        context.meter.spend(len(columns))
        found, xs = Row.of(index, row, columns), [index.values(row)[at] for at in columns]
        yield from _through(context, found, xs, ys, None)
        if rounding and places:
            for line in _through(context, found, xs, ys, places):
                yield Node.of(rounding.head, rounding.cost, literal(places, INT), line)


def _are_straight(xs: NDArray[np.float64], ys: list[float], tolerance: float) -> NDArray[np.bool_]:
    """For each row of `xs[column, row]`, whether all points lie near the line through its ends."""
    low, high = np.argmin(ys), np.argmax(ys)
    with np.errstate(all="ignore"):
        slopes = (ys[high] - ys[low]) / (xs[high] - xs[low])
        misses = abs(slopes * (xs - xs[low]) - np.subtract(ys, ys[low])[:, None])
        key_error = measures.ERROR * abs(slopes * xs).max(axis=0, initial=0)
        return np.asarray(np.isfinite(slopes) & (misses <= tolerance + key_error).all(axis=0))


def _through(
    context: Context, row: Row, xs: list[float], ys: list[float], places: int | None
) -> Iterator[Derivation]:
    """As `a * x + b`, `(x + c) * d` and `(x + c) / d`, each with the fewest digits that fit."""

    def first_fit(
        form: Callable[[float, float, float], float], slope: float, offset: Callable[[float], float]
    ) -> Iterator[tuple[float, float]]:
        """The constants of `form(x, a, b)`: `a` near the slope, and `b` near `offset(a)`."""
        for a in filter(None, roundings(slope)):
            for b in [0.0, *roundings(offset(a))]:
                values = (form(x, a, b) for x in xs)
                if nearly_equal([round(y, places) if places else y for y in values], ys):
                    yield a, b
                    return

    (y0, x0), (y1, x1) = min(zip(ys, xs, strict=True)), max(zip(ys, xs, strict=True))
    if not (slope := (y1 - y0) / (x1 - x0)):
        return
    mean_x, mean_y = (sum(each / len(values) for each in values) for values in (xs, ys))
    for a, b in first_fit(lambda x, a, b: a * x + b, slope, lambda a: mean_y - a * mean_x):
        yield from _line(context, row, a, b)
    products = first_fit(lambda x, d, c: (x + c) * d, slope, lambda d: mean_y / d - mean_x)
    quotients = first_fit(lambda x, d, c: (x + c) / d, 1 / slope, lambda d: mean_y * d - mean_x)
    for primitive, fits in [(integers.multiply, products), (doubles.divide, quotients)]:
        if use := context.use(primitive, DOUBLE):
            for d, c in fits:
                for moved in _line(context, row, 1, c):
                    yield Node.of(use.head, use.cost, moved, literal(d, DOUBLE))


def _line(context: Context, row: Row, slope: float, offset: float) -> Iterator[Derivation]:
    """As a person would write it, if the library can."""
    type = row.index.type
    times, plus, minus = (
        context.use(each, type) for each in (integers.multiply, integers.add, integers.minus)
    )
    assert times

    def scaled(factor: float) -> Derivation:
        return row if factor == 1 else Node.of(times.head, times.cost, literal(factor, type), row)

    if offset == 0:
        yield scaled(slope)
    elif minus and slope < 0:
        yield Node.of(minus.head, minus.cost, literal(offset, type), scaled(-slope))
    elif minus and offset < 0:
        yield Node.of(minus.head, minus.cost, scaled(slope), literal(-offset, type))
    elif plus:
        yield Node.of(plus.head, plus.cost, scaled(slope), literal(offset, type))
