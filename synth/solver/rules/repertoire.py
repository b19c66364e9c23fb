"""The moves that a library's primitives offer for a goal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from primitives.inverse import Calls, Inverse, Role, Tally, Total
from synth.solver.goal import Goal
from synth.solver.rules import (
    concatenation,
    connectives,
    inversion,
    lambdas,
    lines,
    orders,
    projections,
    sieves,
    stones,
    sums,
    tallies,
    totals,
)
from synth.solver.rules.move import Move

if TYPE_CHECKING:
    from synth.solver.scope import Scope


def moves(scope: Scope, goal: Goal, fuel: float, bound: float, skip: Role | None) -> Iterator[Move]:
    if skip is not Role.APPEND:
        yield from concatenation.moves(scope, goal, fuel)
    yield from stones.moves(scope, goal, fuel, bound)
    for use in scope.uses(goal.type):
        if use.cost + len(use.parameters) >= bound:
            continue
        match use.inverse:
            case Inverse() as inverse:
                yield from inversion.moves(scope, use, inverse, goal, fuel, bound)
            case Calls() as calls:
                yield from lambdas.moves(scope, use, calls, goal, fuel, bound)
            case Tally() as tally:
                yield from tallies.moves(scope, use, tally, goal, fuel)
            case Total() as total:
                yield from totals.moves(scope, use, total, goal, fuel)
            case Role.PLUS | Role.MINUS:
                yield from sums.moves(scope, use, goal, fuel)
            case Role.TIMES:
                yield from lines.moves(scope, use, goal)
            case Role.LESS:
                yield from connectives.comparisons(scope, use, goal)
            case Role.AND | Role.OR:
                yield from connectives.moves(scope, use, goal, fuel)
            case Role.MAP:
                yield from projections.moves(scope, use, goal, fuel, bound)
            case Role.HEAD:
                yield from projections.look_ups(scope, use, goal, fuel, bound)
            case Role.SORT | Role.GREATEST | Role.LEAST:
                yield from orders.moves(scope, use, goal, fuel, bound)
            case Role.FOLD:
                yield from sieves.moves(scope, use, goal, fuel)
