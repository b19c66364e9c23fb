"""What the challenge asks of a learner, and all that a learner sees of the challenge."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from attrs import field, frozen

SILENCE = " "


def is_sayable(text: str) -> bool:
    """The official environment takes only characters below U+0100."""
    return max(text, default="") <= "\xff"


@frozen
class Refutation:
    """An episode that a program got wrong."""

    question: str
    guess: str | None
    """What the program gives, or None where it is undefined."""
    answer: str | None
    """The right answer, or None if the teacher only punished the guess."""


@frozen
class Trial:
    """A program that a learner put to the test. They are numbered from 1 over its life."""

    number: int
    program: str
    cue: str = ""
    """If it was meant only for some questions, the word that they share."""
    refutation: Refutation | None = None


@frozen
class Insight:
    """What a learner can tell an onlooker. Counts and gains are totals over its life."""

    program: str = ""
    skills_gained: tuple[str, ...] = ()
    skills_used: tuple[str, ...] = ()
    candidates: int = 0
    built_from: Mapping[str, tuple[str, ...]] = field(factory=dict, hash=False)
    """For a skill that was gained, the skills that it calls."""
    trials: tuple[Trial, ...] = ()
    """The latest ones, oldest first."""


@runtime_checkable
class Learner(Protocol):
    def step(self, reward: int, character: str) -> str:
        """Reply to the teacher's next character. `reward` (-1, 0 or 1) is for the last reply."""

    def insight(self) -> Insight: ...
