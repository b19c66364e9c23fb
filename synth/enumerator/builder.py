"""Filling one level: trying every candidate for it, a batch at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from synth.enumerator.budget import Stopped
from synth.enumerator.head import Head
from synth.enumerator.level import Level
from synth.enumerator.memo import Memo
from synth.enumerator.native.candidates import Candidates
from synth.enumerator.native.hash_tables import FingerprintSet
from synth.enumerator.native.operations import Operation
from synth.enumerator.native.rows import MOST_ROWS_CACHED, Rows

Plan = Sequence[tuple[Head, Sequence[tuple[Level, ...]]]]
"""The candidates for a level: each head, with each choice of a level for each of its arguments."""

_VALUES_PER_BATCH = 2**20
_CANDIDATES_PER_BATCH = 2**16
_BYTES_PER_VALUE = 32  # a guess, for deciding what to cache
_MOST_BYTES_CACHED = 2**31


class _Progress(NamedTuple):
    """It is replaced as a whole, so that an interrupt cannot leave it half changed."""

    kept: Sequence[Rows]
    candidates: Candidates | None
    """Those of the latest part of the plan."""
    tried: int
    """Of these."""
    following: int | None
    """Where the next part starts."""


class LevelBuilder:
    """It can be stopped between batches, and go on later."""

    def __init__(
        self,
        memo: Memo,
        empty: Level,
        first: tuple[Plan, int | None],
        plan_from: Callable[[int], tuple[Plan, int | None]],
    ) -> None:
        """`empty` has the level's type and context. `ContextBank.plan` gives the plan's parts."""
        self._memo = memo
        self._plan_from = plan_from
        self._constants: list[Operation] = []
        self._progress = self._start([empty], *first)

    def finish(self, seen: FingerprintSet) -> Level:
        """Try the remaining candidates against the behaviours `seen`. It may raise Stopped."""
        while True:
            kept, candidates, tried, following = self._progress
            if candidates and tried < candidates.count:
                self._try_a_batch(candidates, seen)
            elif following is not None:
                self._progress = self._start(kept, *self._plan_from(following))
            else:
                break
        level = self.so_far()
        if self._constants:
            level.without_constants = level.without(self._constants)
        return level

    def so_far(self) -> Level:
        level = Level.join(self._progress.kept)
        self._progress = _Progress([level], *self._progress[1:])
        return level

    def _start(self, kept: Sequence[Rows], plan: Plan, following: int | None) -> _Progress:
        self._constants += [
            head.operation for head, _ in plan if head.shape.is_polymorphic_constant
        ]
        if not plan:
            return _Progress(kept, None, 0, following)
        blocks = [(head.operation, choices) for head, choices in plan]
        candidates = Candidates(kept[0].columns, kept[0].type, blocks)
        for rows in candidates.worth_caching:
            self._cache_if_it_fits(rows)
        return _Progress(kept, candidates, 0, following)

    def _try_a_batch(self, candidates: Candidates, seen: FingerprintSet) -> None:
        memo, (kept, _, tried, following) = self._memo, self._progress
        memo.check()
        most = min(_VALUES_PER_BATCH // kept[0].columns.width + 1, _CANDIDATES_PER_BATCH)
        count = min(candidates.count - tried, most)
        if memo.budget.effort is not None:
            count = min(count, memo.budget.effort - memo.tried)
            if count <= 0:
                raise Stopped("effort")
        before = seen.nbytes
        rows = candidates.new_rows(tried, count, seen)
        self._progress = _Progress([*kept, rows], candidates, tried + count, following)
        memo.tried += count
        memo.bookkeeping += 2 * rows.nbytes + seen.nbytes - before

    def _cache_if_it_fits(self, level: Rows) -> None:
        memo, cells = self._memo, level.size * level.columns.width
        needed = memo.size + _BYTES_PER_VALUE * cells
        fits = level.size <= MOST_ROWS_CACHED and needed < _MOST_BYTES_CACHED
        if fits and memo.budget.allows(2 * needed):
            room = (cells + 16) * memo.max_length // 4  # pages that stay untouched cost nothing
            level.cache_values(min(room, (_MOST_BYTES_CACHED - memo.size) // 8))
