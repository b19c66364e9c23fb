"""One way to attack a goal."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from synth.solver.derivation import Derivation

Attempt = Callable[[float, float], Derivation | None]
"""Given fuel to spend and a cost to stay below."""


class Move(NamedTuple):
    weight: float
    """Moves share a goal's fuel in proportion to this."""
    attempt: Attempt


def ranked(weight: float, attempts: Sequence[Attempt]) -> Iterator[Move]:
    """Share `weight` by Zipf's law: the first attempt gets most, and none gets nothing."""
    total = sum(1 / rank for rank in range(1, len(attempts) + 1))
    return (Move(weight / total / rank, each) for rank, each in enumerate(attempts, 1))
