"""Rounds of growing fuel on one focus. In each, the bank grows and deduction starts afresh."""

import math
from contextlib import suppress

from attrs import evolve

from synth.lang.types import signature
from synth.solver.derivation import Row
from synth.solver.focus import Focus
from synth.solver.judge import Judge, Refuted
from synth.solver.literals import constant, harvest
from synth.solver.meter import Meter
from synth.solver.outcome import NotFound, Reason
from synth.solver.scope import SMALLEST_APPLICATION, Scope, Setting
from synth.solver.screening import Screen, is_inexact
from synth.solver.table import Table
from synth.solver.tailoring import stages, without_branches
from synth.spec.spec import Inputs, Spec

FIRST_FUEL = 30
GROWTH = 2.5
"""Of the fuel, from round to round. Earlier rounds then add about two thirds to the last."""
LAST_FUEL = 5000
"""When the bank can grow no more, deduction goes on until its rounds are this large."""
WIDENING_FUEL = 15_000
"""With no answer by then, the lines that seemed irrelevant join the search."""
ROWS_HEARD = 12
"""In each round, and at least."""
HEARD_PER_FUEL = 0.25
SCREENED_PER_STEP = 8
LEVELS_AT_ONCE = 2
NEAR_THE_BANK, SPURT = 5, 4
"""With an answer this close above the bank's reach, enumeration is the surest way to a better
one, and gets so many times its share."""


class Rounds:
    def __init__(self, spec: Spec, focus: Focus, meter: Meter, *, literals: bool) -> None:
        """Answers must meet `spec`, though the focus may be on stand-ins for its examples."""
        library = focus.library
        self.focus, self._meter = focus, meter
        first, *self._stages = stages(library, spec, literals=literals)
        self._is_lean = first[1] not in (library, without_branches(library))
        constants = harvest(focus.spec, library) if literals else None
        self._setting = Setting(*first, constants, meter, focus.seed)
        self.judge = Judge(spec, focus, meter, literals=literals)
        self.reach = 0
        self.fuel: float = FIRST_FUEL
        self._open()

    @property
    def drag(self) -> float:
        return self._scope.drag

    def restart(self, probes: list[Inputs]) -> None:
        """With other probes, and two rounds back."""
        self.focus.probes = probes
        self._open()
        self.fuel = max(FIRST_FUEL, self.fuel / GROWTH**2)

    def failure(self, reason: Reason) -> NotFound:
        partly_right = self._scope.nearest(self._goal.on(self._goal.exact))
        return self.judge.failure(reason, self.reach, partly_right)

    def play(self) -> bool:
        """One round. False if no later one could find more."""
        judge = self.judge
        self._meter.holder = id(self)
        while True:
            self._meter.spend(0)
            with suppress(Refuted):
                pending = self._attack()
                best = None if judge.horizon else judge.best
                if not best or not self.focus.question(best.program, best.penalty):
                    break
            self._open()
            self.fuel = max(FIRST_FUEL, self.fuel / math.sqrt(GROWTH))
        self.fuel *= GROWTH
        table = self._scope.table(self._goal.type, 0)
        spent = not pending and self.fuel > LAST_FUEL and table.is_complete
        overdue = self.fuel > WIDENING_FUEL and judge.best is None and self._is_lean
        if self._stages and (spent or overdue):
            library, enumerated = self._stages.pop(0)
            self._setting = evolve(self._setting, library=library, enumerated=enumerated)
            self._is_lean = False
            self._open()
            return True
        return not spent

    def _open(self) -> None:
        spec = self.focus.spec
        inputs, doubts, self._goal = self.focus.columns()
        parameters, result = signature(spec.type)
        self._setting.inner.clear()
        self._meter.held.pop(id(self), None)
        self._scope = Scope(self._setting, parameters, inputs, result, doubts)
        needs_screen = spec.predicate is not None or is_inexact(spec)
        self._screen = Screen(spec, inputs) if needs_screen else None
        self._heard: set[int] = set()

    def _attack(self) -> bool:
        """True if rows that may be answers are still to be heard."""
        scope, goal, judge = self._scope, self._goal, self.judge
        scope.fund(self.fuel)
        table = scope.table(goal.type, 0)
        allowance = scope.allowance * (SPURT if judge.bound() < table.reach + NEAR_THE_BANK else 1)
        # Level by level, so that an easy answer is not kept waiting for dearer ones.
        while True:
            reach = table.reach
            table.grow(allowance, min(reach + LEVELS_AT_ONCE, judge.bound()))
            self.reach = table.reach
            pending = self._hear_rows(table)
            if table.reach == reach or (pending and self._screen):
                break

        if self._setting.literals is not None and (fixed := constant(goal)):
            judge.hear(fixed)
        positive = goal.on(goal.exact)
        floor = table.reach + 1 if self._setting.literals is None else SMALLEST_APPLICATION
        if positive.allowed and judge.bound() > floor:
            for found in scope.deduce(positive, self.fuel / scope.drag, judge.bound):
                judge.polish(found)
        return pending

    def _hear_rows(self, table: Table) -> bool:
        """The cheapest rows that meet the goal. True if the round is too short for all."""
        goal, judge = self._goal, self.judge
        rows = table.matching(goal.on(()) if is_inexact(self.focus.spec) else goal)
        rows = rows[table.costs[rows] < judge.bound()]
        per_fuel = SCREENED_PER_STEP if self._screen else HEARD_PER_FUEL
        quota = ROWS_HEARD + int(per_fuel * self.fuel / self._scope.drag)
        cheapest = table.cheapest(rows, len(self._heard) + quota).tolist()
        fresh = [row for row in cheapest if row not in self._heard]
        values = table.stream(fresh)
        accepted = 0
        for row in fresh:
            if table.costs[row] >= judge.bound():
                return False
            self._heard.add(row)
            self._meter.spend(1 / SCREENED_PER_STEP)
            if self._screen is None or self._screen.passes(next(values)):
                accepted += judge.hear(Row.of(table, row, [*goal.allowed])) is not None
                if accepted >= ROWS_HEARD * (1 + judge.horizon):
                    return True
        return len(cheapest) < len(rows)
