"""The rows of one type with the same free variables, as levels by cost."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np

from synth.enumerator.budget import Stopped
from synth.enumerator.builder import LevelBuilder, Plan
from synth.enumerator.level import Level
from synth.enumerator.memo import Memo
from synth.enumerator.native.hash_tables import FingerprintSet
from synth.enumerator.native.inputs import Columns
from synth.lang.types import Type


class Planner(Protocol):
    """What a TypeBank asks of the ContextBank that holds it."""

    memo: Memo
    columns: Columns

    def plan(self, type: Type, cost: int, start: int = 0) -> tuple[Plan, int | None]: ...

    def narrower(self, type: Type, cost: int) -> Sequence[TypeBank]: ...

    def dependencies(self, bank: TypeBank) -> Sequence[TypeBank] | None: ...


class TypeBank:
    def __init__(self, planner: Planner, type: Type) -> None:
        self.type = type
        self.levels = [Level(planner.columns, type)]
        """Those that are finished. The first, of cost 0, is empty."""
        self._planner = planner
        self._builder: LevelBuilder | None = None
        self._seen: tuple[FingerprintSet, int] | None = None
        """The behaviours of its rows, and of the narrower banks' rows up to a cost."""
        planner.memo.arena.keep(self)  # any level's nodes may point into this bank's

    def level(self, cost: int) -> Level:
        """The rows of exactly this cost, found now if need be."""
        while len(self.levels) <= cost:
            self._fill(len(self.levels))
        return self.levels[cost]

    def so_far(self, cost: int) -> Level:
        """The rows of this cost that have been found already."""
        if cost < len(self.levels):
            return self.levels[cost]
        if self._builder and cost == len(self.levels):
            return self._builder.so_far()
        return self.levels[0]

    def highest_cost(self, skips_constants: bool = False) -> int:
        """Of a row in a finished level, or 0."""
        costs = enumerate(self.levels)
        return max((cost for cost, level in costs if level.rows_for(skips_constants)), default=0)

    def is_complete(self) -> bool:
        """Whether every candidate has been tried, here and in all the banks that this draws on."""
        pending, visited = [self], {self}
        while pending:
            bank = pending.pop()
            if (sources := bank._planner.dependencies(bank)) is None:
                return False
            pending += [source for source in dict.fromkeys(sources) if source not in visited]
            visited.update(sources)
        return True

    def _fill(self, cost: int) -> None:
        memo, level = self._planner.memo, self.levels[0]
        if self._builder is None and (first := self._planner.plan(self.type, cost))[0]:
            rest = partial(self._planner.plan, self.type, cost)
            self._builder = LevelBuilder(memo, level, first, rest)
        if self._builder is not None:
            # An interrupt or a fork may fall between admitting a row and keeping it. The set is
            # then lost, and is made again from the rows that were kept.
            seen, self._seen = self._seen_up_to(cost), None
            try:
                level = self._builder.finish(seen)
            except Stopped:
                self._seen = seen, cost
                raise
            self._seen = seen, cost
        else:
            memo.check()
        self.levels, self._builder = [*self.levels, level], None
        memo.levels += 1

    def _seen_up_to(self, cost: int) -> FingerprintSet:
        """A row is not new if one that costs no more, and has no more variables, behaves alike."""
        seen, reached = self._seen or (FingerprintSet(), 0)
        known = [] if self._seen else [self.so_far(each) for each in range(cost + 1)]
        for bank in self._planner.narrower(self.type, cost):
            known += [bank.level(each) for each in range(reached + 1, cost + 1)]
        if fingerprints := [level.fingerprints for level in known if level.size]:
            before = seen.nbytes
            seen.add(np.concatenate(fingerprints))
            self._planner.memo.bookkeeping += seen.nbytes - before
        return seen
