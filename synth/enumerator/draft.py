"""Filling one level: trying every candidate of its blocks, a batch at a time."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from math import ceil, prod

import numpy as np
from attrs import define, field

from synth.enumerator.batches import compute, suits_batches
from synth.enumerator.budget import Stopped
from synth.enumerator.head import Head, Slot
from synth.enumerator.level import Level
from synth.enumerator.native import layout as at
from synth.enumerator.native.machine import THREADS
from synth.enumerator.native.memory import Words, address_of, put
from synth.enumerator.native.operations import Operation
from synth.enumerator.scope import Scope
from synth.enumerator.seen import Seen
from synth.lang.types import Type

_VALUES_PER_BATCH = 2**20
_CANDIDATES_PER_BATCH = 2**16
_LEAST_TASKS = 12  # for the threads to share; one is an input, and some of a batch's candidates
_LAST = 2**61  # no search will ever get this far, and the kernels' counters would overflow
_NO_CHOICE = 0, 1, 0, at.UNREAD
_salts = itertools.count()


@define
class Block:
    """The candidates that apply one head to any row of each of some levels."""

    head: Head
    operation: Operation
    children: tuple[Level, ...]
    size: int = field(init=False)
    in_python: bool = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.size = prod([level.size for level in self.children])
        self.in_python = suits_batches(self.operation)

    def reads(self, slot: Slot, level: Level) -> bool:
        """Whether the kernels take this child's test values: a lambda may give it others."""
        return not (self.in_python or level.scope.mentions & slot.rebinds)


class Draft:
    """A level in the making. It can be stopped between batches, and go on later."""

    def __init__(self, scope: Scope, type: Type, blocks: Sequence[Block]) -> None:
        self._scope = scope
        self._type = type
        self._blocks = blocks
        scope.memo.arena.keep([*{block.operation for block in blocks}])
        *self._starts, self._total = [
            min(start, _LAST) for start in itertools.accumulate([b.size for b in blocks], initial=0)
        ]
        self._width = at.CHILDREN + max([1, *[len(block.children) for block in blocks]])
        self._table = self._tabulate()
        self._in_python = [
            (start, block)
            for start, block in zip(self._starts, blocks, strict=True)
            if block.in_python
        ]
        self._batches: list[tuple[Words, Words, int]] = []
        """The rows kept, their fingerprints, and how many candidates had then been tried."""

    def finish(self, seen: Seen) -> Level:
        memo = self._scope.memo
        most = min(_VALUES_PER_BATCH // self._scope.width + 1, _CANDIDATES_PER_BATCH)
        while (done := self._batches[-1][2] if self._batches else 0) < self._total:
            memo.check()
            count = min(self._total - done, most)
            if memo.budget.effort is not None:
                count = min(count, memo.budget.effort - memo.tried)
                if count <= 0:
                    raise Stopped("effort")
            nodes, prints, computed = self._try(done, count)
            before = seen.size
            kept = seen.admit(nodes, prints)
            self._keep_values(nodes[:kept], computed)
            self._batches.append((nodes[:kept].copy(), prints[:kept].copy(), done + count))
            memo.tried += count
            memo.bookkeeping += 2 * 8 * kept * (self._width + 1) + seen.size - before
        level = self.so_far()
        level.solid = self._without_hollow_rows(level)
        return level

    def so_far(self) -> Level:
        if len(self._batches) == 1:
            nodes, prints, _ = self._batches[0]
        else:
            nothing = np.empty((0, self._width), np.int64)
            nodes = np.concatenate([nothing, *[batch[0] for batch in self._batches]])
            prints = np.concatenate([nothing[:, 0], *[batch[1] for batch in self._batches]])
            if self._batches:
                self._batches = [(nodes, prints, self._batches[-1][2])]
        return Level(self._scope, self._type, nodes, prints)

    def _without_hollow_rows(self, level: Level) -> Level | None:
        hollow = {block.operation.address for block in self._blocks if block.head.shape.is_hollow}
        if not hollow:
            return None
        rows = [each not in hollow for each in level.nodes[:, at.OPERATION].tolist()]
        return Level(self._scope, self._type, level.nodes[rows], level.prints[rows])

    def _try(self, first: int, count: int) -> tuple[Words, Words, Words]:
        """The candidates' nodes and fingerprints, and the values that Python computed."""
        nodes = np.zeros((count, self._width), np.int64)
        sums = np.zeros((THREADS, count), np.int64)
        fields = {
            at.BLOCKS: address_of(self._table),
            at.BLOCK_COUNT: len(self._blocks),
            at.FIRST: first,
            at.MENTIONS: self._scope.mentions,
            at.CANDIDATES: count,
            at.SALT: next(_salts),
        }
        self._scope.run("spell", nodes, sums, fields, work=count // 4)
        memo, width = self._scope.memo, self._scope.width
        computed = np.empty((width, count if self._in_python else 0), np.int64)
        for start, block in self._in_python:
            low, high = max(start - first, 0), min(start - first + block.size, count)
            if low < high:
                rows = np.arange(low, high)
                chosen = rows + (first - start)
                computed[:, low:high] = compute(block.operation, block.children, chosen, memo)
                nodes[low:high, at.VALUES] = address_of(computed) + rows
                nodes[low:high, at.STEP] = count
        parts = ceil(_LEAST_TASKS / width)
        job = self._scope.run("fingerprint", nodes, sums, fields, count=parts * width)
        return nodes, sums[: job[at.SEATS]].sum(axis=0), computed

    def _keep_values(self, nodes: Words, computed: Words) -> None:
        if computed.size:
            rows = np.flatnonzero(nodes[:, at.VALUES])
            values = computed.take(nodes[rows, at.VALUES] - address_of(computed), axis=1)
            start = put(self._scope.memo.arena, values.ravel())
            nodes[rows, at.VALUES], nodes[rows, at.STEP] = start + np.arange(len(rows)), len(rows)

    def _tabulate(self) -> Words:
        words: list[int] = []
        for start, block in zip(self._starts, self._blocks, strict=True):
            words += start, min(start + block.size, _LAST), block.operation.address
            for slot, level in zip(block.head.shape.slots, block.children, strict=True):
                values = level.remembered if block.reads(slot, level) else at.UNREAD
                words += level.address, level.size, level.nodes.shape[1], values
            words += _NO_CHOICE * (self._width - at.CHILDREN - len(block.children))
        return np.array(words, np.int64)
