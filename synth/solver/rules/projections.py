"""Outputs that show one side of some items, such as the names of records sorted by age.

If `map f xs` holds every item of the output, each is traced back to its item of `xs`. The goal
that remains is to choose and order those, by any side of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from primitives import folds
from primitives.inverses.calls import embeddings
from primitives.inverses.fits import supplies
from synth.lang.terms import Var, spine
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.limits import SEARCHED_SOURCES
from synth.solver.rule import Attempt, Subproblem, ranked, rule
from synth.solver.witness_index import Use

INSPECTED = 12
ENOUGH_TRACED = 2


@rule("projections", folds.map_list, outermost=True)
def projections(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    for mapping in context.uses(folds.map_list, goal.type, bound):
        yield from ranked(_projections(context, mapping, goal, effort, bound))


def _projections(
    context: Context, mapping: Use, goal: Goal, effort: float, bound: float
) -> Sequence[Attempt]:
    if (listed := mapping.parameters[1]) not in context.arguments:
        return []
    index, attempts = context.index(goal.type, bound - 2), []
    for row in index.select(supplies, goal, scanned(effort / 20), bound - 2)[:INSPECTED].tolist():
        match spine(index.term(row)):
            case head, [function, Var(variable)] if head == mapping.head:
                if context.arguments[-1 - variable] != listed:
                    continue
                traced = {
                    column: [_at(places, context.inputs[column][-1 - variable])]
                    for column, output in goal.exact.items()
                    if (places := _places(output, index.values(row)[column])) is not None
                }
                if len(traced) >= min(len(goal.exact) / 2, ENOUGH_TRACED):
                    side = Node.of(function, float(index.costs[row]) - mapping.cost - 1)
                    rest = Goal(listed, traced.items())
                    attempts.append(partial(_choose, context, mapping, goal, side, rest))
    return attempts[:SEARCHED_SOURCES]


def _places(output: Sequence[Any], sides: Sequence[Any]) -> list[int] | None:
    """Where each item of the output is in `sides`, unless equal items leave that open."""
    if all(sides.count(item) == 1 for item in output):
        return list(map(sides.index, output))
    early, late = embeddings(output, sides)
    places = [place for place, matched in enumerate(early) if matched]
    return places if early == late and len(places) == len(output) else None


def _at(places: list[int], items: Sequence[Any]) -> Sequence[Any]:
    chosen = [items[place] for place in places]
    return "".join(chosen) if isinstance(items, str) else chosen


def _choose(
    context: Context, mapping: Use, goal: Goal, side: Node, rest: Goal, effort: float, bound: float
) -> Derivation | None:
    chosen = context.solve(rest, effort, bound - mapping.cost - side.cost)
    node = chosen and Node.of(mapping.head, mapping.cost, side, chosen)
    return node if node and context.meets(node, goal) else None
