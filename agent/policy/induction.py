"""After a mistake: which episodes to explain by one rule, and how hard to try."""

import math
import time
from collections import defaultdict

from attrs import define

from agent.policy.cases import Case, split
from agent.policy.lesson import Lesson
from agent.policy.repertoire import Repertoire
from agent.policy.rule import Rule
from agent.policy.synthesis import Synthesis

_EFFORT = 150_000  # candidates for a first attempt
_MOST_EFFORT = 16 * _EFFORT
_MOST_SECONDS = 8  # for one reply
_SIMPLE = 6  # a rule of this cost is taken without a look at the alternatives
_EARLY = 16  # after so many mistakes, cases that a cue tells apart have had their chance


@define
class _Setback:
    effort: int = _EFFORT
    attempts: int = 0
    retry_at: int = 0
    """The number of mistakes at which the case is worth another attempt."""


class Induction:
    """Lasts for one lesson. Attempts on a case grow harder and rarer as they fail."""

    def __init__(self, lesson: Lesson, repertoire: Repertoire, synthesis: Synthesis) -> None:
        self._lesson = lesson
        self._repertoire = repertoire
        self._synthesis = synthesis
        self._setbacks: defaultdict[str, _Setback] = defaultdict(_Setback)
        self._spent = 0

    def explain(self, question: str) -> None:
        """Find a rule for the latest episode and those like it. `question` is the one to come."""
        self._synthesis.deadline = time.monotonic() + _MOST_SECONDS
        episodes = list(self._lesson.episodes)
        cases = split(episodes, question)
        early = self._lesson.mistakes < _EARLY
        if any(map(self._is_explained, [cases.whole, *cases.by_cue[:early]])):
            return
        rule = self._attempt(cases.whole)
        if not rule or (early and rule.cost > _SIMPLE):
            for case in cases.by_cue:
                part = None if self._is_explained(case) else self._attempt(case)
                if part and (not rule or 2 * part.cost <= rule.cost):
                    rule = part
                    break
        for case in cases.last_resorts:
            if not rule and early and not self._is_explained(case):
                rule = self._synthesis.rule(case, _EFFORT // 3)
        if rule:
            self._repertoire.adopt(rule, episodes)

    def _is_explained(self, case: Case) -> bool:
        return bool(case.examples) and self._repertoire.explains(case.examples)

    def _attempt(self, case: Case) -> Rule | None:
        setback, mistakes = self._setbacks[case.cue], self._lesson.mistakes
        allowance = _EFFORT * (12 + 8 * math.sqrt(mistakes))  # a hopeless lesson must stay cheap
        if mistakes < setback.retry_at or self._spent > allowance:
            return None
        tried = self._synthesis.tried
        # A tree of conditions fits almost anything, and so would hide a rule that needs none.
        rule = self._synthesis.rule(case, setback.effort, branching=setback.attempts % 3 == 2)
        setback.attempts += 1
        self._spent += self._synthesis.tried - tried
        setback.effort = min(setback.effort * (3 if rule else 4) // 2, _MOST_EFFORT)
        setback.retry_at = mistakes + 1 + (mistakes // 3 if rule is None else mistakes // _EARLY)
        return rule
