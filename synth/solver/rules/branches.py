"""Programs that are each right on some of a goal's columns. Such a set, a cover, is a bit mask."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, cycle, islice

import numpy as np

from synth.cost.layouts import form, nearest
from synth.cost.model import MODEL
from synth.cost.values import DIGIT, LETTER, evidence, nats
from synth.lang.terms import Term, Var, subterms
from synth.lang.types import BOOL
from synth.solver.context import CONSTANTS, Context
from synth.solver.derivation import Derivation, Node, Rivals, Row, traits_of
from synth.solver.effort import scanned
from synth.solver.features import emitted
from synth.solver.goal import Goal
from synth.solver.rules.conditions import Conditions, masks_of, members
from synth.solver.words import TOKEN

POOL = 120
SORTED = 3 * POOL
"""So many branches are compared, to fill the pool with those that no other beats."""
RECALLED = 30
EFFORT_FOR_A_SUBSET = 10
LEFTOVERS = 8
SAMPLE_SIZES = (2, 1, 3, 1, 4)
TRIED_GROUPS = 3
FEW = 6
"""So many columns are grouped one by one."""
_NOTHING = Node.of(Var(0), math.inf)
GROWTH = 6
"""A branch that takes in one more column may grow by this much. Past it, the fit is luck."""


def _is_constant(branch: Derivation) -> bool:
    return not any(isinstance(part, Var) for part in subterms(branch.term()))


def _mask(hits: Iterable[bool]) -> int:
    return sum(hit << bit for bit, hit in enumerate(hits))


class Branches:
    """The cheapest program known to be right on each set of columns. It outlives the round."""

    def __init__(self, context: Context, goal: Goal, effort: float, own: float) -> None:
        """`own` is what each further branch adds to a tree, beyond its test and its arm."""
        self.context, self.goal, self.effort, self.own = context, goal, effort, own
        self.columns = list(goal.allowed)
        self.all = (1 << len(self.columns)) - 1
        has_literals = context.setting.literals is not None
        self.has_two_examples = (
            has_literals and len(self.columns) == 2 and BOOL not in context.arguments
        )
        """Any test tells those apart, so cases that quote their outputs are refused."""
        self.deduced: dict[Term, Derivation] = context.setting.kept.setdefault(
            ("branches", context.arguments, goal.type), {}
        )
        is_new = goal.key not in context.branches
        self.branches = context.branches.setdefault(goal.key, {})
        for each in [*self.deduced.values()][-RECALLED:] if is_new and not context.depth else ():
            self._try(each)

    def _add(self, cover: int, branch: Derivation) -> bool:
        if cover.bit_count() == 1 and _is_constant(branch):
            if self.has_two_examples:
                return False
            branch = self._remembering(branch, members(cover, self.columns)[0])
        known = self.branches.setdefault(cover, branch)
        best, other = sorted([known, branch], key=lambda each: each.cost)
        # Without a bank, the runner-up is the only other reading of a branch that will be seen.
        is_rival = other is not best and not self.context.has_bank
        self.branches[cover] = Rivals(best, [other]) if is_rival else best
        return best is branch

    def _remembering(self, constant: Derivation, column: int) -> Derivation:
        """A long constant for one example is likelier to be that example, learned by heart."""
        length = nats(self.goal.exact.get(column, False))
        traits = {"remembered output": length / (length + DIGIT + LETTER)}
        is_computed = self.context.setting.literals is None and self.context.has_bank
        if is_computed or BOOL in self.context.arguments:  # a flag often chooses between constants
            return constant
        return Node.wrapping(constant, constant.cost + MODEL.cost(traits), traits)

    def gather_rows(self, bound: float) -> bool:
        index = self.context.index(self.goal.type, bound)
        hits = index.hits(self.goal, scanned(self.effort / 2))
        self.context.meter.sweep(hits.size, steps=5)
        covers, rows = np.unique(masks_of(hits), return_index=True)
        worth = np.bitwise_count(covers) / (index.costs[rows] + self.own)
        for at in np.argsort(-worth, kind="stable")[:SORTED]:
            cover = int(covers[at])
            self._add(cover, Row.of(index, rows[at], members(cover, self.columns)))
        alike: dict[str, list[int]] = {}
        for column, value in self.goal.exact.items():
            alike.setdefault(repr(value), []).append(column)
        for columns in sorted(alike.values(), key=len, reverse=True)[: self.context.most_branches]:
            if constant := self.context.solve(self.goal.on(columns), 0, bound):
                self._add(_mask(column in columns for column in self.columns), constant)
        return True

    def gather_deduced(self, tests: Conditions, bound: float) -> bool:
        """Solve parts of the goal, and see what else each answer covers. True if that helped."""
        count, helped = int(math.sqrt(self.effort / EFFORT_FOR_A_SUBSET)), False
        for subset in islice(self._subsets(tests), count):
            known = [each.cost for cover, each in self.branches.items() if not subset & ~cover]
            part = self.goal.on(members(subset, self.columns))
            if found := self.context.solve(part, self.effort / count, min([*known, bound])):
                helped |= self._try(found)
                self._remember(found)
        return helped

    def gather_groups(self, bound: float) -> bool:
        """Without a bank: each column joins the group whose program grows least for it, if any.

        Those of one layout go first, and together.
        """
        groups: dict[int, Derivation] = {}
        for part in [*self._layouts(), *(1 << at for at in range(len(self.columns)))]:
            if not any(cover & part == part for cover in groups if cover.bit_count() > 1):
                groups = self._joined(groups, part, bound)
        for bit in [cover for cover in groups if cover.bit_count() == 1]:
            # The others may have paired off by luck, so it tries each one of them too.
            others = [1 << at for at in range(len(self.columns)) if 1 << at not in groups]
            for other in others if len(others) == 2 else ():
                self._solve(bit | other, bound)
        for label in dict.fromkeys(map(repr, self.goal.exact.values())):
            alike = [column for column, value in self.goal.exact.items() if repr(value) == label]
            is_label = self.goal.has_labels or not self.goal.exact[alike[0]]
            if is_label and (fixed := self.context.solve(self.goal.on(alike), 0, bound)):
                self._try(fixed)
        return True

    def _layouts(self) -> list[int]:
        """Sets of columns whose inputs look alike, as their outputs do. The largest come first."""
        alike = Counter[tuple[str, ...]]()
        for at, column in enumerate(self.columns):
            cells = (*self.context.inputs[column], self.goal.exact.get(column))
            alike[tuple(form(str(cell)) for cell in cells)] += 1 << at
        parts = (part for part in alike.values() if part.bit_count() > 1 and part != self.all)
        return sorted(parts, key=int.bit_count, reverse=True) if len(self.columns) > FEW else []

    def _joined(
        self, groups: dict[int, Derivation], part: int, bound: float
    ) -> dict[int, Derivation]:
        (column, *others), inputs = members(part, self.columns), self.context.inputs
        left = list(groups)
        for _ in range(min(len(left), 1 if others else TRIED_GROUPS)):
            firsts = [(cover, each) for cover in left for each in members(cover, self.columns)]
            cover, _ = firsts[nearest(inputs[column], [inputs[each] for _, each in firsts])]
            left.remove(cover)
            outputs = [self.goal.exact[each] for each in members(cover | part, self.columns)]
            limit = groups[cover].cost if cover.bit_count() > 1 else evidence(outputs)
            if grown := self._solve(cover | part, min(bound, limit + GROWTH)):
                return {key: each for key, each in groups.items() if key != cover} | grown
        alone = self._solve(part, bound)
        return groups | (alone if others else {part: next(iter(alone.values()), _NOTHING)})

    def _solve(self, subset: int, bound: float) -> dict[int, Derivation]:
        """A program for the subset, if there is one, under all the columns that it covers."""
        part = self.goal.on(members(subset, self.columns))
        # If no output recurs, a literal must compete with the texts that could be computed.
        skip = ("cases",) if self.goal.has_labels else ("cases", CONSTANTS)
        found = self.context.solve(part, self.effort, bound, skip)
        if found is None:
            return {}
        options = [found.best, *found.others] if isinstance(found, Rivals) else [found]
        covers = [*map(self._cover, options)]
        for cover, each in zip(covers, options, strict=True):
            self._add(cover, each)
        return {max(covers, key=int.bit_count): found}

    def _remember(self, found: Derivation) -> None:
        """As a bare term, since its bank may go."""
        term = found.term()
        self.deduced[term] = Node.wrapping(Node.of(term, 0), found.cost, traits_of(found))

    def _cover(self, branch: Derivation) -> int:
        return _mask(self.goal.hits(self.context.run(branch, self.goal.type, self.context.inputs)))

    def _try(self, branch: Derivation) -> bool:
        return self._add(self._cover(branch), branch)

    def _subsets(self, tests: Conditions) -> Iterator[int]:
        """In turn: what good branches leave, a few at random, and a side of a cheap test."""
        chance = random.Random(f"{self.context.setting.seed} {self.effort}")
        bits = [1 << bit for bit in range(len(self.columns))]
        pairs = zip(tests.passes, tests.fails, strict=True)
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

    def _has_own_words(self, cover: int) -> bool:
        """Whether its branch spells out a word or number that no other output has."""
        left = members(self.all & ~cover, self.columns)
        others = repr([self.goal.allowed[column] for column in left])
        spelt = " ".join(str(each.value) for each in emitted(self.branches[cover].term()))
        return any(word.isalnum() and word not in others for word in TOKEN.findall(spelt))

    def best(self) -> dict[int, Derivation]:
        """Those whose covers no cheaper one contains, best value first."""
        covers = [cover for cover in self.branches if cover not in (0, self.all)]
        if self.has_two_examples and all(map(self._has_own_words, covers)):
            return {}
        covers.sort(key=lambda cover: (self.branches[cover].cost + self.own) / cover.bit_count())
        covers = covers[:SORTED]
        masks = np.array(covers, np.uint64)
        costs = np.array([self.branches[cover].cost for cover in covers])
        beaten = ((masks[:, None] & ~masks == 0) & (costs[:, None] >= costs)).sum(axis=1) > 1
        self.context.meter.spend(1 + len(covers) / 30)
        return {cover: self.branches[cover] for cover in islice(compress(covers, ~beaten), POOL)}
