"""A log of the latest hypotheses, each with the episode that refuted it."""

from collections import deque

from attrs import evolve

from agent.learner import Refutation, Trial
from agent.policy.episode import Episode, cues
from agent.policy.policy import Policy

_KEPT = 500


class Trials:
    """Only onlookers read it. A trial ends at a counterexample, or else with its segment."""

    def __init__(self) -> None:
        self.log: deque[Trial] = deque(maxlen=_KEPT)
        self._open: dict[Policy, Trial] = {}

    def open(self, policy: Policy, cue: str = "") -> None:
        """The claim is that `policy` answers all questions that have the cue."""
        if policy not in self._open:
            number = self.log[-1].number + 1 if self.log else 1
            self._open[policy] = Trial(number, str(policy), cue.rpartition(" ")[2])
            self.log.append(self._open[policy])

    def observe(self, episode: Episode) -> None:
        for policy, trial in list(self._open.items()):
            if trial.cue not in cues(episode.question) or policy.abstains(episode):
                continue
            guess = policy(episode.question, episode.past)
            if episode.excludes(guess):
                del self._open[policy]
                if (place := trial.number - self.log[0].number) >= 0:
                    refutation = Refutation(episode.question, guess, episode.answer)
                    self.log[place] = evolve(trial, refutation=refutation)

    def end_segment(self) -> None:
        self._open.clear()
