"""Concatenation, as a shortest path through the outputs. This file finds the edges.

A place is a position in every output. An edge is a piece that all outputs have there: a proposal,
a constant, a row of the bank, one item, or a gap that is left to deduction. The last two kinds are
slow to find, so each waits in a queue at a lower bound of its cost, and is solved in its turn.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

from primitives import lists, searching
from synth.cost.layouts import LONGEST
from synth.cost.model import MODEL, Features
from synth.enumerator.budget import Stopped
from synth.lang.terms import Var
from synth.lang.types import STRING
from synth.solver import witness_index
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Rivals
from synth.solver.goal import Goal
from synth.solver.limits import RIVALS
from synth.solver.rule import Subproblem, rule
from synth.solver.rules.occurrences import Occurrences, as_text
from synth.solver.rules.paths import Edge, cheapest_paths
from synth.solver.rules.proposed_edges import ProposedEdges
from synth.solver.witness_index import Use
from synth.solver.witnesses.pieces import pieces
from synth.solver.witnesses.proposal import Proposal
from synth.solver.words import TOKEN, Place, shared_at, split_words

EFFORT_FOR_A_GAP = 14
HEAD_START = 40
"""Steps for easy edges before any gap is tried."""
URGENT_LANDMARKS = 2
LITERAL_CUTS = 3
"""Shared text may be cut after so many of its first tokens, and of its last."""
HARD_SHARE = 2
"""Gaps get so many times the steps of easy edges."""
GAP_SHARES = (0, 1 / 20, 1 / 4)
"""Of the effort, for each try at a gap. Many get a glance before any gets a long look."""
SETBACK = 6
"""What a failed glance adds to the hoped-for cost of a gap."""
FIRST_PIECES, EFFORT_PER_PIECE = 4, 4
"""So many pieces are tried at a place, and more by the square root of the effort."""
STEPS_FOR_A_PLACE = 3
SMALLEST_REST = 2
"""A joint and one more piece."""

# What the rest of a path is expected to cost. It overestimates, for haste.
EASY_EDGE = 3
BEYOND_REACH, DEAREST_GAP, NEW_TOKEN = 3, 9, 3
WHOLE_TEXT, WHOLE_LIST = (10, 1.2), (25, 2)
"""A fixed part, and one for each item."""
DEAREST_ITEM = 5.0

MOST_PATHS = 30
_KNOWN = Node.of(Var(0), 0)
"""Stands in the queue for an edge that the graph has already."""


class _Pending(NamedTuple):
    """An edge in the queue, with the cost of reaching its place."""

    cost: float
    place: Place
    stop: Place
    joint: Use | None
    """None for the last piece."""
    piece: Derivation | None
    """None until solved."""
    tries: int = 0
    """That have failed. The first is a look-up, and a gap that the bank lacks is hard."""


@rule("concatenation", lists.append, lists.cons, bottom_up=False)
def concatenation(
    goal: Goal, context: Context, effort: float, bound: float
) -> Iterator[Subproblem]:
    if any(goal.exact.values()):
        kind = "text concatenation" if goal.type == STRING else "list concatenation"
        yield Subproblem(partial(_concatenate, context, goal), kind=kind)


def _concatenate(context: Context, goal: Goal, effort: float, bound: float) -> Derivation | None:
    graph = _Graph(context, goal, effort)
    if context.has_bank and bound > SMALLEST_REST + 1:
        _Gaps(graph, effort, bound).search()
    found: dict[Hashable, Derivation] = {}
    with suppress(Stopped):  # the best comes first, so a limit loses only runners-up
        paths = cheapest_paths(graph.edges, graph.end, context.meter)
        for path in islice(paths, MOST_PATHS if graph.proposed else 1):
            trials = [each.piece.trial for each in path.edges if isinstance(each.piece, Proposal)]
            if len(found) < RIVALS and (behaviour := repr(trials)) not in found:
                found[behaviour if context.unlabelled else path] = path.derivation()
    ranked = sorted(found.values(), key=lambda each: each.cost)
    return Rivals(ranked[0], ranked[1:]) if ranked and ranked[0].cost < bound else None


class _Graph:
    """The edges that are known. Those that need no bank are there from every place reached."""

    def __init__(self, context: Context, goal: Goal, effort: float) -> None:
        self.context, self.goal = context, goal
        self.append, self.cons = (
            context.use(each, goal.type) for each in (lists.append, lists.cons)
        )
        self.texts = [as_text(output) for output in goal.exact.values()]
        self.end: Place = tuple(map(len, self.texts))
        self.edges: dict[Place, list[Edge]] = {}
        self.proposed: ProposedEdges | None = None
        if goal.type == STRING and self.append and context.setting.witnesses:
            afresh = not context.has_bank or (
                effort >= MODEL.least_effort["proposals"] and not context.depth
            )
            given, found = pieces(context, goal, afresh=afresh)
            if given:
                with_labels = witness_index.lists(context.setting.library, searching.lookup)
                self.proposed = ProposedEdges(given, found, self.texts, with_labels=with_labels)
        self.open((0,) * len(self.end))

    def open(self, start: Place) -> None:
        """Add the proposed edges from `start`, and from every place that they lead to."""
        pending = [start]
        while pending:
            if (place := pending.pop()) not in self.edges:
                self.edges[place] = []
                for piece, stop, traits in self.proposed.at(place) if self.proposed else ():
                    self.context.meter.spend(1 / 8)
                    self.add(place, piece, stop, None if stop == self.end else self.append, traits)
                    pending.append(stop)

    def add(
        self,
        place: Place,
        piece: Derivation | Proposal | str,
        stop: Place,
        joint: Use | None,
        traits: Features,
    ) -> None:
        self.edges[place].append(Edge(piece, stop, joint, {**traits, **self.traits_at(stop)}))

    def traits_at(self, stop: Place) -> Features:
        inside = split_words(self.texts, stop) if self.goal.type == STRING else 0
        return {"split word": inside / len(stop)} if inside else {}


class _Gaps:
    """A best-first walk from the start, which adds edges from the bank and from deduction."""

    def __init__(self, graph: _Graph, effort: float, bound: float) -> None:
        context, goal = self.context, self.goal = graph.context, graph.goal
        self.graph, self.append, self.cons, self.end = graph, graph.append, graph.cons, graph.end
        self.effort, self.bound = effort, bound
        self.outputs: list[Sequence[Any]] = list(goal.exact.values())
        spare = bound - SMALLEST_REST
        self.pieces = Occurrences(context.index(goal.type, spare), goal, effort, spare)
        self.sources = [context.texts[column].lower() for column in goal.exact]
        self.hope = min(self.pieces.index.reach + BEYOND_REACH, DEAREST_GAP)
        fixed, each = WHOLE_TEXT if goal.type == STRING else WHOLE_LIST
        self.rate = min(DEAREST_ITEM / len(self.end), fixed / sum(self.end) + each / len(self.end))
        """For each item of any output that is still to be explained."""
        self.queues: tuple[list[tuple[float, int, _Pending]], ...] = ([], [])
        """Easy edges and hard ones."""
        self.order = count()

    def search(self) -> None:
        meter = self.context.meter
        reached: dict[Place, float] = {}
        self._expand(0, (0,) * len(self.end))
        spent = [-HEAD_START, 0.0]
        while any(self.queues) and sum(spent) < self.effort:
            hard = not self.queues[0] or (bool(self.queues[1]) and spent[1] < HARD_SHARE * spent[0])
            edge, steps = heapq.heappop(self.queues[hard])[-1], meter.steps
            cost, place, stop, joint, piece, tries = edge
            cost += self._joining(edge)
            ceiling = min(self.bound - 1, reached.get(stop, math.inf)) if joint else self.bound
            if piece is None:
                effort = max(self.effort * GAP_SHARES[tries], EFFORT_FOR_A_GAP) if hard else 0
                piece = self._solve(edge, effort, ceiling - cost)
                if piece is not None:
                    self._push(edge._replace(piece=piece, tries=0))
                elif tries + 1 < len(GAP_SHARES):
                    self._push(edge._replace(tries=tries + 1))
            elif cost + piece.cost < ceiling:
                if piece is not _KNOWN:
                    self.graph.add(place, piece, stop, joint, {})
                if joint is None:
                    self.bound = cost + piece.cost
                else:
                    reached[stop] = cost + piece.cost
                    self._expand(reached[stop], stop)
            spent[hard] += meter.steps - steps

    def _joining(self, edge: _Pending) -> float:
        if edge.joint is None or edge.piece is _KNOWN:
            return 0
        return edge.joint.cost + MODEL.cost(self.graph.traits_at(edge.stop))

    def _push(self, edge: _Pending, *, urgent: bool = False) -> None:
        guess = self._hope(edge) + SETBACK * (edge.tries - 1) if edge.tries else EASY_EDGE
        cost = edge.cost + self._joining(edge) + (edge.piece.cost if edge.piece else guess)
        left = 0 if urgent else sum(self.end) - sum(edge.stop)
        queue = self.queues[edge.tries > 0]
        heapq.heappush(queue, (cost + self.rate * left, next(self.order), edge))

    def _hope(self, edge: _Pending) -> float:
        """What a gap may cost. Text that no input holds must be made token by token."""
        if self.goal.type != STRING:
            return self.hope
        spans = zip(self.pieces.texts, edge.place, edge.stop, strict=True)
        gaps = [text[start:stop] for text, start, stop in spans]
        if all(gap.lower() in source for gap, source in zip(gaps, self.sources, strict=True)):
            return self.hope
        return self.hope + NEW_TOKEN * min(len(TOKEN.findall(gap[:LONGEST])) for gap in gaps)

    def _solve(self, edge: _Pending, effort: float, bound: float) -> Derivation | None:
        spans = zip(self.outputs, edge.place, edge.stop, strict=True)
        parts = [output[start:stop] for output, start, stop in spans]
        if self.cons is not None and edge.joint is self.cons:
            item = Goal.of(self.cons.parameters[0], self.goal.exact, (part[0] for part in parts))
            return self.context.solve(item, effort, bound)
        part = Goal.of(self.goal.type, self.goal.exact, parts)
        return self.context.solve(part, effort, bound, ("cases", "concatenation"))

    def _expand(self, cost: float, place: Place) -> None:
        self.context.meter.spend(STEPS_FOR_A_PLACE)
        self.graph.open(place)
        for edge in self.graph.edges[place]:
            if isinstance(edge.piece, Proposal):
                self._push(_Pending(cost + edge.cost, place, edge.stop, edge.joint, _KNOWN))
        if cost:
            self._push(_Pending(cost, place, self.end, None, None))
        if self.cons and all(at < end for at, end in zip(place, self.end, strict=True)):
            self._push(_Pending(cost, place, tuple(at + 1 for at in place), self.cons, None))
        if self.append is None or place == self.end:
            return
        width = FIRST_PIECES + int(math.sqrt(self.effort / EFFORT_PER_PIECE))
        known = set()
        for stop, piece in self.pieces.starting_at(place, width, self.rate):
            known.add(stop)
            if stop != self.end:
                self._push(_Pending(cost, place, stop, self.append, piece))
            elif cost:
                self._push(_Pending(cost, place, stop, None, piece))
        for stop in dict.fromkeys(self._stops(place)):
            if stop not in known and stop != place and stop != self.end:
                self._push(_Pending(cost, place, stop, self.append, None, tries=1))
        if self.goal.type == STRING and self.context.setting.literals is not None:
            self._push_literals(cost, place)

    def _push_literals(self, cost: float, place: Place) -> None:
        shared = shared_at(self.pieces.texts, place)
        ends = [token.end() for token in TOKEN.finditer(shared)]
        # A literal covers little, so it would wait long in the queue, whatever follows it.
        leads = {
            stop[0] - place[0]
            for stop in self.pieces.landmarks(place, URGENT_LANDMARKS)
            if len({end - start for start, end in zip(place, stop, strict=True)}) == 1
        }.intersection(ends)
        for size in dict.fromkeys([*leads, *ends[:LITERAL_CUTS], *ends[-LITERAL_CUTS:]]):
            stop = tuple(at + size for at in place)
            edge = _Pending(cost, place, stop, None if stop == self.end else self.append, None)
            if cost or edge.joint:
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
