"""A secret alphabet between teacher and learner, so that no symbol means what it seems to."""

from random import Random
from string import ascii_letters, digits, punctuation

from agent.learner import Insight, Learner

SYMBOLS = ascii_letters + digits + punctuation


class Disguised:
    """A learner that hears and speaks every symbol but the space as some other symbol."""

    def __init__(self, learner: Learner, seed: int = 0) -> None:
        ring = "".join(Random(f"{seed}/disguise").sample(SYMBOLS, len(SYMBOLS)))
        turned = ring[1:] + ring[0]
        self._learner = learner
        self._hide = str.maketrans(ring, turned)
        self._reveal = str.maketrans(turned, ring)

    def step(self, reward: int, character: str) -> str:
        return self._learner.step(reward, character.translate(self._hide)).translate(self._reveal)

    def insight(self) -> Insight:
        return self._learner.insight()
