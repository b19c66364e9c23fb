"""A step that is repeated until a test holds: all the values on the way, or just the last."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from primitives.recursion import iterate_until, until
from synth.lang.terms import Var
from synth.lang.types import BOOL, CHAR
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.calls import Unknown, compiled
from synth.solver.rules.lambdas import INNER_FUNDS, Examples, merged, solve_body
from synth.solver.witness_index import Use

MOST_STEPS = 24
STEPS_FOR_A_TRIAL = 2


@rule("unfolds", iterate_until, outermost=True)
def unfolds(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """Each item of an output, with the next, is an example of the step."""
    outputs = list(goal.exact.values())
    steps = merged([((x,), [y]) for each in outputs for x, y in pairwise(each[:MOST_STEPS])])
    for use in context.uses(iterate_until, goal.type, bound):
        if steps and len(steps) > len(outputs) / 2 and use.parameters[2] != CHAR:
            yield Subproblem(partial(_unfold, context, use, goal, steps))


def _unfold(
    context: Context, use: Use, goal: Goal, steps: Examples, effort: float, bound: float
) -> Derivation | None:
    item, started = use.parameters[2], {c: each for c, each in goal.exact.items() if each}
    firsts = Goal.of(item, started, (each[0] for each in started.values()))
    seed = context.solve(firsts, effort / 4, bound - use.cost - 2)
    if seed is None:
        return None
    spare = bound - use.cost - seed.cost
    step = solve_body(context, (item,), item, steps, effort, spare - 1)
    if step is None:
        return None
    seeds, advance = context.run(seed, item, context.inputs), compiled(step, [item], item)
    with suppress(Unknown):
        paths = [[*each, advance(each[-1]) if each else seeds[c]] for c, each in goal.exact.items()]
        return _until(context, use, goal, paths, step, seed, effort, spare)
    return None


@rule("loops", until, outermost=True)
def loops(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    for at, type in enumerate(context.arguments):
        for use in context.uses(until, type, bound) if type == goal.type else ():
            yield Subproblem(partial(_loop, context, use, goal, at))


def _loop(
    context: Context, use: Use, goal: Goal, at: int, effort: float, bound: float
) -> Derivation | None:
    """Tries cheap steps, for one that leads from every argument to its output."""
    pairs = [(context.inputs[column][at], output) for column, output in goal.exact.items()]
    inner = context.inner((goal.type,), [(start,) for start, _ in pairs], goal.type)
    inner.fund(INNER_FUNDS * effort)
    index, seed = inner.index(goal.type, bound), Node.of(Var(len(context.arguments) - 1 - at), 1)
    outputs = Goal.of(goal.type, range(len(pairs)), goal.exact.values())
    spare, finished = bound - use.cost - 1, index.hits(outputs, len(index))
    # As a rule, one step finishes some example. A step that finishes all needs no loop.
    moving = [column for column, (start, output) in enumerate(pairs) if start != output]
    rows = np.flatnonzero(finished[moving].any(axis=0) & ~finished[moving].all(axis=0))
    for rank, row in enumerate(rows[: int(effort / STEPS_FOR_A_TRIAL)], 1):
        context.meter.spend(STEPS_FOR_A_TRIAL)
        step = Row.of(index, row, range(len(pairs)))
        with suppress(Unknown):
            advance = compiled(step, [goal.type], goal.type)
            paths = [_path(advance, *pair) for pair in pairs]
            if found := _until(context, use, goal, paths, step, seed, effort / rank, spare):
                return found
    return None


def _path(advance: Callable[[Any], Any], start: Any, end: Any) -> list[Any]:
    path = [start]
    while path[-1] != end:
        if len(path) > MOST_STEPS:
            raise Unknown
        path.append(advance(path[-1]))
    return path


def _until(
    context: Context,
    use: Use,
    goal: Goal,
    paths: Sequence[Sequence[Any]],
    step: Derivation,
    seed: Derivation,
    effort: float,
    spare: float,
) -> Derivation | None:
    """With a test that holds at the end of each path, and nowhere before."""
    tests = merged([((x,), [at == len(each)]) for each in paths for at, x in enumerate(each, 1)])
    done = tests and solve_body(
        context, use.parameters[2:], BOOL, tests, effort / 2, spare - step.cost
    )
    if not done:
        return None
    found = Node.of(use.head, use.cost, Function(done, 1), Function(step, 1), seed)
    return found if context.meets(found, goal) else None
