"""Where text comes apart, for the searches that spell an output from pieces."""

import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import Any

Place = tuple[int, ...]
"""A position in each output."""

_MOST_ITEMS = 50

TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
"""A word, a number or one other character."""


def texts_in(value: Any) -> Iterator[str]:
    """The strings inside a value; of a long list, those near its start."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for part in value[:_MOST_ITEMS]:
            yield from texts_in(part)


def shared_at(texts: Sequence[str], place: Place) -> str:
    """What all the texts have next."""
    return commonprefix([text[at:] for text, at in zip(texts, place, strict=True)])  # noqa: RUF071


def split_words(texts: Sequence[str], cuts: Place) -> int:
    """How many of the texts are cut between two digits or two small letters."""
    pairs = (text[at - 1 : at + 1] for text, at in zip(texts, cuts, strict=True))
    return sum(
        len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and pair.islower())) for pair in pairs
    )
