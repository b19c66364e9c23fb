"""The rows of the bank that occur inside every output, and where."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from primitives.inverses.fits import inside
from synth.cost.model import MODEL
from synth.lang.types import STRING
from synth.solver.derivation import Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.index import Index
from synth.solver.measures import SHIFT, locate
from synth.solver.words import Place

PIECES_PER_EFFORT = 10
"""So many of the cheapest are kept, and so many of those that cover most for their cost."""
LANDMARKS = 6


def as_text(output: Sequence[Any]) -> str:
    """A string whose characters are equal where the items are, so that str's searches apply."""
    if isinstance(output, str):
        return output
    codes: dict[str, str] = {}
    return "".join(codes.setdefault(repr(item), chr(len(codes))) for item in output)


class Occurrences:
    def __init__(self, index: Index, goal: Goal, effort: float, bound: float) -> None:
        self.index = index
        self.columns = list(goal.exact)
        self.texts = [as_text(output) for output in goal.exact.values()]
        rows = index.select(inside, goal, scanned(5 * effort), bound)
        rows = index.distinct(rows, self.columns)
        if len(rows) > (count := int(effort * PIECES_PER_EFFORT)):
            gains = index.sizes(rows, self.columns) / len(self.columns) - index.costs[rows]
            rows = np.union1d(rows[:count], rows[np.argsort(-gains, kind="stable")[:count]])
        codes = index.measure(locate, goal, rows)
        solid = (codes % SHIFT).any(axis=0)
        self.rows, codes = rows[solid], codes[:, solid]
        self.lengths = codes % SHIFT
        filled = np.array([bool(text) for text in self.texts])
        ragged = (self.lengths[filled] == 0).any(axis=0)
        self.costs = index.costs[self.rows] + MODEL.cost({"ragged piece": 1}) * ragged
        self._codes = codes
        self._kinds = [np.unique(column, return_inverse=True) for column in codes]
        self._fitting: dict[tuple[int, int], NDArray[np.bool_]] = {}
        self._landmarks = self._choose_landmarks(goal)
        index.meter.sweep(10 * codes.size, steps=4)

    def _text(self, column: int, code: int) -> str:
        start, length = divmod(code, SHIFT)
        return self.texts[column][start : start + length]

    def _fit(self, column: int, at: int) -> NDArray[np.bool_]:
        """For each piece, whether it stands at this position of this output."""
        if (column, at) not in self._fitting:
            codes, kinds = self._kinds[column]
            text = self.texts[column]
            fits = [text.startswith(self._text(column, code), at) for code in codes.tolist()]
            self._fitting[column, at] = np.array(fits, np.bool_)[kinds]
        return self._fitting[column, at]

    def starting_at(self, place: Place, count: int, rate: float) -> Iterator[tuple[Place, Row]]:
        """The best pieces at `place`, with their ends. Each item covered is worth `rate`."""
        fits = np.logical_and.reduce([self._fit(column, at) for column, at in enumerate(place)])
        found = np.flatnonzero(fits)
        lengths = self.lengths[:, found]
        order = np.argsort(self.costs[found] - rate * lengths.sum(axis=0), kind="stable")[:count]
        stops = (lengths[:, order].T + place).tolist()
        for piece, stop in zip(found[order].tolist(), stops, strict=True):
            cost = float(self.costs[piece])
            yield tuple(stop), Row(self.index, int(self.rows[piece]), self.columns, cost)

    def _choose_landmarks(self, goal: Goal) -> list[Sequence[str]]:
        """Pieces, spelt for each output, that are too cheap or too long to be there by chance."""
        # In text, any one letter is likely to be there somewhere.
        whole = np.flatnonzero((self.lengths > (goal.type == STRING)).all(axis=0))
        surprise = self.lengths[:, whole].mean(axis=0) - self.costs[whole]
        landmarks: list[Sequence[str]] = [
            tuple(map(self._text, range(len(self.texts)), self._codes[:, piece].tolist()))
            for piece in whole[np.argsort(-surprise, kind="stable")[:LANDMARKS]]
        ]
        if goal.type == STRING:
            marks = (mark for mark in dict.fromkeys(self.texts[0]) if not mark.isalnum())
            shared = [mark for mark in marks if all(mark in text for text in self.texts)]
            landmarks += [(mark,) * len(self.texts) for mark in shared[:LANDMARKS]]
        return list(dict.fromkeys(landmarks))

    def landmarks(self, place: Place, count: int | None = None) -> Iterator[Place]:
        """The next and the last place after `place` of each landmark, or of the best few."""
        for spellings in self._landmarks[:count]:
            triples = list(zip(self.texts, spellings, place, strict=True))
            first = tuple(text.find(spelling, at + 1) for text, spelling, at in triples)
            if -1 not in first:
                yield first
                yield tuple(text.rfind(spelling) for text, spelling, _ in triples)
