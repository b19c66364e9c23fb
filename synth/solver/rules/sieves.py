"""A fold that keeps or skips each item: a filter whose test also sees what is kept to its right.

It removes repeats and takes suffixes where the library has no primitive for that. Every step of
such a fold can be read off its output, so only the test is left to find.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from primitives.inverse import Role
from primitives.inverses.fits import covers
from synth.lang.terms import Var
from synth.lang.types import BOOL
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.conditions import MOST_COLUMNS
from synth.solver.rules.move import Move, Weight

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 100


def moves(scope: Scope, fold: Use, goal: Goal, fuel: float) -> Iterator[Move]:
    """For each argument that holds the outputs in order."""
    branch, cons = scope.use(Role.BRANCH, goal.type), scope.use(Role.CONS, goal.type)
    if fuel < LEAST_FUEL or scope.depth or not goal.is_exact or fold.parameters[-1] != goal.type:
        return
    for place, type in enumerate(scope.arguments):
        if type != goal.type or not (branch and cons):
            continue
        lists = {column: scope.inputs[column][place] for column in goal.exact}
        if all(covers(lists[column], output) for column, output in goal.exact.items()):
            steps = [
                (scope.inputs[column] + step, keeps)
                for column, output in goal.exact.items()
                for step, keeps in _steps(lists[column], output)
            ]
            source = Node.of(Var(len(scope.arguments) - 1 - place), 1)
            yield Move(
                Weight.SIEVE / fold.cost,
                partial(_fold, scope, goal, (fold, branch, cons), source, steps),
            )


def _steps(items: Sequence[Any], output: Sequence[Any]) -> Iterator[tuple[tuple[Any, ...], bool]]:
    """Of equal items, the last are taken to be the ones kept."""
    start = len(output)
    for item in reversed(items):
        keeps = start > 0 and output[start - 1] == item
        yield (item, output[start:]), keeps
        start -= keeps


def _fold(
    scope: Scope,
    goal: Goal,
    uses: tuple[Use, Use, Use],
    source: Derivation,
    steps: list[tuple[tuple[Any, ...], bool]],
    fuel: float,
    bound: float,
) -> Derivation | None:
    fold, branch, cons = uses
    nothing = (output[:0] for output in goal.exact.values())
    empty = scope.solve(Goal.of(goal.type, goal.exact, nothing), 0)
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
    inner = scope.inner(scope.arguments + cons.parameters, inputs, BOOL)
    inner.fund(fuel)
    test = inner.solve(Goal.of(BOOL, range(len(inputs)), decisions), fuel, spare)
    return test and folded(test)
