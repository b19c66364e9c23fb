"""Straight lines through Ints: a multiple of some row, plus a constant or another row."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from primitives import integers
from primitives.values import INT_LIMIT
from synth.enumerator.bank import FAILED
from synth.lang.types import INT
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import Index, Ints, fingerprints, varying
from synth.solver.limits import CHECKED, LEAST_EVIDENCE, STEPS_FOR_A_DIVISOR
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule
from synth.solver.witness_index import Use


@rule("linear", integers.multiply)
def linear(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type == INT and context.setting.literals is not None:
        for times in context.uses(integers.multiply, goal.type, bound):
            yield Subproblem(partial(_fit, context, times, goal))


def _fit(
    context: Context, times: Use, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    index = context.index(goal.type, bound - times.cost - 1)
    ways = _whole_lines, _multiples_and_rests
    lines = (each for way in ways for each in way(context, index, goal, effort))
    best = min(lines, key=lambda each: each.cost, default=None)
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
        yield from line(context, Row.of(index, row, columns), slope, offset)


def _multiples_and_rests(
    context: Context, index: Index, goal: Goal, effort: float
) -> Iterator[Derivation]:
    """As in `60 * hours + minutes`: what one row leaves points the same way as another."""
    plus, columns = context.use(integers.add, INT), list(goal.exact)
    if plus is None or len(columns) < LEAST_EVIDENCE or effort < LEAST_EVIDENCE:
        return
    xs = index.keys[columns, : scanned(effort)]
    rows = varying(xs)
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
        for multiple in line(context, Row.of(index, row, columns), slope, 0):
            yield Node.of(plus.head, plus.cost, multiple, Row.of(index, rows[rest], columns))


def _directions(xs: Ints) -> tuple[Ints, Ints]:
    """For each row, the factor that its values share, and a fingerprint of them without it."""
    factors = np.gcd.reduce(xs).clip(1) * np.where(xs.sum(axis=0) < 0, -1, 1)
    return factors, fingerprints(xs // factors)


def line(context: Context, row: Row, slope: Any, offset: Any) -> Iterator[Derivation]:
    """As a person would write it, if the library can."""
    type = row.index.type
    times, plus, minus = (
        context.use(each, type) for each in (integers.multiply, integers.add, integers.minus)
    )
    assert times

    def scaled(factor: Any) -> Derivation:
        return row if factor == 1 else Node.of(times.head, times.cost, literal(factor, type), row)

    if offset == 0:
        yield scaled(slope)
    elif minus and slope < 0:
        yield Node.of(minus.head, minus.cost, literal(offset, type), scaled(-slope))
    elif minus and offset < 0:
        yield Node.of(minus.head, minus.cost, scaled(slope), literal(-offset, type))
    elif plus:
        yield Node.of(plus.head, plus.cost, scaled(slope), literal(offset, type))
