"""One search for a specification: rounds until there is an answer, then a look for a better."""

from collections.abc import Hashable, Iterator
from contextlib import suppress

from attrs import evolve

from synth.enumerator.budget import Budget, Stopped
from synth.lang.terms import Term
from synth.lang.values import freeze
from synth.library import Library
from synth.program import Program
from synth.solver.focus import Focus
from synth.solver.measures import prepare
from synth.solver.meter import Meter
from synth.solver.outcome import NotFound
from synth.solver.patience import LEAST_ROOM, SHARE_OF_TIMEOUT, Patience
from synth.solver.ranking import evidence
from synth.solver.rounds import Rounds
from synth.solver.stand_ins import is_long, stand_ins
from synth.spec.spec import Spec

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
        self.spec, library = spec, spec.extend(library)
        self._library, self._timeout, self._literals, self._seed = library, timeout, literals, seed
        self._meter = Meter(Budget(timeout, memory), effort)
        prepare(library)
        # A wrong answer is refuted soonest by a short example.
        self._ordered = evolve(spec, examples=tuple(sorted(spec.examples, key=is_long)))
        self._rounds = self._rounds_on(self._ordered)

    @property
    def tried(self) -> int:
        """Candidates of the bank, plus the steps of deduction at their worth in candidates."""
        return self._meter.tried

    def best(self) -> Program:
        if (contradiction := self.spec.contradiction()) is not None:
            raise NotFound("contradiction", contradiction)
        try:
            with self._meter.budget.enforced():
                self._find_first()
        except Stopped as stop:
            if self._rounds.judge.best is None:
                raise self._failure(stop) from None
        judge = self._rounds.judge
        if judge.best is None:
            raise self._rounds.failure("exhausted")
        self._look_further()
        return self.spec.answer(judge.priced(judge.best.program))

    def __iter__(self) -> Iterator[Program]:
        """Answers that differ on some input. The clock stops while the caller holds one."""
        batch = [self.best()]
        judge, focus = self._rounds.judge, self._rounds.focus
        probes = focus.sample(COMPARED_INPUTS) or [()]
        inputs = [*focus.ranking.unlabelled, *probes]
        behaviours: set[Hashable] = set()
        seen: set[Term] = set()
        self._rounds.restart(probes[:EXTRA_COLUMNS])
        going = True
        while True:
            for program in batch:
                seen.add(program.term)
                behaviour = freeze([program.run(*each) for each in inputs])
                if behaviour not in behaviours:
                    behaviours.add(behaviour)
                    left = self._meter.budget.remaining()
                    yield self.spec.answer(judge.priced(program))
                    self._allow(left)
                if self._meter.budget.remaining() < -GRACE:
                    return
            if not going:
                return
            judge.horizon = judge.bound() + HORIZON
            try:
                with self._meter.budget.enforced():
                    going = self._rounds.play()
            except Stopped:
                going = False
            fresh = (each for term, each in judge.answers.items() if each and term not in seen)
            ripe = [each for each in fresh if each.score < judge.horizon or not going]
            batch = [each.program for each in sorted(ripe, key=lambda each: each.score)]

    def _failure(self, stop: Stopped) -> NotFound:
        """Looking for the nearest program runs primitives again, so that has a limit too."""
        if stop.reason != "timeout" or not stop.detail:
            with suppress(Stopped), Budget(1).enforced():
                return self._rounds.failure(stop.reason)
        return NotFound(stop.reason, stop.detail, tried=self.tried, reach=self._rounds.reach)

    def _allow(self, seconds: float) -> None:
        self._meter.budget = Budget(seconds, self._meter.budget.memory)

    def _rounds_on(self, spec: Spec) -> Rounds:
        focus = Focus(spec, self._library, self._seed)
        return Rounds(self._ordered, focus, self._meter, literals=self._literals)

    def _find_first(self) -> None:
        """Once a long example is in focus, stand-ins take turns with it, likelier ones more."""
        given = self._rounds
        while not any(map(is_long, given.focus.examples)):
            if not given.play() or given.judge.best:
                return
        rivals = [*map(self._rounds_on, stand_ins(self._ordered))]
        rivals.insert(2, given)
        while rivals:
            dues = [each.fuel * each.drag**0.5 * rank for rank, each in enumerate(rivals, 1)]
            turn = rivals[dues.index(min(dues))]
            try:
                if not turn.play():
                    rivals.remove(turn)
            finally:
                if turn.judge.best:
                    self._rounds, rivals = turn, []

    def _look_further(self) -> None:
        meter, budget, effort = self._meter, self._meter.budget, self._meter.effort
        rounds, judge = self._rounds, self._rounds.judge
        support = max(evidence(each.output for each in self.spec.examples), 1)
        patience = Patience(meter.tried, support, max(len(self.spec.examples), 1), self._literals)
        self._allow(min(budget.remaining(), SHARE_OF_TIMEOUT * self._timeout))
        with suppress(Stopped), meter.budget.enforced():
            while (best := judge.best) and (room := best.score - rounds.reach - 1) > LEAST_ROOM:
                extra = patience.extra(best.score, best.penalty, room) / rounds.drag
                limit = patience.first + int(extra)
                meter.effort = limit if effort is None else min(effort, limit)
                if not rounds.play():
                    break
        meter.budget, meter.effort = budget, effort
