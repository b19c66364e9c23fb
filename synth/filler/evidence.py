"""What the unfilled rows say about a piece: it should be defined on them, and look as typed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from primitives.values import FAIL
from synth.filler.novelty import shape
from synth.filler.piece import Piece
from synth.filler.prices import Doubt
from synth.solver.layouts import varied, widths

Cells = tuple[str, ...]

SAMPLE = 32
_SCANNED = 4000
_USUAL_PAIRS = 20
"""Added to a cell's own, so that a very short cell does not win by one pair."""
_FAR_WIDTH = 4
_OCCURRENCES = 4
_NEAR = 24
_LAST_WORD = re.compile(r"([^\W\d_]{2,})[\W_]+$")


def diverse(rows: Sequence[Cells], count: int) -> list[Cells]:
    """Rows from all over the table, with as many layouts among them as there are."""
    return varied(rows[:: 1 + len(rows) // _SCANNED], widths, count)


def likeliest(columns: Sequence[Piece], outputs: Sequence[str], count: int) -> list[Piece]:
    """The columns that, row by row, have most of the typed cells' pairs of characters."""
    wanted = [set(pairwise(f" {output.lower()}")) for output in outputs]

    def overlap(column: Piece) -> float:
        cells = [set(pairwise(f" {cell.lower()}")) for cell in column.values]
        return sum(
            len(pairs & cell) / (len(cell) + _USUAL_PAIRS)
            for pairs, cell in zip(wanted, cells, strict=True)
        )

    return sorted(columns, key=overlap, reverse=True)[:count]


def undefined(piece: Piece) -> float:
    return _doubt(Doubt.UNDEFINED, (value is FAIL or value == "" for value in piece.trial))


def unlike(piece: Piece) -> float:
    """For text that looks different on the unfilled rows, or has other neighbours there.

    A token always looks right and a field always has the right neighbours, so it takes both
    tests to weigh "Obispo" against "San Luis Obispo".
    """
    typed = map(_neighbours, piece.values, piece.column.values)
    usual = [frozenset.intersection(*side) for side in zip(*typed, strict=True)]
    if len(piece.values) == 1:
        usual.pop()  # one row cannot show that a word is a label

    def strays(value: Any, cell: str) -> int:
        sides = (
            zip(usual, _neighbours(value, cell), strict=False)
            if value and value is not FAIL
            else ()
        )
        return min(sum(bool(side) and side.isdisjoint(found) for side, found in sides), 2)

    astray = map(strays, piece.trial, piece.column.trial)
    return misshapen(piece) + _doubt(Doubt.OTHER_NEIGHBOURS, astray)


def misshapen(piece: Piece) -> float:
    shapes, lengths = set(map(shape, piece.values)), set(map(len, piece.values))
    texts = ["" if value is FAIL else value for value in piece.trial]
    cost = _doubt(Doubt.OTHER_SHAPE, (bool(text) and shape(text) not in shapes for text in texts))
    cost *= 1 - (len(shapes) - 1) / len(piece.values)  # the more they vary, the less one more says
    if len(lengths) == 1 < len(piece.values):  # the further from a fixed width, the worse
        distances = (abs(len(text) - min(lengths)) / _FAR_WIDTH for text in texts if text)
        cost += _doubt(Doubt.OTHER_WIDTH, (min(each, 1) for each in distances))
    return cost


@lru_cache(maxsize=16384)
def _neighbours(value: str, cell: str) -> tuple[frozenset[str], ...]:
    """How the value stands in the cell, the kinds of character around it, and the word before."""
    parts = cell.lower().split(value.lower()) if value else [cell]
    places = range(1, len(parts))[:_OCCURRENCES]
    cuts = [(value.join(parts[:at]), value.join(parts[at:])) for at in places]
    return (
        frozenset("is there" for _ in cuts),
        frozenset("whole" for left, right in cuts if not re.search(r"\w", left[-1:] + right[:1])),
        frozenset(shape(before.rstrip()[-1:]) for before, _ in cuts),
        frozenset(shape(after.lstrip()[:1]) for _, after in cuts),
        frozenset(word for before, _ in cuts for word in _LAST_WORD.findall(before[-_NEAR:])),
    )


def best_of(pieces: Iterable[Piece], tried: int, kept: int) -> list[Piece]:
    """Among pieces that agree on the typed rows, the best few that differ on the others."""
    groups: dict[Any, list[Piece]] = defaultdict(list)
    for piece in pieces:
        groups[piece.values].append(piece)
    chosen = []
    for group in groups.values():
        distinct: dict[Any, Piece] = {}
        for piece in sorted(group, key=lambda each: each.total)[:tried]:
            distinct.setdefault(piece.trial, piece)
        chosen += sorted(distinct.values(), key=score)[:kept]
    return chosen


def score(piece: Piece) -> float:
    return piece.total + undefined(piece) + unlike(piece)


def _doubt(prices: tuple[float, float], verdicts: Iterable[float]) -> float:
    listed, (for_any, for_all) = list(verdicts), prices
    return for_any + for_all * sum(listed) / len(listed) if any(listed) else 0.0
