"""Case splitting: cover the examples with a few programs, and join them by a decision tree."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from synth.lang.terms import Var, subterms
from synth.lang.types import BOOL
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.goal import Goal
from synth.solver.ranking import evidence
from synth.solver.rulebook import Use
from synth.solver.rules.conditions import MOST_COLUMNS, Conditions, masks_of, members
from synth.solver.rules.trees import BRANCH_PRICE, Trees

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 10
MOST_BRANCHES = 12
FUEL_FOR_A_SPARE_BRANCH = 1000
ALLOWANCE = 15
"""A tree that costs this much more than the outputs that it explains is a table of them."""
POOL = 120
RECALLED = 30
ROWS_PER_FUEL = 100
SORTED = 3 * POOL
"""So many branches are compared, to fill the pool with those that no other beats."""
BRANCHES_SORTED_PER_STEP = 30
EXAMPLES_FOR_A_SPARE_BRANCH = 5
SMALLEST_TEST, SMALLEST_ARMS = 3, 2
"""What a tree costs at least, beyond its price."""
MOST_CHOICES = 3
FUEL_FOR_A_SUBSET = 10
LEFTOVERS = 8
SAMPLE_SIZES = (2, 1, 3, 1, 4)


def split(
    scope: Scope, use: Use, goal: Goal, fuel: float, bound: Callable[[], float]
) -> Iterator[Derivation]:
    size, price = len(goal.allowed), use.cost + BRANCH_PRICE
    if fuel < LEAST_FUEL or not 2 <= size <= MOST_COLUMNS or goal.type == BOOL:
        return
    if scope.setting.literals is None:  # even a constant is dear, so cost is no sign of a table
        ceiling, spare = math.inf, fuel > FUEL_FOR_A_SPARE_BRANCH
    else:
        ceiling, spare = (
            ALLOWANCE + evidence(goal.exact.values()),
            size >= EXAMPLES_FOR_A_SPARE_BRANCH,
        )
    branches = min(scope.most_branches, max(2, size // 2) + spare)
    if bound() <= price + SMALLEST_TEST + SMALLEST_ARMS:
        return
    tests = Conditions(
        scope, list(goal.allowed), fuel, min(bound(), ceiling) - price - SMALLEST_ARMS
    )
    pool = _Pool(scope, goal, tests, fuel, price)
    # Rows of the bank are there for the taking, and a tree of them bounds the dearer search.
    for gather in (pool.gather_rows, pool.gather_deduced):
        if gather(min(bound(), ceiling) - price - SMALLEST_TEST):
            trees = Trees(scope, use, pool.columns, tests, pool.best())
            if tree := trees.best(branches, fuel / 2, min(bound(), ceiling)):
                yield tree


def is_choice(goal: Goal) -> bool:
    """Whether it wants one of very few values, and so is worth splitting wherever it stands."""
    kinds = len({repr(value) for value in goal.exact.values()})
    return goal.is_exact and 2 <= kinds <= min(MOST_CHOICES, len(goal.exact) / 2)


def _is_constant(branch: Derivation) -> bool:
    return not any(isinstance(part, Var) for part in subterms(branch.term()))


def _mask(hits: Iterable[bool]) -> int:
    return sum(hit << bit for bit, hit in enumerate(hits))


class _Pool:
    """The cheapest program known to be right on each set of columns. It outlives the round."""

    def __init__(
        self, scope: Scope, goal: Goal, tests: Conditions, fuel: float, price: float
    ) -> None:
        self.scope, self.goal, self.tests, self.fuel, self.price = scope, goal, tests, fuel, price
        self.columns = list(goal.allowed)
        self.all = (1 << len(self.columns)) - 1
        # Of two examples, one answered by a constant is half a table, unless a flag selects it.
        has_literals = scope.setting.literals is not None
        self.shuns_constants = (
            has_literals and len(self.columns) == 2 and BOOL not in scope.arguments
        )
        self.deduced = scope.setting.deduced.setdefault((scope.arguments, goal.type), {})
        is_new = goal.key not in scope.branches
        self.branches = scope.branches.setdefault(goal.key, {})
        for term, cost in [*self.deduced.items()][-RECALLED:] if is_new and not scope.depth else ():
            self._try(Node.of(term, cost))

    def _add(self, cover: int, branch: Derivation) -> bool:
        if cover.bit_count() == 1 and self.shuns_constants and _is_constant(branch):
            return False
        better = cover not in self.branches or branch.cost < self.branches[cover].cost
        if better:
            self.branches[cover] = branch
        return better

    def gather_rows(self, bound: float) -> bool:
        table = self.scope.table(self.goal.type, bound)
        hits = table.hits(self.goal, int(self.fuel * ROWS_PER_FUEL))
        self.scope.meter.sweep(hits.size, steps=5)
        covers, rows = np.unique(masks_of(hits), return_index=True)
        worth = np.bitwise_count(covers) / (table.costs[rows] + self.price)
        for at in np.argsort(-worth, kind="stable")[:SORTED]:
            cover = int(covers[at])
            self._add(cover, Row.of(table, rows[at], members(cover, self.columns)))
        alike: dict[str, list[int]] = {}
        for column, value in self.goal.exact.items():
            alike.setdefault(repr(value), []).append(column)
        for columns in sorted(alike.values(), key=len, reverse=True)[:MOST_BRANCHES]:
            if constant := self.scope.solve(self.goal.on(columns), 0, bound):
                self._add(_mask(column in columns for column in self.columns), constant)
        return True

    def gather_deduced(self, bound: float) -> bool:
        """Solve parts of the goal, and see what else each answer covers. True if that helped."""
        count, helped = int(math.sqrt(self.fuel / FUEL_FOR_A_SUBSET)), False
        for subset in islice(self._subsets(), count):
            known = [each.cost for cover, each in self.branches.items() if not subset & ~cover]
            part = self.goal.on(members(subset, self.columns))
            if found := self.scope.solve(part, self.fuel / count, min([*known, bound])):
                helped |= self._try(found)
                self.deduced[found.term()] = found.cost
        return helped

    def _try(self, branch: Derivation) -> bool:
        values = self.scope.run(branch, self.goal.type, self.scope.inputs)
        return self._add(_mask(self.goal.hits(values)), branch)

    def _subsets(self) -> Iterator[int]:
        """In turn: what good branches leave, a few at random, and a side of a cheap test."""
        chance = random.Random(f"{self.scope.setting.seed} {self.fuel}")
        bits = [1 << bit for bit in range(len(self.columns))]
        pairs = zip(self.tests.passes, self.tests.fails, strict=True)
        sides = (int(side) for pair in pairs for side in pair)
        seen = {0, self.all}
        for size in islice(cycle(SAMPLE_SIZES), 2 * len(bits)):
            covers = [cover for cover in self.best() if cover.bit_count() > 1]
            leftovers = [self.all & ~cover for cover in covers[:LEFTOVERS]]
            left = self.all
            for cover in covers:
                if (cover & left).bit_count() > 1 and left & ~cover:
                    left &= ~cover
                    leftovers.insert(0, left)
            needy = [bit for bit in bits if bit & left]
            sample = chance.sample(needy, min(len(needy), size))
            for options in (leftovers, [sum(sample)], sides):
                if subset := next((each for each in options if each not in seen), 0):
                    seen.add(subset)
                    yield subset

    def best(self) -> dict[int, Derivation]:
        """Those whose covers no cheaper one contains, best value first."""
        covers = [cover for cover in self.branches if cover not in (0, self.all)]
        covers.sort(key=lambda cover: (self.branches[cover].cost + self.price) / cover.bit_count())
        covers = covers[:SORTED]
        masks = np.array(covers, np.uint64)
        costs = np.array([self.branches[cover].cost for cover in covers])
        beaten = ((masks[:, None] & ~masks == 0) & (costs[:, None] >= costs)).sum(axis=1) > 1
        self.scope.meter.spend(1 + len(covers) / BRANCHES_SORTED_PER_STEP)
        return {cover: self.branches[cover] for cover in islice(compress(covers, ~beaten), POOL)}
