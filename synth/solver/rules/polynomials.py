"""Polynomials in the numeric arguments, with rational coefficients or multiples of one constant.

Enumeration is slow to find one with several constants, such as `n * (n + 1) * (2 * n + 1) / 6`.
Here the coefficients are solved for, and kept only if the examples outnumber them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, combinations_with_replacement, islice
from typing import Any

import numpy as np

from primitives import doubles, integers
from primitives.primitive import Primitive
from synth.lang.terms import Lit, Var
from synth.lang.types import DOUBLE, INT, Type
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule

SPARE_EXAMPLES = 2
"""Beyond one for each coefficient."""
DEGREES = {1: 5, 2: 3, 3: 3, 4: 2}
"""The highest degree, for each number of variables."""
MOST_TERMS, MOST_SUPPORTS = 4, 3000
SUPPORTS_PER_STEP = 30
LARGEST_DENOMINATOR = 360
TOLERANCE = 1e-9

Monomial = tuple[int, ...]
"""The position of an argument for each factor."""
Polynomial = dict[Monomial, float]


@rule("polynomials", integers.multiply, outermost=True)
def polynomials(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type in (INT, DOUBLE) and context.setting.literals is not None:
        variables = [at for at, each in enumerate(context.arguments) if each in (INT, goal.type)]
        if len(variables) == len(context.arguments) and len(variables) in DEGREES:
            yield Subproblem(partial(_fit, context, goal))


def _fit(context: Context, goal: Goal, effort: float, bound: float) -> Derivation | None:
    points = tuple(context.inputs[column] for column in goal.exact)
    key = "polynomial", points, tuple(goal.exact.values())
    if key not in context.setting.kept:
        context.setting.kept[key] = _sparsest(context, points, [*goal.exact.values()])
    if (found := context.setting.kept[key]) is None:
        return None
    formula = _Writer(context, goal.type).polynomial(found)
    return formula if formula and formula.cost < bound and context.meets(formula, goal) else None


def _sparsest(
    context: Context, points: Sequence[Sequence[Any]], outputs: Sequence[Any]
) -> Polynomial | None:
    """The polynomial of the fewest terms, and then of the lowest degree, that gives the outputs."""
    width, wanted = len(points[0]), np.array(outputs, float)
    monomials = [
        each
        for degree in range(DEGREES[width] + 1)
        for each in combinations_with_replacement(range(width), degree)
    ]
    values = np.array(points, float)
    with np.errstate(all="ignore"):
        table = np.array([values[:, list(each)].prod(axis=1) for each in monomials]).T
        table, wanted = table / (weights := np.maximum(abs(wanted), 1))[:, None], wanted / weights
    if not np.isfinite(table).all():
        return None
    for size in range(1, min(MOST_TERMS, len(set(outputs)) - SPARE_EXAMPLES) + 1):
        supports = np.array([*islice(combinations(range(len(monomials)), size), MOST_SUPPORTS)])
        context.meter.spend(1 + len(supports) / SUPPORTS_PER_STEP)
        systems = table[:, supports].transpose(1, 0, 2)
        coefficients = np.linalg.pinv(systems) @ wanted
        errors = abs((systems @ coefficients[..., None])[..., 0] - wanted).max(axis=1)
        for at in np.flatnonzero(errors < TOLERANCE)[:1]:
            terms = zip(supports[at], coefficients[at].tolist(), strict=True)
            return {monomials[index]: coefficient for index, coefficient in terms}
    return None


def _rational(number: float) -> Fraction | None:
    near = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
    return near if near and math.isclose(near, number, rel_tol=1e-9) else None


class _Writer:
    """Writes `constant * shared factors * (the rest) / denominator`, as far as the library can."""

    def __init__(self, context: Context, type: Type) -> None:
        self._context, self._type = context, type

    def polynomial(self, terms: Polynomial) -> Derivation | None:
        first = next(iter(terms.values()))
        scales = [1.0] if self._type == INT else [1.0, math.pi, float(f"{abs(first):.10g}")]
        for scale in scales:
            ratios = {each: _rational(value / scale) for each, value in terms.items()}
            if all(ratios.values()):
                try:
                    return self._scaled(scale, {k: v for k, v in ratios.items() if v})
                except LookupError:  # the library lacks an operation
                    return None
        return None

    def _scaled(self, scale: float, terms: dict[Monomial, Fraction]) -> Derivation:
        denominator = math.lcm(*(each.denominator for each in terms.values()))
        whole = self._horner({each: int(value * denominator) for each, value in terms.items()})
        if scale != 1:
            factor = self._call(doubles.pi) if scale == math.pi else literal(scale, DOUBLE)
            whole = self._call(integers.multiply, factor, whole)
        divide = integers.div if self._type == INT else doubles.divide
        return self._call(divide, whole, self._number(denominator)) if denominator > 1 else whole

    def _horner(self, terms: dict[Monomial, int]) -> Derivation:
        """The commonest variable is taken out of the terms that have it."""
        if not any(terms):
            return self._number(terms[()])
        at = max(range(len(self._context.arguments)), key=lambda at: sum(at in m for m in terms))
        inner = {_without(each, at): value for each, value in terms.items() if at in each}
        rest = {each: value for each, value in terms.items() if at not in each}
        factors = [self._variable(at)] + ([] if inner == {(): 1} else [self._horner(inner)])
        product = reduce(partial(self._call, integers.multiply), sorted(factors, key=_is_variable))
        if not rest:
            return product
        if all(value < 0 for value in rest.values()):
            return self._call(
                integers.minus, product, self._horner({k: -v for k, v in rest.items()})
            )
        return self._call(integers.add, product, self._horner(rest))

    def _variable(self, at: int) -> Derivation:
        arguments = self._context.arguments
        variable = Node.of(Var(len(arguments) - 1 - at), 1)
        return variable if arguments[at] == self._type else self._call(doubles.to_double, variable)

    def _number(self, value: int) -> Derivation:
        return literal(value if self._type == INT else float(value), self._type)

    def _call(self, primitive: Primitive, *arguments: Derivation) -> Derivation:
        use = self._context.uses(primitive, self._type)[0]
        return Node.of(use.head, use.cost, *arguments)


def _without(monomial: Monomial, at: int) -> Monomial:
    place = monomial.index(at)
    return monomial[:place] + monomial[place + 1 :]


def _is_variable(found: Derivation) -> bool:
    """A constant factor is written first."""
    return not isinstance(found.term(), Lit)
