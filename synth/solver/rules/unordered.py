"""A map is the same in any order of its keys, though the bank tells the orders apart."""

from collections.abc import Iterator

from primitives.inverses.fits import is_permutation
from synth.solver.context import Context
from synth.solver.derivation import Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule, solved


@rule("unordered")
def unordered(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type.name == "Map":
        index = context.index(goal.type, bound)
        for row in index.select(is_permutation, goal, scanned(effort), bound)[:1]:
            yield solved(Row.of(index, row, [*goal.exact]))
