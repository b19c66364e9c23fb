"""Counting and quantifying: the outputs say how many items pass a test, but not which."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from primitives.inverse import Tally
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.limits import LEAST_EVIDENCE, SEARCHED_SOURCES
from synth.solver.rule import Subproblem, ranked, rule
from synth.solver.rules.items import Items, each_of
from synth.solver.witness_index import Use

DEAREST_SOURCE = 2


@rule("counts", Tally, outermost=True, on_items=True)
def counts(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if len(goal.exact) >= LEAST_EVIDENCE:
        for use in context.uses(Tally, goal.type, bound):
            yield from _of_each_list(context, use, use.witness, goal, effort * context.step_cost)


def _of_each_list(
    context: Context, use: Use, tally: Tally, goal: Goal, effort: float
) -> Iterator[Subproblem]:
    index = context.index(use.parameters[1], DEAREST_SOURCE + 1)
    attempts = []
    for row in index.select(None, goal, effort, DEAREST_SOURCE + 1).tolist():
        sizes = [len(index.values(row)[column]) for column in goal.exact]
        feasible = all(
            output in tally.function(np.arange(size + 1), size)
            for size, output in zip(sizes, goal.exact.values(), strict=True)
        )
        if feasible and max(sizes) > 1:
            source = Row.of(index, row, list(goal.exact))
            attempts.append(partial(_find_test, context, use, tally, goal, source))
    return ranked(attempts[:SEARCHED_SOURCES])


def _find_test(
    context: Context, use: Use, tally: Tally, goal: Goal, source: Row, effort: float, bound: float
) -> Derivation | None:
    effort, spare = effort * context.step_cost, bound - use.cost - source.cost
    if spare <= 2 or (items := Items.of(context, use, goal, each_of(source, goal), effort)) is None:
        return None
    tests, defined, truths = items.tests(effort, spare)
    right = np.ones(len(defined), np.bool_)
    for span, output in items.spans:
        right &= tally.function(truths[span].sum(axis=0), len(span)) == output
    chosen = defined[right][: items.checks(effort)].tolist()
    nodes = (Node.of(use.head, use.cost, Function(tests[at], 1), source) for at in chosen)
    return context.first_to_meet(nodes, goal)
