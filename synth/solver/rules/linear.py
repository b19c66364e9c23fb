"""Straight lines: the outputs are a multiple of some row, plus a constant or another row."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, product

import numpy as np

from primitives import doubles, integers
from primitives.logic import nearly_equal
from primitives.values import FAIL, INT_LIMIT
from synth.enumerator.bank import FAILED
from synth.lang.types import DOUBLE, INT
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import Index, Ints, fingerprints
from synth.solver.limits import CHECKED, LEAST_EVIDENCE, STEPS_FOR_A_DIVISOR
from synth.solver.literals import literal, roundings
from synth.solver.rule import Subproblem, rule
from synth.solver.witness_index import Use

FIRST_DOUBLES, MOST_DOUBLES = 20, 500
"""Rows of Doubles must be decoded, so a step takes in only one more."""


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
    rows = np.flatnonzero((xs != FAILED).all(axis=0) & (xs != xs[0]).any(axis=0))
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
    columns, ys = list(goal.exact), list(goal.exact.values())
    if len(set(ys)) < 3:  # any two points lie on a line
        return
    rows = range(min(len(index), FIRST_DOUBLES + int(effort), MOST_DOUBLES))
    context.meter.spend(1 + len(rows) / 2)
    index.decode(rows)
    for row in rows:
        xs = [index.values(row)[column] for column in columns]
        if FAIL not in xs:
            yield from _through(context, Row.of(index, row, columns), xs, ys)


def _through(context: Context, row: Row, xs: list[float], ys: list[float]) -> Iterator[Derivation]:
    """As `a * x + b` and as `(x + c) / d`, each with the fewest digits that fit."""
    (y0, x0), (y1, x1) = min(zip(ys, xs, strict=True)), max(zip(ys, xs, strict=True))
    slope = (y1 - y0) / (x1 - x0) if x0 != x1 else 0
    offset = y0 - slope * x0
    if not slope or not nearly_equal([slope * x + offset for x in xs], ys):
        return
    for a, b in product(roundings(slope), [0.0, *roundings(offset)]):
        if nearly_equal([a * x + b for x in xs], ys):
            yield from _line(context, row, a, b)
            break
    divide = context.use(doubles.divide, DOUBLE)
    for d, c in product(roundings(1 / slope), [0.0, *roundings(offset / slope)]):
        if divide and d and nearly_equal([(x + c) / d for x in xs], ys):
            for moved in _line(context, row, 1, c):
                yield Node.of(divide.head, divide.cost, moved, literal(d, DOUBLE))
            break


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
