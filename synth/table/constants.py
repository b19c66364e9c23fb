"""Fixed text in a format, and what it costs."""

import re
from collections.abc import Iterator, Sequence

from synth.solver.words import TOKEN, Place, shared_at
from synth.table.piece import Constant, Piece


class Prices(dict[str, float]):
    """Marks are cheap. Words that every typed row also holds are more likely copied than fixed."""

    def __init__(self, columns: Sequence[Piece]) -> None:
        self.columns = columns

    def __missing__(self, word: str) -> float:
        cost, zeros = 0.1 * len(word), not word.strip("0")
        if word.isalnum():
            cost += 0.5 + (0.2 if zeros else 0.7) * min(len(word), 5)
            token = re.compile(r"(?<![^\W_])" * (len(word) < 3) + re.escape(word), re.IGNORECASE)
            if any(all(map(token.search, column.values)) for column in self.columns):
                cost += 2.0 if len(word) < 3 or zeros else 3.5
            elif word.isdecimal() and not zeros:
                cost += 3 / len(self.columns[0].values) ** 2  # with few rows, it may be computed
        return self.setdefault(word, cost)


def constants(prices: Prices, outputs: Sequence[str], place: Place) -> Iterator[Piece]:
    """Each prefix, up to the end of a word or a few characters, of what all cells have next."""
    shared = shared_at(outputs, place)
    paid = 0.0
    for word in TOKEN.finditer(shared):
        for size in sorted({*range(1, min(len(word[0]), 9 - word.start())), len(word[0])}):
            cost = paid + prices[word[0][:size]]
            yield Constant(cost, shared[: word.start() + size], prices.columns[0])
        paid += prices[word[0]]
