"""Types for options that are numbers."""

import math
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress


def whole(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        with suppress(ValueError):
            if least <= int(text) <= most:
                return int(text)
        raise ArgumentTypeError(f"expected a whole number from {least} to {most:,}, not {text!r}")

    return number


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ArgumentTypeError(f"expected a positive number of seconds, not {text!r}")
