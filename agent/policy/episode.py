"""One question, what the agent said to it, and what came of that."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from attrs import frozen

LONGEST_ANSWER, LONGEST_PAST = 500, 200
_TOKEN = re.compile(r"\w+|\S")
_QUESTIONS_A_REPEAT = 30  # a word of content may recur by chance once in so many questions
_FEW = 5  # questions, among which a word of content hardly ever recurs
MOST_SALIENCE = 6  # letters; a longer word is no rarer
_MARK_SALIENCE = 2  # what a mark adds to the length of its word


@frozen
class Past:
    """The earlier questions of an instance and their right answers, the latest first."""

    questions: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    """Empty strings where the right answer is unknown."""


@frozen
class Episode:
    """Answers are held without their terminator."""

    question: str
    said: str
    right: bool
    feedback: str = ""
    length: int | None = None
    """How long the right answer is, where the teacher judged without waiting for a terminator."""
    answer: str | None = None
    """A right answer: what was rewarded, or else what the feedback seems to show."""
    opens_instance: bool = False
    past: Past = Past()

    def excludes(self, guess: str | None) -> bool:
        """Whether it shows that `guess` is wrong. None, for no answer, always is."""
        return guess in (None, self.said) if self.answer is None else guess != self.answer

    @property
    def future(self) -> Past:
        """The past of the next episode in the same instance."""
        questions = (self.question, *self.past.questions)
        answers = (self.answer or "", *self.past.answers)
        return Past(questions[:LONGEST_PAST], answers[:LONGEST_PAST])


@lru_cache(maxsize=1024)
def tokens(text: str) -> tuple[str, ...]:
    """Its runs of letters and digits, and its other characters singly. Spaces are left out."""
    return tuple(_TOKEN.findall(text))


@lru_cache(maxsize=1024)
def cues(question: str) -> tuple[str, ...]:
    """The empty cue, its words, its words again after their number ("3 word"), and its tokens."""
    words = question.split()
    counted = [f"{len(words)} {word}" for word in ("", *words)]
    return tuple(dict.fromkeys(["", *words, *counted, *tokens(question)]))


def salience(cue: str) -> int:
    """A long word or a mark is less likely than a letter or a digit to recur by chance."""
    word = cue.rpartition(" ")[2]
    return min(MOST_SALIENCE, len(word) + _MARK_SALIENCE * (not word.isalnum()))


def word_counts(texts: Sequence[str]) -> Counter[str]:
    """How often each token of two or more characters, numerals aside, is in the distinct texts."""
    found = (token for text in dict.fromkeys(texts) for token in tokens(text))
    return Counter(token for token in found if len(token) > 1 and not token.isdigit())


def keywords(texts: Sequence[str]) -> list[str]:
    """The words that recur too often to be content, the commonest first."""
    least = 2 + (len(set(texts)) > _FEW) + round(len(set(texts)) / _QUESTIONS_A_REPEAT)
    return [word for word, count in word_counts(texts).most_common() if count >= least]
