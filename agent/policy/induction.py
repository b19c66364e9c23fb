"""After a mistake: which episodes to explain by one policy, of which kind, and with what effort."""

import math
from collections import defaultdict
from collections.abc import Sequence

from attrs import define

from agent.policy.composition import Composition
from agent.policy.episode import Episode
from agent.policy.hypotheses import Hypotheses
from agent.policy.policy import Policy
from agent.policy.segment import Segment
from agent.policy.synthesis import Synthesis
from agent.policy.training import TrainingSet, TrainingSets, training_sets
from synth.library import Library
from synth.solver.pruning import without_branches

_EFFORT = 150_000  # candidates for a first attempt
_LAST_RESORT_EFFORT = _EFFORT // 3  # so few examples justify only a short program
_BRIEF_EFFORT = 2 * _EFFORT
_MOST_EFFORT, _MOST_STATE_EFFORT = 16 * _EFFORT, 8 * _EFFORT
# A segment's candidates grow as the root of its mistakes, so that a hopeless one stays cheap.
_FIRST_ALLOWANCE, _MORE_ALLOWANCE = 12 * _EFFORT, 8 * _EFFORT
_SIMPLE = 6  # a policy of this cost is taken without a look at the alternatives
_EARLY = 16  # after so many mistakes, the sets that a cue tells apart have had their chance
_CHEAPER = 2  # times, for the policy of one cue to beat one that explains everything
_BRANCH_EVERY = 3  # attempts: conditions fit almost anything, and would hide a policy without
_BEFORE_FOLDS, _BEFORE_STATE = 4, 8  # mistakes
# The growth of a set's effort, and the mistakes that add one to the wait for its next attempt.
_AFTER_A_FIND, _AFTER_NOTHING = (1.5, _EARLY), (2, 3)


@define
class _Backoff:
    effort: int = _EFFORT
    attempts: int = 0
    retry_at: int = 0
    """The number of mistakes at which another attempt is due."""


class Induction:
    """Lasts for one segment. Attempts on a training set grow harder and rarer as they fail."""

    def __init__(self, segment: Segment, hypotheses: Hypotheses, synthesis: Synthesis) -> None:
        self._segment = segment
        self._hypotheses = hypotheses
        self._synthesis = synthesis
        self._backoffs: defaultdict[str, _Backoff] = defaultdict(_Backoff)
        self._compose_at, self._fold_at = 0, _BEFORE_FOLDS
        self._spent = 0

    def explain(self, question: str) -> None:
        """Adopt a policy for the latest episode and its like, if one can be found.

        `question` is the one to come.
        """
        episodes = list(self._segment.episodes)
        sets = training_sets(episodes, question)
        early = self._segment.mistakes < _EARLY
        if self._is_explained(sets.whole):
            return
        policy, cue = self._interpreter(episodes), ""
        if not policy and early and self._hypotheses.explains(episodes[-1:]):
            policy, cue = self._simple(sets)
        elif not policy:
            policy, cue = self._recalled(sets, early) or self._program(sets, early)
        if policy:
            self._hypotheses.adopt(policy, episodes, cue)

    def _simple(self, sets: TrainingSets) -> tuple[Policy | None, str]:
        """Where some policy had the answer, only a simple one that explains more is of use."""
        synthesis = self._synthesis
        library = without_branches(synthesis.skills.library)
        for training in sets.whole, *sets.by_cue:
            if self._is_explained(training):
                break
            policy = synthesis.recalled(training) or synthesis.stateless(training, _EFFORT, library)
            if policy and policy.cost <= _SIMPLE:
                return policy, training.cue
        return None, ""

    def _recalled(self, sets: TrainingSets, early: bool) -> tuple[Policy, str] | None:
        for training in [sets.whole, *sets.by_cue, *sets.last_resorts] if early else [sets.whole]:
            if not self._is_explained(training) and (policy := self._synthesis.recalled(training)):
                return policy, training.cue
        return None

    def _interpreter(self, episodes: Sequence[Episode]) -> Policy | None:
        mistakes, synthesis = self._segment.mistakes, self._synthesis
        if mistakes < self._compose_at:
            return None
        self._compose_at = mistakes + 1 + mistakes // _EARLY * 2
        solve = synthesis.evaluator if mistakes >= self._fold_at else None
        if solve:
            self._fold_at = mistakes + mistakes // 2
        found = Composition(episodes, synthesis.skills.lexicon).best(solve)
        return found if found and found.explains(episodes[-1:]) else None

    def _program(self, sets: TrainingSets, early: bool) -> tuple[Policy | None, str]:
        """A policy, and the cue of the training set that it fits."""
        most = _BRIEF_EFFORT if early and self._may_manage() else _MOST_EFFORT
        policy = self._attempt(sets.whole, most)
        if not policy or (early and policy.cost > _SIMPLE):
            for training in sets.by_cue:
                part = None if self._is_explained(training) else self._attempt(training, most)
                if part and (not policy or _CHEAPER * part.cost <= policy.cost):
                    return part, training.cue
        for training in sets.last_resorts if early and not policy else ():
            is_open = not self._is_explained(training)
            if is_open and (last := self._synthesis.stateless(training, _LAST_RESORT_EFFORT)):
                return last, training.cue
        return policy, ""

    def _is_explained(self, training: TrainingSet) -> bool:
        examples = training.episodes if self._segment.has_state else training.examples
        return self._hypotheses.explains(examples)

    def _may_manage(self) -> bool:
        """Whether memory may yet master the segment, and spare a deep search."""
        segment = self._segment
        return segment.size() < len(segment.episodes) and not segment.has_state

    def _library(self, attempt: int) -> Library:
        """Attempts differ in what they search, so that no one weakness defeats them all."""
        skills = self._synthesis.skills
        if attempt % _BRANCH_EVERY == 0:
            return skills.library
        narrow = attempt > _BRANCH_EVERY and attempt % _BRANCH_EVERY == 1 and skills.commands()
        return narrow or without_branches(skills.library)

    def _attempt(self, training: TrainingSet, most: int) -> Policy | None:
        synthesis, mistakes = self._synthesis, self._segment.mistakes
        backoff = self._backoffs[training.cue]
        allowance = _FIRST_ALLOWANCE + _MORE_ALLOWANCE * math.sqrt(mistakes)
        if mistakes < backoff.retry_at or self._spent > allowance:
            return None
        tried, effort = synthesis.tried, min(backoff.effort, most)
        backoff.attempts += 1
        found: list[Policy | None] = [None]
        if not (self._segment.has_state and training.is_contradictory):
            found[0] = synthesis.stateless(training, effort, self._library(backoff.attempts))
        if mistakes >= _BEFORE_STATE and (not found[0] or found[0].cost > _SIMPLE):
            found.append(synthesis.stateful(training.episodes, min(effort, _MOST_STATE_EFFORT)))
        policy = min(filter(None, found), key=lambda each: each.cost, default=None)
        self._spent += synthesis.tried - tried
        growth, wait = _AFTER_A_FIND if policy else _AFTER_NOTHING
        backoff.effort = int(effort * growth)
        backoff.retry_at = mistakes + 1 + mistakes // wait
        return policy
