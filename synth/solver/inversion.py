"""Moves from the inverses that primitives declare: guess some arguments, deduce the others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from primitives.inverse import Allowed, Fits, Inverse
from primitives.values import FAIL, INT_LIMIT
from synth.errors import InputError
from synth.lang.types import CHAR, DOUBLE, INT, is_list, list_of
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.goal import Goal
from synth.solver.move import Attempt, Move, ranked
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

MOST_VALUES = 40
"""A column of a goal lists no more values than this."""
FUEL_TO_GUESS = (0, 12, 100)
"""The least fuel for which it pays to guess 0, 1 or 2 arguments by scanning the bank."""
ROWS_PER_FUEL = 200

Guess = dict[int, Row]


def guesses(
    scope: Scope, use: Use, given: Mapping[int, Fits | None], goal: Goal, fuel: float, bound: float
) -> list[Guess]:
    """Rows of the bank for the `given` parameters, likeliest first."""
    if fuel < FUEL_TO_GUESS[min(len(given), 2)] / (1 if any(given.values()) else 4):
        return []
    count = int(fuel / 6) + 1
    each = int(3 * count ** (1 / len(given))) if len(given) > 1 else count
    spare = bound - use.cost - len(use.parameters) + 1
    columns = list(goal.allowed)
    options = []
    for position, fits in sorted(given.items()):
        table = scope.table(use.parameters[position], spare)
        rows = table.select(fits, goal, fuel * ROWS_PER_FUEL, spare)[: 20 * each]
        if not len(rows):
            return []
        rows = table.distinct(rows, columns) if len(rows) > 1 else rows
        ranks = table.costs[rows]
        if fits and isinstance(use.inverse, Inverse) and is_list(table.type) and len(rows) > 1:
            # Of a shorter list, less is left to cut.
            ranks = ranks + 2 * np.log2(table.sizes(rows, columns) + len(columns))
        best = np.argsort(ranks, kind="stable")[:each]
        table.decode(rows[best].tolist())
        options.append([(ranks[at], position, Row.of(table, rows[at], columns)) for at in best])
    scope.meter.spend(len(given))
    combined = sorted(product(*options), key=lambda choice: sum(rank for rank, _, _ in choice))
    return [{position: row for _, position, row in choice} for choice in combined[:count]]


def _outputs(allowed: Allowed) -> Sequence[Any]:
    """Outputs to work back from; of a long range, those at its near end."""
    if not isinstance(allowed, range) or len(allowed) <= MOST_VALUES:
        assert isinstance(allowed, list | range)
        return allowed
    return allowed[:4] if abs(allowed.start) < abs(allowed.stop) else allowed[-4:]


def invert(function: Callable[..., Any], output: Any, known: Sequence[Any]) -> Any:
    """As with a primitive, any exception means that there is no result."""
    if any(value is FAIL for value in known):
        return None
    try:
        return function(output, *known)
    except InputError:
        raise
    except Exception:
        return None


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


def _promise(use: Use, inverse: Inverse, goal: Goal) -> float:
    """The less an inverse guesses, and the rarer that it applies, the more fuel it deserves."""
    if use.is_users:
        return 3  # it was added for the problem at hand
    if not inverse.given:
        if goal.type in use.parameters:
            return 0.3
        # Most numbers can be read or decoded from something, and most texts joined.
        return 1 if goal.type in (INT, CHAR, DOUBLE) or list_of(goal.type) in use.parameters else 8
    return 1 / len(inverse.given) if any(inverse.given.values()) else 0.3


def moves(
    scope: Scope, use: Use, inverse: Inverse, goal: Goal, fuel: float, bound: float
) -> Iterator[Move]:
    unknown = [at for at in range(len(use.parameters)) if at not in inverse.given]
    weight = _promise(use, inverse, goal)
    attempts: list[Attempt] = []
    seen: set[Hashable] = {(goal.key,)}
    for guess in guesses(scope, use, inverse.given, goal, fuel * weight, bound):
        values = [row.table.values(row.row) for row in guess.values()]
        columns = []
        for column, allowed in goal.allowed.items():
            columns.append(_arguments(inverse, allowed, [each[column] for each in values]))
            scope.meter.spend(0.12)
            if columns[-1] is None:
                break
        if columns[-1] is None:
            continue
        subgoals = {
            at: Goal(use.parameters[at], zip(goal.allowed, allowed, strict=True))
            for at, allowed in zip(unknown, zip(*columns, strict=True), strict=True)
        }
        key = tuple(subgoal.key for subgoal in subgoals.values())
        if key not in seen and not any(_only_wraps(each, goal) for each in subgoals.values()):
            seen.add(key)
            attempts.append(partial(_complete, scope, use, goal, guess, subgoals))
    return ranked(weight, attempts)


def _only_wraps(subgoal: Goal, goal: Goal) -> bool:
    """As when `unwords` is undone on outputs of one word each."""
    return subgoal.type == list_of(goal.type) and all(
        subgoal.exact.get(column) == [output] for column, output in goal.exact.items()
    )


def _complete(
    scope: Scope,
    use: Use,
    goal: Goal,
    guess: Guess,
    subgoals: Mapping[int, Goal],
    fuel: float,
    bound: float,
) -> Derivation | None:
    arguments: dict[int, Derivation] = dict(guess)
    spare = bound - use.cost - sum(row.cost for row in guess.values()) - len(subgoals)
    for position, subgoal in subgoals.items():
        found = scope.solve(subgoal, fuel, spare + 1)
        if found is None:
            return None
        arguments[position] = found
        spare -= found.cost - 1
    node = Node.of(use.head, use.cost, *(arguments[at] for at in sorted(arguments)))
    # An inverse leaves several arguments open where what each may be depends on the others.
    if sum(bool(subgoal.defined) for subgoal in subgoals.values()) > 1:
        return node if scope.meets(node, goal) else None
    return node
