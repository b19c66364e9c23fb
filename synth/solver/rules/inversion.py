"""Subproblems from the inverses that primitives declare: guess some arguments, deduce the rest."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from math import inf
from typing import Any

from primitives import folds, searching
from primitives.inverse import Allowed, Inverse
from primitives.inverses.fits import as_long, covers
from primitives.values import INT_LIMIT
from synth.cost.model import MODEL
from synth.lang.types import CHAR, DOUBLE, INT, STRING, list_of
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.limits import DEAREST_SOURCE, LEAST_EVIDENCE
from synth.solver.rule import Attempt, Subproblem, ranked, rule
from synth.solver.rules.guesses import Guess, guesses, invert
from synth.solver.witness_index import Use

MOST_VALUES = 40
"""A column of a goal lists no more values than this."""
STEPS_PER_EXAMPLE = 0.12
NEAR_END = 4


def _outputs(allowed: Allowed) -> Sequence[Any]:
    """Outputs to work back from; of a long range, those at its near end."""
    if not isinstance(allowed, range) or len(allowed) <= MOST_VALUES:
        assert isinstance(allowed, list | range)
        return allowed
    return allowed[:NEAR_END] if abs(allowed.start) < abs(allowed.stop) else allowed[-NEAR_END:]


def _arguments(inverse: Inverse, allowed: Allowed, known: list[Any]) -> tuple[Allowed, ...] | None:
    """What the unknown arguments may be on one column."""
    pooled: list[Any] = []
    outputs = _outputs(allowed)
    if not (isinstance(allowed, list) and len(allowed) == 1):  # or the bank has sifted already
        for (_, fits), value in zip(sorted(inverse.given.items()), known, strict=True):
            outputs = [each for each in outputs if fits is None or invert(fits, value, [each])]
    for output in outputs:
        arguments = invert(inverse.function, output, known)
        if arguments is None or [] in arguments:
            continue
        if len(arguments) > 1 or not isinstance(arguments[0], list):
            return tuple(arguments)
        pooled += [each for each in arguments[0] if type(each) is not int or abs(each) < INT_LIMIT]
        if len(pooled) >= MOST_VALUES:
            break
    return (pooled[:MOST_VALUES],) if pooled else None


def _kind(use: Use, inverse: Inverse, goal: Goal) -> str:
    """The less an inverse guesses, and the rarer that it applies, the larger its kind's share."""
    if use.is_users:
        return "user's inverse"  # it was added for the problem at hand
    if inverse.given:
        return "sifted guess" if any(inverse.given.values()) else "blind guess"
    if goal.type in use.parameters:
        return "rewording"  # such as undoing `reverse`, which applies to any output
    decodes = goal.type in (INT, CHAR, DOUBLE) or list_of(goal.type) in use.parameters
    return "decoding" if decodes else "constructor"


@rule("inversion", Inverse, exact=False)
def inversion(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    for use in context.uses(Inverse, goal.type, bound):
        yield from _undo(context, use, use.witness, goal, effort, bound)


def _undo(
    context: Context, use: Use, inverse: Inverse, goal: Goal, effort: float, bound: float
) -> Iterator[Subproblem]:
    unknown = [at for at in range(len(use.parameters)) if at not in inverse.given]
    kind = _kind(use, inverse, goal)
    promise = 1 / len(inverse.given) if kind == "sifted guess" else 1
    attempts: list[Attempt] = []
    seen: set[Hashable] = set()
    for guess in guesses(
        context, use, inverse.given, goal, effort * promise * MODEL.share(kind), bound
    ):
        values = [row.index.values(row.row) for row in guess.values()]
        columns = []
        for column, allowed in goal.allowed.items():
            columns.append(_arguments(inverse, allowed, [each[column] for each in values]))
            context.meter.spend(STEPS_PER_EXAMPLE)
            if columns[-1] is None:
                break
        if columns[-1] is None:
            continue
        subgoals = {
            at: Goal(use.parameters[at], zip(goal.allowed, _spelt(allowed, use, at), strict=True))
            for at, allowed in zip(unknown, zip(*columns, strict=True), strict=True)
        }
        key = tuple(subgoal.key for subgoal in subgoals.values())
        is_idle = goal.key in key or any(_only_wraps(each, goal) for each in subgoals.values())
        if key not in seen and not is_idle:
            seen.add(key)
            attempt = partial(_complete, context, use, goal, guess, subgoals)
            if (cost := min(_known_list(context, each, goal) for each in subgoals.values())) < inf:
                yield Subproblem(attempt, 1 / cost, "join of a known list")
            else:
                attempts.append(attempt)
    yield from ranked(attempts, promise, kind)


def _spelt(alloweds: Sequence[Allowed], use: Use, at: int) -> Sequence[Allowed]:
    """An inverse that serves any list cannot tell when the list that it makes is a String."""
    if use.parameters[at] != STRING:
        return alloweds
    return [
        ["".join(x) if isinstance(x, list) else x for x in each] if isinstance(each, list) else each
        for each in alloweds
    ]


def _known_list(context: Context, parts: Goal, joined: Goal) -> float:
    """If the outputs fall into parts that a cheap list can be mapped or filtered to, its cost.

    Numerals are as telling: they spell a list of numbers.
    """
    lists = parts.exact.values() if parts.type == list_of(joined.type) else ()
    if max(map(len, lists), default=0) < LEAST_EVIDENCE or not all(map(all, lists)):
        return inf
    are_numerals = all(isinstance(x, str) and x.isdecimal() for each in lists for x in each)
    costs = [DEAREST_SOURCE + 1 if are_numerals else inf]
    for primitive, fits in [(folds.map_list, as_long), (searching.keep, covers)]:
        for use in context.uses(primitive, parts.type):
            index = context.index(use.parameters[1], DEAREST_SOURCE + 1)
            costs += index.costs[index.select(fits, parts, scanned(1), DEAREST_SOURCE + 1)].tolist()
    return min(costs)


def _only_wraps(subgoal: Goal, goal: Goal) -> bool:
    """As when `unwords` is undone on outputs of one word each."""
    return subgoal.type == list_of(goal.type) and all(
        subgoal.exact.get(column) == [output] for column, output in goal.exact.items()
    )


def _complete(
    context: Context,
    use: Use,
    goal: Goal,
    guess: Guess,
    subgoals: Mapping[int, Goal],
    effort: float,
    bound: float,
) -> Derivation | None:
    arguments: dict[int, Derivation] = dict(guess)
    spare = bound - use.cost - sum(row.cost for row in guess.values()) - len(subgoals)
    for position, subgoal in subgoals.items():
        found = context.solve(subgoal, effort, spare + 1)
        if found is None:
            return None
        arguments[position] = found
        spare -= found.cost - 1
    node = Node.of(use.head, use.cost, *(arguments[at] for at in sorted(arguments)))
    # An inverse leaves several arguments open where what each may be depends on the others.
    if sum(bool(subgoal.defined) for subgoal in subgoals.values()) > 1:
        return node if context.meets(node, goal) else None
    return node
