"""Every candidate passes through here, and so through the reference evaluator."""

import math

from attrs import evolve, frozen

from synth.lang.terms import Term, abstract
from synth.program import Program
from synth.solver.derivation import Derivation
from synth.solver.focus import Focus
from synth.solver.meter import Meter
from synth.solver.outcome import NotFound, Reason
from synth.solver.tidy import tidy
from synth.spec.spec import Spec

STEPS_FOR_A_HEARING, INPUTS_PER_STEP = 4, 4
VARIANTS = 36
SLIGHT = 0.1
"""A penalty that is not worth polishing away."""
RECENT = 3
"""Of the refuted programs, those that may be the nearest."""
MOST_MISSED = 0.9
SHOWN_MISSES = 3
SAMPLE = 200
"""The nearest program is chosen on this many examples."""


@frozen
class Answer:
    program: Program
    score: float
    """Its description length plus `penalty`."""
    penalty: float


class Refuted(Exception):
    """An example has joined the focus, so the bank must be grown again."""


class Judge:
    def __init__(self, spec: Spec, focus: Focus, meter: Meter, *, literals: bool) -> None:
        self.spec, self._ranking, self._focus = spec, focus.ranking, focus
        self._library, self._meter, self._literals = focus.library, meter, literals
        self.answers: dict[Term, Answer | None] = {}
        """None for a term that was rejected."""
        self.best: Answer | None = None
        self.horizon = 0.0
        """Answers other than the best are wanted up to this score."""
        self._refuted: list[Program] = []

    def bound(self) -> float:
        return max(self.best.score, self.horizon) if self.best else math.inf

    def hear(self, found: Derivation) -> Answer | None:
        body = tidy(found.term(), self._library, literals=self._literals)
        term = abstract(body, self._ranking.arity)
        if term in self.answers:
            return self.answers[term]
        self._meter.spend(STEPS_FOR_A_HEARING)
        program = Program(term, self.spec.type, math.ceil(found.cost))
        if not self.spec.accepts(program):
            self.answers[term] = None
            if self._focus.refute(program):
                self._refuted.append(program)
                raise Refuted
            return None
        penalty = self._ranking.penalty(program, body, self._focus.probes)
        score = found.cost + penalty
        answer = self.answers[term] = Answer(program, score, penalty)
        if self.best is None or score < self.best.score:
            self.best = answer
        self._meter.spend(len(self._ranking.unlabelled) / INPUTS_PER_STEP)
        return answer

    def polish(self, found: Derivation) -> None:
        """Hear it, then trade its rows for their twins for as long as that lowers the score."""
        answer = self.hear(found)
        while answer is None or answer.score > found.cost + SLIGHT or self.horizon:
            score = answer.score if answer else math.inf
            for variant in sorted(found.variants(), key=lambda each: each.cost)[:VARIANTS]:
                rival = self.hear(variant) if variant.cost < max(score, self.horizon) else None
                if rival is not None and rival.score < score:
                    found, answer = variant, rival
                    break
            else:
                return

    def priced(self, program: Program) -> Program:
        return Program(program.term, program.type, self._library.cost(program.term, program.type))

    def failure(self, reason: Reason, reach: int, partly_right: list[Derivation]) -> NotFound:
        failure = NotFound(reason, tried=self._meter.tried, reach=reach)
        terms = (abstract(each.term(), self._ranking.arity) for each in partly_right)
        candidates = self._refuted[-RECENT:] + [Program(term, self.spec.type, 0) for term in terms]
        sample = evolve(self.spec, examples=self.spec.examples[:SAMPLE])
        scored = [(len(sample.misses(each)), at) for at, each in enumerate(candidates)]
        missed, at = min(scored, default=(0, 0))
        if 0 < missed <= MOST_MISSED * len(sample.examples):
            failure.nearest = self.priced(candidates[at])
            failure.misses = tuple(self.spec.misses(failure.nearest))
            share = f"{len(failure.misses)} of {len(self.spec.examples)}"
            lines = [f"the nearest is {failure.nearest}", f"which misses {share} examples:"]
            lines += [f"  {self.spec.show(each)}" for each in failure.misses[:SHOWN_MISSES]]
            failure.detail = "\n".join(lines)
        return failure
