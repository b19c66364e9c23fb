"""What all the parts of one bank share: its test inputs, its memory and its limits."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from synth.enumerator.budget import Budget
from synth.enumerator.free_variables import FreeVariables
from synth.enumerator.garbage import GARBAGE
from synth.enumerator.native.inputs import Columns, Workspace
from synth.enumerator.probes import Pool, Sampler, add_pieces, constants
from synth.forks import cached
from synth.lang.types import Type, is_list, parts
from synth.library import Library

_LEAST_WIDTH_UNDER_LAMBDA = 32
_BYTES_PER_LEVEL = 2000


class Memo(Workspace):
    def __init__(
        self,
        types: Sequence[Type],
        inputs: Sequence[Sequence[Any]],
        library: Library,
        seed: int,
        budget: Budget,
    ) -> None:
        super().__init__(types, inputs, lambda: self.budget.check_time(), self._test_values)
        self.full_width = max(len(self.inputs), _LEAST_WIDTH_UNDER_LAMBDA)
        """The number of test inputs under a lambda."""
        self.budget = budget
        self.tried = 0
        """Candidates, in all."""
        self.levels = 0
        self._library = library
        self._seed = seed
        self._noted = 0
        GARBAGE.collect_if_due()

    @property
    def size(self) -> int:
        """About how many bytes the bank takes."""
        return self.nbytes + _BYTES_PER_LEVEL * self.levels

    @property
    def work(self) -> int:
        """In candidates. Planning a level takes about as long as trying a hundred."""
        return self.tried + 100 * self.levels

    def check(self) -> None:
        """Raise Stopped if time or memory has run out."""
        self.budget.check_time()
        self.budget.check_memory(size := self.size)
        GARBAGE.note(size - self._noted)
        self._noted = size

    def columns(self, free: FreeVariables, under_lambda: bool) -> Columns:
        return Columns(self, self.full_width if under_lambda else len(self.inputs), free.counts)

    def _test_values(self, type: Type, index: int) -> list[Any]:
        """For a lambda's variable: values that it might be given, mostly pieces of the inputs."""
        chance = random.Random(f"{self._seed} {type} {index}")
        sampler = Sampler(chance, self._constants)
        values = []
        # Lists of lists or of records are slow to make, so these are as short as inner ones.
        depth = int(is_list(type) and len([*parts(type)]) > 3)
        for column, turn in enumerate(chance.sample(range(self.full_width), self.full_width)):
            pieces = self._pieces[column % len(self.inputs)].get(type)
            from_input = pieces and turn % 3 != 0
            values.append(
                chance.choice(pieces or ())
                if from_input
                else sampler.value(type, turn // 3 if pieces else turn, depth)
            )
        return values

    @cached
    def _constants(self) -> Pool:
        return constants(self._library.components)

    @cached
    def _pieces(self) -> list[Pool]:
        pools: list[Pool] = [defaultdict(list) for _ in self.inputs]
        for pool, row in zip(pools, self.inputs, strict=True):
            add_pieces(pool, row, self.types)
        return pools
