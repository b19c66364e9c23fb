"""Outputs that show one side of some items, such as the names of records sorted by age.

If `map f xs` holds every item of the output, each is traced back to its item of `xs`. The goal
that remains is to choose and order those, by any side of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from primitives.inverse import Role
from primitives.inverses.calls import embeddings
from primitives.inverses.fits import supplies
from synth.lang.terms import Var, spine
from synth.lang.types import CHAR, is_tuple, signature
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.move import Attempt, Move, Weight, ranked

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 60
ROWS_PER_FUEL = 10
INSPECTED = 12
ENOUGH_TRACED = 2
TRIED = 2


def moves(scope: Scope, mapping: Use, goal: Goal, fuel: float, bound: float) -> Iterator[Move]:
    listed = mapping.parameters[1]
    if fuel < LEAST_FUEL or scope.depth or not goal.is_exact or listed not in scope.arguments:
        return iter(())
    table, attempts = scope.table(goal.type, bound - 2), []
    for row in table.select(supplies, goal, fuel * ROWS_PER_FUEL, bound - 2)[:INSPECTED].tolist():
        match spine(table.term(row)):
            case head, [function, Var(index)] if head == mapping.head:
                if scope.arguments[-1 - index] != listed:
                    continue
                traced = {
                    column: [_at(places, scope.inputs[column][-1 - index])]
                    for column, output in goal.exact.items()
                    if (places := _places(output, table.values(row)[column])) is not None
                }
                if len(traced) >= min(len(goal.exact) / 2, ENOUGH_TRACED):
                    side = Node.of(function, float(table.costs[row]) - mapping.cost - 1)
                    rest = Goal(listed, traced.items())
                    attempts.append(partial(_choose, scope, mapping, goal, side, rest))
    return ranked(Weight.PROJECTION, attempts[:TRIED])


def look_ups(scope: Scope, head: Use, goal: Goal, fuel: float, bound: float) -> Iterator[Move]:
    """A field of the one record that passes a test."""
    if fuel < LEAST_FUEL or scope.depth or not goal.is_exact or goal.type == CHAR:
        return
    listed = Goal.of(head.parameters[0], goal.exact, ([each] for each in goal.exact.values()))
    for use in scope.uses(listed.type):
        if use.inverse is Role.MAP and is_tuple(signature(use.parameters[0])[0][0]):
            for _, attempt in moves(scope, use, listed, fuel, bound - head.cost):
                yield Move(Weight.LOOK_UP, partial(_first, head, attempt))


def _first(head: Use, attempt: Attempt, fuel: float, bound: float) -> Derivation | None:
    found = attempt(fuel, bound - head.cost)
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
    scope: Scope, mapping: Use, goal: Goal, side: Node, rest: Goal, fuel: float, bound: float
) -> Derivation | None:
    chosen = scope.solve(rest, fuel, bound - mapping.cost - side.cost)
    node = chosen and Node.of(mapping.head, mapping.cost, side, chosen)
    return node if node and scope.meets(node, goal) else None
