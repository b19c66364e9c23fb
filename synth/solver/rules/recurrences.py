"""A sequence of whole numbers, each term of which comes from those just before it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product

import numpy as np

from primitives.recursion import linear_recurrence, recurrence
from synth.cost.values import literal_cost
from synth.lang.terms import Var
from synth.lang.types import INT, list_of
from synth.lang.values import term_of
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.goal import Goal
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.lambdas import Examples, solve_body
from synth.solver.witness_index import Use

FURTHEST = 90
"""A term further on has overflowed, in any sequence that grows."""
SPARE_EXAMPLES = 3
"""Beyond those that fix the first terms."""
STEPS_FOR_ALL_WEIGHTS = 60

Terms = Mapping[int, int]


@rule("recurrences", linear_recurrence, recurrence, outermost=True)
def recurrences(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type != INT or context.arguments != (INT,):
        return
    terms = dict(sorted((context.inputs[column][0], each) for column, each in goal.exact.items()))
    if min(terms) >= 0 and max(terms) <= FURTHEST and len({*terms.values()}) > SPARE_EXAMPLES:
        for primitive, attempt in [(linear_recurrence, _linear), (recurrence, _second_order)]:
            for use in context.uses(primitive, INT, bound):
                yield Subproblem(partial(attempt, context, use, goal, terms))


@cache
def _bases(order: int) -> tuple[list[tuple[int, ...]], np.ndarray]:
    """Small weights, the plainest first; and how much of each first term is in each later one."""
    weights = [each for each in product(range(-3, 4), repeat=order) if each[0]]
    weights.sort(key=lambda each: sum(map(abs, each)) + sum(w < 0 for w in each))
    shares = np.zeros((len(weights), FURTHEST + 1, order))
    shares[:, :order] = np.eye(order)
    for n in range(order, FURTHEST + 1):
        shares[:, n] = np.einsum("wi,wij->wj", weights, shares[:, n - order : n])
    return weights, shares


def _linear(
    context: Context, use: Use, _: Goal, terms: Terms, effort: float, bound: float
) -> Derivation | None:
    """Each term is linear in the first ones, so for given weights the examples determine those."""
    context.meter.spend(STEPS_FOR_ALL_WEIGHTS)
    places, values = [*terms], np.array([*terms.values()], float)
    for order in range(2, min(4, len(terms) - SPARE_EXAMPLES + 1)):
        weights, shares = _bases(order)
        firsts = np.round(np.linalg.pinv(shares[:, places[: order + 1]]) @ values[: order + 1])
        fitting = np.isclose(np.einsum("wni,wi->wn", shares[:, places], firsts), values).all(axis=1)
        for at in np.flatnonzero(fitting):
            lists = [*weights[at]], [int(each) for each in firsts[at]]
            if all(linear_recurrence.function(*lists, n) == term for n, term in terms.items()):
                found = Node.of(use.head, use.cost, *map(_listed, lists), Node.of(Var(0), 1))
                return found if found.cost < bound else None
    return None


def _listed(numbers: Sequence[int]) -> Derivation:
    return Node.of(term_of(numbers, list_of(INT)), sum(map(literal_cost, numbers)) / 2)


def _second_order(
    context: Context, use: Use, goal: Goal, terms: Terms, effort: float, bound: float
) -> Derivation | None:
    """Three terms in a row are an example of the step."""
    rows = [n for n in terms if n - 1 in terms and n - 2 in terms]
    examples: Examples = [((n, terms[n - 2], terms[n - 1]), [terms[n]]) for n in rows]
    if len(examples) < SPARE_EXAMPLES:
        return None
    step = solve_body(context, (INT,) * 3, INT, examples, effort, bound - use.cost - 3)
    if step is None:
        return None
    firsts = product(*([terms[n]] if n in terms else range(3) for n in (0, 1)))
    options = (
        Node.of(
            use.head,
            use.cost,
            Function(step, 3),
            *(literal(x, INT) for x in each),
            Node.of(Var(0), 1),
        )
        for each in firsts
    )
    return context.first_to_meet((each for each in options if each.cost < bound), goal)
