"""A fold that keeps or skips each item: a filter whose test also sees what is kept to its right.

It removes repeats and takes suffixes where the library has no primitive for that. Every step of
such a fold can be read off its output, so only the test is left to find.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from primitives import folds, lists, logic
from primitives.inverses.fits import covers
from synth.lang.terms import Var
from synth.lang.types import BOOL
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.conditions import MOST_COLUMNS
from synth.solver.witness_index import Use


@rule("folds", folds.foldr, outermost=True)
def selecting_folds(
    goal: Goal, context: Context, effort: float, bound: float
) -> Iterator[Subproblem]:
    """For each argument that holds the outputs in order."""
    branch, cons = context.use(logic.choose, goal.type), context.use(lists.cons, goal.type)
    uses = [
        each
        for each in context.uses(folds.foldr, goal.type, bound)
        if each.parameters[-1] == goal.type
    ]
    for fold, (place, type) in product(uses, enumerate(context.arguments)):
        if type != goal.type or not (branch and cons):
            continue
        given = {column: context.inputs[column][place] for column in goal.exact}
        if all(covers(given[column], output) for column, output in goal.exact.items()):
            steps = [
                (context.inputs[column] + step, keeps)
                for column, output in goal.exact.items()
                for step, keeps in _steps(given[column], output)
            ]
            source = Node.of(Var(len(context.arguments) - 1 - place), 1)
            attempt = partial(_fold, context, goal, (fold, branch, cons), source, steps)
            yield Subproblem(attempt, 1 / fold.cost)


def _steps(items: Sequence[Any], output: Sequence[Any]) -> Iterator[tuple[tuple[Any, ...], bool]]:
    """Of equal items, the last are taken to be the ones kept."""
    start = len(output)
    for item in reversed(items):
        keeps = start > 0 and output[start - 1] == item
        yield (item, output[start:]), keeps
        start -= keeps


def _fold(
    context: Context,
    goal: Goal,
    uses: tuple[Use, Use, Use],
    source: Derivation,
    steps: list[tuple[tuple[Any, ...], bool]],
    effort: float,
    bound: float,
) -> Derivation | None:
    fold, branch, cons = uses
    nothing = (output[:0] for output in goal.exact.values())
    empty = context.solve(Goal.of(goal.type, goal.exact, nothing), 0)
    if empty is None or len({keeps for _, keeps in steps}) < 2:
        return None
    item, kept = Node.of(Var(1), 1), Node.of(Var(0), 1)
    longer = Node.of(cons.head, cons.cost, item, kept)

    def folded(test: Derivation) -> Node:
        step = Node.of(branch.head, branch.cost, test, longer, kept)
        return Node.of(fold.head, fold.cost, Function(step, 2), empty, source)

    spare = bound - folded(item).cost + item.cost
    if spare <= 1:
        return None
    # If a test fits this sample and not the rest, checking the answer shows it.
    inputs, decisions = zip(*steps[:MOST_COLUMNS], strict=True)
    inner = context.inner(context.arguments + cons.parameters, inputs, BOOL)
    inner.fund(effort)
    test = inner.solve(Goal.of(BOOL, range(len(inputs)), decisions), effort, spare)
    return test and folded(test)
