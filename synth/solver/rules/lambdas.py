"""A function argument is solved as a smaller problem, with examples and a bank of its own."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from primitives.inverse import ANYTHING, Allowed, Calls
from synth.lang.terms import mentions
from synth.lang.types import Type, is_list, signature
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node
from synth.solver.goal import Goal, allows
from synth.solver.limits import MOST_ITEMS
from synth.solver.rule import Attempt, Subproblem, rule
from synth.solver.rules.conditions import MOST_COLUMNS
from synth.solver.rules.guesses import EFFORT_TO_GUESS, Guess, guesses, invert
from synth.solver.witness_index import Use
from synth.spec.spec import Inputs

DEEPEST = 2
EFFORT_FOR_A_BANK = 15
INNER_FUNDS = 2.5
"""Deduction overspends its effort about this much, and a lambda's bank should keep up."""
ODDS_PER_COST = 1.6
"""A guess is this many times less likely for each unit that it costs."""
GUESSING = 0.2
"""Few lists are guessed, because each may need a bank."""
MOST_LENGTHS = 3
SUPPORT, MOST_DOUBLINGS = 0.5, 3
"""The discount on a guess, for each doubling of the items that recur with the same result."""
CONTEXT = 0.5
"""The surcharge for a body that also sees the outer variables."""
WASTE = 2
"""And for one that would leave an argument of the program unused."""
STEPS_PER_EXAMPLE = 0.3
RETRIES, TAKEN_IN = 4, 8
ABRIDGED = 8
LEAST_COLUMNS = 8

Examples = list[tuple[tuple[Any, ...], Allowed]]


@rule("lambdas", Calls, on_items=True)
def lambdas(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if context.depth < DEEPEST:
        for use in context.uses(Calls, goal.type, bound):
            yield from _bodies(context, use, use.witness, goal, effort, bound)


def _bodies(
    context: Context, use: Use, calls: Calls, goal: Goal, effort: float, bound: float
) -> Iterator[Subproblem]:
    inner_effort = effort * context.step_cost  # the smaller problem is rid of long inputs
    share = GUESSING * len(calls.given) ** 2
    guessing = max(
        share * effort, min(share * inner_effort, EFFORT_TO_GUESS[min(len(calls.given), 2)])
    )
    options = [
        option
        for guess in guesses(context, use, calls.given, goal, guessing, bound)
        for option in _options(context, use, calls, goal, guess)
    ]
    options.sort(key=lambda option: option[0])
    # That a list fits is no accident if the outputs have several lengths.
    lengths = {len(output) for output in goal.exact.values() if isinstance(output, str | list)}
    weight = min(max(len(lengths), 1), MOST_LENGTHS) / use.cost
    count = int(math.sqrt(inner_effort / EFFORT_FOR_A_BANK))
    for place, (rank, attempt) in enumerate(options[:count], 1):
        yield Subproblem(attempt, weight / (place * ODDS_PER_COST**rank))


def _options(
    context: Context, use: Use, calls: Calls, goal: Goal, guess: Guess
) -> Iterator[tuple[float, Attempt]]:
    """The body over its own variables alone, then with the outer ones too; lower ranks first."""
    terms = [row.term() for row in guess.values()]
    if len(set(terms)) < len(terms):  # zipping a list with itself is a map
        return
    values = [row.index.values(row.row) for row in guess.values()]
    alone: Examples = []
    by_column: dict[int, Examples] = {}
    for column, output in goal.exact.items():
        context.meter.spend(STEPS_PER_EXAMPLE)
        made = invert(partial(_first_calls, calls), output, [each[column] for each in values])
        examples = None if made is None else merged(made)
        if examples is None:
            return
        alone += examples
        by_column[column] = examples
    # With one item each, the smaller problem is the same one.
    if (
        not alone
        or _changes_nothing(alone)
        or _only_wraps(use, alone)
        or (len(alone) <= len(goal.exact) and is_list(use.parameters[-1]))
    ):
        return
    cost = sum(row.cost for row in guess.values())
    solve = partial(_solve, context, use, goal, guess)
    if distinct := merged(alone):
        support = min(math.log2(1 + len(alone) - len(distinct)), MOST_DOUBLINGS)
        places = range(0 if context.depth else len(context.arguments))
        wastes = not all(any(mentions(term, at) for term in terms) for at in places)
        yield (
            cost - SUPPORT * support + WASTE * (wastes and not support),
            partial(solve, (), 1, distinct),
        )
    if context.step_cost > 1:  # most bodies need only the short ones of the outer inputs
        abridged = [tuple(map(_abridged, each)) for each in context.inputs]
        yield cost + CONTEXT, partial(solve, context.arguments, 1, _within(abridged, by_column))
    # Each column holds the outer inputs again, so of long ones there must be fewer.
    stride = math.ceil(min(context.step_cost, len(alone) / LEAST_COLUMNS))
    examples = _within(context.inputs, by_column)[::stride]
    yield cost + CONTEXT, partial(solve, context.arguments, context.step_cost, examples)


def _abridged(value: Any) -> Any:
    return type(value)(value[:ABRIDGED]) if isinstance(value, str | list) else value


def _within(outer: Sequence[tuple[Any, ...]], by_column: Mapping[int, Examples]) -> Examples:
    return [
        (outer[column] + inputs, allowed)
        for column, examples in by_column.items()
        for inputs, allowed in examples
    ]


def _first_calls(calls: Calls, *known: Any) -> Examples | None:
    made = calls.function(*known)
    return None if made is None else list(islice(made, MOST_ITEMS))


def merged(examples: Examples) -> Examples | None:
    """One example for each input; None if two of them conflict."""
    first: dict[str, tuple[tuple[Any, ...], Allowed]] = {}
    for inputs, allowed in sorted(examples, key=lambda example: example[1] is ANYTHING):
        _, earlier = first.setdefault(repr(inputs), (inputs, allowed))
        if allowed is not ANYTHING and allowed != earlier:
            return None
    return [first[key] for key in sorted(first)]


def _changes_nothing(examples: Examples) -> bool:
    return all(repr(allowed) == repr([inputs[-1]]) for inputs, allowed in examples)


def _only_wraps(use: Use, examples: Examples) -> bool:
    """As when `concatMap` would do the work of `map`."""
    result = signature(use.parameters[0])[1]
    return (
        is_list(result)
        and result == use.result
        and all(isinstance(allowed, list) and len(allowed[0]) == 1 for _, allowed in examples)
    )


def _solve(
    context: Context,
    use: Use,
    goal: Goal,
    guess: Guess,
    outer: tuple[Type, ...],
    step_cost: float,
    examples: Examples,
    effort: float,
    bound: float,
) -> Derivation | None:
    [position] = (at for at in range(len(use.parameters)) if at not in guess)
    parameters, result = signature(use.parameters[position])
    spare = bound - use.cost - sum(row.cost for row in guess.values())
    effort *= context.step_cost / math.sqrt(step_cost)
    if effort < EFFORT_FOR_A_BANK or spare <= 1:
        return None
    body = solve_body(context, outer + parameters, result, examples, effort, spare)
    if body is None:
        return None
    arguments: dict[int, Derivation] = {**guess, position: Function(body, len(parameters))}
    node = Node.of(use.head, use.cost, *(arguments[at] for at in sorted(arguments)))
    is_sure = context.step_cost == 1 and all(allowed is not ANYTHING for _, allowed in examples)
    return node if is_sure or context.meets(node, goal) else None


def solve_body(
    context: Context,
    variables: tuple[Type, ...],
    result: Type,
    examples: Examples,
    effort: float,
    bound: float,
    unlabelled: Sequence[Inputs] = (),
) -> Derivation | None:
    """A term over `variables` that meets the examples: on a sample, then with what it misses."""
    sample = examples[
        :: math.ceil(len(examples) / (MOST_COLUMNS if context.has_bank else TAKEN_IN))
    ]
    for _ in range(RETRIES):
        inner = context.inner(variables, [inputs for inputs, _ in sample], result, unlabelled)
        inner.fund(INNER_FUNDS * effort)
        skip = () if context.has_bank else ("cases",)
        goal = Goal(result, enumerate(allowed for _, allowed in sample))
        body = inner.solve(goal, max(effort, 2 * EFFORT_FOR_A_BANK), bound, skip)
        if body is None or len(sample) == len(examples):
            return body
        values = inner.run(body, result, [inputs for inputs, _ in examples])
        pairs = zip(examples, values, strict=True)
        missed = [example for example, value in pairs if not allows(example[1], value)]
        if not missed:
            return body
        sample = (missed[:TAKEN_IN] + sample)[:MOST_COLUMNS]
    return None
