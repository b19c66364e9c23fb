"""Outputs that interleave two lists: each step takes the first item of one or the other.

Every step can be read off the output, so only the test that chooses is left to find.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from primitives import folds
from primitives.inverses.fits import covers
from synth.lang.structure import fold_of
from synth.lang.terms import App, Lam, Ref, Term, Var, abstract, apply
from synth.lang.types import BOOL, TCon, is_list
from synth.lang.values import call_builtin
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Row
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.calls import bound_by, instantiated, scheme
from synth.solver.rules.lambdas import Examples, merged, solve_body

DEAREST_SOURCE, SOURCES = 3, 4
MERGE_COST = 6


@rule("merges", folds.foldr, outermost=True)
def merges(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if not is_list(goal.type) or bound <= MERGE_COST:
        return
    index, columns = context.index(goal.type, DEAREST_SOURCE + 1), list(goal.exact)
    rows = index.select(_is_within, goal, effort, DEAREST_SOURCE + 1).tolist()
    rows = [row for row in rows if any(index.values(row)[column] for column in columns)]
    for pair in combinations(rows[:SOURCES], 2):
        lefts, rights = map(index.values, pair)
        if all(len(lefts[at]) + len(rights[at]) == len(each) for at, each in goal.exact.items()):
            steps = (_steps(lefts[at], rights[at], each) for at, each in goal.exact.items())
            if choices := merged([step for each in steps for step in each]):
                sources = [Row.of(index, row, columns) for row in pair]
                yield Subproblem(partial(_merge, context, goal, sources, choices))


def _is_within(xs: Any, output: Any) -> bool:
    return covers(output, xs)


def _steps(xs: Sequence[Any], ys: Sequence[Any], output: Sequence[Any]) -> Examples:
    """Whether the left item was taken, up to the first tie, which leaves the rest open."""
    steps: Examples = []
    i = j = 0
    while i < len(xs) and j < len(ys) and xs[i] != ys[j]:
        takes_left = output[i + j] == xs[i]
        steps.append(((xs[i], ys[j]), [takes_left]))
        i, j = i + takes_left, j + (not takes_left)
    return steps


def _merge(
    context: Context,
    goal: Goal,
    sources: Sequence[Derivation],
    choices: Examples,
    effort: float,
    bound: float,
) -> Derivation | None:
    assert isinstance(goal.type, TCon)
    spare = bound - MERGE_COST - sum(each.cost for each in sources)
    tie = choices[0][0][0]
    for takes_left in (True, False):
        examples = [*choices, ((tie, tie), [takes_left])]
        if test := solve_body(context, goal.type.arguments * 2, BOOL, examples, effort, spare):
            found = scheme(
                apply(_equations(goal.type, test), *(each.term() for each in sources)),
                MERGE_COST,
                [test, *sources],
            )
            if context.meets(found, goal):
                return found
    return None


def _equations(type: TCon, test: Derivation) -> Term:
    """A fold over the left list, whose step is a fold over the right one."""
    fold, cons = fold_of(type), partial(call_builtin, ":")
    assert fold is not None
    x, _, without_x, _, y, ys, without_y = bound_by(7)
    taken = cons(x, App(without_x, cons(y, ys))), cons(y, without_y)
    step = abstract(call_builtin("iF", instantiated(test, [x, y]), *taken), 3)
    x, xs, _, right = bound_by(4)
    return apply(Ref(fold), Lam(Var(0)), abstract(apply(Ref(fold), cons(x, xs), step, right), 4))
