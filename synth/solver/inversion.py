"""Moves from the inverses that primitives declare: guess some arguments, deduce the others."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from primitives.inverse import Allowed, Calls, Fits, Inverse
from primitives.values import FAIL, INT_LIMIT
from synth.errors import InputError
from synth.lang.types import TCon, Type, list_of, signature
from synth.solver.conditions import MOST_COLUMNS
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal, allows
from synth.solver.move import Attempt, Move, ranked
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

MOST_VALUES = 40
"""A column of a goal lists no more values than this."""
DEEPEST_LAMBDA = 2
FUEL_TO_GUESS = (0, 12, 100)
"""The least fuel for which it pays to guess 0, 1 or 2 arguments by scanning the bank."""
FUEL_FOR_A_BANK = 15
INNER_FUNDS = 2.5
"""Deduction overspends its fuel about this much, and a lambda's bank should keep up."""
ROWS_PER_FUEL = 200

Guess = dict[int, Row]
Examples = list[tuple[tuple[Any, ...], Allowed]]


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
        if fits and isinstance(use.inverse, Inverse) and _is_list(table.type) and len(rows) > 1:
            ranks = ranks + 2 * np.log2(
                table.sizes(rows, columns) + len(columns)
            )  # less is left to cut
        best = np.argsort(ranks, kind="stable")[:each]
        table.decode(rows[best].tolist())
        options.append([(ranks[at], position, Row.of(table, rows[at], columns)) for at in best])
    scope.meter.spend(len(given))
    combined = sorted(product(*options), key=lambda choice: sum(rank for rank, _, _ in choice))
    return [{position: row for _, position, row in choice} for choice in combined[:count]]


def _is_list(type: Type) -> bool:
    return isinstance(type, TCon) and type.name == "[]"


def _outputs(allowed: Allowed) -> Sequence[Any]:
    """Outputs to work back from; of a long range, those at its near end."""
    if not isinstance(allowed, range) or len(allowed) <= MOST_VALUES:
        assert isinstance(allowed, list | range)
        return allowed
    return allowed[:4] if abs(allowed.start) < abs(allowed.stop) else allowed[-4:]


def _invert(function: Callable[..., Any], output: Any, known: Sequence[Any]) -> Any:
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
            outputs = [each for each in outputs if fits is None or _invert(fits, value, [each])]
    for output in outputs:
        arguments = _invert(inverse.function, output, known)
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
        return 0.3 if goal.type in use.parameters else 1.5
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
            if columns[-1] is None:
                break
        scope.meter.spend(0.1 + 0.1 * len(columns))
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
        return node if all(goal.hits(scope.run(node, goal.type, scope.inputs))) else None
    return node


def function_moves(
    scope: Scope, use: Use, calls: Calls, goal: Goal, fuel: float, bound: float
) -> Iterator[Move]:
    """Solve for a function argument as a smaller problem, with examples of its own."""
    if scope.depth >= DEEPEST_LAMBDA or fuel < 2 * FUEL_FOR_A_BANK or not goal.is_exact:
        return
    options: list[tuple[float, Attempt]] = []
    for guess in guesses(scope, use, calls.given, goal, fuel / 5, bound):
        values = [row.table.values(row.row) for row in guess.values()]
        alone: Examples = []
        in_context: Examples = []
        occasions = 0
        scope.meter.spend(0.3 * len(goal.exact))
        for column, output in goal.exact.items():
            examples = _invert(calls.function, output, [each[column] for each in values])
            if examples is None:
                break
            alone += examples
            occasions += len({repr(inputs) for inputs, _ in examples})
            in_context += [(scope.inputs[column] + inputs, allowed) for inputs, allowed in examples]
        else:
            if len(alone) <= len(goal.exact) and _is_list(use.parameters[-1]):
                continue  # with one item each, the smaller problem is the same one
            cost = sum(row.cost for row in guess.values())
            for outer, examples in (((), alone), (scope.arguments, in_context)):
                merged = _merge(examples)
                if merged and not _changes_nothing(merged):
                    # Items that recur across examples with the same result bear the guess out.
                    support = math.log2(1 + max(0, occasions - len(merged)))
                    attempt = partial(_solve_function, scope, use, guess, outer, merged)
                    options.append((cost + bool(outer) / 2 - min(support, 3) / 2, attempt))
    options.sort(key=lambda option: option[0])
    for place, (rank, chosen) in enumerate(options[: int(math.sqrt(fuel / FUEL_FOR_A_BANK))], 1):
        yield Move(10 / (use.cost * place * 1.6**rank), chosen)


def _merge(examples: Examples) -> Examples | None:
    """One example for each input; None if two of them conflict."""
    merged: dict[str, tuple[tuple[Any, ...], Allowed]] = {}
    for example in examples:
        if merged.setdefault(repr(example[0]), example)[1] != example[1]:
            return None
    return [merged[key] for key in sorted(merged)]


def _changes_nothing(examples: Examples) -> bool:
    return all(
        allowed == [inputs[-1]] and type(inputs[-1]) is type(allowed[0])
        for inputs, allowed in examples
    )


def _solve_function(
    scope: Scope,
    use: Use,
    guess: Guess,
    outer: tuple[Type, ...],
    examples: Examples,
    fuel: float,
    bound: float,
) -> Derivation | None:
    [position] = (at for at in range(len(use.parameters)) if at not in guess)
    parameters, result = signature(use.parameters[position])
    spare = bound - use.cost - sum(row.cost for row in guess.values())
    if fuel < FUEL_FOR_A_BANK or spare <= 1:
        return None
    sample = examples[:: math.ceil(len(examples) / MOST_COLUMNS)]
    for _ in range(4):
        inner = scope.inner(outer + parameters, [inputs for inputs, _ in sample], result)
        inner.fund(INNER_FUNDS * fuel)
        goal = Goal(result, enumerate(allowed for _, allowed in sample))
        body = inner.solve(goal, fuel, spare, skip=None)
        if body is None:
            return None
        missed = []
        if len(sample) < len(examples):
            values = inner.run(body, result, [inputs for inputs, _ in examples])
            pairs = zip(examples, values, strict=True)
            missed = [example for example, value in pairs if not allows(example[1], value)]
        if not missed:
            arguments: dict[int, Derivation] = {**guess, position: Function(body, len(parameters))}
            return Node.of(use.head, use.cost, *(arguments[at] for at in sorted(arguments)))
        sample = (missed[:8] + sample)[:MOST_COLUMNS]
    return None
