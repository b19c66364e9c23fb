"""What the challenge asks of a learner, and all that a learner sees of the challenge."""

from typing import Protocol, runtime_checkable

from attrs import frozen

SILENCE = " "


def is_sayable(text: str) -> bool:
    """The official environment takes only characters below U+0100."""
    return max(text, default="") <= "\xff"


@frozen
class Insight:
    """What a learner can tell an onlooker. Counts and gains are totals over its life."""

    program: str = ""
    skills_gained: tuple[str, ...] = ()
    skills_used: tuple[str, ...] = ()
    candidates: int = 0


@runtime_checkable
class Learner(Protocol):
    def step(self, reward: int, character: str) -> str:
        """Reply to the teacher's next character. `reward` (-1, 0 or 1) is for the last reply."""

    def insight(self) -> Insight: ...
