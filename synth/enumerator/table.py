"""A table: every behaviour of one type with the same needs, as levels by cost, filled on demand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from synth.enumerator.budget import Stopped
from synth.enumerator.draft import Block, Draft
from synth.enumerator.level import MOST_ROWS_REMEMBERED, Level
from synth.enumerator.native import layout as at
from synth.enumerator.seen import Seen
from synth.lang.types import Type

if TYPE_CHECKING:
    from synth.enumerator.shelf import Shelf

_NO_NODES = np.empty((0, at.CHILDREN), np.int64)
_BYTES_PER_VALUE = 32  # a guess, for deciding what to remember
_MOST_REMEMBERED = 2**31
_USES_TO_REMEMBER = 2  # for each row; a level that is used once is evaluated as it goes


class Table:
    def __init__(self, shelf: Shelf, type: Type) -> None:
        self.scope = shelf.scope
        self.type = type
        self.empty = Level(self.scope, type, _NO_NODES, _NO_NODES)
        self.levels = [self.empty]
        self._shelf = shelf
        self._draft: Draft | None = None
        self._seen: Seen | None = None
        self.scope.memo.arena.keep(self)  # any level's nodes may point into this table's

    def level(self, cost: int) -> Level:
        while len(self.levels) <= cost:
            self._fill(len(self.levels))
        return self.levels[cost]

    def so_far(self, cost: int) -> Level:
        if cost < len(self.levels):
            return self.levels[cost]
        return self._draft.so_far() if self._draft and cost == len(self.levels) else self.empty

    def dearest(self, solid: bool = False) -> int:
        """The cost of the last row so far, or 0."""
        return max((c for c, rows in enumerate(self.levels) if rows.rows_for(solid)), default=0)

    def is_complete(self) -> bool:
        """Whether every candidate has been tried, here and in all the tables that this rests on."""
        pending, visited = [self], {self}
        while pending:
            table = pending.pop()
            if (sources := table._shelf.rests_on(table)) is None:
                return False
            pending += [source for source in dict.fromkeys(sources) if source not in visited]
            visited.update(sources)
        return True

    def _fill(self, cost: int) -> None:
        memo = self.scope.memo
        if self._draft is None and (blocks := self._shelf.blocks(self.type, cost)):
            _remember_what_pays(blocks)
            self._draft = Draft(self.scope, self.type, blocks)
        level = self.empty
        if self._draft is not None:
            # An interrupt or a fork may fall between admitting a row and keeping it. The set is
            # then lost, and is made again from the rows that were kept.
            seen, self._seen = self._seen_up_to(cost), None
            try:
                level = self._draft.finish(seen)
            except Stopped:
                self._seen = seen
                raise
            self._seen = seen
        else:
            memo.check()
        self.levels, self._draft = [*self.levels, level], None
        memo.levels += 1

    def _seen_up_to(self, cost: int) -> Seen:
        """A row is not new if one that costs no more, and needs no more, behaves the same."""
        seen = self._seen or Seen()
        known = [] if self._seen else [self.so_far(each) for each in range(cost + 1)]
        for table in self._shelf.narrower(self.type, cost):
            known += [table.level(each) for each in range(seen.cost + 1, cost + 1)]
        before = seen.size
        seen.add([level.prints for level in known if level.size])
        self.scope.memo.bookkeeping += seen.size - before
        seen.cost, self._seen = cost, seen
        return seen


def _remember_what_pays(blocks: Sequence[Block]) -> None:
    for block in blocks:
        size = block.size
        for slot, level in zip(block.head.shape.slots, block.children, strict=True):
            if block.reads(slot, level):
                worth = _USES_TO_REMEMBER * level.size
                level.uses += size
                if level.uses - size < worth <= level.uses:
                    _remember_if_it_fits(level)


def _remember_if_it_fits(level: Level) -> None:
    memo, cells = level.scope.memo, level.size * level.scope.width
    needed = memo.size + _BYTES_PER_VALUE * cells
    fits = level.size <= MOST_ROWS_REMEMBERED and needed < _MOST_REMEMBERED
    if fits and memo.budget.allows(2 * needed):
        room = (cells + 16) * memo.max_length // 4  # pages that stay untouched cost nothing
        level.remember(min(room, (_MOST_REMEMBERED - memo.size) // 8))
