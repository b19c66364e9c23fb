"""A scope: the variables that terms may use, and their values on each test input."""

from __future__ import annotations

import random
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from synth.enumerator.budget import Budget
from synth.enumerator.garbage import GARBAGE
from synth.enumerator.native import layout as at
from synth.enumerator.native.machine import run
from synth.enumerator.native.memory import Arena, Words, address_of, put
from synth.enumerator.native.operations import CODEC
from synth.enumerator.native.sorts import bits_of, sort_of
from synth.enumerator.needs import Needs, needs_of
from synth.enumerator.probes import Pool, Sampler, add_pieces, constants
from synth.forks import cached
from synth.lang.types import Type
from synth.library import Library

_LEAST_WIDTH_UNDER_LAMBDA = 32
_LEAST_MAX_LENGTH = 256
_BYTES_PER_LEVEL = 2000
_SEQUENCES = (str, list, tuple)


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
        self.full_width = max(len(self.inputs), _LEAST_WIDTH_UNDER_LAMBDA)
        self.budget = budget
        self.arena = Arena()
        self.tried = 0
        self.levels = 0
        self.bookkeeping = 0
        """Bytes in use outside the arena."""
        longest = max([_length(value) for row in inputs for value in row], default=0)
        self.max_length = min(max(_LEAST_MAX_LENGTH, 4 * longest), at.LONGEST)
        self._library = library
        self._seed = seed
        self._noted = 0
        GARBAGE.collect_if_due()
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
        GARBAGE.note(self.size - self._noted)
        self._noted = self.size

    @cached
    def arguments(self) -> list[Words]:
        return [
            CODEC.encode([row[place] for row in self.inputs], type, self.arena)
            for place, type in enumerate(self.types)
        ]

    def column(self, type: Type, index: int) -> Words:
        """Test values for a lambda's variable: ones that it might be given."""
        if (type, index) not in self._columns:
            self._columns[type, index] = CODEC.encode(self._invent(type, index), type, self.arena)
        return self._columns[type, index]

    def _invent(self, type: Type, place: int) -> list[Any]:
        chance = random.Random(f"{self._seed} {type} {place}")
        sampler = Sampler(chance, constants(self._library))
        values = []
        for index, turn in enumerate(chance.sample(range(self.full_width), self.full_width)):
            pieces = self._pieces[index % len(self.inputs)].get(type)
            from_input = pieces and turn % 3 != 0
            values.append(
                chance.choice(pieces or ())
                if from_input
                else sampler.value(type, turn // 3 if pieces else turn)
            )
        return values

    @cached
    def _pieces(self) -> list[Pool]:
        pools: list[Pool] = [defaultdict(list) for _ in self.inputs]
        for pool, row in zip(pools, self.inputs, strict=True):
            add_pieces(pool, row, self.types)
        return pools


def _length(value: Any) -> int:
    """Of the longest list in it, or the length that would allow its nested lists their total."""
    lengths, pending = [0], [value]
    while pending:
        if isinstance(part := pending.pop(), _SEQUENCES):
            lengths.append(len(part))
            nested = isinstance(part, list) and part and isinstance(part[0], _SEQUENCES)
            pending += part if nested or isinstance(part, tuple) else ()
    return max(max(lengths), sum(lengths) // at.WEIGHT_PER_LENGTH)


class Scope:
    """Column k has the same values in every scope, so a row's values hold wherever it is used."""

    def __init__(self, memo: Memo, needs: Needs, under_lambda: bool) -> None:
        self.memo = memo
        self.needs = needs
        self.width = memo.full_width if under_lambda else len(memo.inputs)
        self.mentions = 1 | bits_of(type for type, _ in needs.counts)

    def on(self, inputs: Sequence[Sequence[Any]]) -> Scope:
        """The arguments, with other values."""
        memo = Memo(self.memo.types, inputs, None, 0, self.memo.budget)
        memo.max_length = max(memo.max_length, self.memo.max_length)
        return Scope(memo, needs_of(()), under_lambda=False)

    @cached
    def every_column(self) -> Words:
        return np.arange(self.width)

    @cached
    def _environments(self) -> int:
        memo, environments = self.memo, np.zeros(self.width, np.int64)
        variables = [(values, at.ARGUMENT_SORT) for values in memo.arguments] + [
            (memo.column(type, index), sort_of(type))
            for type, count in self.needs.counts
            for index in reversed(range(count))
        ]
        for values, sort in variables:
            cells = np.empty((self.width, at.CELL_SIZE), np.int64)
            cells[:, at.CELL_VALUE] = values[self.every_column % len(values)]
            cells[:, at.CELL_REST], cells[:, at.CELL_SORT] = environments, sort
            environments = put(memo.arena, cells.ravel()) + at.CELL_SIZE * self.every_column
        return put(memo.arena, environments)

    def run(
        self,
        kernel: str,
        nodes: Words,
        out: Words,
        fields: Mapping[int, int],
        work: int | None = None,
        count: int | None = None,
    ) -> array[int]:
        """Run a kernel on each node, or `count` times, with this scope's test inputs."""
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
        return run(
            kernel, count or len(nodes), {**common, **fields}, work, self.memo.budget.check_time
        )
