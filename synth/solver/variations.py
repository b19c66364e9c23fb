"""Inputs one edit away from the user's own, whose right output a person can tell at a glance."""

import re
from collections.abc import Iterator, Sequence
from datetime import MAXYEAR
from random import Random
from typing import Any

from primitives.cells.dates import add_days, is_moment
from primitives.maps import from_list
from primitives.values import Map
from synth.spec.spec import Inputs

_PIECE = re.compile(r"\w+\W*|\W+")  # a word, with the separator after it
_DAYS = 400
"""A date moves by up to so many, which can change its every part."""


def variations(like: Sequence[Inputs], count: int, seed: int) -> Iterator[Inputs]:
    random = Random(seed)
    for _ in range(count if like and like[0] else 0):
        row, donor = random.choice(like), random.choice(like)
        at = random.randrange(len(row))
        yield *row[:at], _varied(row[at], donor[at], random), *row[at + 1 :]


def _varied(value: Any, donor: Any, random: Random) -> Any:
    """A value of the same type. `donor`, from another example, lends its parts."""
    if isinstance(value, str) and len(value) > 1:
        pieces, lent = _PIECE.findall(value), _PIECE.findall(donor)
        if random.random() < 0.1:
            return random.choice([value.title(), value.lower(), value.upper()])
        if len(pieces) == 1:
            return "".join(_spliced(list(value), list(donor), random))
        # The last word has no separator, so it has to stay last.
        last = random.choice([pieces[-1], *lent[-1:]])
        return "".join([*_spliced(pieces[:-1], lent[:-1], random), last])
    if isinstance(value, Map):
        return Map(from_list(_spliced(value, donor, random)))
    if is_moment(value):
        return add_days(random.randint(-_DAYS, _DAYS * (value[0] < MAXYEAR - 1)), value)
    if type(value) is list:
        return _spliced(value, donor, random)
    if type(value) in (int, float) and abs(value) < 2**61:
        return value + random.choice((-2, -1, 1, 2, 3))
    return donor


def _spliced(items: list[Any], lent: list[Any], random: Random) -> list[Any]:
    """With one item dropped, inserted or replaced."""
    at = random.randint(0, len(items))
    dropped, added = random.choice([(1, 0), (0, 1), (1, 1)])
    new = random.choices(items + lent, k=added) if items or lent else []
    return [*items[:at], *new, *items[at + dropped :]]
