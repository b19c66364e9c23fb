"""One search for a specification: rounds of growing fuel, until the judge is content."""

import math
from collections.abc import Hashable, Iterator
from contextlib import suppress

from attrs import evolve

from synth.lang.program import Program
from synth.lang.terms import Term
from synth.lang.types import signature
from synth.lang.values import freeze
from synth.library import Library
from synth.search.budget import Budget, Stopped
from synth.solver.derivation import Row
from synth.solver.focus import Focus
from synth.solver.judge import Judge, Refuted
from synth.solver.literals import constant, harvest
from synth.solver.measures import prepare
from synth.solver.meter import Meter
from synth.solver.outcome import NotFound, Reason
from synth.solver.patience import LEAST_ROOM, SHARE_OF_TIMEOUT, Patience
from synth.solver.ranking import Ranking, evidence
from synth.solver.scope import SMALLEST_APPLICATION, Scope, Setting
from synth.solver.screening import Screen, is_inexact
from synth.solver.spec import Spec
from synth.solver.table import Table
from synth.solver.tailoring import stages, without_branches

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
HORIZON = 2
"""Each round of `solutions` takes in answers that score this much more."""
COMPARED_INPUTS = 40
"""Answers count as one if they agree on so many samples."""
EXTRA_COLUMNS = 6
"""With some of those, the bank keeps apart the programs that agree on the examples."""
GRACE = 0.2
"""Seconds past the timeout for which answers already found are still given."""


class Search:
    """`best()` gives one answer, and iterating gives that and others. `tried` counts the work."""

    def __init__(
        self,
        spec: Spec,
        library: Library,
        *,
        timeout: float = 10,
        effort: int | None = None,
        literals: bool = True,
        seed: int = 0,
        memory: int | None = None,
    ) -> None:
        self.spec = spec
        self._timeout = timeout
        self._meter = Meter(Budget(timeout, memory), effort)
        prepare(library)
        first, *self._stages = stages(library, spec, literals=literals)
        self._is_lean = first[1] not in (library, without_branches(library))
        self._setting = Setting(
            *first, harvest(spec, library) if literals else None, self._meter, seed
        )
        self._focus = Focus(spec, Ranking(spec), library, seed)
        self._judge = Judge(self._focus, library, self._meter, literals=literals)
        self._reach = 0
        self._fuel: float = FIRST_FUEL
        self._open()

    @property
    def tried(self) -> int:
        """Candidates of the bank, plus the steps of deduction at their worth in candidates."""
        return self._meter.tried

    def best(self) -> Program:
        if (contradiction := self.spec.contradiction()) is not None:
            raise NotFound("contradiction", contradiction)
        judge = self._judge
        reason: Reason = "exhausted"
        try:
            while judge.best is None and self._round():
                pass
        except Stopped as stop:
            reason = stop.reason
        if judge.best is None:
            partly_right = self._scope.nearest(self._goal.on(self._goal.exact))
            raise judge.failure(reason, self._reach, partly_right)
        self._look_further()
        return judge.priced(judge.best.program)

    def __iter__(self) -> Iterator[Program]:
        """Answers that differ on some input. The clock stops while the caller holds one."""
        batch, judge = [self.best()], self._judge
        probes = self._focus.sample(COMPARED_INPUTS) or [()]
        inputs = [*self._focus.ranking.unlabelled, *probes]
        behaviours: set[Hashable] = set()
        seen: set[Term] = set()
        self._focus.probes = probes[:EXTRA_COLUMNS]
        self._open()
        self._fuel, going = max(FIRST_FUEL, self._fuel / GROWTH**2), True
        while True:
            for program in batch:
                seen.add(program.term)
                behaviour = freeze([program.attempt(*each) for each in inputs])
                if behaviour not in behaviours:
                    behaviours.add(behaviour)
                    left = self._meter.budget.remaining()
                    yield judge.priced(program)
                    self._allow(left)
                if self._meter.budget.remaining() < -GRACE:
                    return
            if not going:
                return
            judge.horizon = judge.bound() + HORIZON
            try:
                going = self._round()
            except Stopped:
                going = False
            fresh = (each for term, each in judge.answers.items() if each and term not in seen)
            ripe = [each for each in fresh if each.score < judge.horizon or not going]
            batch = [each.program for each in sorted(ripe, key=lambda each: each.score)]

    def _allow(self, seconds: float) -> None:
        self._meter.budget = Budget(seconds, self._meter.budget.memory)

    def _open(self) -> None:
        inputs, doubts, self._goal = self._focus.columns()
        parameters, result = signature(self.spec.type)
        self._setting.inner.clear()
        self._meter.held = 0
        self._scope = Scope(self._setting, parameters, inputs, result, doubts)
        needs_screen = self.spec.predicate is not None or is_inexact(self.spec)
        self._screen = Screen(self.spec, inputs) if needs_screen else None
        self._heard: set[int] = set()

    def _look_further(self) -> None:
        meter, budget, effort = self._meter, self._meter.budget, self._meter.effort
        support = max(evidence(each.output for each in self.spec.examples), 1)
        patience = Patience(meter.tried, support, self._setting.literals is not None)
        self._allow(min(budget.remaining(), SHARE_OF_TIMEOUT * self._timeout))
        with suppress(Stopped):
            while (room := self._judge.bound() - self._reach - 1) > LEAST_ROOM:
                extra = patience.extra(self._judge.bound(), room) / self._scope.drag
                limit = patience.first + int(extra)
                meter.effort = limit if effort is None else min(effort, limit)
                if not self._round():
                    break
        meter.budget, meter.effort = budget, effort

    def _round(self) -> bool:
        """False if no later round could find more."""
        judge = self._judge
        while True:
            self._meter.spend(0)
            with suppress(Refuted):
                pending = self._attack()
                if not judge.best or judge.horizon or not self._focus.question(judge.best.program):
                    break
            self._open()
            self._fuel = max(FIRST_FUEL, self._fuel / math.sqrt(GROWTH))
        self._fuel *= GROWTH
        table = self._scope.table(self._goal.type, 0)
        spent = not pending and self._fuel > LAST_FUEL and table.is_complete
        overdue = self._fuel > WIDENING_FUEL and judge.best is None and self._is_lean
        if self._stages and (spent or overdue):
            library, enumerated = self._stages.pop(0)
            self._setting = evolve(self._setting, library=library, enumerated=enumerated)
            self._is_lean = False
            self._open()
            return True
        return not spent

    def _attack(self) -> bool:
        """True if rows that may be answers are still to be heard."""
        scope, goal, judge = self._scope, self._goal, self._judge
        scope.fund(self._fuel)
        table = scope.table(goal.type, 0)
        allowance = scope.allowance * (SPURT if judge.bound() < table.reach + NEAR_THE_BANK else 1)
        # Level by level, so that an easy answer is not kept waiting for dearer ones.
        while True:
            reach = table.reach
            table.grow(allowance, min(reach + LEVELS_AT_ONCE, judge.bound()))
            self._reach = table.reach
            pending = self._hear_rows(table)
            if table.reach == reach or (pending and self._screen):
                break

        if self._setting.literals is not None and (fixed := constant(goal)):
            judge.hear(fixed)
        positive = goal.on(goal.exact)
        floor = table.reach + 1 if self._setting.literals is None else SMALLEST_APPLICATION
        if positive.allowed and judge.bound() > floor:
            for found in scope.deduce(positive, self._fuel / scope.drag, judge.bound):
                judge.polish(found)
        return pending

    def _hear_rows(self, table: Table) -> bool:
        """The cheapest rows that meet the goal. True if the round is too short for all."""
        goal, judge = self._goal, self._judge
        rows = table.matching(goal.on(()) if is_inexact(self.spec) else goal)
        rows = rows[table.costs[rows] < judge.bound()]
        per_fuel = SCREENED_PER_STEP if self._screen else HEARD_PER_FUEL
        quota = ROWS_HEARD + int(per_fuel * self._fuel / self._scope.drag)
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
