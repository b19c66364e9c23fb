"""Types for options that are numbers."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import TypeVar

from synth import ranges
from synth.errors import InputError

T = TypeVar("T")


def _option(check: Callable[[object], T]) -> Callable[[str], T]:
    def read(text: str) -> T:
        try:
            return check(ranges.read_number(text))
        except InputError as error:
            raise ArgumentTypeError(error.message) from None

    return read


def whole(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    return _option(lambda number: ranges.whole(number, least, most))


seconds = _option(ranges.positive)
probability = _option(ranges.probability)
