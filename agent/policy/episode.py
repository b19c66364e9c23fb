"""One question, what the agent said to it, and what came of that."""

import re
from functools import lru_cache

from attrs import frozen

_TOKEN = re.compile(r"\w+|\S")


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


@lru_cache(maxsize=1024)
def cues(question: str) -> tuple[str, ...]:
    """Its words, its words again with their number ("3 word"), and their parts between marks."""
    words = question.split()
    counted = [f"{len(words)} {word}" for word in ("", *words)]
    return tuple(dict.fromkeys(["", *words, *counted, *_TOKEN.findall(question)]))
