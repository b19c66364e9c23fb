"""Functions that are compiled, and run on the cells of a table with a wanted value beside each."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from primitives.inverse import Calls, Inverse
from primitives.inverses import fits
from synth.enumerator import bank
from synth.library import Library
from synth.solver.witness_index import declarations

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


@lru_cache(maxsize=64)
def prepare(library: Library) -> None:
    """On a first run, compiling them all together saves a start of the compiler for each."""
    inverses = (each for component in library.components for each in declarations(component))
    sieves = (each.given.values() for each in inverses if isinstance(each, Inverse | Calls))
    own: list[Callable[..., Any]] = [
        number,
        truth,
        magnitude,
        length,
        locate,
        fits.inside,
        fits.covers,
        fits.supplies,
        fits.is_permutation,
    ]
    relations = dict.fromkeys([*own, *(sieve for each in sieves for sieve in each if sieve)])
    bank.prepare(library, relations)
