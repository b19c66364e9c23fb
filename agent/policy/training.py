"""Training sets: the groups of episodes that one policy might explain."""

from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from agent.policy.encodings import is_choice
from agent.policy.episode import Episode, cues, salience

_MOST_EXAMPLES = 8
_MOST_CHOICES = 32  # an answer that is one of two tells so little
_MOST_CUES = 2
_LEAST_SHARE = 0.2  # a word that is rarer than this is content, not a command
_RECENT = 40
_LEAST_OVERLAP = 0.3  # of their cues, for two questions to have one wording
_KINSHIP = 0.15  # the same, for them to be of one family of tasks
_NEARLY_ALL = 0.85
_MISTAKES_AN_EXAMPLE = 2  # a policy that keeps failing needs more evidence
_MOST_MISTAKES = 4  # as a last resort, only the latest are explained


@frozen
class TrainingSet:
    cue: str
    """What its questions share; empty for the whole segment."""
    episodes: Sequence[Episode]
    """The latest first. A question may recur, even with another answer."""
    examples: Sequence[Episode]
    """The latest first, one for each question."""
    others: Sequence[str]
    """Like questions that are not among the examples. They show which words vary."""
    counterexamples: Sequence[Episode] = ()
    """Punished answers to questions whose right answer was never shown."""

    @property
    def is_contradictory(self) -> bool:
        """Whether the episodes rule out every function of the question alone."""
        answers = {each.question: each.answer for each in self.episodes}
        return any(answers[each.question] != each.answer for each in self.episodes)


@frozen
class TrainingSets:
    """Each holds the latest example."""

    whole: TrainingSet
    by_cue: list[TrainingSet]
    last_resorts: list[TrainingSet]
    """Where several answers are right, no one policy need fit them all. That leaves the mistakes
    alone, which had the fewest right answers, and the latest example by itself."""


def training_sets(episodes: Sequence[Episode], question: str) -> TrainingSets:
    """For the episodes of a segment, oldest first. `question` is the one to come."""
    known = [episode for episode in episodes if episode.answer is not None]
    shown = [episode.answer for episode in known if not episode.right]
    if len(set(shown)) == 2 < len(shown):  # whatever else a lenient teacher took is no example
        known = [episode for episode in known if episode.answer in shown]
    if not known:
        return TrainingSets(TrainingSet("", [], [], [question], _unanswered(episodes, "")), [], [])
    latest, recent = known[-1], known[-_RECENT:]
    asked = list(dict.fromkeys([*(each.question for each in episodes[-_RECENT:]), question]))
    errors = sum(not each.right for each in recent)
    words = latest.question.split()
    groups: dict[tuple[int, ...], str] = {}
    for cue in cues(latest.question):
        members = (at for at, each in enumerate(recent) if cue in cues(each.question))
        groups.setdefault(tuple(members), cue)
    whole, *parts = sorted(groups, key=len, reverse=True)
    parts = [part for part in parts if len(part) >= max(2, _LEAST_SHARE * len(whole))]
    parts.sort(key=lambda part: -len(part) * salience(groups[part]))
    del parts[_MOST_CUES:]

    def training(members: Sequence[int], cue: str) -> TrainingSet:
        group = [recent[at] for at in members]
        most = _MOST_EXAMPLES + errors // _MISTAKES_AN_EXAMPLE
        if is_choice([each.answer or "" for each in group[-_MOST_CHOICES:]]):
            most = _MOST_CHOICES
        most = min(most, _MOST_CHOICES)
        examples = list({each.question: each for each in group}.values())[::-1][:most]
        answered = {example.question for example in examples}
        sizes = {len(question.split()) for question in answered}
        others = [
            other
            for other in asked
            if other not in answered
            and (cue in cues(other) or (cue in words and sizes == {len(other.split())}))
            and _overlap(other, latest.question) >= _LEAST_OVERLAP
        ]
        unanswered = _unanswered(episodes, cue)
        return TrainingSet(cue, group[::-1][:most], examples, others[-_MOST_EXAMPLES:], unanswered)

    narrowest = parts[0] if parts else whole
    mistakes = [at for at in narrowest if not recent[at].right][-_MOST_MISTAKES:]
    last = [len(recent) - 1]
    resorts = [mistakes, last] if 1 < len(mistakes) < len(narrowest) else [last]
    return TrainingSets(
        training(whole, ""),
        [training(part, groups[part]) for part in parts],
        [training(group, groups[narrowest]) for group in resorts],
    )


def two_answer_examples(history: Sequence[Episode]) -> list[Episode]:
    """The latest run of episodes with two answers and one wording, oldest first; or nothing."""
    run: list[Episode] = []
    answers: set[str] = set()
    for episode in reversed(history):
        if episode.answer is not None:
            answers.add(episode.answer)
            if len(answers) > 2 or (run and _overlap(episode.question, run[0].question) < _KINSHIP):
                break
            run.append(episode)
    # A few questions were cut wrongly while the chopper was in doubt.
    spread = Counter(word for each in run for word in set(each.question.split()))
    usual = {word for word, count in spread.items() if count > _NEARLY_ALL * len(run)}
    run = [each for each in reversed(run) if usual.issubset(each.question.split())]
    return run if is_choice([each.answer or "" for each in run]) else []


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
