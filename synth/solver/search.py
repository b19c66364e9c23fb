"""One search for a specification: rounds of growing fuel, each checked against the whole of it."""

import math
import time
from collections.abc import Hashable, Iterator

from attrs import evolve, frozen

from synth.lang.program import Program
from synth.lang.terms import Term, abstract
from synth.lang.types import DOUBLE, parts, signature
from synth.lang.values import freeze
from synth.library import Library
from synth.search.budget import Budget, Stopped
from synth.solver.cells import prepare
from synth.solver.derivation import Derivation, Row
from synth.solver.focus import Focus
from synth.solver.literals import constant, harvest
from synth.solver.meter import CANDIDATES_PER_STEP, Meter
from synth.solver.outcome import NotFound, Reason
from synth.solver.ranking import Ranking, evidence
from synth.solver.scope import SMALLEST_APPLICATION, Scope, Setting
from synth.solver.spec import Spec
from synth.solver.table import Table
from synth.solver.tailoring import relevant, tailored, without_branches
from synth.solver.tidy import tidy

FIRST_FUEL = 30
GROWTH = 2.5
LAST_FUEL = 5000
"""When the bank can grow no more, deduction goes on until its rounds are this large."""
WIDENING_FUEL = 15_000
SECOND_LOOK = 0.4
"""The look for a better answer takes at most this share of the timeout or the effort."""
PATIENCE = 25 * CANDIDATES_PER_STEP
ROWS_JUDGED = 12
SHOWN_MISSES = 3


@frozen
class Answer:
    program: Program
    score: float
    """Its description length plus the ranking's penalties."""


class _Refocused(Exception):
    """The focus has changed, so the bank must be grown again."""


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
        self.spec, self.library = spec, library
        self._timeout = timeout
        self._meter = Meter(Budget(time.monotonic() + timeout, memory), effort)
        harvested = harvest(spec, library) if literals else None
        prepare(library)
        # The bank starts from the leanest of these, and moves on if that yields nothing.
        lean = (relevant(library, spec.type), tailored(library, spec.type))
        stages = [
            (whole, without_branches(enumerated) if spec.examples else enumerated)
            for whole, enumerated in (lean if literals else (library, library), (library, library))
        ]
        first, *self._stages = dict.fromkeys([*stages, (library, library)])
        self._is_lean = stages[0] != stages[1]
        self._setting = Setting(*first, harvested, self._meter, seed)
        self._ranking = Ranking(spec)
        self._focus = Focus(spec, self._ranking, library, seed)
        self._answers: dict[Term, Answer | None] = {}
        self._best: Answer | None = None
        self._horizon = 0.0
        """Answers are wanted up to this score, or the best one's if that is higher."""
        self._nearest: list[Program] = []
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
        reason: Reason = "exhausted"
        try:
            while self._best is None and self._round():
                pass
            if self._best is not None:
                self._look_further()
        except Stopped as stop:
            reason = stop.reason
        if self._best is None:
            raise self._failure(reason)
        return self._priced(self._best.program)

    def __iter__(self) -> Iterator[Program]:
        """Answers that differ on some input. The clock stops while the caller holds one."""
        batch = [self.best()]
        probes = self._focus.sample(40) or [()]
        inputs = [*self._ranking.unlabelled, *probes]
        behaviours: set[Hashable] = set()
        seen: set[Term] = set()
        self._focus.probes = probes[:6]
        self._open()
        self._fuel, going = max(FIRST_FUEL, self._fuel / GROWTH**2), True
        while True:
            for program in batch:
                seen.add(program.term)
                behaviour = freeze([program.attempt(*each) for each in inputs])
                if behaviour not in behaviours:
                    behaviours.add(behaviour)
                    left = self._meter.budget.remaining()
                    yield self._priced(program)
                    self._meter.budget = self._for(left)
            if not going:
                return
            assert self._best is not None
            self._horizon = max(self._horizon, self._best.score + 1) + 2
            try:
                going = self._round()
            except Stopped:
                going = False
            fresh = [
                each for each in self._answers.values() if each and each.program.term not in seen
            ]
            ripe = [each for each in fresh if each.score < self._horizon or not going]
            batch = [each.program for each in sorted(ripe, key=lambda each: each.score)]

    def _for(self, seconds: float) -> Budget:
        return Budget(time.monotonic() + seconds, self._meter.budget.memory)

    def _open(self) -> None:
        inputs, doubts, self._goal = self._focus.columns()
        parameters, result = signature(self.spec.type)
        self._setting.inner.clear()
        self._meter.held = 0
        self._scope = Scope(self._setting, parameters, inputs, result, doubts)
        self._judged: set[int] = set()

    def _bound(self) -> float:
        return max(self._best.score, self._horizon) if self._best else math.inf

    def _look_further(self) -> None:
        """Go on for longer, the more room there is below the answer and the less supports it."""
        meter, budget, effort = self._meter, self._meter.budget, self._meter.effort
        first = meter.tried
        if math.isfinite(self._timeout):
            seconds = min(budget.remaining(), SECOND_LOOK * self._timeout)
            meter.budget = self._for(seconds)
        try:
            while self._best is not None:
                room = self._best.score - self._reach - 1
                doubt = min(
                    1,
                    self._best.score / max(evidence(each.output for each in self.spec.examples), 1),
                )
                patience = PATIENCE * (3 + min(room, 12)) * 2 ** (4 * doubt)
                if self._setting.literals is None:
                    patience /= 3  # constants must be computed, which inflates every length
                limit = first + int(patience + first * min(room, 4) / 8)
                if room <= 0.5 or meter.tried >= limit:
                    return
                meter.effort = limit if effort is None else min(effort, limit)
                try:
                    if not self._round():
                        return
                except Stopped:
                    return
        finally:
            meter.budget, meter.effort = budget, effort

    def _round(self) -> bool:
        """False if no later round could find more."""
        while True:
            try:
                unjudged = self._attack()
                if self._best and not self._horizon and self._focus.question(self._best.program):
                    raise _Refocused
                break
            except _Refocused:
                self._open()
                self._fuel = max(FIRST_FUEL, self._fuel / GROWTH**0.5)
        self._fuel *= GROWTH
        spent = (
            not unjudged
            and self._fuel > LAST_FUEL
            and self._scope.table(self._goal.type, 0).is_complete
        )
        overdue = self._fuel > WIDENING_FUEL and self._best is None and self._is_lean
        if self._stages and (spent or overdue):
            library, enumerated = self._stages.pop(0)
            self._setting = evolve(self._setting, library=library, enumerated=enumerated)
            self._is_lean = False
            self._open()
            return True
        return not spent

    def _attack(self) -> bool:
        """True if rows that may be answers are still to be judged."""
        scope, goal = self._scope, self._goal
        scope.fund(self._fuel)
        table = scope.table(goal.type, 0)
        # Close above the bank's reach, enumeration is the surest way to a better answer.
        allowance = scope.allowance * (4 if self._bound() < table.reach + 5 else 1)
        # Level by level, so that an easy answer is not kept waiting for dearer ones.
        while True:
            reach = table.reach
            table.grow(allowance, min(reach + 2, self._bound()))
            self._reach = table.reach
            unjudged = self._judge_rows(table)
            if table.reach == reach:
                break

        if self._setting.literals is not None and (literal := constant(goal)):
            self._judge(literal)
        positive = goal.on(goal.exact)
        floor = table.reach + 1 if self._setting.literals is None else SMALLEST_APPLICATION
        if positive.allowed and self._bound() > floor:
            for found in scope.deduce(positive, self._fuel, self._bound):
                self._polish(found)
        return unjudged

    def _judge_rows(self, table: Table) -> bool:
        """Judge the cheapest rows that meet the goal. True if the round is too short for all."""
        goal = self._goal
        # Doubles inside other values have no hashes that tolerate rounding.
        inexact = goal.type != DOUBLE and DOUBLE in parts(goal.type)
        rows = table.matching(goal)
        if inexact and not len(rows):
            rows = table.matching(goal.on(()))
        rows = rows[table.costs[rows] < self._bound()]
        quota, accepted = int(self._fuel / 4) + ROWS_JUDGED, 0
        for row in table.cheapest(rows, len(self._judged) + quota).tolist():
            if table.costs[row] >= self._bound():
                return False
            if row not in self._judged:
                self._judged.add(row)
                found = Row.of(table, row, [*goal.allowed])
                accepted += self._judge(found, refute=not inexact) is not None
                if accepted >= ROWS_JUDGED * (1 + self._horizon):
                    return True
        return not self._judged.issuperset(rows[: len(self._judged) + 1].tolist())

    def _polish(self, found: Derivation) -> None:
        """Judge it, then trade its rows for their twins for as long as that lowers the score."""
        answer = self._judge(found)
        while answer is None or answer.score > found.cost + 0.1 or self._horizon:
            for variant in sorted(found.variants(), key=lambda each: each.cost)[: 3 * ROWS_JUDGED]:
                score = answer.score if answer else math.inf
                rival = self._judge(variant) if variant.cost < max(score, self._horizon) else None
                if rival is not None and rival.score < score:
                    found, answer = variant, rival
                    break
            else:
                return

    def _judge(self, found: Derivation, *, refute: bool = True) -> Answer | None:
        """Every answer passes through here, and so through the reference evaluator."""
        body = tidy(found.term(), self.library, literals=self._setting.literals is not None)
        term = abstract(body, self._ranking.arity)
        if term in self._answers:
            return self._answers[term]
        self._meter.spend(4)
        program = Program(term, self.spec.type, math.ceil(found.cost))
        if not self.spec.accepts(program):
            self._answers[term] = None
            if refute and self._focus.refute(program):
                self._nearest.append(program)
                raise _Refocused
            return None
        self._meter.spend(len(self._ranking.unlabelled) / 4)
        score = found.cost + self._ranking.penalty(program, body, self._focus.probes)
        answer = self._answers[term] = Answer(program, score)
        if self._best is None or score < self._best.score:
            self._best = answer
        return answer

    def _failure(self, reason: Reason) -> NotFound:
        candidates = self._nearest[-3:] + [
            Program(abstract(found.term(), self._ranking.arity), self.spec.type, 0)
            for found in self._scope.nearest(self._goal.on(self._goal.exact))
        ]
        failure = NotFound(reason, tried=self.tried, reach=self._reach)
        sample = evolve(self.spec, examples=self.spec.examples[:500])
        nearest = min(candidates, key=lambda each: len(sample.misses(each)), default=None)
        if nearest is None or len(misses := self.spec.misses(nearest)) in (
            0,
            len(self.spec.examples),
        ):
            return failure
        failure.nearest, failure.misses = self._priced(nearest), tuple(misses)
        lines = [
            f"the nearest is {nearest}",
            f"which misses {len(misses)} of {len(self.spec.examples)} examples:",
        ]
        lines += [f"  {self.spec.show(example)}" for example in misses[:SHOWN_MISSES]]
        failure.detail = "\n".join(lines)
        return failure

    def _priced(self, program: Program) -> Program:
        return Program(program.term, program.type, self.library.cost(program.term, program.type))
