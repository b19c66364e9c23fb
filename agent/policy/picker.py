"""Picking the right answer out of the feedback on a wrong one."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from attrs import frozen

from agent.policy.affixes import shared_end, shared_start
from agent.policy.episode import Episode
from agent.policy.turn import SILENCE

_TOKEN = re.compile(r"\w+|\W")
_MOST_EDGES = 40


@frozen
class Picker:
    """The text between `left` and `right`; an empty one stands for that end of the feedback."""

    left: str
    right: str
    backwards: bool = False
    """Search from the end of the feedback."""
    width: int | None = None
    """Keep only so many characters, counted from where the search began."""

    def __call__(self, feedback: str) -> str | None:
        if self.backwards:
            mirror = Picker(self.right[::-1], self.left[::-1], width=self.width)(feedback[::-1])
            return mirror and mirror[::-1]
        start = feedback.find(self.left)
        if start < 0:
            return None
        rest = feedback[start + len(self.left) :]
        end = rest.find(self.right) if self.right else len(rest)
        return rest[:end][: self.width] if end > 0 else None

    def answer(self, episode: Episode, terminator: str) -> str | None:
        """The pick without its terminator, unless the teacher would not have heard it out."""
        pick = self(episode.feedback)
        if pick is None:
            return None
        answer = pick.removesuffix(terminator)
        return None if terminator and terminator in answer and not episode.length else answer

    def misjudges_length(self, episode: Episode) -> bool:
        return episode.length not in (None, len(self(episode.feedback) or ""))


def proposals(corrections: Sequence[Episode]) -> Iterator[Picker]:
    """Pickers for each stretch of the last feedback, anchored on text that the others share."""
    texts = [episode.feedback for episode in corrections]
    text = texts[-1]
    edges = {0, shared_start(texts), len(text) - shared_end(texts), len(text) - 1, len(text)}
    edges.update(token.start() for token in _TOKEN.finditer(text))
    ordered = sorted(edges)
    if len(ordered) > _MOST_EDGES:
        ordered = ordered[: _MOST_EDGES // 2] + ordered[-_MOST_EDGES // 2 :]
    lefts = {at: _shared(text[:at][::-1], [other[::-1] for other in texts])[::-1] for at in ordered}
    rights = {at: _shared(text[at:], texts) for at in ordered}
    for start, end in combinations(ordered, 2):
        for backwards in (False, True):
            picker = Picker(lefts[start], rights[end], backwards)
            if picker(text) == text[start:end]:
                yield picker
                width = corrections[-1].length or _repeated(picker, corrections)
                if width and width < end - start:
                    yield Picker(picker.left, picker.right, backwards, width)


def doubt(picker: Picker, episodes: Sequence[Episode], terminator: str) -> float:
    """How badly the picks behave as answers; only differences between pickers matter."""
    answers = {episode.question: episode.said for episode in episodes if episode.right}
    rewarded = set(answers.values())
    picks: dict[str, str] = {}
    total = 0.0
    for episode in episodes:
        pick = picker.answer(episode, terminator)
        if episode.right:  # praise may repeat the answer, in the same layout
            total -= 0.3 * (pick == episode.said)
            continue
        if pick is None:
            total += 3
            continue
        picks[episode.question] = pick
        total += 5 * picker.misjudges_length(episode)
        total += 2 * (answers.setdefault(episode.question, pick) != pick)
    if not picks:
        return total + 3
    feedback = [each.feedback for each in episodes if not each.right and picker(each.feedback)]
    return total + _oddness(picks, feedback) - 3 * bool(rewarded & set(picks.values()))


def _oddness(picks: dict[str, str], feedback: Sequence[str]) -> float:
    """Answers vary with the question, seldom just repeat it, and hold no fixed words."""
    texts = list(picks.values())
    fixed = set.intersection(*(set(_TOKEN.findall(text)) for text in feedback)) - {SILENCE}
    held = [token for text in texts for token in fixed.intersection(_TOKEN.findall(text))]
    oddness = sum(0.8 if token.isalnum() else 0.4 for token in held) / len(texts) * (len(texts) > 1)
    oddness += min(len(texts) - 1, 4) * (len(set(texts)) == 1)
    oddness += 0.35 * all(text in question for question, text in picks.items())
    oddness += 1.0 * all(text != text.strip(SILENCE) for text in texts)
    return oddness - min(0.3, 0.02 * sum(map(len, texts)) / len(texts))


def _shared(text: str, others: Sequence[str]) -> str:
    """The longest start of `text` that occurs in all the others."""
    size = 0
    while size < len(text) and all(text[: size + 1] in other for other in others):
        size += 1
    return text[:size]


def _repeated(picker: Picker, corrections: Sequence[Episode]) -> int | None:
    """How much of its pick stays the same when a question comes again: the rest is noise."""
    shared = shared_end if picker.backwards else shared_start
    sizes = [
        shared(picker(episode.feedback) or "" for episode in pair)
        for pair in combinations(corrections, 2)
        if pair[0].question == pair[1].question
    ]
    return min(sizes, default=None)
