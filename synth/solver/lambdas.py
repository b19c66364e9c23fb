"""A function argument is solved as a smaller problem, with examples and a bank of its own."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from primitives.inverse import ANYTHING, Allowed, Calls
from synth.lang.types import Type, is_list, signature
from synth.solver.conditions import MOST_COLUMNS
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.goal import Goal, allows
from synth.solver.inversion import Guess, guesses, invert
from synth.solver.move import Attempt, Move
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

DEEPEST = 2
FUEL_FOR_A_BANK = 15
INNER_FUNDS = 2.5
"""Deduction overspends its fuel about this much, and a lambda's bank should keep up."""
MOST_CALLS = 200
"""Of each example; the rest of a long list is left to the final check."""

Examples = list[tuple[tuple[Any, ...], Allowed]]


def moves(
    scope: Scope, use: Use, calls: Calls, goal: Goal, fuel: float, bound: float
) -> Iterator[Move]:
    if scope.depth >= DEEPEST or fuel < 2 * FUEL_FOR_A_BANK or not goal.is_exact:
        return
    options = [
        option
        for guess in guesses(scope, use, calls.given, goal, fuel / 5, bound)
        for option in _options(scope, use, calls, goal, guess)
    ]
    options.sort(key=lambda option: option[0])
    for place, (rank, attempt) in enumerate(options[: int(math.sqrt(fuel / FUEL_FOR_A_BANK))], 1):
        yield Move(10 / (use.cost * place * 1.6**rank), attempt)


def _options(
    scope: Scope, use: Use, calls: Calls, goal: Goal, guess: Guess
) -> Iterator[tuple[float, Attempt]]:
    """The body over its own variables alone, then with the outer ones too; lower ranks first."""
    values = [row.table.values(row.row) for row in guess.values()]
    alone: Examples = []
    in_context: Examples = []
    for column, output in goal.exact.items():
        scope.meter.spend(0.3)
        made = invert(calls.function, output, [each[column] for each in values])
        examples = None if made is None else _merge(made[:MOST_CALLS])
        if examples is None:
            return
        alone += examples
        in_context += [(scope.inputs[column] + inputs, allowed) for inputs, allowed in examples]
    # With one item each, the smaller problem is the same one.
    if (
        not alone
        or _changes_nothing(alone)
        or (len(alone) <= len(goal.exact) and is_list(use.parameters[-1]))
    ):
        return
    cost = sum(row.cost for row in guess.values())
    if merged := _merge(alone):
        # Items that recur across examples with the same result bear the guess out.
        support = min(math.log2(1 + len(alone) - len(merged)), 3)
        yield cost - support / 2, partial(_solve, scope, use, goal, guess, (), merged)
    yield cost + 0.5, partial(_solve, scope, use, goal, guess, scope.arguments, in_context)


def _merge(examples: Examples) -> Examples | None:
    """One example for each input; None if two of them conflict."""
    merged: dict[str, tuple[tuple[Any, ...], Allowed]] = {}
    for inputs, allowed in sorted(examples, key=lambda example: example[1] is ANYTHING):
        _, earlier = merged.setdefault(repr(inputs), (inputs, allowed))
        if allowed is not ANYTHING and allowed != earlier:
            return None
    return [merged[key] for key in sorted(merged)]


def _changes_nothing(examples: Examples) -> bool:
    return all(repr(allowed) == repr([inputs[-1]]) for inputs, allowed in examples)


def _solve(
    scope: Scope,
    use: Use,
    goal: Goal,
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
    body = _body(scope, outer + parameters, result, examples, fuel, spare)
    if body is None:
        return None
    arguments: dict[int, Derivation] = {**guess, position: Function(body, len(parameters))}
    node = Node.of(use.head, use.cost, *(arguments[at] for at in sorted(arguments)))
    is_sure = all(allowed is not ANYTHING for _, allowed in examples)
    return node if is_sure or scope.meets(node, goal) else None


def _body(
    scope: Scope,
    variables: tuple[Type, ...],
    result: Type,
    examples: Examples,
    fuel: float,
    bound: float,
) -> Derivation | None:
    """Solve on a sample, and again with what the answer misses."""
    sample = examples[:: math.ceil(len(examples) / MOST_COLUMNS)]
    for _ in range(4):
        inner = scope.inner(variables, [inputs for inputs, _ in sample], result)
        inner.fund(INNER_FUNDS * fuel)
        goal = Goal(result, enumerate(allowed for _, allowed in sample))
        body = inner.solve(goal, fuel, bound, skip=None)
        if body is None or len(sample) == len(examples):
            return body
        values = inner.run(body, result, [inputs for inputs, _ in examples])
        pairs = zip(examples, values, strict=True)
        missed = [example for example, value in pairs if not allows(example[1], value)]
        if not missed:
            return body
        sample = (missed[:8] + sample)[:MOST_COLUMNS]
    return None
