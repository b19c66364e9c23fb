"""After a mistake: which episodes to explain by one rule, and how hard to try."""

from collections.abc import Iterator, Sequence

from attrs import define, frozen

from agent.policy.episode import Episode, cues
from agent.policy.goals import is_choice
from agent.policy.lesson import Lesson
from agent.policy.repertoire import Repertoire
from agent.policy.synthesis import Synthesis

_EFFORT = 200_000  # candidates for a first attempt; each failure on a case triples it
_MOST_EFFORT = 27 * _EFFORT
_MOST_EXAMPLES = 8
_MOST_CHOICES = 32  # an answer that is one of two tells so little
_MOST_CUES = 2


@frozen
class Case:
    """Episodes that may follow one rule, because their questions share a cue."""

    name: str
    examples: Sequence[Episode]
    others: Sequence[str]


@define
class _Setback:
    effort: int = _EFFORT
    retry_at: int = 0
    """The number of mistakes at which the case is worth another attempt."""


class Induction:
    """Lasts for one lesson."""

    def __init__(self, lesson: Lesson, repertoire: Repertoire, synthesis: Synthesis) -> None:
        self._lesson = lesson
        self._repertoire = repertoire
        self._synthesis = synthesis
        self._setbacks: dict[str, _Setback] = {}

    def explain(self, question: str) -> None:
        """Find a rule for the latest episode and those like it. `question` is the one to come."""
        episodes, mistakes = list(self._lesson.episodes), self._lesson.mistakes
        for case in cases(episodes, question):
            if any(rule.explains(case.examples) for rule in self._repertoire.rules):
                return
            setback = self._setbacks.setdefault(case.name, _Setback())
            if mistakes < setback.retry_at:
                continue
            if rule := self._synthesis.rule(case.examples, case.others, setback.effort):
                self._repertoire.adopt(rule, episodes)
                return
            setback.effort = min(3 * setback.effort, _MOST_EFFORT)
            setback.retry_at = mistakes + 1 + mistakes // 2


def cases(episodes: Sequence[Episode], question: str) -> Iterator[Case]:
    """Ever smaller groups that hold the latest example.

    Where several answers are right, no one rule need fit them all. The last resorts are therefore
    the mistakes alone, which leave the fewest answers open, and the latest example by itself.
    """
    known = [episode for episode in episodes if episode.answer is not None]
    if not known:
        return
    latest = known[-1]
    asked = list(dict.fromkeys([*(episode.question for episode in episodes[-40:]), question]))
    groups: dict[tuple[Episode, ...], str] = {}
    for cue in cues(latest.question):
        groups.setdefault(tuple(each for each in known if cue in cues(each.question)), cue)
    ranked = sorted(groups, key=len, reverse=True)
    chosen = [ranked[0], *(group for group in ranked[1 : 1 + _MOST_CUES] if len(group) > 1)]

    def case(name: str, group: Sequence[Episode], cue: str) -> Case:
        examples = list({example.question: example for example in reversed(group)}.values())
        examples = examples[:_MOST_CHOICES]
        if not is_choice([example.answer or "" for example in examples]):
            examples = examples[:_MOST_EXAMPLES]
        answered = {example.question for example in examples}
        others = [other for other in asked if other not in answered and cue in cues(other)]
        return Case(name, examples, others[-_MOST_EXAMPLES:])

    for group in chosen:
        yield case(groups[group], group, groups[group])
    cue = groups[chosen[-1]]
    if len(mistakes := [each for each in chosen[-1] if not each.right][-4:]) > 1:
        yield case(f"{cue} (mistakes)", mistakes, cue)
    yield case("(latest)", [latest], cue)
