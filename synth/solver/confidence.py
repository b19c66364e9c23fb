"""How likely a fit is to be right on further inputs like the examples'.

A fit is credible when it compresses: when it costs much less than a list of the outputs that it
explains. Then its rivals are weighed: each other fit has a probability by its score, and some share
of their total agrees with the leader on a given input. Fitted weights turn these figures, and a few
more, into a probability.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from primitives.logic import nearly_equal
from primitives.values import FAIL
from synth.cost.model import AMPLE, MODEL, CostModel, Features, chance
from synth.cost.prior import Prior, choices, root
from synth.cost.values import evidence
from synth.lang.types import BOOL, signature
from synth.program import Program
from synth.solver.limits import RIVALS
from synth.solver.ranking import Candidate
from synth.spec.spec import Inputs, Spec

SURE = 0.9
"""Below this confidence, a person is told which example to add."""
ABSURD = 25
"""A fit that costs this much more than a list of its outputs is luck, whatever else is true."""
LEAST_ODDS = 0.002
"""A rival that is less likely than this, against the leader, is not run."""


class Assessment:
    def __init__(
        self,
        leader: Candidate,
        others: Sequence[Candidate],
        spec: Spec,
        inputs: Sequence[Inputs],
        prior: Prior = MODEL.prior,
    ) -> None:
        """`others` are the other fits, best first, to be compared with the leader on `inputs`."""
        self.leader, self._spec, self._inputs, self._prior = leader, spec, inputs, prior
        self._outputs = [leader.program.attempt(*each) for each in inputs]
        score = leader.score
        rivals = [(each.program, MODEL.odds(each.score - score)) for each in others[:RIVALS]]
        self.rivals = [(each, odds) for each, odds in rivals if odds >= LEAST_ODDS]
        """Every likely fit but the leader, with its odds against it."""
        # Many spellings of one behaviour are no likelier than its best.
        self._readings = [(1.0, self._outputs)]
        for program, odds in self.rivals:
            outputs = [program.attempt(*each) for each in inputs]
            if not any(all(map(_is_same, outputs, known)) for _, known in self._readings):
                self._readings.append((odds, outputs))

    @cached_property
    def agreements(self) -> list[float]:
        """For each input, the share of the fits' probability that gives the leader's output."""
        return [
            agreement(output, [(outputs[at], odds) for odds, outputs in self._readings[1:]])
            for at, output in enumerate(self._outputs)
        ]

    @cached_property
    def _known(self) -> list[Any]:
        """A predicate that gave no examples still pinned down the outputs that it asked for."""
        asked = (self.leader.program.attempt(*each) for each in self._spec.probes)
        return [*(each.output for each in self._spec.examples), *asked]

    @cached_property
    def _costs(self) -> tuple[float, float]:
        """Of a list of the outputs, and of the leader without its slip."""
        slip = {name: self.leader.features.get(name, 0) for name in ("slip", "slip size")}
        return evidence(self._known), self.leader.score - MODEL.cost(slip)

    @cached_property
    def figures(self) -> Features:
        own = self.leader.features
        (listing, score), odds = self._costs, sum(each for each, _ in self._readings)
        compression = math.log(max(listing, 1) / max(score, 1))
        return {
            "compression": compression,
            "unanimity": 1 / odds,
            # A list of the outputs fits too, and agrees with no program on any other input.
            "probability": 1 / (odds + MODEL.odds(listing - score)),
            # The more a fit compresses, the less it matters that it is unusual.
            "rarity": _rarity(self.leader.program, self._prior) * math.exp(-max(compression, 0)),
            "enumerated deficit": own.get("enumerated", 0) * max(-compression, 0),
            "size": math.log(max(score, 1)),
            "search": math.log(1 + self.leader.tried / 1000),
            "plenty": math.log(max(len(self._known) / (2 * AMPLE), 1)),
            "has cases": bool(own.get("branch")),
            "slack": min(own.get("slack", 0), 1),
            "ignores arguments": bool(own.get("unused arguments") or own.get("ignores its input")),
            "odd outputs": own.get("odd outputs", 0) + own.get("broken invariants", 0),
            "gives text": all(isinstance(each, str) for each in self._known),
        }

    @property
    def is_column(self) -> bool:
        """Its rivals met real inputs, not made-up ones, so its figures weigh otherwise."""
        return bool(self._spec.unlabelled and self.figures["gives text"])

    @cached_property
    def confidence(self) -> float:
        return self.under(MODEL)

    @property
    def _guesses_nothing(self) -> bool:
        """Every input on which it has a value is an example's, but for case and spaces."""
        parameters, _ = signature(self._spec.type)
        if self.leader.features.get("lookup"):
            return len(parameters) == 1
        given = {each.inputs for each in self._spec.examples if {*parameters} == {BOOL}}
        return len(given) == 1 << len(parameters)

    def under(self, model: CostModel) -> float:
        if self._guesses_nothing:
            return 1
        weights = model.column_confidence if self.is_column else model.confidence
        fitted, examples = chance(weights, self.figures), self._spec.examples
        # Too few such fits are met for a weight to be learned, and a lone one has no rivals.
        listing, score = self._costs
        fitted = min(fitted, MODEL.odds(score - listing - ABSURD))
        if not (self.leader.features.get("ignores its input") and examples):
            return fitted
        # For a constant, Laplace's rule of succession: that the next few outputs repeat it too.
        succession = len(examples) / (len(examples) + AMPLE)
        return min(succession, fitted) if isinstance(examples[0].output, bool) else succession

    @cached_property
    def question(self) -> Inputs | None:
        """The input whose output would settle most: the least agreed, and of those the plainest."""
        given = [each.inputs for each in self._spec.examples]
        known = [each.output for each in self._spec.examples]
        options = [
            (round(share, 2), output is FAIL, output in known, len(repr(inputs)), at)
            for at, (inputs, output, share) in enumerate(
                zip(self._inputs, self._outputs, self.agreements, strict=True)
            )
            if inputs not in given
        ]
        return self._inputs[min(options)[-1]] if options else None


def _rarity(program: Program, prior: Prior) -> float:
    """The mean cost of its primitives and variables in their places, whatever its constants are."""
    made = choices(program.term, root(program.type))
    return fmean([prior.of(each) for each in made if "" in each.contexts] or [1])


def _is_same(one: Any, other: Any) -> bool:
    """Doubles that differ only by rounding are."""
    return bool(one == other or (FAIL not in (one, other) and nearly_equal(one, other)))


def agreement(output: Any, rivals: Sequence[tuple[Any, float]]) -> float:
    """Each rival is its output and its odds. One that fails says nothing against a value."""
    votes = [
        (_is_same(other, output), odds)
        for other, odds in rivals
        if other is not FAIL or output is FAIL
    ]
    return (1 + sum(odds for same, odds in votes if same)) / (1 + sum(odds for _, odds in votes))
