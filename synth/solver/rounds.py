"""Rounds of growing effort on one working set. In each, the bank grows and deduction restarts."""

import math
from collections.abc import Collection
from contextlib import suppress

from attrs import evolve

from synth.lang.types import signature
from synth.program import Program
from synth.solver import scheduler
from synth.solver.context import SMALLEST_APPLICATION, Context, Setting
from synth.solver.derivation import Derivation, Row
from synth.solver.effort import Meter
from synth.solver.index import Index
from synth.solver.literals import constant, harvest
from synth.solver.pruning import stages, without_branches
from synth.solver.ranking import Ranking
from synth.solver.scheduler import FIRST_ROUND, GROWTH
from synth.solver.screening import Screen, is_inexact
from synth.solver.verifier import RIVALRY, Refuted, Verifier
from synth.solver.working_set import WorkingSet
from synth.spec.spec import Inputs, Spec

ROWS_CHECKED = 12
"""In each round, and at least."""
CHECKED_PER_STEP = 0.25
SCREENED_PER_STEP = 8
LEVELS_AT_ONCE = 2
NEAR_THE_BANK, SPURT = 5, 4
"""With an answer this close above the bank's reach, enumeration is the surest way to a better
one, and gets so many times its share."""


class Rounds:
    def __init__(
        self,
        spec: Spec,
        working: WorkingSet,
        ranking: Ranking,
        meter: Meter,
        witnesses: Collection[str],
        *,
        literals: bool,
    ) -> None:
        """Fits must meet `spec`, though the working set may hold shrunk forms of its examples."""
        library = working.library
        self.working, self._ranking, self._meter = working, ranking, meter
        self.verifier = Verifier(spec, working, ranking, meter, literals=literals)
        self.reach = 0
        """The cost up to which the bank holds every program."""
        self.effort: float = FIRST_ROUND if working.bottom_up else scheduler.WITNESS_ROUND
        self._setting = Setting(
            library, None, [], witnesses, scheduler.deduce, meter, working.seed, spec.examples
        )
        self._stages, self._is_lean = [], False
        if working.bottom_up:
            (deduced, enumerated), *self._stages = stages(library, spec, literals=literals)
            self._is_lean = enumerated not in (library, without_branches(library))
            constants = harvest(working.spec, library) if literals else None
            self._setting = evolve(
                self._setting, library=deduced, enumerated=enumerated, literals=constants
            )
        self._open()

    @property
    def step_cost(self) -> float:
        return self._context.step_cost

    def restart(self, probes: list[Inputs]) -> None:
        """With other probes, and two rounds back."""
        self.working.probes = probes
        self._open()
        self.effort = max(FIRST_ROUND, self.effort / GROWTH**2)

    def partly_right(self) -> list[Program]:
        return [*self.verifier.refuted[-3:], *map(self.verifier.program, self._nearest())]

    def play(self, *, widen: bool = False) -> bool:
        """One round. False if no later one could find more.

        With `widen`, a late round brings in the lines of the library that seemed irrelevant.
        """
        ranking = self._ranking
        self._meter.holder = id(self)
        while True:
            self._meter.spend(0)
            with suppress(Refuted):
                pending = self._attack()
                best = None if ranking.horizon else ranking.best
                if not best or not self.working.distinguish(best.program, best.penalty):
                    break
            self._open()
            if self.working.bottom_up:
                self.effort = max(FIRST_ROUND, self.effort / math.sqrt(GROWTH))
        self.verifier.simplify()
        self.verifier.check_for_a_slip(self._nearest())
        if not self.working.bottom_up:
            return False
        self.effort *= GROWTH
        is_complete = self._context.index(self._goal.type, 0).is_complete
        spent = not pending and self.effort > scheduler.LAST_ROUND and is_complete
        overdue = widen and self.effort > scheduler.WIDENING_ROUND and self._is_lean
        if self._stages and (spent or overdue):
            library, enumerated = self._stages.pop(0)
            self._setting = evolve(self._setting, library=library, enumerated=enumerated)
            self._is_lean = False
            self._open()
            return True
        return not spent

    def _nearest(self) -> list[Derivation]:
        return self._context.nearest(self._goal.on(self._goal.exact))

    def _open(self) -> None:
        spec = self.working.spec
        inputs, failure_costs, self._goal = self.working.columns()
        parameters, result = signature(spec.type)
        self._setting.inner.clear()
        self._meter.held.pop(id(self), None)
        self._context = Context(
            self._setting,
            parameters,
            inputs,
            result,
            failure_costs,
            self.working.behaviour.unlabelled,
        )
        needs_screen = spec.predicate is not None or is_inexact(spec)
        self._screen = Screen(spec, inputs) if needs_screen else None
        self._checked: set[int] = set()

    def _attack(self) -> bool:
        """True if rows that may be answers are still to be checked."""
        context, goal, bound = self._context, self._goal, self._ranking.bound
        pending = context.has_bank and self._enumerate()
        if self._setting.literals is not None and (fixed := constant(goal)):
            self.verifier.check(fixed)
        positive = goal.on(goal.exact)
        floor = self.reach + 1 if self._setting.literals is None else SMALLEST_APPLICATION
        if positive.allowed and (bound() > floor or not context.has_bank):
            for found in scheduler.deduce(
                positive, context, self.effort / context.step_cost, bound, ()
            ):
                self.verifier.improve(found)
        return pending

    def _enumerate(self) -> bool:
        """Level by level, so that an easy answer is not kept waiting for dearer ones."""
        context, bound = self._context, self._ranking.bound
        context.fund(self.effort)
        index = context.index(self._goal.type, 0)
        allowance = context.allowance * (SPURT if bound() < index.reach + NEAR_THE_BANK else 1)
        while True:
            reach = index.reach
            index.grow(allowance, min(reach + LEVELS_AT_ONCE, bound()))
            self.reach = index.reach
            pending = self._check_rows(index)
            if index.reach == reach or (pending and self._screen):
                return pending

    def _check_rows(self, index: Index) -> bool:
        """The cheapest rows that meet the goal. True if the round is too short for all."""
        goal, ranking = self._goal, self._ranking
        rows = index.matching(goal.on(()) if is_inexact(self.working.spec) else goal)
        rows = rows[index.costs[rows] < ranking.bound() + RIVALRY]
        per_step = SCREENED_PER_STEP if self._screen else CHECKED_PER_STEP
        quota = ROWS_CHECKED + int(per_step * self.effort / self._context.step_cost)
        cheapest = index.cheapest(rows, len(self._checked) + quota).tolist()
        fresh = [row for row in cheapest if row not in self._checked]
        values = index.stream(fresh)
        accepted = 0
        for row in fresh:
            if index.costs[row] >= ranking.bound() + RIVALRY:
                return False
            self._checked.add(row)
            self._meter.spend(1 / SCREENED_PER_STEP)
            if self._screen is None or self._screen.passes(next(values)):
                accepted += self.verifier.check(Row.of(index, row, [*goal.allowed])) is not None
                if accepted >= ROWS_CHECKED * (1 + ranking.horizon):
                    return True
        return len(cheapest) < len(rows)
