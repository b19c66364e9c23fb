"""One question, what the agent said to it, and what came of that."""

from functools import lru_cache

from attrs import frozen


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
    """Its words and marks, and its words again with their number, as in "3 words"."""
    words = question.split()
    marks = [symbol for symbol in "".join(words) if not symbol.isalnum()]
    counted = [f"{len(words)} {word}" for word in ("", *words)]
    return tuple(dict.fromkeys(["", *words, *counted, *marks]))
