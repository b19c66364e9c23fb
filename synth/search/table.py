"""A table: every behaviour of one type in one scope, as levels by cost, filled on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from synth.lang.types import Type
from synth.native import layout as at
from synth.search.batches import PythonRows
from synth.search.draft import Block, Draft
from synth.search.grammar import Head
from synth.search.level import Level
from synth.search.scope import Scope
from synth.search.seen import Seen

_NO_NODES = np.empty((0, at.CHILDREN), np.int64)
_BYTES_PER_VALUE = 100  # a guess, for deciding what to remember
_MOST_REMEMBERED = 2**31
_USES_TO_REMEMBER = 5  # for each row; remembering costs about as much as that many evaluations


@frozen
class Rule:
    """A head, with the table that each of its arguments comes from."""

    head: Head
    tables: tuple[Table, ...]


class Table:
    def __init__(
        self, scope: Scope, type: Type, heads: Sequence[Head], link: Callable[[Head], Rule]
    ) -> None:
        self.scope = scope
        self.type = type
        self._heads = heads
        self._link = link
        self._rules: dict[Head, Rule] = {}
        self.empty = Level(scope, type, _NO_NODES, _NO_NODES)
        self.levels = [self.empty]
        self.costs: list[int] = []
        """Those whose levels have rows."""
        self._draft: Draft | None = None
        scope.memo.arena.keep(self)  # any level's nodes may point into this table's

    def level(self, cost: int) -> Level:
        while len(self.levels) <= cost:
            self._fill(len(self.levels))
        return self.levels[cost]

    def so_far(self, cost: int) -> Level:
        if cost < len(self.levels):
            return self.levels[cost]
        return self._draft.so_far() if self._draft and cost == len(self.levels) else self.empty

    def cheapest(self, at_most: int, solid: bool) -> int | None:
        """The cost of the first row, filling no more levels than it takes to find one."""
        while True:
            for cost in self.costs:
                if not (solid and self.levels[cost].hollow):
                    return cost if cost <= at_most else None
            if len(self.levels) > at_most:
                return None
            self._fill(len(self.levels))

    def locate(self, fingerprint: int) -> tuple[int, Level, int] | None:
        """The cost, level and index of the row with this fingerprint."""
        if fingerprint in self._seen:
            for cost in [*self.costs, len(self.levels)]:
                level = self.so_far(cost)
                for index in np.flatnonzero(level.prints == fingerprint):
                    return cost, level, int(index)
        return None

    def is_complete(self) -> bool:
        """Whether every candidate has been tried, here and in all the tables that this rests on."""
        pending, visited = [self], {self}
        while pending:
            table = pending.pop()
            for head in table._heads:
                if head.least_cost >= len(table.levels):
                    return False
                rule = table._rules[head]
                barren = [rule.tables[i] for i in head.order if not rule.tables[i].costs][:1]
                if not barren:
                    dearest = head.cost + sum(each.costs[-1] for each in rule.tables)
                    if dearest >= len(table.levels):
                        return False
                for each in barren or rule.tables:
                    if each not in visited:
                        visited.add(each)
                        pending.append(each)
        return True

    def _rules_within(self, cost: int) -> list[Rule]:
        """Linked only now, as that makes tables for ever deeper scopes."""
        heads = [head for head in self._heads if head.least_cost <= cost]
        self._rules |= {head: self._link(head) for head in heads if head not in self._rules}
        return [self._rules[head] for head in heads]

    @cached_property
    def _python_rows(self) -> PythonRows:
        return PythonRows(self.scope, self.type)

    @cached_property
    def _seen(self) -> Seen:
        seen = Seen()
        for level in map(self.so_far, [*self.costs, len(self.levels)]):
            if level.size:
                seen.admit(level.nodes.copy(), level.prints.copy())
        return seen

    def _fill(self, cost: int) -> None:
        memo = self.scope.memo
        level = self.empty
        if self._draft is None:
            memo.check()
            if blocks := [
                block for rule in self._rules_within(cost) for block in _blocks(rule, cost)
            ]:
                _remember_what_pays(blocks)
                self._draft = Draft(self.scope, self.type, blocks)
        if self._draft is not None:
            try:
                level = self._draft.finish(self._seen, self._python_rows)
            except KeyboardInterrupt:  # it may fall between admitting rows and keeping them
                vars(self).pop("_seen", None)
                vars(self).pop("_python_rows", None)
                raise
            level.hollow = self._draft.is_hollow()
        self.levels, self.costs, self._draft = (
            [*self.levels, level],
            [*self.costs, cost] if level.size else self.costs,
            None,
        )
        memo.levels += 1


def _blocks(rule: Rule, cost: int) -> Iterator[Block]:
    """One for each way to share out the cost among the arguments."""
    head, floors = rule.head, [1] * len(rule.tables)
    slack = cost - head.least_cost
    for position in head.order:
        floor = rule.tables[position].cheapest(1 + slack, head.slots[position].solid)
        if floor is None:
            return
        floors[position], slack = floor, slack + 1 - floor
    choices: list[tuple[int, tuple[Level, ...]]] = [(slack, ())]
    for position, (table, floor) in enumerate(zip(rule.tables, floors, strict=True), 1):
        choices = [
            (left - extra, (*chosen, level))
            for left, chosen in choices
            for extra in ([left] if position == len(floors) else range(left + 1))
            if (level := table.level(floor + extra)).size
        ]
    yield from (Block(head, levels) for left, levels in choices if left == 0)


def _remember_what_pays(blocks: Sequence[Block]) -> None:
    for block in blocks:
        size = block.size
        for slot, level in zip(block.head.slots, block.children, strict=True):
            if level.remembered or slot.binders:
                continue
            level.uses += size
            if level.uses >= _USES_TO_REMEMBER * level.size:
                memo = level.scope.memo
                needed = memo.size + _BYTES_PER_VALUE * level.size * level.scope.width
                if needed < _MOST_REMEMBERED and memo.budget.allows(2 * needed):
                    level.remember()
