"""How likely a fit is to be right on further inputs like the examples'.

A fit is credible when it compresses: when it costs much less than a list of the outputs that it
explains. Then its rivals are weighed: each other fit has a probability by its score, and some share
of their total agrees with the leader on a given input. Fitted weights turn these figures, and a few
more, into a probability.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from primitives.values import FAIL
from synth.cost.model import AMPLE, MODEL, Features, chance
from synth.cost.values import evidence
from synth.program import Program
from synth.solver.ranking import Candidate
from synth.spec.spec import Inputs, Spec

SURE = 0.9
"""Below this confidence, a person is told which example to add."""
MOST_RIVALS = 12
LEAST_ODDS = 0.002
"""A rival that is less likely than this, against the leader, is not run."""


class Rival(NamedTuple):
    program: Program
    odds: float
    """Against the leader."""
    blind_odds: float
    """The same, without the unlabelled inputs: an odd output there may be the right one."""


class Assessment:
    def __init__(
        self, leader: Candidate, others: Sequence[Candidate], spec: Spec, inputs: Sequence[Inputs]
    ) -> None:
        """`others` are the other fits, best first, to be compared with the leader on `inputs`."""
        self.leader, self._spec, self._inputs = leader, spec, inputs
        self._outputs = [leader.program.attempt(*each) for each in inputs]
        rivals = (_against(leader, each) for each in others[:MOST_RIVALS])
        self.others = [each for each in rivals if max(each.odds, each.blind_odds) >= LEAST_ODDS]
        """Every likely fit but the leader."""
        # Many spellings of one behaviour are no likelier than its best.
        distinct = {repr(self._outputs): (1.0, self._outputs)}
        for rival in self.others:
            outputs = [rival.program.attempt(*each) for each in inputs]
            distinct.setdefault(repr(outputs), (rival.odds, outputs))
        self._readings = list(distinct.values())

    @cached_property
    def agreements(self) -> list[float]:
        """For each input, the share of the fits' probability that gives the leader's output."""
        return [
            agreement(output, [(outputs[at], odds) for odds, outputs in self._readings[1:]])
            for at, output in enumerate(self._outputs)
        ]

    @cached_property
    def figures(self) -> Features:
        spec, leader = self._spec, self.leader
        own, count = leader.features, len(self._outputs) or 1
        # A predicate that gave no examples still pinned down the outputs that it asked for.
        known = [each.output for each in spec.examples]
        known += [leader.program.attempt(*each) for each in spec.probes]
        score = leader.score - MODEL.cost(
            {name: own.get(name, 0) for name in ("slip", "slip size")}
        )
        return {
            **figures(own, score, evidence(known), len(known), len({*map(repr, known)})),
            "agreement": sum(self.agreements) / count if self.agreements else 1,
            "unanimity": 1 / sum(odds for odds, _ in self._readings),
            "failures": sum(output is FAIL for output in self._outputs) / count,
            "search": math.log(1 + leader.tried / 1000),
            "has unlabelled": bool(spec.unlabelled),
            "gives text": all(isinstance(each, str) for each in known),
        }

    @cached_property
    def confidence(self) -> float:
        return chance(MODEL.confidence, self.figures)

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


def _against(leader: Candidate, other: Candidate) -> Rival:
    blind = other.blind_score - leader.blind_score
    return Rival(other.program, MODEL.odds(other.score - leader.score), MODEL.odds(blind))


def agreement(output: Any, rivals: Sequence[tuple[Any, float]]) -> float:
    """Each rival is its output and its odds. One that fails says nothing against a value."""
    votes = [
        (other == output, odds) for other, odds in rivals if other is not FAIL or output is FAIL
    ]
    return (1 + sum(odds for same, odds in votes if same)) / (1 + sum(odds for _, odds in votes))


def figures(own: Features, score: float, listing: float, examples: int, distinct: int) -> Features:
    """Those that need no run. `listing` is the cost of the outputs; `distinct` counts them."""
    saved, score = listing - score, max(score, 1)
    return {
        "compression": math.copysign(math.log(1 + abs(saved)), saved),
        "evidence": math.log(1 + listing),
        "size": math.log(score),
        "surprise": math.log(max(own["prior"], 1) / max(own["length"], 1)),
        "scarcity": 1 / max(examples, 1),
        "plenty": math.log(max(examples / (2 * AMPLE), 1)),
        "distinct outputs": math.log(max(distinct, 1)),
        "has cases": bool(own.get("branch")),
        "has a lone case": bool(own.get("lone branch")),
        "remembers an output": own.get("remembered output", 0),
        "literals": math.log(1 + own.get("literals", 0)),
        "ignores arguments": bool(own.get("unused arguments") or own.get("ignores its input")),
        "odd outputs": own.get("odd outputs", 0) + own.get("broken invariants", 0),
    }
