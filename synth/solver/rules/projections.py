"""Outputs that show one side of some items, such as the names of records sorted by age.

If `map f xs` holds every item of the output, each is traced back to its item of `xs`. The goal
that remains is to choose and order those, by any side of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from primitives import folds, positions
from primitives.inverses.calls import embeddings
from primitives.inverses.fits import supplies
from synth.lang.terms import Var, spine
from synth.lang.types import CHAR, is_tuple, signature
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.rule import Attempt, Subproblem, ranked, rule
from synth.solver.witness_index import Use

INSPECTED = 12
ENOUGH_TRACED = 2
TRIED = 2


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
    return attempts[:TRIED]


@rule("look-ups", positions.head, outermost=True)
def look_ups(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """A field of the one record that passes a test."""
    for head in context.uses(positions.head, goal.type, bound) if goal.type != CHAR else ():
        listed = Goal.of(head.parameters[0], goal.exact, ([each] for each in goal.exact.values()))
        for use in context.uses(folds.map_list, listed.type):
            if is_tuple(signature(use.parameters[0])[0][0]):
                for attempt in _projections(context, use, listed, effort, bound - head.cost):
                    yield Subproblem(partial(_first, head, attempt))


def _first(head: Use, attempt: Attempt, effort: float, bound: float) -> Derivation | None:
    found = attempt(effort, bound - head.cost)
    return found and Node.of(head.head, head.cost, found)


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
