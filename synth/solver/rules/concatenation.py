"""Concatenation, as a shortest path through the outputs.

A node is a position in every output. An edge is a piece that all outputs have there: a row of the
bank, a literal, one item, or a gap that is left to deduction. Edges of the last two kinds are dear
to find, so each waits in the queue at a hopeful cost and is solved only when its turn comes.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from primitives.inverse import Role
from synth.lang.types import STRING
from synth.solver.derivation import Derivation, Node
from synth.solver.goal import Goal
from synth.solver.rulebook import Use
from synth.solver.rules.move import Move, Weight
from synth.solver.rules.pieces import Pieces
from synth.solver.words import TOKEN, Place, shared_at, split_words

if TYPE_CHECKING:
    from synth.solver.scope import Scope

LEAST_FUEL = 25
FUEL_FOR_A_GAP = 14
HEAD_START = 40
"""Steps for easy edges before any gap is tried."""
URGENT_LANDMARKS = 2
LITERAL_CUTS = 3
"""Shared text may be cut after so many of its first tokens, and of its last."""
LONGEST_GAP = 200
"""Longer gaps are all as hopeless, so their tokens are not counted."""
HARD_SHARE = 2
"""Gaps get so many times the steps of easy edges."""
GAP_SHARES = (0, 1 / 20, 1 / 4)
"""Of the fuel, for each try at a gap. Many get a glance before any gets a long look."""
SETBACK = 6
"""What a failed glance adds to the hoped-for cost of a gap."""
FIRST_PIECES, FUEL_PER_PIECE = 4, 4
"""So many pieces are tried at a place, and more by the square root of the fuel."""
STEPS_FOR_A_PLACE = 3
SMALLEST_REST = 2
"""A joint and one more piece."""

# What the rest of a path is expected to cost. It overestimates, for haste.
EASY_EDGE = 3
BEYOND_REACH, DEAREST_GAP, NEW_TOKEN = 3, 9, 3
WHOLE_TEXT, WHOLE_LIST = (10, 1.2), (25, 2)
"""A fixed part, and one for each item."""
DEAREST_ITEM = 5.0

SPLIT_WORD = 1.5
"""The price of a cut between two letters or two digits."""


class _Path(NamedTuple):
    """The pieces so far, each with what joins it to the rest and the price of that."""

    cost: float
    place: Place
    links: tuple[tuple[Use, float, Derivation], ...]


class _Edge(NamedTuple):
    path: _Path
    stop: Place
    joint: Use | None
    """None for the last piece."""
    piece: Derivation | None
    """None until solved."""
    tries: int = 0
    """That have failed. The first is a look-up, and a gap that the bank lacks is hard."""


def moves(scope: Scope, goal: Goal, fuel: float) -> Iterator[Move]:
    if fuel < LEAST_FUEL or not goal.is_exact:
        return
    append, cons = scope.use(Role.APPEND, goal.type), scope.use(Role.CONS, goal.type)
    if (append or cons) and any(goal.exact.values()):
        weight = Weight.TEXT_PIECES if goal.type == STRING else Weight.LIST_PIECES
        yield Move(weight, partial(_concatenate, scope, goal, append, cons))


def _concatenate(
    scope: Scope, goal: Goal, append: Use | None, cons: Use | None, fuel: float, bound: float
) -> Derivation | None:
    return (
        _Graph(scope, goal, append, cons, fuel, bound).search()
        if bound > SMALLEST_REST + 1
        else None
    )


class _Graph:
    def __init__(
        self,
        scope: Scope,
        goal: Goal,
        append: Use | None,
        cons: Use | None,
        fuel: float,
        bound: float,
    ) -> None:
        self.scope, self.goal, self.append, self.cons = scope, goal, append, cons
        self.fuel, self.bound = fuel, bound
        self.outputs: list[Sequence[Any]] = list(goal.exact.values())
        self.end: Place = tuple(map(len, self.outputs))
        spare = bound - SMALLEST_REST
        self.pieces = Pieces(scope.table(goal.type, spare), goal, fuel, spare)
        self.sources = [scope.texts[column].lower() for column in goal.exact]
        self.hope = min(self.pieces.table.reach + BEYOND_REACH, DEAREST_GAP)
        fixed, each = WHOLE_TEXT if goal.type == STRING else WHOLE_LIST
        self.rate = min(DEAREST_ITEM / len(self.end), fixed / sum(self.end) + each / len(self.end))
        """For each item of any output that is still to be explained."""
        self.queues: tuple[list[tuple[float, int, _Edge]], ...] = ([], [])
        """Easy edges and hard ones."""
        self.order = count()

    def search(self) -> Derivation | None:
        meter, best = self.scope.meter, None
        reached: dict[Place, float] = {}
        self._expand(_Path(0, (0,) * len(self.end), ()))
        spent = [-HEAD_START, 0.0]
        while any(self.queues) and sum(spent) < self.fuel:
            hard = not self.queues[0] or (bool(self.queues[1]) and spent[1] < HARD_SHARE * spent[0])
            edge, steps = heapq.heappop(self.queues[hard])[-1], meter.steps
            path, stop, joint, piece, tries = edge
            price = self._price(edge)
            ceiling = min(self.bound - 1, reached.get(stop, math.inf)) if joint else self.bound
            spare = ceiling - path.cost - price
            if piece is None:
                fuel = max(self.fuel * GAP_SHARES[tries], FUEL_FOR_A_GAP) if hard else 0
                piece = self._solve(edge, fuel, spare)
                if piece is not None:
                    self._push(edge._replace(piece=piece, tries=0))
                elif tries + 1 < len(GAP_SHARES):
                    self._push(edge._replace(tries=tries + 1))
            elif piece.cost < spare and joint is None:
                best = _join(path, piece)
                self.bound = best.cost
            elif piece.cost < spare and joint is not None:
                reached[stop] = path.cost + price + piece.cost
                self._expand(_Path(reached[stop], stop, (*path.links, (joint, price, piece))))
            spent[hard] += meter.steps - steps
        return best

    def _price(self, edge: _Edge) -> float:
        if edge.joint is None:
            return 0
        if self.goal.type != STRING:
            return edge.joint.cost
        inside = split_words(self.pieces.texts, edge.stop)
        return edge.joint.cost + SPLIT_WORD * inside / len(self.end)

    def _push(self, edge: _Edge, *, urgent: bool = False) -> None:
        guess = self._hope(edge) + SETBACK * (edge.tries - 1) if edge.tries else EASY_EDGE
        cost = edge.path.cost + self._price(edge) + (edge.piece.cost if edge.piece else guess)
        left = 0 if urgent else sum(self.end) - sum(edge.stop)
        queue = self.queues[edge.tries > 0]
        heapq.heappush(queue, (cost + self.rate * left, next(self.order), edge))

    def _hope(self, edge: _Edge) -> float:
        """What a gap may cost. Text that no input holds must be made token by token."""
        if self.goal.type != STRING:
            return self.hope
        spans = zip(self.pieces.texts, edge.path.place, edge.stop, strict=True)
        gaps = [text[start:stop] for text, start, stop in spans]
        if all(gap.lower() in source for gap, source in zip(gaps, self.sources, strict=True)):
            return self.hope
        return self.hope + NEW_TOKEN * min(len(TOKEN.findall(gap[:LONGEST_GAP])) for gap in gaps)

    def _solve(self, edge: _Edge, fuel: float, bound: float) -> Derivation | None:
        spans = zip(self.outputs, edge.path.place, edge.stop, strict=True)
        parts = [output[start:stop] for output, start, stop in spans]
        if self.cons is not None and edge.joint is self.cons:
            item = Goal.of(self.cons.parameters[0], self.goal.exact, (part[0] for part in parts))
            return self.scope.solve(item, fuel, bound)
        part = Goal.of(self.goal.type, self.goal.exact, parts)
        return self.scope.solve(part, fuel, bound, skip=Role.APPEND)

    def _expand(self, path: _Path) -> None:
        self.scope.meter.spend(STEPS_FOR_A_PLACE)
        place = path.place
        if path.links:
            self._push(_Edge(path, self.end, None, None))
        if self.cons and all(at < end for at, end in zip(place, self.end, strict=True)):
            self._push(_Edge(path, tuple(at + 1 for at in place), self.cons, None))
        if self.append is None or place == self.end:
            return
        width = FIRST_PIECES + int(math.sqrt(self.fuel / FUEL_PER_PIECE))
        known = set()
        for stop, piece in self.pieces.starting_at(place, width, self.rate):
            known.add(stop)
            if stop != self.end:
                self._push(_Edge(path, stop, self.append, piece))
            elif path.links:
                self._push(_Edge(path, stop, None, piece))
        for stop in dict.fromkeys(self._stops(place)):
            if stop not in known and stop != place and stop != self.end:
                self._push(_Edge(path, stop, self.append, None, tries=1))
        if self.goal.type == STRING and self.scope.setting.literals is not None:
            self._push_literals(path)

    def _push_literals(self, path: _Path) -> None:
        shared = shared_at(self.pieces.texts, path.place)
        ends = [token.end() for token in TOKEN.finditer(shared)]
        # A literal covers little, so it would wait long in the queue, whatever follows it.
        leads = {
            stop[0] - path.place[0]
            for stop in self.pieces.landmarks(path.place, URGENT_LANDMARKS)
            if len({end - start for start, end in zip(path.place, stop, strict=True)}) == 1
        }.intersection(ends)
        for size in dict.fromkeys([*leads, *ends[:LITERAL_CUTS], *ends[-LITERAL_CUTS:]]):
            stop = tuple(at + size for at in path.place)
            edge = _Edge(path, stop, None if stop == self.end else self.append, None)
            if path.links or edge.joint:
                self._push(
                    edge._replace(piece=self._solve(edge, 0, math.inf)), urgent=size in leads
                )

    def _stops(self, place: Place) -> Iterator[Place]:
        """Where a gap that starts at `place` may end."""
        texts = self.pieces.texts
        yield from self.pieces.landmarks(place)
        rests = [text[at:] for text, at in zip(texts, place, strict=True)]
        if all(rests):
            if self.goal.type == STRING:
                tokens = (TOKEN.match(text, at) for text, at in zip(texts, place, strict=True))
                yield tuple(token.end() for token in tokens if token)
                size = len(shared_at([rest[::-1] for rest in rests], (0,) * len(rests)))
                yield tuple(end - size for end in self.end)
            else:
                yield tuple(end - 1 for end in self.end)
            if self.cons is None:
                yield tuple(at + 1 for at in place)


def _join(path: _Path, last: Derivation) -> Derivation:
    for joint, price, piece in reversed(path.links):
        last = Node.of(joint.head, price, piece, last)
    return last
