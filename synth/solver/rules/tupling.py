"""A fold whose state is a pair: the result so far, and a number that the result is made from.

The number is a simple fold of its own, called the *helper*, such as a height or a running sum. The
result is the sum or the greatest of a *score* for each node, or whether all nodes pass a test. A
score sees the node's items and the helper's values on it and its parts. So a tree's diameter
is the greatest sum of two heights.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from attrs import frozen

from primitives import folds, integers, logic
from primitives.primitive import Primitive
from synth.enumerator.bank import FAILED
from synth.lang.data import constructors_of, recursive_fields
from synth.lang.structure import case_of, fold_of
from synth.lang.terms import App, Lit, Ref, Term, abstract, apply, mentions, shift
from synth.lang.types import BOOL, INT, Type, holds_function, is_list, tuple_of
from synth.lang.values import call_builtin, term_of
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.features import size
from synth.solver.goal import Goal
from synth.solver.limits import CHECKED
from synth.solver.rule import Subproblem, ranked, rule
from synth.solver.rules.calls import Call, Unknown, bound_by, compiled, instantiated, scheme
from synth.solver.rules.conditions import MOST_COLUMNS
from synth.solver.rules.items import Items
from synth.solver.rules.lambdas import EFFORT_FOR_A_BANK, INNER_FUNDS
from synth.solver.rules.recursion import FOLD_COST, Plan

_ZERO, _ONE = Lit(0, INT), Lit(1, INT)
_COMBINING: dict[Type, list[tuple[Primitive, np.ufunc, Any]]] = {
    INT: [(logic.larger, np.maximum, 0), (integers.add, np.add, 0)],
    BOOL: [(logic.both, np.logical_and, True)],
}
"""Each with its form on arrays, and the result where there is no node."""


@rule("tupling", folds.foldr, outermost=True)
def tupling(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type not in _COMBINING or any(map(holds_function, context.arguments)):
        return
    for at, subject in enumerate(context.arguments):
        if shape := _Shape.of(subject):
            fold = partial(_pair_fold, Plan(context, at), shape, goal)
            kind = "" if is_list(subject) else "recursion on data"
            yield from ranked([partial(fold, each) for each in shape.helpers()], kind=kind)


@frozen
class _Shape:
    """Of a type with one constructor for its nodes and one without fields, as a list has."""

    subject: Type
    position: int
    parts: Sequence[int]
    """The fields of a node that are of the type itself."""
    items: Sequence[int]
    """The others."""

    @classmethod
    def of(cls, subject: Type) -> _Shape | None:
        constructors, routes = constructors_of(subject), recursive_fields(subject)
        for node, end in [(0, 1), (1, 0)] if len(constructors) == 2 and subject != INT else ():
            if not constructors[end].fields and {*routes[node].values()} == {()}:
                fields = range(len(constructors[node].fields))
                return cls(subject, node, [*routes[node]], sorted({*fields} - {*routes[node]}))
        return None

    @property
    def variables(self) -> tuple[Type, ...]:
        """Of a helper: the items, and then a number for each part."""
        fields = constructors_of(self.subject)[self.position].fields
        return *(fields[at] for at in self.items), *[INT] * len(self.parts)

    def helpers(self) -> Iterator[Derivation]:
        """Height and size; then an item's sum, heaviest path and maximum, and sums that restart."""
        add, larger, smaller = (partial(call_builtin, name) for name in ("+", "max", "min"))
        bound, count = bound_by(len(self.variables)), len(self.items)
        below = [*dict.fromkeys(reduce(each, bound[count:]) for each in (add, larger))]
        steps = [add(_ONE, each) for each in reversed(below)]
        for x in (x for x, type in zip(bound[:count], self.variables, strict=False) if type == INT):
            steps += [*(add(x, each) for each in below), larger(x, below[-1])]
            steps += [add(x, clamp(_ZERO, below[-1])) for clamp in (larger, smaller)]
        return (Node.of(each, size(each)) for each in steps)

    def visit(self, call: Call, helper: Callable[..., int], nodes: list[tuple[Any, ...]]) -> int:
        """The helper's value. For each node, `nodes` gets its `variables` and then that value."""
        if not call.children:
            return 0
        below = [self.visit(child, helper, nodes) for child in call.children]
        given = *(call.fields[at] for at in self.items), *below
        nodes.append((*given, value := helper(*given)))
        return value

    def term(self, helper: Derivation, combine: Primitive, start: Term, score: Derivation) -> Term:
        count = len(self.parts)
        width = len(self.items) + count
        scope = bound_by(width + 3 * count)  # the fields, their results, and each result's halves
        halves = scope[width + count :]
        given = [*(scope[at] for at in self.items), *halves[1::2]]
        value = instantiated(helper, given)
        operands = instantiated(score, [*given, value]), *halves[::2]
        body = call_builtin(",", reduce(partial(apply, Ref(combine)), operands), value)
        for at in reversed(range(count)):
            result = shift(scope[width + at], -2 * (count - at))
            body = apply(Ref(case_of(tuple_of(INT, INT))), abstract(body, 2), result)
        branches, fold = [call_builtin(",", start, _ZERO)], fold_of(self.subject)
        branches.insert(self.position, abstract(body, width + count))
        assert fold is not None
        return apply(Ref(fold), *branches)


def _pair_fold(
    plan: Plan, shape: _Shape, goal: Goal, helper: Derivation, effort: float, bound: float
) -> Derivation | None:
    context, own = plan.context, 2 * FOLD_COST + helper.cost
    if bound <= own + 1:
        return None
    step, spans = compiled(helper, shape.variables, INT), []
    inputs: list[tuple[Any, ...]] = []
    for call, output in plan.examples(goal):
        nodes: list[tuple[Any, ...]] = []
        try:
            shape.visit(call, step, nodes)
        except Unknown:
            return None
        if len(inputs) + len(nodes) <= MOST_COLUMNS:
            spans.append(([*range(len(inputs), len(inputs) + len(nodes))], output))
            inputs += nodes
    if not inputs:
        return None
    inner = context.inner((*shape.variables, INT), inputs, goal.type)
    inner.fund(INNER_FUNDS * max(effort, EFFORT_FOR_A_BANK))
    source, options = bound_by(len(context.arguments))[plan.at], []
    scores = _scores(Items(inner, spans), goal.type, effort, bound - own)
    # Of equals, one that takes the helper's value on the whole leaves no item out.
    for combine, start, score in sorted(scores, key=lambda each: not mentions(each[2].term(), 0)):
        fold = shape.term(helper, combine, term_of(start, goal.type), score)
        options.append(scheme(call_builtin("fst", App(fold, source)), own, [score]))
    options.sort(key=lambda each: each.cost)
    return context.first_to_meet((each for each in options if each.cost < bound), goal)


def _scores(
    nodes: Items, type: Type, effort: float, bound: float
) -> Iterator[tuple[Primitive, Any, Derivation]]:
    """Those that combine to the outputs. All the rows of a bank are tried at once."""
    values: np.ndarray
    if type == BOOL:
        tests, rows, values = nodes.tests(effort, bound)
    else:
        index = nodes.context.index(INT, bound)
        rows = np.flatnonzero((index.keys != FAILED).all(axis=0))
        values = index.keys[:, rows]
    for combine, ufunc, start in _COMBINING[type]:
        nodes.context.meter.sweep(values.size)
        fits = [ufunc.reduce(values[span], initial=start) == output for span, output in nodes.spans]
        for row in rows[np.all(fits, axis=0)][:CHECKED].tolist():
            score = tests[row] if type == BOOL else Row.of(index, row, range(len(values)))
            yield combine, start, score
