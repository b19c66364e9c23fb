"""A scope: the variables that terms may use, and their values on each test input."""

from __future__ import annotations

import gc
import random
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from synth.lang.types import Type
from synth.library import Library
from synth.native import layout as at
from synth.native.machine import run
from synth.native.memory import Arena, Words, address_of, put
from synth.native.operations import CODEC
from synth.search.budget import Budget
from synth.search.probes import Pool, Sampler, add_pieces, constants

_LEAST_WIDTH_UNDER_LAMBDA = 32
_LEAST_MAX_LENGTH = 256
_BYTES_PER_LEVEL = 2000
_BYTES_BETWEEN_COLLECTIONS = 2**28


class _Garbage:
    """Banks hold cycles, and Python's collector, which counts objects, overlooks their arrays."""

    def __init__(self) -> None:
        self._bytes = 0

    def note(self, size: int) -> None:
        self._bytes += size

    def collect_if_due(self) -> None:
        if self._bytes > _BYTES_BETWEEN_COLLECTIONS:
            self._bytes = 0
            gc.collect()


_GARBAGE = _Garbage()


class Memo:
    """What all the scopes of one search share: its inputs, its memory and its limits."""

    def __init__(
        self,
        types: Sequence[Type],
        inputs: Sequence[Sequence[Any]],
        library: Library | None,
        seed: int,
        budget: Budget,
    ) -> None:
        self.types = tuple(types)
        self.inputs = list(inputs) if types else [()] * max(len(inputs), 1)
        self.budget = budget
        self.arena = Arena()
        self.tried = 0
        self.levels = 0
        self.bookkeeping = 0
        """Bytes in use outside the arena."""
        longest = max(
            (len(v) for row in inputs for v in row if isinstance(v, str | list)), default=0
        )
        self.max_length = min(max(_LEAST_MAX_LENGTH, 4 * longest), at.LONGEST)
        self.rows_at: dict[int, tuple[Any, ...]] = {}
        """By address, the rows of values that Python computed."""
        self._library = library
        self._seed = seed
        self._noted = 0
        _GARBAGE.collect_if_due()
        self._columns: dict[tuple[Type, int], Words] = {}

    @property
    def size(self) -> int:
        return 8 * self.arena.used + self.bookkeeping + _BYTES_PER_LEVEL * self.levels

    @property
    def work(self) -> int:
        """Planning a level takes about as long as trying a hundred candidates."""
        return self.tried + 100 * self.levels

    def check(self) -> None:
        """Raise Stopped if time or memory has run out."""
        self.budget.check_time()
        self.budget.check_memory(self.size)
        _GARBAGE.note(self.size - self._noted)
        self._noted = self.size

    def column(self, type: Type, place: int) -> Words:
        """Test values for a variable: the given ones, or else ones that a lambda might be given."""
        if (type, place) not in self._columns:
            if place < len(self.types):
                values = [row[place] for row in self.inputs]
            else:
                values = self._invent(type, place)
            self._columns[type, place] = CODEC.encode(values, type, self.arena)
        return self._columns[type, place]

    def _invent(self, type: Type, place: int) -> list[Any]:
        chance = random.Random(f"{self._seed} {type} {place}")
        sampler = Sampler(chance, constants(self._library))
        width = max(len(self.inputs), _LEAST_WIDTH_UNDER_LAMBDA)
        values = []
        for index, turn in enumerate(chance.sample(range(width), width)):
            pieces = self._pieces[index % len(self.inputs)].get(type)
            from_input = pieces and turn % 3 != 0
            values.append(
                chance.choice(pieces or ())
                if from_input
                else sampler.value(type, turn // 3 if pieces else turn)
            )
        return values

    @cached_property
    def _pieces(self) -> list[Pool]:
        pools: list[Pool] = [defaultdict(list) for _ in self.inputs]
        for pool, row in zip(pools, self.inputs, strict=True):
            add_pieces(pool, row, self.types)
        return pools


class Scope:
    """Column k of a lambda's scope extends column k of the scope around it."""

    def __init__(self, memo: Memo, types: tuple[Type, ...]) -> None:
        self.memo = memo
        self.types = types
        self.width = len(memo.inputs)
        if len(types) > len(memo.types):
            self.width = max(self.width, _LEAST_WIDTH_UNDER_LAMBDA)

    def on(self, inputs: Sequence[Sequence[Any]]) -> Scope:
        """The same variables, with other values."""
        memo = Memo(self.types, inputs, None, 0, self.memo.budget)
        memo.max_length = max(memo.max_length, self.memo.max_length)
        return Scope(memo, self.types)

    @cached_property
    def every_column(self) -> Words:
        return np.arange(self.width)

    @cached_property
    def _environments(self) -> int:
        arena, environments = self.memo.arena, np.zeros(self.width, np.int64)
        for place, type in enumerate(self.types):
            values = self.memo.column(type, place)
            cells = np.empty((self.width, at.CELL_SIZE), np.int64)
            cells[:, 0], cells[:, 1] = values[self.every_column % len(values)], environments
            environments = put(arena, cells.ravel()) + at.CELL_SIZE * self.every_column
        return put(arena, environments)

    def run(
        self,
        kernel: str,
        nodes: Words,
        out: Words,
        fields: Mapping[int, int],
        work: int | None = None,
    ) -> array[int]:
        """Run a kernel on each node, with this scope's test inputs."""
        common = {
            at.LENGTH_LIMIT: self.memo.max_length,
            at.ENVIRONMENTS: self._environments,
            at.COLUMNS: self.width,
            at.NODES: address_of(nodes),
            at.WIDTH: nodes.shape[1],
            at.OUT: address_of(out),
        }
        work = len(nodes) * self.width if work is None else work
        work *= (self.memo.max_length // _LEAST_MAX_LENGTH) ** 2  # long lists take longer
        return run(kernel, len(nodes), {**common, **fields}, work, self.memo.budget.check_time)
