"""A shelf: the tables of the terms that have the same needs, and the planning of their levels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf

from synth.enumerator.draft import Block
from synth.enumerator.head import Head, Shape, Slot, plain_head
from synth.enumerator.level import Level
from synth.enumerator.native.layout import ARGUMENT_SORT
from synth.enumerator.native.operations import makes_functions
from synth.enumerator.native.sorts import sort_of
from synth.enumerator.needs import Needs, parts_of
from synth.enumerator.scope import Scope
from synth.enumerator.table import Table
from synth.lang.terms import Var
from synth.lang.types import Type, signature

Arguments = tuple[Level, ...]


class Shelf:
    """A candidate belongs here if its head and arguments, between them, meet every need in full."""

    def __init__(
        self,
        scope: Scope,
        components: Callable[[Type, float], Sequence[Head]],
        neighbour: Callable[[Needs, bool], Shelf],
    ) -> None:
        """`neighbour` gives the shelf for other needs, at this depth or under one more lambda."""
        self.scope = scope
        self._needs = scope.needs
        self._components = components
        self._neighbour = neighbour
        self._tables: dict[Type, Table] = {}
        self._data: dict[tuple[tuple[Slot, ...], int], bool] = {}
        self._choices: dict[tuple[Slot, int], list[tuple[Level, int]]] = {}
        self._arguments: dict[tuple[tuple[Slot, ...], int, int], Sequence[Arguments]] = {}

    def table(self, type: Type) -> Table:
        if (table := self._tables.get(type)) is None:
            table = self._tables[type] = Table(self, type)
        return table

    def narrower(self, type: Type, cost: int) -> list[Table]:
        """The tables whose rows, up to this cost, can stand in for any of this one's."""
        return [
            self._neighbour(needs, False).table(type)
            for needs, _ in parts_of(self._needs, ())[1:]
            if needs.least_cost <= cost
        ]

    def blocks(self, type: Type, cost: int) -> list[Block]:
        if cost < self._needs.least_cost:
            return []
        return [
            Block(head, head.operation, levels)
            for heads, unmet in self._heads(type, cost)
            for head in heads
            if self._has_data(head.shape, cost - head.cost)
            for levels in self._share_out(head.shape.slots, cost - head.cost, unmet)
        ]

    def rests_on(self, table: Table) -> list[Table] | None:
        """The tables whose growth alone could give it more candidates; None if it has more now."""
        filled, found = len(table.levels), []
        for head in (head for heads, _ in self._heads(table.type, inf) for head in heads):
            if head.cost + len(head.shape.parameters) >= filled:
                return None
            sources, dearest = [], head.cost
            for slot in sorted(head.shape.slots, key=lambda slot: bool(slot.binders)):
                tables = [shelf.table(slot.type) for shelf, _ in self._sources(slot)]
                if not (cost := max(each.dearest(slot.solid) for each in tables)):
                    sources, dearest = tables, 0  # until this slot can be filled, no other matters
                    break
                sources, dearest = [*sources, *tables], dearest + cost
            if dearest >= filled:
                return None
            found += sources
        return found

    def _heads(self, type: Type, cost: float) -> list[tuple[Sequence[Head], int]]:
        """Groups of heads, each with the needs that it leaves to its arguments."""
        variables = _variables(self.scope.memo.types, self._needs, type)
        return [*variables, (self._components(type, cost), self._needs.every_type)]

    def _has_data(self, shape: Shape, cost: int) -> bool:
        """False if it takes lambdas, and the least they can cost leaves too little for its data."""
        if not (lambdas := shape.lambdas):
            return True
        if (found := self._data.get(key := (shape.data, cost - lambdas))) is None:
            ways = (self._share_out(shape.data, own, 0) for own in range(cost - lambdas + 1))
            found = self._data[key] = any(ways)
        return found

    def _sources(self, slot: Slot, cost: float = inf) -> list[tuple[Shelf, int]]:
        """The shelves that can fill the slot within this cost, and the needs that each meets."""
        return [
            (self._neighbour(needs, bool(slot.binders)), met)
            for needs, met in parts_of(self._needs, slot.binders)
            if needs.least_cost <= cost
        ]

    def _choose(self, slot: Slot, cost: int) -> list[tuple[Level, int]]:
        """The levels that an argument of this cost can come from, and the needs that each meets."""
        if (choices := self._choices.get((slot, cost))) is None:
            choices = self._choices[slot, cost] = [
                (level, met)
                for shelf, met in self._sources(slot, cost)
                if (level := shelf.table(slot.type).level(cost).rows_for(slot.solid)).size
            ]
        return choices

    def _share_out(self, slots: tuple[Slot, ...], cost: int, unmet: int) -> Sequence[Arguments]:
        """Each way to fill the slots at just this cost that meets the needs still unmet."""
        if (ways := self._arguments.get(key := (slots, cost, unmet))) is not None:
            return ways
        if not slots or cost < len(slots) or unmet.bit_count() > cost:
            return [] if slots or cost or unmet else [()]
        if len(slots) > 1:
            found = self._split(slots[0], slots[1:], cost, unmet)
        else:
            found = [(level,) for level, met in self._choose(slots[0], cost) if not unmet & ~met]
        self._arguments[key] = found or ()  # most are empty, and the collector visits each list
        return found

    def _split(self, first: Slot, rest: tuple[Slot, ...], cost: int, unmet: int) -> list[Arguments]:
        found = []
        for own in range(1, cost - len(rest) + 1):
            # Data goes before lambdas, and the cheaper side before the dearer: if the one has no
            # rows, the other is never filled.
            if (2 * own < cost and not first.binders) or self._share_out(rest, cost - own, 0):
                for level, met in self._choose(first, own):
                    for others in self._share_out(rest, cost - own, unmet & ~met):
                        found.append((level, *others))
        return found


@lru_cache(maxsize=2**14)
def _variables(
    arguments: tuple[Type, ...], needs: Needs, result: Type
) -> list[tuple[Sequence[Head], int]]:
    """The variables that can head a term, as `Shelf._heads` gives them."""
    given = [
        (len(arguments) - 1 - place, type, ARGUMENT_SORT, 0) for place, type in enumerate(arguments)
    ]
    bound = [
        (index, type, sort_of(type), (index == count - 1) << place)
        for place, (type, count) in enumerate(needs.counts)
        for index in reversed(range(count))
    ]
    return [
        ([_variable(index, type, sort)], needs.every_type & ~met)
        for index, type, sort, met in given + bound
        if signature(type)[1] == result and not makes_functions(Var(index), type)
    ]


@lru_cache(maxsize=1024)
def _variable(index: int, type: Type, sort: int) -> Head:
    return plain_head(Var(index), type, 1, sort)
