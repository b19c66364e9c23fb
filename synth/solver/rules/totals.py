"""A total of some number for each item, each pair of items, or each item that passes a test.

All pairs of a test and a number are tried at once, so the search reaches twice as far as a bank.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product

import numpy as np

from primitives import combinatorics, folds, integers, searching
from primitives.inverse import ANYTHING, Total
from synth.enumerator.bank import FAILED
from synth.lang.terms import Ref, Var
from synth.lang.types import DOUBLE, INT, Type, list_of
from synth.solver import measures
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.limits import DEAREST_SOURCE, SOURCES
from synth.solver.rule import Attempt, Subproblem, rule
from synth.solver.rules.conditions import MOST_COLUMNS
from synth.solver.rules.items import Arguments, Items, each_of
from synth.solver.rules.lambdas import EFFORT_FOR_A_BANK
from synth.solver.witness_index import Use

LEAST_EXAMPLES = 2
INSPECTED = 60
SEVERAL = 1.5
"""Items in an example, on average. An argument needs only more than one."""
PAIRS_PER_EFFORT = 1000
NUMBERS = 16
"""For each test."""


@rule("totals", Total, outermost=True, on_items=True)
def totals(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    if goal.type not in (INT, DOUBLE) or len(goal.exact) < LEAST_EXAMPLES:
        return
    options: list[tuple[Use, list[Derivation], Arguments]] = [
        (mapping, [source], each_of(source, goal))
        for mapping in context.uses(folds.map_list, list_of(goal.type))
        for source in islice(_sources(context, mapping.parameters[1], goal), SOURCES)
    ]
    options += _abreast(context, goal)
    uses = context.uses(Total, goal.type, bound)
    for mapping, sources, calls in options:
        attempts = [
            partial(_find_pair, context, (use, mapping), use.witness, goal, sources, calls)
            for use in uses
        ]
        cost = sum(each.cost for each in sources) + mapping.cost - 1
        yield Subproblem(partial(_cheapest, attempts), len(uses) / cost)


def _cheapest(attempts: Sequence[Attempt], effort: float, bound: float) -> Derivation | None:
    """They share one bank, so each may have all the effort."""
    best = None
    for attempt in attempts:
        best = attempt(effort, best.cost if best else bound) or best
    return best


def _sources(context: Context, type: Type, goal: Goal) -> Iterator[Row]:
    """The arguments; failing those, cheap lists that have several items, and some new ones."""
    index, columns = context.index(type, DEAREST_SOURCE + 1), list(goal.exact)
    rows = index.matching(Goal(type, ((column, ANYTHING) for column in columns)))
    rows = rows[index.costs[rows] < (2 if type in context.arguments else DEAREST_SOURCE + 1)]
    costs, sizes = index.costs[rows], index.sizes(rows, columns)
    several = sizes > len(columns) * np.minimum(costs, SEVERAL)
    order = np.argsort(costs[several] + np.log2(sizes[several]) / 2, kind="stable")
    seen: set[tuple[int, str]] = set()
    for row in rows[several][order][: int(INSPECTED / context.step_cost) + SOURCES].tolist():
        values = index.values(row)
        lists = [values[column] for column in columns]
        items = {(at, repr(item)) for at, own in enumerate(lists) for item in own[:MOST_COLUMNS]}
        # Lists such as `replicate 2 s` and `map (\_ -> 0) s` hold no parts of the input.
        longest = max(columns, key=lambda column: len(values[column]))
        texts = (each for each in context.inputs[longest] if isinstance(each, str | list))
        wraps = any(each in list(values[longest]) for each in texts)
        has_parts = index.costs[row] < 2 or (len(items) > len(lists) and not wraps)
        # Nor does `[n, 0]`, which is as long in each example and has an item that never changes.
        is_padded = len({*map(len, lists)}) == 1 and any(
            each.count(each[0]) == len(lists) for each in zip(*lists, strict=True)
        )
        is_padded &= index.costs[row] >= 2
        if has_parts and not is_padded and not items <= seen and lists.count(lists[0]) < len(lists):
            seen |= items
            yield Row.of(index, row, columns)


def _abreast(context: Context, goal: Goal) -> Iterator[tuple[Use, list[Derivation], Arguments]]:
    """An argument beside its places, each later item, or else a later argument or its own tail."""
    mappings = (folds.zip_with, folds.imap, combinatorics.pairs_with)
    uses = [use for each in mappings for use in context.uses(each, list_of(goal.type))]
    columns = [context.inputs[column] for column in goal.exact]
    for use, (at, type) in product(uses, enumerate(context.arguments)):
        if type != use.parameters[1]:
            continue
        own, lists = Node.of(Var(len(context.arguments) - 1 - at), 1), [row[at] for row in columns]
        if use.head == Ref(folds.imap):
            yield use, [own], dict(zip(goal.exact, map(list, map(enumerate, lists)), strict=True))
            continue
        if use.head == Ref(combinatorics.pairs_with):
            if max(map(len, lists)) <= MOST_COLUMNS:
                calls = ([*combinations(each, 2)] for each in lists)
                yield use, [own], dict(zip(goal.exact, calls, strict=True))
            continue
        later, partner = context.arguments[at + 1 :], use.parameters[2]
        if partner in later:
            others = [row[at + 1 + later.index(partner)] for row in columns]
        else:
            others = [each[1:] for each in lists] if partner == type else []
        if others and (other := context.solve(Goal.of(partner, goal.exact, others), 0)):
            pairs = map(list, map(zip, lists, others))
            yield use, [own, other], dict(zip(goal.exact, pairs, strict=True))


def _find_pair(
    context: Context,
    uses: tuple[Use, Use],
    total: Total,
    goal: Goal,
    sources: list[Derivation],
    calls: Arguments,
    effort: float,
    bound: float,
) -> Derivation | None:
    use, mapping = uses
    effort = max(effort * context.step_cost, EFFORT_FOR_A_BANK)  # the items are rid of long inputs
    spare = bound - use.cost - sum(each.cost for each in sources)
    if spare <= 2 or (items := Items.of(context, mapping, goal, calls, effort)) is None:
        return None
    side = int(math.sqrt(effort * PAIRS_PER_EFFORT / NUMBERS))
    index, width = items.context.index(goal.type, spare - mapping.cost), len(items.context.inputs)
    rows = np.flatnonzero((index.keys[:, : NUMBERS * side] != FAILED).all(axis=0))
    is_map = mapping.head == Ref(folds.map_list)
    keep = context.use(searching.keep, mapping.parameters[1]) if is_map else None
    if not is_map and use.head == Ref(integers.sum_of):
        counted = _count_passing(context, uses, goal, sources, items, effort, spare)
        if counted and counted.cost < bound:
            return counted
    truths, costs = np.ones((width, 1), np.bool_), np.zeros(1)  # the first test is none at all
    if keep:
        tests, defined, passing = items.tests(effort, spare - keep.cost)
        truths = np.hstack([truths, passing[:, :side]])
        costs = np.append(costs, keep.cost + tests.costs[defined[:side]])
    # Pairs of a test and a row, of which each example leaves fewer.
    kept, numbers = np.nonzero(costs[:, None] + index.costs[rows] < spare + 1)
    numbers = rows[numbers]
    context.meter.sweep(len(kept) * width / len(goal.exact))
    for span, output in items.spans:
        if span:
            cells = index.block(span, numbers)
            values = measures.doubles(cells) if goal.type == DOUBLE else cells
            terms = np.where(truths[span][:, kept], values, total.neutral)
            error = measures.ERROR * abs(output) * len(span) if goal.type == DOUBLE else 0
            with np.errstate(all="ignore"):
                right = abs(total.function(terms) - output) <= error
            kept, numbers = kept[right], numbers[right]

    def pair(at: int) -> Derivation:
        listed, *others = sources
        if keep and kept[at]:
            test = Function(tests[defined[kept[at] - 1]], 1)
            listed = Node.of(keep.head, keep.cost, test, listed)
        if (number := Row.of(index, numbers[at], range(width))).term() != Var(0) or not is_map:
            listed = Node.of(
                mapping.head, mapping.cost, Function(number, 2 - is_map), listed, *others
            )
        return Node.of(use.head, use.cost, listed)

    order = np.argsort(costs[kept] + index.costs[numbers], kind="stable")[: items.checks(effort)]
    return context.first_to_meet((node for node in map(pair, order) if node.cost < bound), goal)


def _count_passing(
    context: Context,
    uses: tuple[Use, Use],
    goal: Goal,
    sources: list[Derivation],
    items: Items,
    effort: float,
    spare: float,
) -> Derivation | None:
    """How many pairs pass a test. No filter takes pairs, so each counts as `fromEnum` of it."""
    use, mapping = uses
    if (number := context.use(integers.from_bool, INT)) is None:
        return None
    tests, defined, truths = items.tests(effort, spare - mapping.cost - number.cost)
    right = np.ones(len(defined), np.bool_)
    for span, output in items.spans:
        right &= truths[span].sum(axis=0) == output

    def total(at: int) -> Derivation:
        counted = Function(Node.of(number.head, number.cost, tests[at]), 2)
        return Node.of(use.head, use.cost, Node.of(mapping.head, mapping.cost, counted, *sources))

    return context.first_to_meet(map(total, defined[right][: items.checks(effort)].tolist()), goal)
