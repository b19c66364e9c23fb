"""Picking the right answer out of the feedback on a wrong one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations

from attrs import evolve, frozen

from agent.learner import SILENCE
from agent.policy.affixes import shared_end, shared_start
from agent.policy.episode import Episode
from primitives.values import FAIL
from synth.program import Program

_TOKEN = re.compile(r"\w+|\W")
_MOST_EDGES = 40
MOST_PICKERS = 12

# Loss, for each episode. Contradictions weigh whole units.
_WRONG_LENGTH = 5  # the teacher has shown how long the answer is
_NO_PICK = 3
_INCONSISTENT = 2  # a question has one answer in a segment
_REWARDED = -3  # once, if any pick is an answer that has paid
_IN_PRAISE = -0.3  # praise may repeat the answer, in the same layout
# Implausibility only settles what those leave open.
_MOST_SAMENESS = 4  # a unit for each further question that has the very same pick
_PADDED = 1.0
_FIXED_WORD, _FIXED_MARK = 0.8, 0.4  # what every correction says is wording, not answer
_ECHO = 0.35  # a correction may quote the question
_CHARACTER, _MOST_CHARACTERS = -0.02, 15  # a whole answer beats a part of it
# Before any episode.
_SPLIT_WORD = 0.3  # an answer seldom starts or ends within a word
_CUT_TO_WIDTH = 0.2
_BEFORE_TERMINATOR = -0.7  # an answer is usually shown as it should be said
_FAMILIAR, _MOST_FAMILIAR = -0.5, 10  # each character of a layout that recurs makes it surer
_LATEST = -1.0


class Picker(ABC):
    """A function from the feedback on a wrong answer to the right answer that it shows."""

    __slots__ = ()

    @abstractmethod
    def __call__(self, feedback: str) -> str | None: ...

    def answer(self, episode: Episode, terminator: str) -> str | None:
        """The pick without its terminator, unless the teacher would not have heard it out."""
        pick = self(episode.feedback)
        if pick is None:
            return None
        answer = pick.removesuffix(terminator)
        return None if terminator and terminator in answer and not episode.length else answer

    def misjudges_length(self, episode: Episode) -> bool:
        return episode.length not in (None, len(self(episode.feedback) or ""))


@frozen(cache_hash=True)
class ProgramPicker(Picker):
    """What the solver found from corrections whose answers a proven policy supplied."""

    program: Program

    def __call__(self, feedback: str) -> str | None:
        pick = self.program.attempt(feedback)
        return None if pick is FAIL else pick or None


@frozen
class AnchoredPicker(Picker):
    """The text between `left` and `right`; an empty one stands for that end of the feedback.

    These need no known answer, so they are tried first.
    """

    left: str
    right: str
    backwards: bool = False
    """Search from the end of the feedback."""
    width: int | None = None
    """Keep only so many characters, counted from where the search began."""

    def __call__(self, feedback: str) -> str | None:
        if self.backwards:
            mirror = AnchoredPicker(self.right[::-1], self.left[::-1], width=self.width)
            pick = mirror(feedback[::-1])
            return pick and pick[::-1]
        start = feedback.find(self.left)
        if start < 0:
            return None
        rest = feedback[start + len(self.left) :]
        end = rest.find(self.right) if self.right else len(rest)
        return rest[:end][: self.width] if end > 0 else None

    def answer(self, episode: Episode, terminator: str) -> str | None:
        """A teacher who shows answers with their terminator may sometimes leave it out."""
        answer = super().answer(episode, terminator)
        rest = self.right.removeprefix(terminator)
        if answer is None and rest and rest != self.right:
            return evolve(self, right=rest).answer(episode, terminator)
        return answer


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
            picker = AnchoredPicker(lefts[start], rights[end], backwards)
            if picker(text) == text[start:end]:
                yield picker
                width = corrections[-1].length or _repeated(picker, corrections)
                if width and width < end - start:
                    yield AnchoredPicker(picker.left, picker.right, backwards, width)


def prior_loss(picker: Picker, known: Sequence[Picker], terminator: str) -> float:
    """The loss of a picker before any episode. `known` ones led to mastery, the latest first."""
    if not isinstance(picker, AnchoredPicker):
        return _FAMILIAR * _MOST_FAMILIAR + _LATEST * (picker == known[0])
    total = _CUT_TO_WIDTH * (picker.width is not None)
    total += _SPLIT_WORD * (picker.left[-1:].isalnum() + picker.right[:1].isalnum())
    total += _BEFORE_TERMINATOR * bool(terminator and picker.right.startswith(terminator))
    if picker in known:
        total += _FAMILIAR * min(len(picker.left + picker.right), _MOST_FAMILIAR)
        total += _LATEST * (picker == known[0])
    return total


def loss(
    picker: Picker, episodes: Sequence[Episode], terminator: str, *, has_state: bool = False
) -> float:
    """How badly the picks behave as answers; only differences between pickers matter."""
    answers = {episode.question: episode.said for episode in episodes if episode.right}
    rewarded = set(answers.values())
    picks: dict[str, str] = {}
    feedback: list[str] = []
    total = 0.0
    for episode in episodes:
        pick = picker.answer(episode, terminator)
        if episode.right:
            total += _IN_PRAISE * (pick == episode.said)
            continue
        if pick is None:
            total += _NO_PICK
            continue
        asked = f"{episode.question}{episode.past.answers}" if has_state else episode.question
        picks[asked] = pick
        feedback.append(episode.feedback)
        total += _WRONG_LENGTH * picker.misjudges_length(episode)
        total += _INCONSISTENT * (answers.setdefault(asked, pick) != pick)
    if not picks:
        return total + _NO_PICK
    return (
        total + _implausibility(picks, feedback) + _REWARDED * bool(rewarded & set(picks.values()))
    )


def _implausibility(picks: dict[str, str], feedback: Sequence[str]) -> float:
    """Answers vary with the question, seldom just repeat it, and hold no fixed words."""
    texts = list(picks.values())
    fixed = set.intersection(*(set(_TOKEN.findall(text)) for text in feedback)) - {SILENCE}
    held = [token for text in texts for token in fixed.intersection(_TOKEN.findall(text))]
    wording = sum(_FIXED_WORD if token.isalnum() else _FIXED_MARK for token in held)
    total = wording / len(texts) * (len(texts) > 1)
    total += min(len(texts) - 1, _MOST_SAMENESS) * (len(set(texts)) == 1)
    total += _ECHO * all(text in question for question, text in picks.items())
    total += _PADDED * all(text != text.strip(SILENCE) for text in texts)
    return total + _CHARACTER * min(_MOST_CHARACTERS, sum(map(len, texts)) / len(texts))


def _shared(text: str, others: Sequence[str]) -> str:
    """The longest start of `text` that occurs in all the others."""
    size = 0
    while size < len(text) and all(text[: size + 1] in other for other in others):
        size += 1
    return text[:size]


def _repeated(picker: AnchoredPicker, corrections: Sequence[Episode]) -> int | None:
    """How much of its pick stays the same when a question comes again: the rest is noise."""
    shared = shared_end if picker.backwards else shared_start
    sizes = [
        shared(picker(episode.feedback) or "" for episode in pair)
        for pair in combinations(corrections, 2)
        if pair[0].question == pair[1].question
    ]
    return min(sizes, default=None)
