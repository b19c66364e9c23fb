"""Functions that are compiled, and run on the cells of a table with a wanted value beside each."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHIFT = 2**24
ERROR = 1e-5
"""What a few sums of Doubles read from their keys may be off by, relative to their size."""
_KEYS_PER_NAT, _NATS_BELOW_ONE = 1e6, 30.0


def number(value: int, _: int) -> int:
    return value


def truth(value: bool, _: int) -> int:
    return 1 if value else 0


def magnitude(value: float, _: int) -> int:
    """Doubles that agree to six figures get equal or neighbouring keys."""
    if not abs(value) >= 1e-12:  # an inverse may ask for NaN or infinity
        return 0
    size = round((math.log(min(abs(value), 1e308)) + _NATS_BELOW_ONE) * _KEYS_PER_NAT)
    return size if value > 0.0 else -size


def doubles(keys: NDArray[np.int64]) -> NDArray[np.float64]:
    """What had these magnitudes, to six figures. This one runs in NumPy."""
    return np.asarray(np.sign(keys) * np.exp(abs(keys) / _KEYS_PER_NAT - _NATS_BELOW_ONE))


def length(value: Sequence[Any], _: int) -> int:
    return len(value)


def text_ordinal(value: str, _: int) -> int:
    """The low bytes of its first seven characters, which keep their order within one script."""
    packed = 0
    for at in range(7):
        packed = 256 * packed + (ord(value[at]) % 256 if at < len(value) else 0)
    return packed


def list_ordinal(value: list[int], _: int) -> int:
    """Its first five numbers, cut off at 4,094. Those of a date reach to its minute."""
    packed = 0
    for at in range(5):
        packed = 4096 * packed + (min(max(value[at] + 1, 0), 4095) if at < len(value) else 0)
    return packed


def ratio_ordinal(value: Fraction, _: int) -> int:
    return magnitude(value.numerator / value.denominator, 0)


def locate(part: Sequence[Any], output: Sequence[Any]) -> int:
    """The first place of `part` in `output`, and its length, in one number."""
    for start in range(len(output) - len(part) + 1):
        if output[start : start + len(part)] == part:
            return start * SHIFT + len(part)
    return 0
