"""The cheapest ways to spell all the outputs as one row of pieces.

A place is an offset into each output, and an edge is a piece whose values stand between two places.
Proposals share steps, as both ends of a range share a rounding, so a path's cost is not the sum of
its edges: A* finds the cheapest, guided by what the rest costs with all sharing free.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from math import inf

from attrs import frozen

from primitives.cells.dates import show_date
from primitives.cells.numbers import ROUNDINGS
from primitives.cells.read_date import read_date
from primitives.lists import append
from synth.cost.model import MODEL, Features
from synth.cost.prior import END, between_codes, next_code
from synth.lang.terms import Lit
from synth.lang.types import STRING
from synth.solver.derivation import Derivation, Node
from synth.solver.effort import Meter
from synth.solver.witness_index import Use
from synth.solver.witnesses.proposal import PIECE, Proposal, constant_cost, cost_in
from synth.solver.words import Place

MARGIN = 4
"""Paths that cost this much more than the first are of no interest."""
_SHARED = 3
"""The most of a proposal's earlier steps that others are expected to pay for."""
_VISITS = 4
"""So many paths with the same `stem` go on from one place. More only finds more runners-up."""
_CROWD = 60
"""After this many visits to a place in all, each stem leaves it only once."""
_MOST_QUEUED = 8000
"""So many partial paths mean that short pieces fit everywhere by luck."""
_DETOUR = 8.0
"""No edge is taken that looks this much worse than the best from its place."""


@frozen(eq=False)
class Edge:
    piece: Derivation | Proposal | str
    """A text is a constant."""
    stop: Place
    joint: Use | None
    """What joins it to the rest; None for the last piece."""
    traits: Features

    @property
    def code(self) -> str | None:
        """The format code, such as `%d`, if the piece is one field of a date."""
        piece = self.piece
        is_field = isinstance(piece, Proposal) and piece.symbol == show_date.name
        return piece.arguments[0] if isinstance(piece, Proposal) and is_field else None

    @property
    def moment(self) -> Proposal | None:
        """The date that such a field is of."""
        return self.piece.source if isinstance(self.piece, Proposal) and self.code else None

    @property
    def cost(self) -> float:
        """With its joint, and nothing shared."""
        piece, own = self.piece, MODEL.cost(self.traits)
        if not isinstance(piece, Proposal | str):
            return own + piece.cost + (self.joint.cost if self.joint else 0)
        own += cost_in(PIECE, append.name) if self.joint else 0
        return own + (constant_cost(PIECE, piece) if isinstance(piece, str) else piece.total)


@cache
def _after(previous: str, code: str) -> float:
    """What one more field adds to a format."""
    ends = [MODEL.prior.of(next_code(each, END)) for each in (previous, code)]
    return max(MODEL.prior.of(next_code(previous, code)) + ends[1] - ends[0], 0)


@frozen(eq=False)
class Path:
    edges: tuple[Edge, ...] = ()
    cost: float = 0.0
    paid: frozenset[Proposal] = frozenset()
    field: Edge | None = None
    """The last date field, if no more than a constant has come since: its format may go on."""
    moment: Proposal | None = None
    """That of the last date field, however long ago."""

    @property
    def stem(self) -> Proposal | None:
        """What later pieces are most likely to share."""
        shared = (step for step in self.paid if step.arguments and step.primitive in ROUNDINGS)
        return self.moment or min(shared, key=lambda step: step.total, default=None)

    def along(self, edge: Edge) -> "Path | None":
        piece, cost, paid, field = edge.piece, edge.cost, self.paid, self.field
        if isinstance(piece, str):
            if self.edges and isinstance(self.edges[-1].piece, str):
                return None
            cost = min(cost, _in_a_format(edge)) if field else cost
        elif isinstance(piece, Proposal):
            if field and field.code and edge.code and edge.moment is field.moment:
                cost = (
                    MODEL.cost(edge.traits)
                    + MODEL.cost(piece.traits)
                    + _after(field.code, edge.code)
                )
            else:
                cost -= sum(step.step_cost for step in piece.steps & paid if step is not piece)
            paid, field = paid | piece.steps, edge if edge.code else None
        else:
            field = None
        total = round(self.cost + cost, 6)
        return Path((*self.edges, edge), total, paid, field, edge.moment or self.moment)

    def may_write(self, other: Proposal | None) -> bool:
        """Whether a field of the date `other` may follow.

        A second date from the same argument, such as the end of a range, must be made in one step
        from the first, or from what the first was made from.
        """
        moment = self.moment
        if moment is None or other is None or other in self.paid or other.primitive is read_date:
            return True
        sibling = other.source is moment.source and other.source.symbol != read_date.name
        return other.source is moment or sibling or other.argument is not moment.argument

    def derivation(self) -> Derivation:
        """Fields of one moment, with the constants between them, become one format."""
        merged: list[tuple[Derivation | Proposal | str, Use | None]] = []
        traits, before = Counter[str](), Path()
        for edge in self.edges:
            traits.update(edge.traits)
            piece = edge.piece
            if edge.moment and before.field and edge.moment is before.field.moment:
                earlier = merged.pop()[0]
                between = earlier.replace("%", "%%") if isinstance(earlier, str) else ""
                earlier = merged.pop()[0] if between else earlier
                assert isinstance(earlier, Proposal)
                piece = edge.moment.then(show_date, f"{earlier.arguments[0]}{between}{edge.code}")
            merged.append((piece, edge.joint))
            before = before.along(edge) or before
        for step in self.paid:
            traits.update(step.traits)
        *earlier_parts, (whole, _) = [(_derived(piece), joint) for piece, joint in merged]
        for part, joint in reversed(earlier_parts):
            assert joint is not None
            whole = Node.of(joint.head, 0, part, whole)
        return Node.wrapping(whole, self.cost, traits)


def _derived(piece: Derivation | Proposal | str) -> Derivation:
    """The path accounts for the costs of proposals and constants."""
    if isinstance(piece, Proposal | str):
        return Node.of(Lit(piece, STRING) if isinstance(piece, str) else piece.term(), 0)
    return piece


def _in_a_format(constant: Edge) -> float:
    return MODEL.cost(constant.traits) + MODEL.prior.of(between_codes(str(constant.piece)))


def _estimate(edge: Edge, follows_a_field: bool) -> float:
    """A moment is read once for all its fields. Other pieces seldom share much."""
    piece = edge.piece
    if isinstance(piece, str) and follows_a_field:
        return min(edge.cost, _in_a_format(edge))
    if not isinstance(piece, Proposal):
        return edge.cost
    if edge.code:
        return MODEL.cost(edge.traits) + MODEL.prior.of(next_code("?", edge.code)) / 3
    return edge.cost - min(_SHARED, sum(step.step_cost for step in piece.steps) - piece.step_cost)


def cheapest_paths(
    edges: Mapping[Place, Sequence[Edge]], end: Place, meter: Meter
) -> Iterator[Path]:
    """From the start of the outputs to their `end`, cheapest first."""
    after_fields = {edge.stop for each in edges.values() for edge in each if edge.code}
    rest, onward = {end: 0.0}, defaultdict[Place, dict[Proposal | None, list[Edge]]](dict)
    for place in sorted(edges, key=sum, reverse=True):
        live = {
            edge: _estimate(edge, place in after_fields) + rest[edge.stop]
            for edge in edges[place]
            if edge.stop in rest
        }
        for edge in sorted(live, key=live.__getitem__):
            if live[edge] <= rest.setdefault(place, live[edge]) + _DETOUR:
                onward[place].setdefault(edge.moment, []).append(edge)
    visits, order = Counter[object](), count()
    queue, best = [(0.0, 0, (0,) * len(end), Path())], inf
    while 0 < len(queue) < _MOST_QUEUED and queue[0][0] < best + MARGIN:
        _, _, place, path = heapq.heappop(queue)
        if path.edges and path.edges[-1].joint is None:
            best = min(best, path.cost)
            yield path
            continue
        visits.update([stem := (place, path.stem), place])
        if visits[stem] > (_VISITS if visits[place] <= _CROWD else 1):
            continue
        for moment in filter(path.may_write, onward[place]):
            meter.spend(len(onward[place][moment]) / 8)
            for edge in onward[place][moment]:
                if longer := path.along(edge):
                    estimate = longer.cost + rest[edge.stop]
                    heapq.heappush(queue, (estimate, next(order), edge.stop, longer))
