"""Groups of episodes that one rule might explain."""

from collections.abc import Sequence

from attrs import frozen

from agent.policy.episode import Episode, cues
from agent.policy.goals import is_choice

_MOST_EXAMPLES = 8
_MOST_CHOICES = 32  # an answer that is one of two tells so little
_MOST_CUES = 2
_LEAST_SHARE = 0.2  # a word that is rarer than this is content, not a command
_RECENT = 40
_LEAST_OVERLAP = 0.3  # of their cues, for two questions to have one wording
_MISTAKES_AN_EXAMPLE = 2  # a rule that keeps failing needs more evidence
_MOST_MISTAKES = 4  # as a last resort, only the latest are explained
_MOST_SALIENCE = 6  # letters; a longer word is no rarer
_MARK_SALIENCE = 2  # what a mark adds to the length of its word


@frozen
class Case:
    cue: str
    examples: Sequence[Episode]
    """The latest first, one for each question."""
    others: Sequence[str]
    """Like questions that are not among the examples. They show which words vary."""
    counterexamples: Sequence[Episode] = ()
    """Punished answers to questions whose right answer was never shown."""


@frozen
class Cases:
    """Each holds the latest example."""

    whole: Case
    by_cue: list[Case]
    last_resorts: list[Case]
    """Where several answers are right, no one rule need fit them all. That leaves the mistakes
    alone, which had the fewest right answers, and the latest example by itself."""


def split(episodes: Sequence[Episode], question: str) -> Cases:
    """`question` is the one to come."""
    known = [episode for episode in episodes if episode.answer is not None]
    shown = [episode.answer for episode in known if not episode.right]
    if len(set(shown)) == 2 < len(shown):  # whatever else a lenient teacher took is no example
        known = [episode for episode in known if episode.answer in shown]
    if not known:
        return Cases(Case("", [], [question], _unanswered(episodes, "")), [], [])
    latest, recent = known[-1], known[-_RECENT:]
    asked = list(dict.fromkeys([*(each.question for each in episodes[-_RECENT:]), question]))
    errors = sum(not each.right for each in recent)
    words = latest.question.split()
    groups: dict[tuple[Episode, ...], str] = {}
    for cue in cues(latest.question):
        groups.setdefault(tuple(each for each in recent if cue in cues(each.question)), cue)
    whole, *parts = sorted(groups, key=len, reverse=True)
    parts = [part for part in parts if len(part) >= max(2, _LEAST_SHARE * len(whole))]
    parts.sort(key=lambda part: -len(part) * _salience(groups[part]))
    del parts[_MOST_CUES:]

    def case(group: Sequence[Episode], cue: str) -> Case:
        examples = list({each.question: each for each in group}.values())[::-1][:_MOST_CHOICES]
        if not is_choice([example.answer or "" for example in examples]):
            examples = examples[: _MOST_EXAMPLES + errors // _MISTAKES_AN_EXAMPLE]
        answered = {example.question for example in examples}
        sizes = {len(question.split()) for question in answered}
        others = [
            other
            for other in asked
            if other not in answered
            and (cue in cues(other) or (cue in words and sizes == {len(other.split())}))
            and _overlap(other, latest.question) >= _LEAST_OVERLAP
        ]
        return Case(cue, examples, others[-_MOST_EXAMPLES:], _unanswered(episodes, cue))

    narrowest = parts[0] if parts else whole
    mistakes = [each for each in narrowest if not each.right][-_MOST_MISTAKES:]
    resorts = [mistakes, [latest]] if 1 < len(mistakes) < len(narrowest) else [[latest]]
    return Cases(
        case(whole, ""),
        [case(part, groups[part]) for part in parts],
        [case(group, groups[narrowest]) for group in resorts],
    )


def _salience(cue: str) -> int:
    """A long word or a mark is less likely than a letter or a digit to recur by chance."""
    word = cue.rpartition(" ")[2]
    return min(_MOST_SALIENCE, len(word) + _MARK_SALIENCE * (not word.isalnum()))


def _unanswered(episodes: Sequence[Episode], cue: str) -> list[Episode]:
    return [
        episode
        for episode in episodes[-_RECENT:]
        if episode.answer is None and episode.said.strip() and cue in cues(episode.question)
    ]


def _overlap(one: str, other: str) -> float:
    """The share of cues that two questions have in common."""
    ones, others = set(cues(one)), set(cues(other))
    return len(ones & others) / min(len(ones), len(others))
