"""Fixed text in a format, and what it costs."""

import re
from collections.abc import Iterator, Sequence

from synth.filler.piece import Constant, Piece
from synth.filler.prices import Fixed
from synth.solver.words import TOKEN, Place, shared_at

_SHORT = 3
"""A shorter word is a copy only where a word starts with it."""
_CUT_WITHIN = 8
"""A constant may end inside a word only so near its start."""


class Prices(dict[str, float]):
    """Of each word or mark, as fixed text beside these columns."""

    def __init__(self, columns: Sequence[Piece]) -> None:
        self.columns = columns

    def __missing__(self, word: str) -> float:
        cost, short = Fixed.CHARACTER * len(word), len(word) < _SHORT
        is_default = not word.strip("0") or word == "01"  # as for a missing part of a date
        if word.isalnum():
            letters = min(len(word), Fixed.LETTERS_CHARGED)
            cost += Fixed.WORD + (Fixed.ZERO if is_default else Fixed.LETTER) * letters
            token = re.compile(r"(?<![^\W_])" * short + re.escape(word), re.IGNORECASE)
            if any(all(map(token.search, column.values)) for column in self.columns):
                cost += Fixed.SHORT_COPY if short or is_default else Fixed.LONG_COPY
            elif word.isdecimal() and not is_default:
                cost += Fixed.NUMBER / len(self.columns[0].values) ** 2
        return self.setdefault(word, cost)


def constants(prices: Prices, outputs: Sequence[str], place: Place) -> Iterator[Piece]:
    """Each prefix, up to the end of a word or a few characters, of what all cells have next."""
    shared = shared_at(outputs, place)
    paid = 0.0
    for word in TOKEN.finditer(shared):
        for size in sorted(
            {*range(1, min(len(word[0]), _CUT_WITHIN + 1 - word.start())), len(word[0])}
        ):
            cost = paid + prices[word[0][:size]]
            yield Constant(cost, shared[: word.start() + size], prices.columns[0])
        paid += prices[word[0]]
