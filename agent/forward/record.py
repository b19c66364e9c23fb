"""What is recorded of a dialogue for pre-training."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]


class Outcome(IntEnum):
    """The reward for a reply. No reward is of two kinds, by the one that is then in store."""

    PUNISHED = 0
    SPOILED = 1
    ON_COURSE = 2
    REWARDED = 3


REWARD_OF = np.array([-1, 0, 0, 1])


class Experience(NamedTuple):
    """One long dialogue, and at each step what any other reply would have brought."""

    characters: Codes  # all below U+0100
    replies: Codes
    rewards: Codes
    wanted: Codes
    if_wanted: Codes  # the Outcome of the wanted reply
    otherwise: Codes  # that of every other
