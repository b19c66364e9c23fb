"""The programs that fit so far, in the order of the cost model."""

import math

from attrs import frozen

from synth.cost.model import MODEL, Features
from synth.lang.terms import Term
from synth.program import Program
from synth.spec.spec import Example


@frozen(eq=False)
class Candidate:
    program: Program
    features: Features
    """With "length", its cost in the library, and "prior", its cost under the fitted prior."""
    tried: int
    """The effort that had been spent when it was found."""
    slip: Example | None = None
    """The one example that it gets wrong, on the view that this was mistyped."""

    @property
    def score(self) -> float:
        return MODEL.cost(self.features)

    @property
    def penalty(self) -> float:
        """The part of its score that is for what it does, not for what it is made of."""
        return self.score - MODEL.cost({name: self.features[name] for name in ("length", "prior")})


class Ranking:
    def __init__(self) -> None:
        self.fits: dict[Term, Candidate] = {}
        self.slips: dict[Term, Candidate] = {}
        self.best: Candidate | None = None
        """The fit of the lowest score."""
        self.horizon = 0.0
        """Fits other than the best are wanted up to this cost."""
        self.margin = 0.0
        """And in any case up to this much above the best."""
        self._bound = math.inf

    def add(self, candidate: Candidate, *, first: bool = False) -> None:
        """With `first`, it is the best whatever its score."""
        (self.slips if candidate.slip else self.fits)[candidate.program.term] = candidate
        if not candidate.slip and (first or not self.best or candidate.score < self.best.score):
            self.best = candidate
            self._bound = max(candidate.score, candidate.features["length"] + candidate.penalty)

    def bound(self) -> float:
        """A derivation that costs this much is not worth looking for."""
        return max(self._bound + self.margin, self.horizon)

    def rivals(self, candidate: Candidate) -> list[Candidate]:
        """The others that explain the same examples, best first."""
        others = (self.slips if candidate.slip else self.fits).values()
        alike = (each for each in others if each is not candidate and each.slip == candidate.slip)
        return sorted(alike, key=lambda each: each.score)
