"""How far a hypothesis is trusted on a question: a variant of the sleeping experts algorithm.

An *expert* is a hypothesis with one cue, and is awake on the questions that hold the cue. A right
answer divides its weight by the probability that all the experts together gave to that answer, and
a wrong one sends it back to its prior. So a cue gains where it corrects the others, and stays light
where it is merely right along with them. The unit is the weight of "none of them is right".
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from attrs import define, field

from agent.policy.episode import MOST_SALIENCE, cues, salience

HINDSIGHT = 2
"""The longest run that a hypothesis gets for the past that it was made to fit."""

_PRIOR, _EACH_COST = 0.001, 0.8
_LEAST_PROBABILITY = 0.02  # bounds the gain from one answer, which may be a coincidence
_HINDSIGHT_GAIN, _MOST_HINDSIGHT_GAINS = 10, 3
_MOST_CUES = 400


@define
class Expert:
    run: int
    """Right answers since the last wrong one."""
    weight: float

    @property
    def is_telling(self) -> bool:
        """A word that came up only once or twice was the content of a question, not a cue."""
        return self.run > 2


@define
class Trust:
    """The experts of a hypothesis that has this cost. One that is not listed has its prior."""

    cost: int
    experts: dict[str, Expert] = field(factory=dict)

    def weight(self, question: str) -> float:
        experts = self.experts
        return sum(experts[c].weight if c in experts else self._prior(c) for c in cues(question))

    def run(self, question: str) -> int:
        """Its longest run of right answers on a cue of the question."""
        return max((self.experts[c].run for c in cues(question) if c in self.experts), default=0)

    def update(self, question: str, right: bool, gain: float) -> None:
        for cue in cues(question):
            expert = self.experts.pop(cue, None)
            if right:
                expert = expert or Expert(0, self._prior(cue))
                self.experts[cue] = Expert(expert.run + 1, expert.weight * gain)
        if len(self.experts) > 2 * _MOST_CUES:
            ranked = sorted(self.experts.items(), key=lambda item: (-item[1].run, -item[1].weight))
            self.experts = dict(ranked[:_MOST_CUES])

    def start_from(self, verdicts: Iterable[tuple[str, bool]]) -> None:
        """Take the past questions, oldest first, each with whether it is right on that one."""
        for question, right in verdicts:
            self.update(question, right, gain=1)
        for expert in self.experts.values():
            expert.weight *= _HINDSIGHT_GAIN ** min(expert.run, _MOST_HINDSIGHT_GAINS)
            expert.run = min(expert.run, HINDSIGHT)

    def forget_content(self) -> None:
        self.experts = {cue: each for cue, each in self.experts.items() if each.is_telling}

    def _prior(self, cue: str) -> float:
        return _PRIOR * _EACH_COST**self.cost * share(cue)


def update_all(question: str, verdicts: Sequence[tuple[Trust, bool]]) -> None:
    """Take an episode, given for each hypothesis that has an answer to it whether that is right."""
    weights = [(trust.weight(question), right) for trust, right in verdicts]
    probability = sum(w for w, right in weights if right) / (1 + sum(w for w, _ in weights))
    for trust, right in verdicts:
        trust.update(question, right, gain=1 / max(_LEAST_PROBABILITY, probability))


@lru_cache(maxsize=1024)
def share(cue: str) -> float:
    """The weight of a cue, where the most salient have 1."""
    return 2.0 ** (salience(cue) - MOST_SALIENCE)
