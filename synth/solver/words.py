"""Where text comes apart, for the searches that spell an output from pieces."""

import re
from collections.abc import Sequence

TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
"""A word, a number or one other character."""


def split_words(texts: Sequence[str], cuts: Sequence[int]) -> int:
    """How many of the texts are cut between two digits or two small letters."""
    pairs = (text[at - 1 : at + 1] for text, at in zip(texts, cuts, strict=True))
    return sum(
        len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and pair.islower())) for pair in pairs
    )
