"""The inverse of a format: the cheapest ways to spell all typed cells as one row of pieces.

A place is an offset into each typed cell. A piece leads from one place to another if its values
stand there. Pieces share steps, as both ends of a range share a rounding, so a path's cost is not
the sum of its edges: A* finds the cheapest, guided by what the rest costs with all sharing free.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf

from attrs import frozen

from primitives.cells.dates import add_seconds, ceil_time, show_date
from primitives.cells.numbers import ROUNDINGS
from primitives.cells.read_date import read_date
from synth.enumerator.budget import Budget
from synth.filler.constants import Prices, constants
from synth.filler.labels import categories, labels
from synth.filler.piece import Constant, Piece
from synth.filler.prices import Field, Format
from synth.solver.words import Place, split_words

_DATE = re.compile(r"\d+[-/.]\w+[-/.]\d+")
_KINDS = str.maketrans("IKNyBbDar", "HHMYmmdAp")
_SHARED = 2
"""The most of a piece's earlier steps that others are expected to pay for."""
_VISITS = 4
"""How often one place is left with one stem in hand. More only finds more runners-up."""
_CROWD = 60
"""After this many visits to a place in all, each stem leaves it only once."""
_DETOUR = 7.0
"""No edge is taken that looks this much worse than the best from its place."""
_MARGIN = 2.0
"""Paths that cost this much more than the first are of no interest."""


@frozen(eq=False)
class Edge:
    piece: Piece
    end: Place
    toll: float
    """What is paid on top of the piece's own steps."""
    field: str | None

    @property
    def estimate(self) -> float:
        """A moment is read once for all its fields. Other pieces seldom share much."""
        return self.toll + (
            self.piece.cost if self.field else max(self.piece.cost, self.piece.total - _SHARED)
        )


@frozen(eq=False)
class Path:
    pieces: tuple[Piece, ...] = ()
    cost: float = 0.0
    paid: frozenset[Piece] = frozenset()
    moment: Piece | None = None
    """That of the last date field."""
    fields: frozenset[str] = frozenset()
    """The kinds of field written since the moment last changed."""

    @property
    def stem(self) -> Piece | None:
        """What later pieces are most likely to share."""
        shared = (step for step in self.paid if step.arguments and step.primitive in ROUNDINGS)
        return self.moment or min(shared, key=lambda step: step.total, default=None)

    def along(self, edge: Edge) -> "Path | None":
        piece, moment, fields = edge.piece, self.moment, self.fields
        cost = self.cost + edge.toll + piece.cost
        if isinstance(piece, Constant) and self.pieces and isinstance(self.pieces[-1], Constant):
            return None
        if edge.field:
            # A format names each field once: a field that comes again starts the next moment.
            repeats = edge.field in fields
            if moment in (None, piece.source):
                skips = edge.field == "S" and "H" in fields and "M" not in fields
                late_total = bool(fields) and piece.arguments[0][-1] in "DKN"
                cost += Field.REPEATED * repeats + Field.SECONDS_AFTER_HOURS * skips
                cost += Field.TOTAL_NOT_FIRST * late_total
                fields |= {edge.field}
            elif repeats or piece.source in self.paid or piece.source.primitive is read_date:
                cost += Field.OTHER_MOMENT * (not repeats)
                cost += Field.RANGE_TO_A_CEILING * (piece.source.primitive is ceil_time)
                fields = frozenset([edge.field])
            else:
                return None
            moment = piece.source
        if not edge.field or moment is not self.moment:
            cost += Format.STRANDED_DATE * any(_strand(piece, each) for each in self.pieces)
        cost += sum(step.cost for step in piece.steps - self.paid if step is not piece)
        return Path((*self.pieces, piece), round(cost, 6), self.paid | piece.steps, moment, fields)

    def may_write(self, other: Piece | None) -> bool:
        """A range ends one step from its start, or from what its start is one step from."""
        moment = self.moment
        if moment is None or other is None or other in self.paid or other.primitive is read_date:
            return True
        sibling = other.source is moment.source and other.source.primitive is not read_date
        return other.source is moment or sibling or other.column is not moment.column


def date_field(piece: Piece) -> str | None:
    """The kind of field, if the piece is one: the hour is one kind on either clock."""
    if not piece.arguments or piece.primitive is not show_date:
        return None
    code: str = piece.arguments[0][-1]
    return code.translate(_KINDS)


def _strand(*pair: Piece) -> bool:
    """Whether one is a field of a shifted clock, and the other its date, copied as text."""
    return any(
        date_field(field)
        and field.source.primitive is add_seconds
        and field.source.source.primitive is read_date
        and not isinstance(text, Constant)
        and _DATE.fullmatch(text.values[0])
        and text.column is field.column
        for field, text in (pair, pair[::-1])
    )


def alignments(
    tolls: dict[Piece, float], columns: Sequence[Piece], outputs: Sequence[str], budget: Budget
) -> Iterator[Path]:
    """Cheapest first. `tolls` holds the pieces, each with what the unfilled rows say against it."""
    start, goal = (0,) * len(outputs), tuple(map(len, outputs))
    edges = _edges(tolls, columns, outputs, budget)
    rest, onward = {goal: 0.0}, defaultdict[Place, dict[Piece | None, list[Edge]]](dict)
    for place in sorted(edges, key=sum, reverse=True):
        live = {edge: edge.estimate + rest[edge.end] for edge in edges[place] if edge.end in rest}
        for edge in sorted(live, key=live.__getitem__):
            if live[edge] <= rest.setdefault(place, live[edge]) + _DETOUR:
                onward[place].setdefault(edge.piece.source if edge.field else None, []).append(edge)
    visits, order = Counter[object](), count()
    queue, best = [(0.0, 0, start, Path())], inf
    while queue and queue[0][0] < best + _MARGIN:
        budget.check_time()
        _, _, place, path = heapq.heappop(queue)
        if place == goal:
            best = min(best, path.cost)
            yield path
            continue
        visits.update([stem := (place, path.stem), place])
        if visits[stem] > (_VISITS if visits[place] <= _CROWD else 1):
            continue
        for moment in filter(path.may_write, onward[place]):
            for edge in onward[place][moment]:
                if longer := path.along(edge):
                    estimate = longer.cost + rest[edge.end]
                    heapq.heappush(queue, (estimate, next(order), edge.end, longer))


def _edges(
    tolls: dict[Piece, float], columns: Sequence[Piece], outputs: Sequence[str], budget: Budget
) -> dict[Place, list[Edge]]:
    by_start: dict[str, dict[tuple[str, ...], list[Piece]]] = defaultdict(dict)
    for piece in tolls:
        by_start[piece.values[0][:1]].setdefault(piece.values, []).append(piece)
    edges: dict[Place, list[Edge]] = {}
    pending, prices = [(0,) * len(outputs)], Prices(columns)
    keys = categories(columns)
    while pending:
        budget.check_time()
        place = pending.pop()
        if place in edges:
            continue
        here = [
            piece
            for start in dict.fromkeys(["", outputs[0][place[0] : place[0] + 1]])
            for values, pieces in by_start[start].items()
            if all(map(str.startswith, outputs, values, place))
            for piece in pieces
        ]
        here += [label for key in keys for label in labels(key, prices, outputs, place)]
        toll = Format.JOIN + Format.SPLIT_WORD * split_words(outputs, place) / len(outputs)
        edges[place] = [
            Edge(
                piece,
                tuple(map(int.__add__, place, map(len, piece.values))),
                toll + tolls.get(piece, 0),
                date_field(piece),
            )
            for piece in [*here, *constants(prices, outputs, place)]
        ]
        pending += dict.fromkeys(edge.end for edge in edges[place])
    return edges
