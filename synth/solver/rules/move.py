"""One way to attack a goal, and how the ways share the goal's fuel."""

from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

from synth.solver.derivation import Derivation

Attempt = Callable[[float, float], Derivation | None]
"""Given fuel to spend and a cost to stay below."""


class Move(NamedTuple):
    weight: float
    """Moves share a goal's fuel in proportion to this."""
    attempt: Attempt


class Weight:
    """A move weighs more if it seldom applies by chance, and if it leaves much to be solved.

    Only the ratios matter. They were tuned on the solver's benchmarks.
    """

    JOIN_OF_A_KNOWN_LIST: Final = 30
    LAMBDA: Final = 10
    """Both are then divided by the cost of what they guess."""
    CONSTRUCTOR: Final = 8
    TEXT_PIECES: Final = 8
    NEARER_THE_INPUT: Final = 8
    """As when undoing `upper` leaves only letters that the input has."""
    PROJECTION: Final = 6
    SORT_KEY: Final = 5
    LIST_PIECES: Final = 4
    USERS_INVERSE: Final = 3
    LOOK_UP: Final = 3
    SIEVE: Final = 3
    STONE: Final = 1.5
    TALLY: Final = 1.5
    CHOICE_KEY: Final = 1.5
    SIFTED_GUESS: Final = 1
    DECODING: Final = 1
    """Most numbers can be read or decoded from something, and most texts joined."""
    TEST: Final = 0.7
    SUM: Final = 0.5
    TOTAL: Final = 0.5
    BLIND_GUESS: Final = 0.3
    REWORDING: Final = 0.3
    """Such as undoing `reverse`, which applies to any output."""
    LINE: Final = 0.2


def ranked(weight: float, attempts: Sequence[Attempt]) -> Iterator[Move]:
    """Share `weight` by Zipf's law: the first attempt gets most, and none gets nothing."""
    total = sum(1 / rank for rank in range(1, len(attempts) + 1))
    return (Move(weight / total / rank, each) for rank, each in enumerate(attempts, 1))
