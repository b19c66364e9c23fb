"""Case splitting: cover the examples with a few programs, and join them by a decision tree.

A set of examples is a bit mask, with one bit for each column of the goal.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from primitives.inverse import ANYTHING, Allowed
from synth.lang.types import BOOL
from synth.solver.derivation import Derivation, Node, Row, cheaper
from synth.solver.goal import Goal
from synth.solver.rulebook import Use

if TYPE_CHECKING:
    from synth.solver.scope import Scope

Masks = NDArray[np.uint64]

BRANCH_PRICE = 2
"""On top of the conditional's own cost."""
LONE_PRICE = 2
"""For a branch that only one example supports."""
LEAST_FUEL = 40
MOST_COLUMNS = 64
MOST_BRANCHES = 12
POOL = 120
ROWS_PER_FUEL = 100


def split(
    scope: Scope, use: Use, goal: Goal, fuel: float, bound: Callable[[], float]
) -> Iterator[Derivation]:
    size = len(goal.allowed)
    if fuel < LEAST_FUEL or not 2 <= size <= MOST_COLUMNS or goal.type == BOOL:
        return
    cases = _Cases(scope, use, goal, fuel)
    branches = min(MOST_BRANCHES, max(2, size // 2) + (fuel > 3000))
    # Rows of the bank are there for the taking, and a tree of them bounds the dearer search.
    for gather in (cases.gather_rows, cases.gather_deduced):
        if bound() <= cases.price + 4:
            return
        gather(bound() - cases.price - 3)
        tree = cases.tree(branches, bound())
        if tree is not None:
            yield tree


def _masks(hits: NDArray[np.bool_]) -> Masks:
    masks = np.zeros(hits.shape[1], np.uint64)
    for bit, column in enumerate(hits):
        masks |= column.astype(np.uint64) << np.uint64(bit)
    return masks


def _mask(hits: Iterable[bool]) -> int:
    return sum(hit << bit for bit, hit in enumerate(hits))


class _Cases:
    def __init__(self, scope: Scope, use: Use, goal: Goal, fuel: float) -> None:
        self.scope, self.use, self.goal, self.fuel = scope, use, goal, fuel
        self.price = use.cost + BRANCH_PRICE
        self.columns = list(goal.allowed)
        self.all = (1 << len(self.columns)) - 1
        self.branches = scope.branches.setdefault(goal.key, {})
        """The cheapest program known to be right on exactly each set."""

    def _members(self, subset: int) -> list[int]:
        return [column for bit, column in enumerate(self.columns) if subset >> bit & 1]

    def _add(self, cover: int, branch: Derivation) -> None:
        if cover not in self.branches or branch.cost < self.branches[cover].cost:
            self.branches[cover] = branch

    def _try(self, branch: Derivation | None) -> int:
        if branch is None:
            return 0
        cover = _mask(self.goal.hits(self.scope.run(branch, self.goal.type, self.scope.inputs)))
        self._add(cover, branch)
        return cover

    def gather_rows(self, bound: float) -> None:
        count = int(self.fuel * ROWS_PER_FUEL)
        table = self.scope.table(self.goal.type, bound)
        covers, rows = np.unique(_masks(table.hits(self.goal, count)), return_index=True)
        worth = np.bitwise_count(covers) / (table.costs[rows] + self.price)
        for at in np.argsort(-worth, kind="stable")[: 3 * POOL]:
            cover = int(covers[at])
            self._add(cover, Row.of(table, rows[at], self._members(cover)))
        alike: dict[str, list[int]] = {}
        for column, value in self.goal.exact.items():
            alike.setdefault(repr(value), []).append(column)
        for columns in alike.values() if len(alike) <= MOST_BRANCHES else ():
            found = self.scope.solve(self.goal.on(columns), self.fuel / 50, bound)
            if found is not None:
                self._add(_mask(column in columns for column in self.columns), found)

        self.tests = self.scope.table(BOOL, bound + 1)
        keys = self.tests.keys[self.columns, :count]
        rows = self.tests.distinct(np.arange(keys.shape[1]), self.columns)[: count // 10 + 200]
        self.test_rows = rows
        self.passes, self.fails = _masks(keys[:, rows] == 1), _masks(keys[:, rows] == 0)
        self.scope.meter.spend(10 + min(count, len(table) + len(self.tests)) / 300)

    def gather_deduced(self, bound: float) -> None:
        """Solve parts of the goal, and see what else each answer covers."""
        count = int(math.sqrt(self.fuel / 15))
        for subset in islice(self._subsets(), count):
            known = min(
                (b.cost for c, b in self.branches.items() if not subset & ~c), default=bound
            )
            part = self.goal.on(self._members(subset))
            self._try(self.scope.solve(part, self.fuel / count, min(known, bound)))

    def _subsets(self) -> Iterator[int]:
        """In turn: what a good branch leaves, a side of a cheap test, and a few at random."""
        chance = random.Random(f"{self.scope.setting.seed} {self.fuel}")
        bits = [1 << bit for bit in range(len(self.columns))]
        sides = (int(side) for pair in zip(self.passes, self.fails, strict=True) for side in pair)
        seen = {0, self.all}
        for turn in range(200):
            covers = self._pool()
            leftovers = [self.all & ~cover for cover in covers[:8]]
            needy = [bit for bit in bits if not any(cover & bit for cover in covers)]
            needy = needy or [bit for bit in bits if bit & leftovers[0]] or bits
            sample = chance.sample(needy, min(len(needy), (3, 2, 4, 1)[turn % 4]))
            for options in (leftovers, [sum(sample)], sides):
                subset = next((each for each in options if each not in seen), 0)
                if subset:
                    seen.add(subset)
                    yield subset

    def _pool(self) -> list[int]:
        """The covers that no cheaper one contains, best value first."""
        covers = [cover for cover in self.branches if cover not in (0, self.all)]
        covers.sort(key=lambda cover: (self.branches[cover].cost + self.price) / cover.bit_count())
        covers = covers[: 3 * POOL]
        masks = np.array(covers, np.uint64)
        costs = np.array([self.branches[cover].cost for cover in covers])
        beaten = ((masks[:, None] & ~masks == 0) & (costs[:, None] >= costs)).sum(axis=1) > 1
        self.scope.meter.spend(1 + len(covers) / 30)
        return list(compress(covers, ~beaten))[:POOL]

    def tree(self, branches: int, bound: float) -> Derivation | None:
        covers = sorted(self._pool(), key=lambda cover: self.branches[cover].cost)
        self.covers = np.array(covers, np.uint64)
        if np.bitwise_or.reduce(self.covers, initial=np.uint64(0)) != self.all:
            return None
        self.leaves = [self.branches[cover] for cover in covers]
        self.costs = np.array([leaf.cost for leaf in self.leaves])
        self.stop_at = self.scope.meter.steps + self.fuel / 2 + 100
        return self._grow(self.all, branches, bound, self.fuel / 4)

    def _covering(self, subsets: Masks) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """For each subset, the cheapest leaf that is right on all of it, and what that costs."""
        within = subsets[:, None] & ~self.covers == 0
        leaves = within.argmax(axis=1)
        costs = self.costs[leaves] + LONE_PRICE * (np.bitwise_count(subsets) == 1)
        return leaves, np.where(within.any(axis=1), costs, np.inf)

    def _node(self, test: Derivation, yes: Derivation, no: Derivation, *sides: int) -> Derivation:
        lone = sum(side.bit_count() == 1 for side in sides)
        return Node.of(self.use.head, self.price + LONE_PRICE * lone, test, yes, no)

    def _grow(self, subset: int, branches: int, bound: float, fuel: float) -> Derivation | None:
        """A tree of 2 to `branches` leaves. One side of each test is a leaf, or both are."""
        if branches < 2 or bound <= self.price + 3 or self.scope.meter.steps > self.stop_at:
            return None
        yes, no = self.passes & np.uint64(subset), self.fails & np.uint64(subset)
        usable = np.flatnonzero(((yes | no) == subset) & (yes != 0) & (no != 0))
        usable = usable[np.sort(np.unique(yes[usable], return_index=True)[1])]
        self.scope.meter.spend(4 + len(yes) / 1000 + len(usable) * len(self.covers) / 10_000)
        sides = np.array([yes[usable], no[usable]])
        leaves, costs = map(np.array, zip(*map(self._covering, sides), strict=True))
        prices = self.tests.costs[self.test_rows[usable]] + self.price

        def test(at: int) -> Row:
            return Row.of(self.tests, self.test_rows[usable[at]], self._members(subset))

        best = None
        totals = prices + costs.sum(axis=0)
        if len(totals) and totals.min() < bound:
            at = int(totals.argmin())
            both = (self.leaves[leaf] for leaf in leaves[:, at])
            best = self._node(test(at), *both, *sides[:, at].tolist())
        best = cheaper(best, self._pair(subset, best.cost if best else bound, fuel))

        outlay = (prices + costs) / np.bitwise_count(sides)
        for flat in np.argsort(outlay, axis=None, kind="stable")[: 4 if subset == self.all else 2]:
            side, at = divmod(int(flat), len(usable))
            if math.isinf(costs[side, at]):
                break
            spare = (best.cost if best else bound) - prices[at] - costs[side, at]
            rest = self._grow(int(sides[1 - side, at]), branches - 1, spare, fuel / 3)
            if rest is not None:
                leaf = self.leaves[leaves[side, at]]
                arms = (rest, leaf) if side else (leaf, rest)
                best = self._node(test(at), *arms, int(sides[side, at]))
        return best

    def _pair(self, subset: int, bound: float, fuel: float) -> Derivation | None:
        """Two leaves that cover `subset`, under a test that is deduced to tell them apart."""
        missed = ~self.covers & np.uint64(subset)
        firsts, seconds = np.nonzero(
            (missed[:, None] & missed == 0) & (missed[:, None] != 0) & (missed != 0)
        )
        order = np.argsort(self.costs[firsts] + self.costs[seconds], kind="stable")
        best = None
        for rank, at in enumerate(order[: 2 * int(1 + math.sqrt(fuel) / 8)]):
            yes, no = self.leaves[firsts[at]], self.leaves[seconds[at]]
            true, false = int(missed[seconds[at]]), int(missed[firsts[at]])
            wanted: dict[int, Allowed] = dict.fromkeys(self._members(subset), ANYTHING)
            wanted |= {column: [True] for column in self._members(true)}
            wanted |= {column: [False] for column in self._members(false)}
            goal = Goal(BOOL, wanted.items())
            spare = bound - self._node(yes, yes, no, true, false).cost + yes.cost
            test = self.scope.solve(goal, fuel / (2 + rank), spare)
            if test is not None:
                best = self._node(test, yes, no, true, false)
                bound = best.cost
        return best
