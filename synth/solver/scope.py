"""Top-down search: a goal is looked up in the bank, or else reduced to smaller goals.

The search is bounded by fuel, not by depth. A goal shares its fuel among its moves, so a chain of
forced moves runs deep, and a guess among hundreds gets one look-up. Fuel is counted in steps.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from attrs import define, field, frozen

from primitives.inverse import Role
from primitives.values import FAIL
from synth.enumerator.bank import Bank
from synth.lang.terms import Term
from synth.lang.types import INT, Type
from synth.library import Component, Library
from synth.solver.derivation import Derivation, Row, cheaper
from synth.solver.goal import Goal, allows
from synth.solver.literals import constant
from synth.solver.meter import CANDIDATES_PER_STEP, Meter
from synth.solver.rulebook import Use, universe_of, uses_for
from synth.solver.rules import cases, repertoire
from synth.solver.table import Table
from synth.solver.words import texts_in

LEAST_FUEL = 3
"""With less, a goal is only looked up."""
LONG_INPUT = 1000
"""On inputs of this many characters, lambdas take quadratic time and are left to deduction."""
CHARACTERS_PER_STEP = 3000
"""A step of deduction takes about as long as hashing and encoding inputs of this size."""
COLUMNS_PER_CANDIDATE = 16
CHARACTERS_PER_CANDIDATE = 1500
"""Each of these adds about as much time as a candidate takes on one short input."""
MINOR_TYPE = 3
"""Tables of types that the problem does not mention get this many times fewer candidates."""
FUEL_FOR_LITERALS = 60
"""For a goal that the bank has met already, in case a literal that it lacks does better."""
SMALLEST_APPLICATION = 3.8
"""The least that a primitive applied to a variable and a literal costs."""
STEPS_FOR_A_BANK = 20
STEPS_FOR_A_RUN, INPUTS_RUN_PER_STEP = 3, 10
RUN_TOGETHER = 32
SHARE_FOR_CASES = 0.5
NEAREST_ROWS = 200_000
NEAREST_BRANCHES = 2
WORTH_OF_A_HIT = 8
"""In cost, when programs that are partly right are compared."""
LEAST_BRANCHES = 3


@frozen
class Setting:
    """What all the scopes of one search share."""

    library: Library
    enumerated: Library
    """The part of the library that banks are grown from."""
    literals: Sequence[Component] | None
    """None if the library's own constants are the only ones."""
    meter: Meter
    seed: int
    inner: dict[Hashable, Scope] = field(factory=dict)
    deduced: dict[Hashable, dict[Term, float]] = field(factory=dict)
    """Branches and their costs by scope and type, which outlive a change of the examples."""


@define
class _Memo:
    best: Derivation | None = None
    rows: int = -1
    fuel: float = 0
    bound: float = 0


class Scope:
    """Variables with their values on each column, and the bank of terms over them."""

    def __init__(
        self,
        setting: Setting,
        arguments: tuple[Type, ...],
        inputs: Sequence[tuple[Any, ...]],
        result: Type,
        doubts: Sequence[float] = (),
        depth: int = 0,
    ) -> None:
        self.setting = setting
        self.meter = setting.meter
        self.arguments = arguments
        self.inputs = inputs
        self.depth = depth
        self.branches: dict[Hashable, dict[int, Derivation]] = {}
        self.most_branches = cases.MOST_BRANCHES
        self._doubts = doubts or [0.0] * len(inputs)
        self._universe = universe_of(arguments)
        size = len(repr(inputs))
        self._bank = Bank(
            setting.enumerated,
            arguments,
            inputs,
            (result,),
            setting.literals or (),
            seed=setting.seed,
            max_nesting=int(size < LONG_INPUT * len(inputs)),
        )
        self.allowance = 0
        self.drag = max(1, size / CHARACTERS_PER_STEP)
        """How long a step of deduction takes on these inputs, as against short ones."""
        self._heaviness = 1 + len(inputs) / COLUMNS_PER_CANDIDATE + size / CHARACTERS_PER_CANDIDATE
        """How long a candidate takes on these inputs, as against one short input."""
        self._main_types = (result, INT, *arguments)
        self._tables: dict[Type, Table] = {}
        self._memo: dict[Hashable, _Memo] = {}

    @cached_property
    def texts(self) -> list[str]:
        """For each column, all the text in its inputs."""
        return ["\n".join(texts_in(each)) for each in self.inputs]

    @cached_property
    def alphabets(self) -> list[set[str]]:
        return list(map(set, self.texts))

    def fund(self, fuel: float) -> None:
        """Let each table grow for about as long as `fuel` lasts in deduction on short inputs."""
        self.allowance = max(self.allowance, int(fuel * CANDIDATES_PER_STEP / self._heaviness))

    def table(self, type: Type, bound: float) -> Table:
        """Grown as far as the funds allow, though rows that cost `bound` are not needed."""
        table = self._tables.get(type)
        if table is None:
            table = self._tables[type] = Table(self._bank, type, self._doubts, self.meter)
        table.grow(self.allowance // (1 if type in self._main_types else MINOR_TYPE), bound)
        return table

    def inner(
        self, arguments: tuple[Type, ...], inputs: Sequence[tuple[Any, ...]], result: Type
    ) -> Scope:
        """The scope of a lambda's body."""
        key = (arguments, repr(inputs), result)
        if key not in self.setting.inner:
            self.meter.spend(STEPS_FOR_A_BANK)
            scope = Scope(self.setting, arguments, inputs, result, depth=self.depth + 1)
            if arguments[:-1][: len(self.arguments)] == self.arguments:
                # Its tests see the outer inputs, so a branch for each would be a table of them.
                scope.most_branches = max(LEAST_BRANCHES, len(self.inputs) // 2)
            self.setting.inner[key] = scope
        return self.setting.inner[key]

    def uses(self, type: Type) -> tuple[Use, ...]:
        return uses_for(self.setting.library, type, self._universe)

    def use(self, role: Role, type: Type) -> Use | None:
        return next((use for use in self.uses(type) if use.inverse is role), None)

    def run(self, found: Derivation, type: Type, inputs: Sequence[tuple[Any, ...]]) -> list[Any]:
        self.meter.spend(STEPS_FOR_A_RUN + len(inputs) / INPUTS_RUN_PER_STEP)
        return self._bank.run([found.term()], type, inputs)[0]

    def meets(self, found: Derivation, goal: Goal) -> bool:
        return all(goal.hits(self.run(found, goal.type, self.inputs)))

    def first_to_meet(self, options: Iterable[Derivation], goal: Goal) -> Derivation | None:
        """They are sifted on one column, many at a time, since loading an input is dear."""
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

    def _look_up(self, goal: Goal, table: Table) -> Derivation | None:
        rows = table.matching(goal)
        literal = constant(goal) if self.setting.literals is not None else None
        if not len(rows):
            return literal
        return cheaper(Row.of(table, rows[table.costs[rows].argmin()], [*goal.allowed]), literal)

    def nearest(self, goal: Goal) -> list[Derivation]:
        """Of what has been found already, the likeliest to meet the goal on most columns."""
        table = self._tables.get(goal.type)
        if not table or not goal.allowed:
            return []
        row = table.hits(goal, NEAREST_ROWS).sum(axis=0).argmax()
        branches = self.branches.get(goal.key, {})
        covers = sorted(
            branches, key=lambda cover: branches[cover].cost - WORTH_OF_A_HIT * cover.bit_count()
        )
        return [
            Row.of(table, int(row), ()),
            *(branches[cover] for cover in covers[:NEAREST_BRANCHES]),
        ]

    def solve(
        self, goal: Goal, fuel: float, bound: float = math.inf, *, skip: Role | None = Role.BRANCH
    ) -> Derivation | None:
        """The cheapest derivation below `bound` that `fuel` finds, not headed by `skip`."""
        if bound <= 1:
            return None
        self.meter.spend()
        memo = self._memo.setdefault((goal.key, skip), _Memo())
        table = self.table(goal.type, bound)
        if memo.rows < len(table):
            memo.rows, memo.best = len(table), cheaper(memo.best, self._look_up(goal, table))

        def limit() -> float:
            return min(bound, memo.best.cost) if memo.best else bound

        if limit() <= table.reach + 1:
            # Only a literal that the bank lacks can make deduction beat it within its reach.
            hopeful = self.setting.literals is not None and limit() > SMALLEST_APPLICATION
            fuel = min(fuel, FUEL_FOR_LITERALS if skip is None else LEAST_FUEL) if hopeful else 0
        untried = fuel >= 2 * memo.fuel or limit() > memo.bound
        if fuel >= LEAST_FUEL and untried and goal.is_positive:
            memo.fuel, memo.bound = fuel, limit()
            for found in self.deduce(goal, fuel, limit, skip):
                if self.is_defined(found, goal.type, goal.defined):
                    memo.best = cheaper(memo.best, found)
        return memo.best if memo.best and memo.best.cost < bound else None

    def deduce(
        self, goal: Goal, fuel: float, bound: Callable[[], float], skip: Role | None = None
    ) -> Iterator[Derivation]:
        """What each move yields. The caller may lower the bound as results arrive."""
        offered = repertoire.moves(self, goal, fuel, bound(), skip)
        moves = sorted(offered, key=lambda move: -move.weight)
        total = sum(move.weight for move in moves)
        for weight, attempt in moves:
            found = attempt(fuel * weight / total, bound())
            if found is not None:
                yield found
        branch = self.use(Role.BRANCH, goal.type) if skip is None or cases.is_choice(goal) else None
        if branch is not None:
            yield from cases.split(self, branch, goal, SHARE_FOR_CASES * fuel, bound)
