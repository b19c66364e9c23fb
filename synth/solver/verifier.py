"""Every candidate passes through here, and so through the reference evaluator."""

import math
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import chain, islice
from typing import Any

from attrs import evolve

from primitives.values import FAIL
from synth.cost.layouts import LONGEST
from synth.cost.model import MODEL, Features
from synth.cost.prior import choices, root
from synth.cost.values import literal_cost
from synth.lang.terms import Lam, Ref, Term, abstract, mentions, subterms
from synth.lang.types import signature
from synth.program import Program
from synth.solver.derivation import Derivation, traits_of
from synth.solver.effort import Meter
from synth.solver.features import SCAFFOLDING, chosen_share
from synth.solver.keywords import with_keywords
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.pruning import SMALL
from synth.solver.ranking import Candidate, Ranking
from synth.solver.simplify import respelt, shorter_forms, without_constant_parts
from synth.solver.working_set import WorkingSet
from synth.spec.spec import Example, Spec

STEPS_FOR_A_CHECK, INPUTS_PER_STEP = 4, 4
MOST_VARIANTS = 24
RIVALRY = 2.5
"""Fits that score this much more than the best still bear on its confidence."""


class Refuted(Exception):
    """A counterexample has joined the working set, so the bank must be grown again."""


class Verifier:
    def __init__(
        self, spec: Spec, working: WorkingSet, ranking: Ranking, meter: Meter, *, literals: bool
    ) -> None:
        self._spec, self._working, self._ranking = spec, working, ranking
        self._library, self._meter, self._literals = working.library, meter, literals
        self._line_costs = {each.term: each.cost for each in working.library.components}
        self._rejected: set[Term] = set()
        self.refuted: list[Program] = []
        """Those that fitted the working set of their time, and no more."""

    def check(self, found: Derivation) -> Candidate | None:
        """Ranks it if it meets the specification. Raises Refuted if the working set had to grow."""
        program = self.program(found)
        if program.term in self._ranking.fits or program.term in self._rejected:
            return self._ranking.fits.get(program.term)
        self._meter.spend(STEPS_FOR_A_CHECK)
        if self._spec.accepts(program):
            return self._rank(program, _features(found))
        self._rejected.add(program.term)
        if self._working.refute(program):
            self.refuted.append(program)
            self.check_for_a_slip([found])
            raise Refuted
        return None

    def improve(self, found: Derivation) -> None:
        """Local search: check it, then swap parts for equivalent ones while that lowers the score.

        The variants that lose stay in the ranking, as rivals.
        """
        best, ranking = self.check(found), self._ranking
        rivalry = RIVALRY * (1 if self._working.bottom_up else 2)  # without a bank they are few
        while not best or best is ranking.best or best.penalty > 0 or ranking.horizon:
            variants = sorted(found.variants(), key=lambda each: each.cost)[:MOST_VARIANTS]
            score, start = best.score if best else math.inf, found
            for variant in variants:
                rival = self.check(variant) if variant.cost < ranking.bound() + rivalry else None
                if rival and rival.score < score:
                    found, best, score = variant, rival, rival.score
            if found is start:
                return

    def simplify(self) -> None:
        """Drop steps from the best fit for as long as it still fits and is no worse for it."""
        while best := self._ranking.best:
            shorter_terms = shorter_forms(best.program, literals=self._literals)
            similar = self._working.behaviour.similar if self._literals else ()
            for term in chain(shorter_terms, without_constant_parts(best.program, similar)):
                # A few examples often let a fold ignore one part's result, but it is seldom meant.
                if SCAFFOLDING in best.features and _unused(term) > _unused(best.program.term):
                    continue
                program = Program(term, self._spec.type, 0)
                if term in self._rejected or not self._spec.accepts(program):
                    self._rejected.add(term)
                    continue
                saved = max(self._prior(best.program.term) - self._prior(term), 0.5)
                length = best.features["length"] - saved
                shorter = self._rank(program, {**best.features, "length": length})
                if self._working.behaviour.agree(program, best.program):
                    self._ranking.add(shorter, first=True)
                if self._ranking.best is shorter:
                    break
            else:
                return

    def prefer_keywords(self) -> None:
        """A word that the inputs spell out costs no more than the letter that it replaces."""
        if self._literals and (best := self._ranking.best):
            for term in with_keywords(best.program.term, self._spec.examples, self._library):
                if self._spec.accepts(program := Program(term, self._spec.type, 0)):
                    del self._ranking.fits[best.program.term]
                    self._ranking.add(evolve(best, program=program), first=True)
                    return

    def check_for_a_slip(self, partly_right: Iterable[Derivation]) -> None:
        """Ranks each that gets exactly one example wrong."""
        examples = self._spec.examples
        for found in partly_right if len(examples) >= LEAST_EVIDENCE else ():
            program = self.program(found)
            if program.term in self._ranking.slips:
                continue
            self._meter.spend(STEPS_FOR_A_CHECK)
            missed = [*islice((each for each in examples if not each.is_true_of(program)), 2)]
            if len(missed) == 1 and without(self._spec, missed[0]).accepts(program):
                slip = _slip(missed[0].output, program.attempt(*missed[0].inputs))
                self._rank(program, {**_features(found), **slip}, missed[0])

    def program(self, found: Derivation) -> Program:
        body = respelt(found.term(), self._library, literals=self._literals)
        return Program(abstract(body, len(signature(self._spec.type)[0])), self._spec.type, 0)

    def _prior(self, term: Term) -> float:
        made = choices(term, root(self._spec.type), lambda own: self._line_costs.get(Ref(own), 1))
        return MODEL.prior.total(made)

    def _rank(self, program: Program, known: Features, slip: Example | None = None) -> Candidate:
        working = self._working
        self._meter.steps += len(working.behaviour.unlabelled) / INPUTS_PER_STEP  # a fit is kept
        # The corpus says nothing of programs without literals, as in SyGuS, or of a tiny library.
        is_usual = self._literals and len(self._library) > SMALL
        term = program.term
        prior = self._prior(term) * chosen_share(term, known) if is_usual else known["length"]
        features = {**known, **working.behaviour.features(program, working.probes), "prior": prior}
        # A bank's rows lack the features by which proposals are held to the unlabelled inputs.
        features["enumerated"] = working.bottom_up and bool(self._spec.unlabelled)
        candidate = Candidate(program, features, self._meter.tried, slip)
        self._ranking.add(candidate)
        return candidate


def without(spec: Spec, example: Example) -> Spec:
    return evolve(spec, examples=tuple(each for each in spec.examples if each is not example))


def _unused(term: Term) -> int:
    """How many of the variables that it binds go unmentioned."""
    return sum(isinstance(each, Lam) and not mentions(each.body, 0) for each in subterms(term))


def _features(found: Derivation) -> Features:
    traits = traits_of(found)
    return {**traits, "length": found.cost - MODEL.cost(traits)}


def _slip(given: Any, implied: Any) -> Features:
    """A slip costs what it takes to turn the output that the others imply into the one given."""
    if implied is FAIL:  # a guard is then the likelier explanation
        return {"slip": 2, "slip size": 0}
    right, typed = str(implied)[:LONGEST], str(given)[:LONGEST]
    edits = SequenceMatcher(None, right, typed, autojunk=False).get_opcodes()
    sizes = [
        literal_cost(typed[start:stop]) for kind, _, _, start, stop in edits if kind != "equal"
    ]
    return {"slip": 1, "slip size": sum(sizes)}
