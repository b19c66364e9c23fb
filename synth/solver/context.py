"""A context: variables with their values on each column, and the bank of terms over them.

Deduction is bounded by effort, not by depth. A goal shares its effort among its subproblems, so a
chain of forced steps runs deep, and a guess among hundreds gets one look-up.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from attrs import define, field, frozen

from primitives.values import FAIL
from synth.enumerator.bank import Bank
from synth.lang.terms import abstract
from synth.lang.types import INT, Type, arrow
from synth.library import Component, Library
from synth.program import Program
from synth.solver.derivation import Derivation, Row, cheaper
from synth.solver.effort import CANDIDATES_PER_STEP, Meter
from synth.solver.goal import Goal, allows
from synth.solver.index import Index
from synth.solver.literals import constant
from synth.solver.witness_index import Need, Use, universe_of, uses_for
from synth.solver.words import texts_in
from synth.spec.spec import Example, Inputs

LEAST_EFFORT = 3
"""With less, a goal is only looked up."""
LONG_INPUT = 1000
"""On inputs of this many characters, lambdas take quadratic time and are left to deduction."""
CHARACTERS_PER_STEP = 3000
"""A step of deduction takes about as long as hashing and encoding inputs of this size."""
COLUMNS_PER_CANDIDATE = 16
"""So many add about as much time as a candidate takes on one short input."""
MINOR_TYPE = 3
"""Types that the problem does not mention get this many times fewer candidates."""
EFFORT_FOR_LITERALS = 60
"""For a goal that the bank has met already, in case a literal that it lacks does better."""
SMALLEST_APPLICATION = 3.4
"""The least that a primitive applied to a variable and a literal costs."""
STEPS_FOR_A_BANK, STEPS_FOR_A_RUN = 20, 3
RUN_TOGETHER = 32
MOST_BRANCHES = 12
CONSTANTS = "constants"
"""Among the rules to skip, it stands for meeting a goal with one literal."""


@frozen
class Setting:
    """What all the contexts of one search share."""

    library: Library
    enumerated: Library | None
    """The part of the library that banks are grown from; None before there are any."""
    literals: Sequence[Component] | None
    """None if the library's own constants are the only ones."""
    witnesses: Collection[str]
    """The families of proposals that are in play."""
    deduce: Callable[
        [Goal, Context, float, Callable[[], float], Collection[str]], Iterator[Derivation]
    ]
    meter: Meter
    seed: int
    examples: Sequence[Example] = ()
    """All of them, for a rule that needs more than the working set holds."""
    kept: dict[Hashable, Any] = field(factory=dict)
    """What rules have worked out that stays true when the examples or the bank change."""
    inner: dict[Hashable, Context] = field(factory=dict)


@define
class _Memo:
    best: Derivation | None = None
    rows: int = -1
    effort: float = 0
    bound: float = 0


class Context:
    def __init__(
        self,
        setting: Setting,
        arguments: tuple[Type, ...],
        inputs: Sequence[Inputs],
        result: Type,
        failure_costs: Sequence[float] = (),
        unlabelled: Sequence[Inputs] = (),
        depth: int = 0,
    ) -> None:
        """`inputs` are the columns. Proposals are also weighed by how they do on `unlabelled`."""
        self.setting, self.meter = setting, setting.meter
        self.arguments, self.inputs, self.unlabelled = arguments, inputs, unlabelled
        self.depth = depth
        """How many lambdas it is under."""
        self.has_bank = setting.enumerated is not None
        self.branches: dict[Hashable, dict[int, Derivation]] = {}
        """For each goal, the cheapest program that is right on each set of columns."""
        self.most_branches = MOST_BRANCHES
        self.allowance = 0
        """Candidates for each type."""
        self._size = len(repr(inputs))
        self.step_cost = max(1, self._size / CHARACTERS_PER_STEP)
        """How long a step of deduction takes on these inputs, as against short ones."""
        self._failure_costs = failure_costs or [0.0] * len(inputs)
        self._result, self._universe = result, universe_of(arguments)
        self._uses: dict[tuple[Need, Type], list[Use]] = {}
        self._indexes: dict[Type, Index] = {}
        self._memo: dict[Hashable, _Memo] = {}

    @cached_property
    def _bank(self) -> Bank:
        assert self.setting.enumerated is not None
        return Bank(
            self.setting.enumerated,
            self.arguments,
            self.inputs,
            (self._result,),
            self.setting.literals or (),
            seed=self.setting.seed,
            max_nesting=int(self._size < LONG_INPUT * len(self.inputs)),
        )

    @cached_property
    def texts(self) -> list[str]:
        """For each column, all the text in its inputs."""
        return ["\n".join(texts_in(each)) for each in self.inputs]

    @cached_property
    def alphabets(self) -> list[set[str]]:
        return list(map(set, self.texts))

    def fund(self, effort: float) -> None:
        """Let the bank grow, at each type, for about as long as `effort` lasts in deduction."""
        slowness = (
            1 + len(self.inputs) / COLUMNS_PER_CANDIDATE + 2 * self._size / CHARACTERS_PER_STEP
        )
        self.allowance = max(self.allowance, int(effort * CANDIDATES_PER_STEP / slowness))

    def index(self, type: Type, bound: float) -> Index:
        """The rows of a type, grown as far as the allowance goes, though not up to `bound`."""
        index = self._indexes.get(type)
        if index is None:
            index = self._indexes[type] = Index(self._bank, type, self._failure_costs, self.meter)
        is_main = type in (self._result, INT) or type in self.arguments
        index.grow(self.allowance // (1 if is_main else MINOR_TYPE), bound)
        return index

    def inner(
        self,
        arguments: tuple[Type, ...],
        inputs: Sequence[Inputs],
        result: Type,
        unlabelled: Sequence[Inputs] = (),
    ) -> Context:
        """The context of a lambda's body."""
        key = (arguments, repr(inputs), result)
        if key not in self.setting.inner:
            self.meter.spend(STEPS_FOR_A_BANK)
            inner = Context(self.setting, arguments, inputs, result, (), unlabelled, self.depth + 1)
            if arguments[:-1][: len(self.arguments)] == self.arguments:
                # Its tests see the outer inputs, so a branch for each would merely list them.
                inner.most_branches = max(3, len(self.inputs) // 2)
            self.setting.inner[key] = inner
        return self.setting.inner[key]

    def uses(self, need: Need, type: Type, bound: float = math.inf) -> list[Use]:
        """Cheapest first; those that can head a term of the type that costs less than `bound`."""
        uses = self._uses.get((need, type))
        if uses is None:
            uses = uses_for(self.setting.library, need, type, self._universe)
            self._uses[need, type] = uses
        return uses if bound == math.inf else [each for each in uses if each.fits_under(bound)]

    def use(self, need: Need, type: Type) -> Use | None:
        return next(iter(self.uses(need, type)), None)

    def run(self, found: Derivation, type: Type, inputs: Sequence[Inputs]) -> list[Any]:
        self.meter.spend(STEPS_FOR_A_RUN + len(inputs) / 10)
        if self.has_bank:
            return self._bank.run([found.term()], type, inputs)[0]
        term = abstract(found.term(), len(self.arguments))
        program = Program(term, arrow(*self.arguments, type), 0)
        return [program.attempt(*each) for each in inputs]

    def meets(self, found: Derivation, goal: Goal) -> bool:
        return all(goal.hits(self.run(found, goal.type, self.inputs)))

    def first_to_meet(self, options: Iterable[Derivation], goal: Goal) -> Derivation | None:
        """The first option that meets the goal. Many are run on one column before any on all."""
        column, rest = next(iter(goal.allowed)), iter(options)
        while batch := list(islice(rest, RUN_TOGETHER)):
            self.meter.spend(STEPS_FOR_A_RUN * len(batch))
            terms = [each.term() for each in batch]
            rows = self._bank.run(terms, goal.type, [self.inputs[column]])
            for found, [value] in zip(batch, rows, strict=True):
                if allows(goal.allowed[column], value) and self.meets(found, goal):
                    return found
        return None

    def is_defined(self, found: Derivation, type: Type, columns: Sequence[int]) -> bool:
        inputs = [self.inputs[column] for column in columns]
        return not inputs or all(value is not FAIL for value in self.run(found, type, inputs))

    def _look_up(self, goal: Goal, index: Index) -> Derivation | None:
        rows = index.matching(goal)
        if not len(rows):
            return None
        return Row.of(index, rows[index.costs[rows].argmin()], [*goal.allowed])

    def nearest(self, goal: Goal) -> list[Derivation]:
        """Of what has been found already, a few that meet the goal on most columns."""
        branches = self.branches.get(goal.key, {})
        covers = sorted(branches, key=lambda cover: (-cover.bit_count(), branches[cover].cost))
        nearest = [branches[cover] for cover in covers[:3]]
        if (index := self._indexes.get(goal.type)) and goal.allowed:
            row = index.hits(goal, self.allowance).sum(axis=0).argmax()
            nearest.append(Row.of(index, int(row), ()))
        return nearest

    def solve(
        self, goal: Goal, effort: float, bound: float = math.inf, skip: tuple[str, ...] = ("cases",)
    ) -> Derivation | None:
        """The cheapest derivation below `bound` that `effort` finds, by no rule in `skip`."""
        if bound <= 1:
            return None
        self.meter.spend()
        has_literals, reach = self.setting.literals is not None, 0
        if (memo := self._memo.get((goal.key, skip))) is None:
            memo = self._memo[goal.key, skip] = _Memo()
            memo.best = constant(goal) if has_literals and CONSTANTS not in skip else None
        if self.has_bank:
            index = self.index(goal.type, bound)
            if memo.rows < len(index):
                memo.rows, memo.best = len(index), cheaper(self._look_up(goal, index), memo.best)
            reach = index.reach

        def limit() -> float:
            return min(bound, memo.best.cost) if memo.best else bound

        if limit() <= reach + 1:
            # Only a literal that the bank lacks can make deduction beat it within its reach.
            hopeful = has_literals and limit() > SMALLEST_APPLICATION
            effort = min(effort, LEAST_EFFORT if skip else EFFORT_FOR_LITERALS) if hopeful else 0
        untried = effort >= 2 * memo.effort or limit() > memo.bound
        if effort >= LEAST_EFFORT and untried and goal.is_positive:
            memo.effort, memo.bound = effort, limit()
            for found in self.setting.deduce(goal, self, effort, limit, skip):
                if self.is_defined(found, goal.type, goal.defined):
                    memo.best = cheaper(memo.best, found)
        return memo.best if memo.best and memo.best.cost < bound else None
