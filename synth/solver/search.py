"""One search: propose, verify, add a counterexample, rank; until an answer is credible."""

from collections.abc import Hashable, Iterator
from contextlib import suppress

from attrs import evolve

from primitives.values import FAIL
from synth.cost.model import MODEL
from synth.enumerator.budget import Budget, Stopped
from synth.lang.terms import Term
from synth.lang.values import freeze
from synth.library import Library
from synth.program import Program
from synth.solver import outcome, scheduler
from synth.solver.confidence import SURE, Assessment
from synth.solver.effort import Meter
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.outcome import NotFound
from synth.solver.ranking import Candidate, Ranking
from synth.solver.rounds import Rounds
from synth.solver.shrinking import is_long, shrunk
from synth.solver.verifier import RIVALRY, without
from synth.solver.witnesses.pieces import families_of
from synth.solver.working_set import WorkingSet
from synth.spec.spec import Inputs, Spec

HORIZON = 2
"""Each round of `solutions` takes in answers that cost this much more."""
COMPARED_INPUTS = 40
"""Answers count as one if they agree on so many samples."""
EXTRA_COLUMNS = 6
"""So many of those join the bank's columns, to separate programs that agree on the examples."""
CONCLUDING = 2
"""Seconds past the timeout in which what was found is judged."""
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
        min_confidence: float | None = None,
    ) -> None:
        self.spec, self.ranking = spec, Ranking()
        library = spec.extend(library)
        self._library, self._timeout, self._literals, self._seed = library, timeout, literals, seed
        usual = MODEL.least_confidence(len(spec.examples))
        self._least = usual if min_confidence is None else min_confidence
        self._meter = Meter(Budget(timeout, memory), effort)
        self._witnesses = families_of(library, spec) if literals else []
        self._assessed: dict[Candidate, tuple[int, Assessment]] = {}
        # A wrong answer is refuted soonest by a short example.
        self._ordered = evolve(spec, examples=tuple(sorted(spec.examples, key=is_long)))
        self._rounds = self._rounds_on(self._ordered, bottom_up=not self._witnesses)

    @property
    def tried(self) -> int:
        """Candidates of the bank, plus the steps of deduction at their worth in candidates."""
        return self._meter.tried

    @property
    def question(self) -> Inputs | None:
        """After `best()`: the arguments of the example that would settle most."""
        return self.assess(self.ranking.best).question if self.ranking.best else None

    def best(self) -> Program:
        """The likeliest program. Raises NotFound if there is none, or none that is credible."""
        if (contradiction := self.spec.contradiction()) is not None:
            raise NotFound("contradiction", contradiction)
        failure = NotFound("exhausted")
        try:
            with self._meter.budget.enforced():
                self._search()
        except Stopped as stop:
            failure = NotFound(stop.reason, stop.detail if stop.reason == "timeout" else "")
        failure.tried, failure.reach = self.tried, self._rounds.reach
        # Concluding runs programs again, and a user's primitive may never return.
        with suppress(Stopped), Budget(CONCLUDING).enforced():
            if self.ranking.best or not failure.detail:
                return self._conclude(failure)
        if self.ranking.best and not self._least:
            return self._answer(self.ranking.best, confidence=0)
        raise failure

    def _search(self) -> None:
        if self._witnesses:  # they alone solve most columns, with no bank and so no compiler
            self._rounds.play()
            leader = self._leader()
            # With "cuts", as in a column, the witnesses cover text as well as a small bank would.
            if leader and "cuts" in self._witnesses and self._is_plain(leader):
                return
            self._rounds = self._rounds_on(self._ordered)
        self._find_first()
        while self._find_credible():
            self._look_further()
            if self._leader():
                return
            # A new rival has made the leader doubtful, so search again.

    def assess(self, candidate: Candidate) -> Assessment:
        """Its confidence and its rivals, among the fits so far."""
        rivals = self.ranking.rivals(candidate)
        if self._assessed.get(candidate, [None])[0] != len(rivals):
            spec = without(self.spec, candidate.slip) if candidate.slip else self.spec
            inputs = self._rounds.working.behaviour.similar
            self._assessed[candidate] = len(rivals), Assessment(candidate, rivals, spec, inputs)
        return self._assessed[candidate][1]

    def _leader(self) -> Candidate | None:
        """The best credible explanation: a fit, or a fit to all but one mistyped example."""
        best = self.ranking.best
        if not self._least:
            return best
        credible = [best] if best and self.assess(best).confidence >= self._least else []
        slip = min(self.ranking.slips.values(), key=lambda each: each.score, default=None)
        is_cheaper = slip and not (best and best.score <= slip.score)
        if slip and is_cheaper and (not credible or self._overrules(slip, credible[0])):
            credible += [slip] * (self.assess(slip).confidence >= MODEL.thresholds["slip"])
        return credible[-1] if credible else None

    def _overrules(self, slip: Candidate, fit: Candidate) -> bool:
        """Two examples overrule only a doubtful fit to all three, and never a needed guard."""
        if len(self.spec.examples) > LEAST_EVIDENCE:
            return True
        needs_guard = slip.slip and slip.program.attempt(*slip.slip.inputs) is FAIL
        return not needs_guard and self.assess(fit).confidence < MODEL.thresholds["plain"]

    def _is_plain(self, leader: Candidate) -> bool:
        """Whether the witnesses' answer can be given without growing a bank.

        A doubtful fit, a case for one example or a slip among three may hide a better program.
        """
        if leader.slip:
            return len(self.spec.examples) > LEAST_EVIDENCE
        assessment = self.assess(leader)
        is_patchy = any(map(leader.features.get, ("ragged piece", "split word", "branch")))
        is_suspect = is_patchy and assessment.figures["compression"] <= 0
        is_sure = assessment.confidence >= (SURE if is_suspect else MODEL.thresholds["plain"])
        return is_sure and not leader.features.get("lone branch")

    def _rounds_on(self, spec: Spec, *, bottom_up: bool = True) -> Rounds:
        working = WorkingSet(spec, self._library, self._seed, bottom_up=bottom_up)
        return Rounds(
            self._ordered,
            working,
            self.ranking,
            self._meter,
            self._witnesses,
            literals=self._literals,
        )

    def _find_first(self) -> None:
        """Search until a first fit. Long examples take turns with shrunk copies of them."""
        given = self._rounds
        while not any(map(is_long, given.working.examples)):
            if self.ranking.best or self._leader() or not given.play(widen=True):
                return
        searches = [*map(self._rounds_on, shrunk(self._ordered))]  # the likeliest first
        searches.insert(2, given)
        while searches and not self.ranking.best:
            spent = [it.effort * it.step_cost**0.5 * rank for rank, it in enumerate(searches, 1)]
            turn = searches[spent.index(min(spent))]
            try:
                if not turn.play(widen=True):
                    searches.remove(turn)
            finally:
                self._rounds = turn if self.ranking.best else given

    def _find_credible(self) -> bool:
        while not self._leader():
            self.ranking.margin = RIVALRY  # a longer program may be the more credible
            if self._rounds.reach + 1 >= self.ranking.bound() or not self._rounds.play(widen=True):
                return False
        self.ranking.margin = 0
        return True

    def _look_further(self) -> None:
        meter, budget, effort = self._meter, self._meter.budget, self._meter.effort
        rounds, first = self._rounds, meter.tried
        self._allow(min(budget.remaining(), scheduler.SHARE_OF_TIMEOUT * self._timeout))
        with suppress(Stopped), meter.budget.enforced():
            while (room := self.ranking.bound() - rounds.reach - 1) > 1 / 2:
                best = self.ranking.best
                # Where constants must be computed, any answer looks long, and so doubtful.
                sure = self.assess(best).confidence if best else 0  # 0 with only a slip
                doubt = 1 - sure if self._literals else None
                limit = first + int(scheduler.further_effort(first, room, doubt) / rounds.step_cost)
                meter.effort = limit if effort is None else min(effort, limit)
                if not rounds.play():
                    break
        meter.budget, meter.effort = budget, effort

    def _answer(self, candidate: Candidate, confidence: float | None = None) -> Program:
        term, type = candidate.program.term, candidate.program.type
        cost = self._library.cost(term, type)
        confidence = self.assess(candidate).confidence if confidence is None else confidence
        return self.spec.answer(Program(term, type, cost, confidence))

    def _conclude(self, failure: NotFound) -> Program:
        self._rounds.verifier.simplify()
        self._rounds.verifier.prefer_keywords()
        leader, best = self._leader(), self.ranking.best
        if leader and leader.slip:
            raise outcome.slip(failure, self.spec, self._answer(leader), leader.slip)
        if leader:
            return self._answer(leader)
        if best:
            raise outcome.coincidence(failure, self.spec, self._answer(best), self.question)
        raise outcome.no_fit(failure, self.spec, self._rounds.partly_right(), self._library)

    def __iter__(self) -> Iterator[Program]:
        """Answers that differ on some input. The clock stops while the caller holds one."""
        first, ranking = self.best(), self.ranking
        if not self._rounds.working.bottom_up:
            self._rounds = self._rounds_on(self._ordered)
        working = self._rounds.working
        probes = working.sample(COMPARED_INPUTS) or [()]
        inputs = [*working.behaviour.unlabelled, *probes]
        self._rounds.restart(probes[:EXTRA_COLUMNS])
        behaviours: set[Hashable] = set()
        seen: set[Term] = set()
        batch, going = [ranking.best] if ranking.best else [], True
        while True:
            for candidate in batch:
                seen.add(candidate.program.term)
                try:  # a user's primitive may never return on a sample
                    with Budget(max(self._meter.budget.remaining(), 0) + CONCLUDING).enforced():
                        behaviour = freeze([candidate.program.attempt(*each) for each in inputs])
                        answer = None if behaviour in behaviours else self._answer(candidate)
                except Stopped:
                    yield from [first] * (not behaviours)
                    return
                if answer is not None:
                    behaviours.add(behaviour)
                    self._left = self._meter.budget.remaining()
                    yield answer
                    self._allow(self._left)
                if self._meter.budget.remaining() < -GRACE:
                    return
            if not going:
                return
            ranking.horizon = ranking.bound() + HORIZON
            try:
                with self._meter.budget.enforced():
                    going = self._rounds.play()
            except Stopped:
                going = False
            fresh = (each for term, each in ranking.fits.items() if term not in seen)
            ripe = [each for each in fresh if each.score < ranking.horizon or not going]
            batch = sorted(ripe, key=lambda each: each.score)

    def continue_for(self, seconds: float) -> None:
        """Between answers: the time for the later ones, in place of what is left of the timeout."""
        self._left = seconds

    def _allow(self, seconds: float) -> None:
        self._meter.budget = Budget(seconds, self._meter.budget.memory)
