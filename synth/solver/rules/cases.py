"""Case splitting: cover the examples with a few programs, and join them by a decision tree."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from primitives import logic
from synth.cost.values import evidence
from synth.lang.types import BOOL
from synth.solver.context import Context
from synth.solver.derivation import Derivation
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.branches import Branches
from synth.solver.rules.conditions import MOST_COLUMNS, Conditions
from synth.solver.rules.trees import Trees, branch_cost
from synth.solver.witnesses.conditions import proposed_tests

EFFORT_FOR_A_SPARE_BRANCH = 1000
ALLOWANCE = 18
"""A tree that costs this much more than the outputs that it explains merely lists them."""
EXAMPLES_FOR_A_SPARE_BRANCH = 5
SMALLEST_TEST, SMALLEST_ARMS = 3, 2
"""What a tree costs at least, beyond the conditional itself."""
MOST_CHOICES = 3


@rule("cases", logic.choose, exact=False, bottom_up=False, fallback=True)
def cases(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    return (
        iter(()) if _is_choice(goal) and context.has_bank else _split(goal, context, effort, bound)
    )


@rule("choices", logic.choose, fallback=True)
def choices(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """A goal that wants one of very few values is worth splitting wherever it stands."""
    return _split(goal, context, effort, bound) if _is_choice(goal) else iter(())


def _is_choice(goal: Goal) -> bool:
    kinds = len({repr(value) for value in goal.exact.values()})
    return goal.is_exact and 2 <= kinds <= min(MOST_CHOICES, len(goal.exact) / 2)


def _explained(goal: Goal, context: Context) -> list[Any]:
    """The goal's outputs. If all the examples share a few such labels, a tree explains them all."""
    own, examples = [*goal.exact.values()], context.setting.examples
    if context.depth or len(examples) <= len(own):
        return own
    labels = {repr(each.output) for each in examples}
    is_labelling = len(labels) <= context.most_branches / 2 and labels >= {*map(repr, own)}
    return [each.output for each in examples] if is_labelling else own


def _split(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    use, size = context.use(logic.choose, goal.type), len(goal.allowed)
    assert use is not None
    own, outputs = branch_cost(use), _explained(goal, context)
    listing = evidence(outputs)
    if (
        not 2 <= size <= MOST_COLUMNS
        or goal.type == BOOL
        or bound <= own + SMALLEST_TEST + SMALLEST_ARMS
    ):
        return
    if context.setting.literals is None:  # even a constant is dear, so cost is no sign of a listing
        ceiling, spare = math.inf, effort > EFFORT_FOR_A_SPARE_BRANCH
    else:
        ceiling, spare = ALLOWANCE + listing, size >= EXAMPLES_FOR_A_SPARE_BRANCH
    branches = min(
        context.most_branches,
        max(2, max(size, len(outputs)) // 2) + spare if context.has_bank else size,
    )
    pool = Branches(context, goal, effort, own)
    if context.has_bank:
        tests = Conditions(context, pool.columns, effort, min(bound, ceiling) - own - SMALLEST_ARMS)
        # Rows of the bank are there for the taking, and a tree of them bounds the dearer search.
        gatherers: list[Callable[[float], bool]] = [
            pool.gather_rows,
            partial(pool.gather_deduced, tests),
        ]
    elif bound > listing and "cuts" in context.setting.witnesses:
        # Below that bound, a program without cases compresses the outputs already.
        tests = Conditions(context, pool.columns, effort, bound, proposed_tests(context, goal))
        gatherers, ceiling = [pool.gather_groups], ceiling + ALLOWANCE
    else:
        return

    def attempt(gather: Callable[[float], bool], effort: float, bound: float) -> Derivation | None:
        if not gather(min(bound, ceiling) - own - SMALLEST_TEST):
            return None
        trees = Trees(context, use, pool.columns, tests, pool.best())
        return trees.best(branches, effort / 2, min(bound, ceiling))

    yield from (Subproblem(partial(attempt, each)) for each in gatherers)
