"""Outputs that all start one sequence: a function of the position, mapped over a range."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from primitives import folds, integers
from synth.lang.types import INT, TCon, list_of
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.goal import Goal
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.lambdas import solve_body
from synth.solver.witness_index import Use

LEAST_ITEMS = 4


@rule("tabulation", folds.map_list, outermost=True)
def tabulation(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    outputs = sorted(goal.exact.values(), key=len)
    longest, counting = outputs[-1], context.use(integers.from_to, list_of(INT))
    is_varied = len({*map(len, outputs)}) >= LEAST_EVIDENCE and len(longest) >= LEAST_ITEMS
    if counting and is_varied and all(each == longest[: len(each)] for each in outputs):
        for use in context.uses(folds.map_list, goal.type, bound):
            if use.parameters[1] == list_of(INT) and context.setting.literals is not None:
                yield Subproblem(partial(_tabulate, context, use, counting, goal, longest))


def _tabulate(
    context: Context,
    mapping: Use,
    counting: Use,
    goal: Goal,
    items: Sequence[Any],
    effort: float,
    bound: float,
) -> Derivation | None:
    assert isinstance(goal.type, TCon)
    spare = bound - mapping.cost - counting.cost - 1
    examples: Any = [((place,), [item]) for place, item in enumerate(items, 1)]
    body = solve_body(context, (INT,), goal.type.arguments[0], examples, effort, spare - 1)
    lengths = Goal.of(INT, goal.exact, map(len, goal.exact.values()))
    if body is None or (count := context.solve(lengths, effort, spare - body.cost)) is None:
        return None
    places = Node.of(counting.head, counting.cost, literal(1, INT), count)
    return Node.of(mapping.head, mapping.cost, Function(body, 1), places)
