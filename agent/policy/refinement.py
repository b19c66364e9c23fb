"""Keeping one classifier up to date while the teacher's questions have two answers."""

from collections.abc import Sequence

from agent.policy.classifier import Classification, Fit
from agent.policy.episode import Episode
from agent.policy.synthesis import Synthesis
from agent.policy.training import two_answer_examples
from synth.program import Program

_LEAST_EXAMPLES = 16
_SHALLOW, _DEEP = range(2), range(2, 4)  # numbers of quantifiers
_SHORTEST_WAIT, _LONGEST_WAIT = 4, 32  # episodes between two rounds of proposals


class Refinement:
    """Refitting is cheap, and follows each mistake. Proposals are dear, and back off."""

    def __init__(self, synthesis: Synthesis) -> None:
        self._synthesis = synthesis
        self._predicates: Sequence[Program] = ()
        self._wait = _SHORTEST_WAIT
        self._due = 0

    def refit(self, history: Sequence[Episode], now: int) -> Fit | None:
        """A credible classifier for the latest episodes, if any. `now` counts all episodes."""
        examples, synthesis = two_answer_examples(history), self._synthesis
        if len(examples) < _LEAST_EXAMPLES:
            self._predicates, self._wait = (), _SHORTEST_WAIT
            return None
        problem = Classification(examples, synthesis.readers)
        known = list(dict.fromkeys([*self._predicates, *synthesis.skills.tests]))
        fit = problem.fit(known)
        if (fit.wrong[-1] or not fit.is_credible) and now >= self._due:
            before = fit
            for quantifiers in _SHALLOW, _DEEP:
                fit = problem.fit(known := [*known, *problem.propose(fit, quantifiers)])
                if fit.is_credible and not fit.wrong[-_LEAST_EXAMPLES:].any():
                    break
            helped = fit.loss < before.loss and fit.is_credible
            self._wait = _SHORTEST_WAIT if helped else min(2 * self._wait, _LONGEST_WAIT)
            self._due = now + self._wait
            synthesis.tried += problem.tried
        self._predicates = fit.policy.tests
        return fit if fit.is_credible else None
