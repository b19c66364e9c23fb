"""Checks of the numbers that callers pass and users type. `name` is what a complaint calls one."""

import math
from contextlib import suppress
from numbers import Integral, Real

from synth.errors import InputError


def whole(value: object, least: int = 0, most: float = math.inf, *, name: str = "") -> int:
    if isinstance(value, Integral) and least <= int(value) <= most:
        return int(value)
    end = "up" if most == math.inf else f"to {most:,}"
    raise _refusal(name, f"a whole number from {least} {end}", value)


def positive(value: object, *, name: str = "") -> float:
    if isinstance(value, Real) and float(value) > 0:
        return float(value)
    raise _refusal(name, "a positive number", value)


def probability(value: object, *, name: str = "") -> float:
    if isinstance(value, Real) and 0 <= float(value) <= 1:
        return float(value)
    raise _refusal(name, "a number from 0 to 1", value)


def read_number(text: str) -> float | str:
    """The text itself if it is no finite number, for a check to refuse."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            with suppress(ValueError):
                return int(text)
            return number
    return text


def _refusal(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"{name}{': ' * bool(name)}expected {wanted}, not {value!r}")
