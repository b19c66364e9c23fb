"""The cheapest decision tree over some conditions and some programs that are each partly right."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from primitives.inverse import ANYTHING, Allowed
from synth.cost.model import MODEL, Features
from synth.lang.types import BOOL
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, cheaper
from synth.solver.goal import Goal
from synth.solver.rules.conditions import Conditions, Masks, members
from synth.solver.witness_index import Use

OVERDRAFT = 100
"""Steps past its effort, so that a small tree is always finished."""
SMALLEST_PARTS = 3
SHARE_BELOW = 0.25
"""Of a node's effort, for each way to go on."""
LEAST_WIDTH = 2
EFFORT_FOR_A_WAY, EFFORT_FOR_TWO_PAIRS = 4, 36
"""The number tried grows as the square root of the effort over these."""


def branch_cost(use: Use) -> float:
    """Of a conditional, without its test and its arms."""
    return use.cost + MODEL.cost({"branch": 1})


def _lone(supports: Sequence[int]) -> Features:
    return {"lone branch": sum(each.bit_count() == 1 for each in supports)}


class Trees:
    """One side of each test is a leaf, so a tree reads as a chain of `else if`."""

    def __init__(
        self,
        context: Context,
        use: Use,
        columns: Sequence[int],
        tests: Conditions,
        leaves: Mapping[int, Derivation],
    ) -> None:
        """`leaves` are keyed by the set of columns on which each is right."""
        self.context, self.use, self.columns, self.tests = context, use, columns, tests
        self.own = branch_cost(use)
        covers = sorted(leaves, key=lambda cover: leaves[cover].cost)
        self.covers = np.array(covers, np.uint64)
        self.leaves = [leaves[cover] for cover in covers]
        self.costs = np.array([leaf.cost for leaf in self.leaves])
        self.all = (1 << len(columns)) - 1
        self.stop_at = 0.0

    def best(self, branches: int, effort: float, bound: float) -> Derivation | None:
        if np.bitwise_or.reduce(self.covers, initial=np.uint64(0)) != self.all:
            return None
        self.stop_at = self.context.meter.steps + effort + OVERDRAFT
        return self._grow(self.all, branches, effort / 2, bound)

    def _grow(self, subset: int, branches: int, effort: float, bound: float) -> Derivation | None:
        if (
            branches < 2
            or bound <= self.own + SMALLEST_PARTS
            or self.context.meter.steps > self.stop_at
        ):
            return None
        yes, no = self.tests.passes & np.uint64(subset), self.tests.fails & np.uint64(subset)
        tests = np.flatnonzero(((yes | no) == subset) & (yes != 0) & (no != 0))
        tests = tests[np.sort(np.unique(yes[tests], return_index=True)[1])]
        self.context.meter.sweep(10 * len(yes) + len(tests) * len(self.covers), steps=3)
        sides = np.array([yes[tests], no[tests]])
        leaves, costs = self._covering(sides)
        outlays = self.tests.costs[tests] + self.own

        best = None
        totals = outlays + costs.sum(axis=0)
        if len(totals) and totals.min() < bound:
            at = int(totals.argmin())
            arms = (self.leaves[leaf] for leaf in leaves[:, at])
            best = self._node(sides[:, at].tolist(), self.tests[tests[at]], *arms)

        outlay = (outlays + costs) / np.bitwise_count(sides)
        width = LEAST_WIDTH + int(math.sqrt(effort / EFFORT_FOR_A_WAY))
        for flat in np.argsort(outlay, axis=None, kind="stable")[:width]:
            side, at = divmod(int(flat), len(tests))
            if math.isinf(costs[side, at]):
                break
            spare = (best.cost if best else bound) - outlays[at] - costs[side, at]
            rest = self._grow(int(sides[1 - side, at]), branches - 1, SHARE_BELOW * effort, spare)
            if rest is not None:
                leaf = self.leaves[leaves[side, at]]
                both = (rest, leaf) if side else (leaf, rest)
                best = self._node([int(sides[side, at])], self.tests[tests[at]], *both)
        if not self.context.has_bank:
            return best
        return cheaper(best, self._pair(subset, effort, best.cost if best else bound))

    def _covering(self, subsets: Masks) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """For each subset, the cheapest leaf that is right on all of it, and what that costs."""
        within = subsets[..., None] & ~self.covers == 0
        leaves = within.argmax(axis=-1)
        costs = self.costs[leaves] + MODEL.cost({"lone branch": 1}) * (
            np.bitwise_count(subsets) == 1
        )
        return leaves, np.where(within.any(axis=-1), costs, np.inf)

    def _node(self, supports: Sequence[int], *parts: Derivation) -> Derivation:
        return Node.of(
            self.use.head, self.use.cost, *parts, traits={"branch": 1, **_lone(supports)}
        )

    def _pair(self, subset: int, effort: float, bound: float) -> Derivation | None:
        """Two leaves that cover `subset`, under a test that is deduced to tell them apart."""
        missed = ~self.covers & np.uint64(subset)
        complementary = (missed[:, None] & missed == 0) & (missed[:, None] != 0) & (missed != 0)
        firsts, seconds = np.nonzero(complementary)
        order = np.argsort(self.costs[firsts] + self.costs[seconds], kind="stable")
        best = None
        for rank, at in enumerate(order[: 2 * int(math.sqrt(effort / EFFORT_FOR_TWO_PAIRS))]):
            yes, no = self.leaves[firsts[at]], self.leaves[seconds[at]]
            supports = int(missed[seconds[at]]), int(missed[firsts[at]])
            wanted: dict[int, Allowed] = dict.fromkeys(members(subset, self.columns), ANYTHING)
            for support, truth in zip(supports, (True, False), strict=True):
                wanted |= {column: [truth] for column in members(support, self.columns)}
            spare = bound - self.own - MODEL.cost(_lone(supports)) - yes.cost - no.cost
            if test := self.context.solve(Goal(BOOL, wanted.items()), effort / (2 + rank), spare):
                best = self._node(supports, test, yes, no)
                bound = best.cost
        return best
