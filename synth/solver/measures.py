"""Functions that are compiled, and run on the cells of a table with a wanted value beside each."""

import math
from collections.abc import Sequence
from typing import Any

SHIFT = 2**24


def number(value: int, _: int) -> int:
    return value


def truth(value: bool, _: int) -> int:
    return 1 if value else 0


def magnitude(value: float, _: int) -> int:
    """Doubles that agree to six figures get equal or neighbouring keys."""
    if not abs(value) >= 1e-12:  # an inverse may ask for NaN or infinity
        return 0
    size = round((math.log(min(abs(value), 1e308)) + 30.0) * 1e6)
    return size if value > 0.0 else -size


def length(value: Sequence[Any], _: int) -> int:
    return len(value)


def locate(part: Sequence[Any], output: Sequence[Any]) -> int:
    """The first place of `part` in `output`, and its length, in one number."""
    for start in range(len(output) - len(part) + 1):
        if output[start : start + len(part)] == part:
            return start * SHIFT + len(part)
    return 0
