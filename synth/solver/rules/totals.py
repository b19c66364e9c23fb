"""A total of some number for each item, each pair of items, or each item that passes a test.

All pairs of a test and a number are tried at once, so the search reaches twice as far as a bank.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from typing import TYPE_CHECKING

import numpy as np

from primitives.inverse import ANYTHING, Role, Total
from synth.enumerator.bank import FAILED
from synth.lang.terms import Var
from synth.lang.types import INT, Type, list_of
from synth.solver.derivation import Derivation, Function, Node, Row
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.conditions import MOST_COLUMNS
from synth.solver.rules.items import Arguments, Items, each_of
from synth.solver.rules.lambdas import FUEL_FOR_A_BANK
from synth.solver.rules.move import Move, Weight

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 150
LEAST_EXAMPLES = 2
DEAREST_SOURCE = 4
"""Enough for the fields of a text."""
SOURCES, INSPECTED = 4, 60
SEVERAL = 1.5
"""Items in an example, on average. An argument needs only more than one."""
PAIRS_PER_FUEL = 1000
NUMBERS = 16
"""For each test."""


def moves(scope: Scope, use: Use, total: Total, goal: Goal, fuel: float) -> Iterator[Move]:
    enough = fuel * scope.drag >= LEAST_FUEL and len(goal.exact) >= LEAST_EXAMPLES
    if goal.type != INT or not enough or scope.depth or not goal.is_exact:
        return

    def move(mapping: Use, sources: list[Derivation], calls: Arguments) -> Move:
        attempt = partial(_find_pair, scope, (use, mapping), total, goal, sources, calls)
        return Move(Weight.TOTAL / (sum(each.cost for each in sources) + mapping.cost - 1), attempt)

    for mapping in (each for each in scope.uses(list_of(INT)) if each.inverse is Role.MAP):
        for source in islice(_sources(scope, mapping.parameters[1], goal), SOURCES):
            yield move(mapping, [source], each_of(source, goal))
    for mapping, sources, calls in _abreast(scope, goal):
        yield move(mapping, sources, calls)


def _sources(scope: Scope, type: Type, goal: Goal) -> Iterator[Row]:
    """The arguments; failing those, cheap lists that have several items, and some new ones."""
    table, columns = scope.table(type, DEAREST_SOURCE + 1), list(goal.exact)
    rows = table.matching(Goal(type, ((column, ANYTHING) for column in columns)))
    rows = rows[table.costs[rows] < (2 if type in scope.arguments else DEAREST_SOURCE + 1)]
    costs, sizes = table.costs[rows], table.sizes(rows, columns)
    several = sizes > len(columns) * np.minimum(costs, SEVERAL)
    order = np.argsort(costs[several] + np.log2(sizes[several]) / 2, kind="stable")
    seen: set[tuple[int, str]] = set()
    for row in rows[several][order][: int(INSPECTED / scope.drag) + SOURCES].tolist():
        values = table.values(row)
        lists = [values[column] for column in columns]
        items = {(at, repr(item)) for at, own in enumerate(lists) for item in own[:MOST_COLUMNS]}
        # Lists such as `replicate 2 s` and `map (\_ -> 0) s` hold no parts of the input.
        longest = max(columns, key=lambda column: len(values[column]))
        texts = (each for each in scope.inputs[longest] if isinstance(each, str | list))
        wraps = any(each in list(values[longest]) for each in texts)
        has_parts = table.costs[row] < 2 or (len(items) > len(lists) and not wraps)
        if has_parts and not items <= seen and lists.count(lists[0]) < len(lists):
            seen |= items
            yield Row.of(table, row, columns)


def _abreast(scope: Scope, goal: Goal) -> Iterator[tuple[Use, list[Derivation], Arguments]]:
    """An argument beside its places, or else beside a later argument or its own tail."""
    uses = [each for each in scope.uses(list_of(INT)) if each.inverse in (Role.IMAP, Role.ZIP)]
    columns = [scope.inputs[column] for column in goal.exact]
    for use, (at, type) in product(uses, enumerate(scope.arguments)):
        if type != use.parameters[1]:
            continue
        own, lists = Node.of(Var(len(scope.arguments) - 1 - at), 1), [row[at] for row in columns]
        if use.inverse is Role.IMAP:
            yield use, [own], dict(zip(goal.exact, map(list, map(enumerate, lists)), strict=True))
            continue
        later, partner = scope.arguments[at + 1 :], use.parameters[2]
        if partner in later:
            others = [row[at + 1 + later.index(partner)] for row in columns]
        else:
            others = [each[1:] for each in lists] if partner == type else []
        if others and (other := scope.solve(Goal.of(partner, goal.exact, others), 0)):
            pairs = map(list, map(zip, lists, others))
            yield use, [own, other], dict(zip(goal.exact, pairs, strict=True))


def _find_pair(
    scope: Scope,
    uses: tuple[Use, Use],
    total: Total,
    goal: Goal,
    sources: list[Derivation],
    calls: Arguments,
    fuel: float,
    bound: float,
) -> Derivation | None:
    use, mapping = uses
    fuel = max(fuel * scope.drag, FUEL_FOR_A_BANK)  # the items are rid of long inputs
    spare = bound - use.cost - sum(each.cost for each in sources)
    if spare <= 2 or (items := Items.of(scope, mapping, goal, calls, fuel)) is None:
        return None
    side = int(math.sqrt(fuel * PAIRS_PER_FUEL / NUMBERS))
    table, width = items.scope.table(INT, spare - mapping.cost), len(items.scope.inputs)
    rows = np.flatnonzero((table.keys[:, : NUMBERS * side] != FAILED).all(axis=0))
    is_map = mapping.inverse is Role.MAP
    keep = scope.use(Role.FILTER, mapping.parameters[1]) if is_map else None
    truths, costs = np.ones((width, 1), np.bool_), np.zeros(1)  # the first test is none at all
    if keep:
        tests, defined, passing = items.tests(fuel, spare - keep.cost)
        truths = np.hstack([truths, passing[:, :side]])
        costs = np.append(costs, keep.cost + tests.costs[defined[:side]])
    # Pairs of a test and a row, of which each example leaves fewer.
    kept, numbers = np.nonzero(costs[:, None] + table.costs[rows] < spare + 1)
    numbers = rows[numbers]
    scope.meter.sweep(len(kept) * width / len(goal.exact))
    for span, output in items.spans:
        if span:
            terms = np.where(truths[span][:, kept], table.block(span, numbers), total.neutral)
            right = total.function(terms) == output
            kept, numbers = kept[right], numbers[right]

    def pair(at: int) -> Derivation:
        listed, *others = sources
        if keep and kept[at]:
            test = Function(tests[defined[kept[at] - 1]], 1)
            listed = Node.of(keep.head, keep.cost, test, listed)
        if (number := Row.of(table, numbers[at], range(width))).term() != Var(0) or not is_map:
            listed = Node.of(
                mapping.head, mapping.cost, Function(number, 2 - is_map), listed, *others
            )
        return Node.of(use.head, use.cost, listed)

    order = np.argsort(costs[kept] + table.costs[numbers], kind="stable")[: items.checks(fuel)]
    return scope.first_to_meet((node for node in map(pair, order) if node.cost < bound), goal)
