"""What unlabelled inputs say about a proposal: it should be defined there, in like company."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from primitives.values import FAIL
from synth.cost.layouts import form
from synth.cost.model import MODEL, Features
from synth.solver.witnesses.proposal import Proposal

_ANY = 0.3
"""One input is evidence enough to prefer another proposal that is nearly as cheap."""
_OCCURRENCES = 4
_NEAR = 24
_LAST_WORD = re.compile(r"([^\W\d_]{2,})[\W_]+$")


def undefined(piece: Proposal) -> Features:
    return {"piece undefined": extent(value is FAIL or value == "" for value in piece.trial)}


def unlike(piece: Proposal) -> Features:
    """How far a text fails on unlabelled inputs, or has other neighbours there."""
    whole = piece.argument
    return {**undefined(piece), **_unlike(piece.values, piece.trial, whole.values, whole.trial)}


@lru_cache(maxsize=4096)  # many pieces agree on every input
def _unlike(
    values: Sequence[str], trial: Sequence[Any], cells: Sequence[Any], other_cells: Sequence[Any]
) -> Features:
    known = map(_neighbours, values, map(str, cells))
    usual = [frozenset.intersection(*side) for side in zip(*known, strict=True)]
    if len(values) == 1:
        usual.pop()  # one example cannot show that a word is a label

    def strays(text: str, whole: Any) -> int:
        sides = zip(usual, _neighbours(text, str(whole)), strict=False) if text else ()
        return min(sum(bool(side) and side.isdisjoint(found) for side, found in sides), 2)

    texts = ["" if value is FAIL else value for value in trial]
    return {"piece in other company": extent(map(strays, texts, other_cells))}


@lru_cache(maxsize=16384)
def _neighbours(value: str, cell: str) -> tuple[frozenset[str], ...]:
    """How the value stands in the cell, the kinds of character around it, and the word before."""
    parts = cell.lower().split(value.lower()) if value else [cell]
    places = range(1, len(parts))[:_OCCURRENCES]
    cuts = [(value.join(parts[:at]), value.join(parts[at:])) for at in places]
    return (
        frozenset("is there" for _ in cuts),
        frozenset("whole" for left, right in cuts if not re.search(r"\w", left[-1:] + right[:1])),
        frozenset(form(before.rstrip()[-1:]) for before, _ in cuts),
        frozenset(form(after.lstrip()[:1]) for _, after in cuts),
        frozenset(word for before, _ in cuts for word in _LAST_WORD.findall(before[-_NEAR:])),
    )


def best_of(
    pieces: Iterable[Proposal], tried: int, kept: int, most: int | None = None
) -> list[Proposal]:
    """Among pieces that agree on the examples, the best few that differ on the others.

    Only the `most` cheapest such groups are looked at.
    """
    groups: dict[Any, list[Proposal]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda each: each.total):
        groups[piece.values].append(piece)
    chosen = []
    for group in islice(groups.values(), most):
        distinct: dict[Any, Proposal] = {}
        for piece in group[:tried]:
            distinct.setdefault(piece.trial, piece)
        chosen += sorted(distinct.values(), key=score)[:kept]
    return chosen


def score(piece: Proposal) -> float:
    return piece.total + MODEL.cost(unlike(piece))


def extent(verdicts: Iterable[float]) -> float:
    """The share of inputs with some fault, and more for there being any."""
    listed = list(verdicts)
    return _ANY + sum(listed) / len(listed) if any(listed) else 0.0
