"""After a mistake: which episodes to explain by one rule, and how hard to try."""

import math
from collections import defaultdict

from attrs import define

from agent.policy.cases import Case, split
from agent.policy.lesson import Lesson
from agent.policy.repertoire import Repertoire
from agent.policy.rule import Rule
from agent.policy.synthesis import Synthesis
from synth.enumerator.budget import Budget

_EFFORT = 150_000  # candidates for a first attempt
_LAST_RESORT_EFFORT = _EFFORT // 3  # so few examples justify only a short rule
_BRIEF_EFFORT = 2 * _EFFORT
_MOST_EFFORT = 16 * _EFFORT
# A lesson's candidates grow as the root of its mistakes, so that a hopeless one stays cheap.
_FIRST_ALLOWANCE, _MORE_ALLOWANCE = 12 * _EFFORT, 8 * _EFFORT
_MOST_SECONDS = 8  # for one reply
_SIMPLE = 6  # a rule of this cost is taken without a look at the alternatives
_EARLY = 16  # after so many mistakes, cases that a cue tells apart have had their chance
_CHEAPER = 2  # times, for the rule of one cue to beat a rule that explains everything
_BRANCH_EVERY = 3  # attempts: conditions fit almost anything, and would hide a rule that needs none
# The growth of a case's effort, and the mistakes that add one to the wait for its next attempt.
_AFTER_A_FIND, _AFTER_NOTHING = (1.5, _EARLY), (2, 3)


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
        self._synthesis.budget = Budget(_MOST_SECONDS)
        episodes = list(self._lesson.episodes)
        cases = split(episodes, question)
        early = self._lesson.mistakes < _EARLY
        if any(map(self._is_explained, [cases.whole, *cases.by_cue[:early]])):
            return
        most = _BRIEF_EFFORT if early and self._may_manage() else _MOST_EFFORT
        rule = self._attempt(cases.whole, most)
        if not rule or (early and rule.cost > _SIMPLE):
            for case in cases.by_cue:
                part = None if self._is_explained(case) else self._attempt(case, most)
                if part and (not rule or _CHEAPER * part.cost <= rule.cost):
                    rule = part
                    break
        for case in cases.last_resorts:
            if not rule and early and not self._is_explained(case):
                rule = self._synthesis.rule(case, _LAST_RESORT_EFFORT)
        if rule:
            self._repertoire.adopt(rule, episodes)

    def _is_explained(self, case: Case) -> bool:
        return bool(case.examples) and self._repertoire.explains(case.examples)

    def _may_manage(self) -> bool:
        """Whether memory or a proven rule may yet master the lesson, and spare a deep search."""
        episodes = self._lesson.episodes
        return self._lesson.size() < len(episodes) or self._repertoire.knew(episodes[-1])

    def _attempt(self, case: Case, most: int) -> Rule | None:
        setback, mistakes = self._setbacks[case.cue], self._lesson.mistakes
        allowance = _FIRST_ALLOWANCE + _MORE_ALLOWANCE * math.sqrt(mistakes)
        if mistakes < setback.retry_at or self._spent > allowance:
            return None
        tried, effort = self._synthesis.tried, min(setback.effort, most)
        setback.attempts += 1
        rule = self._synthesis.rule(case, effort, branching=setback.attempts % _BRANCH_EVERY == 0)
        self._spent += self._synthesis.tried - tried
        growth, wait = _AFTER_A_FIND if rule else _AFTER_NOTHING
        setback.effort = int(effort * growth)
        setback.retry_at = mistakes + 1 + mistakes // wait
        return rule
