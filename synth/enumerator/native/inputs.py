"""Test inputs as compiled code takes them. Input k is called column k."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from synth.enumerator.native import layout as at
from synth.enumerator.native.layout import Binding, Job
from synth.enumerator.native.machine import run
from synth.enumerator.native.memory import Arena, Words, address_of, put
from synth.enumerator.native.operations import CODEC
from synth.enumerator.native.sorts import bits_of, sort_of
from synth.enumerator.native.structs import Array
from synth.forks import cached
from synth.lang.terms import Term
from synth.lang.types import Type

_LEAST_MAX_LENGTH = 256
_SEQUENCES = (str, list, tuple)


class Workspace:
    """The memory of one search, and the test values of its variables."""

    def __init__(
        self,
        types: Sequence[Type],
        inputs: Sequence[Sequence[Any]],
        check_time: Callable[[], None],
        sample: Callable[[Type, int], Sequence[Any]] = lambda type, index: (),
    ) -> None:
        """An input has an argument of each type. `sample` gives a lambda's variable its values."""
        self.types = tuple(types)
        self.inputs = list(inputs) if types else [()] * max(len(inputs), 1)
        self.check_time = check_time
        self.arena = Arena()
        self.bookkeeping = 0
        """Bytes in use outside the arena."""
        longest = max([_length(value) for row in inputs for value in row], default=0)
        self.max_length = min(max(_LEAST_MAX_LENGTH, 4 * longest), at.LONGEST)
        """A longer list is a failure."""
        self.subterms: dict[tuple[int, ...], Term] = {}
        """Some that were read lately, by their node and the sorts of the variables around it."""
        self._sample = sample
        self._environments: dict[tuple[tuple[tuple[Type, int], ...], int], Words] = {}
        self._samples: dict[tuple[Type, int], Words] = {}

    @property
    def nbytes(self) -> int:
        return 8 * self.arena.used + self.bookkeeping

    @cached
    def _arguments(self) -> list[Words]:
        return [
            CODEC.encode([row[place] for row in self.inputs], type, self.arena)
            for place, type in enumerate(self.types)
        ]

    def _environments_of(self, bound: tuple[tuple[Type, int], ...], width: int) -> Words:
        """For each column: the arguments, and within them each variable, by its type and index."""
        if (found := self._environments.get((bound, width))) is not None:
            return found
        if bound:
            if (variable := bound[-1]) not in self._samples:
                values = self._sample(*variable)
                self._samples[variable] = CODEC.encode(values, variable[0], self.arena)
            outer = self._environments_of(bound[:-1], width)
            found = self._bind(outer, self._samples[variable], sort_of(variable[0]))
        else:
            found = np.zeros(width, np.int64)
            for words in self._arguments:
                found = self._bind(found, words, at.ARGUMENT_SORT)
        self._environments[bound, width] = found
        return found

    def _bind(self, environments: Words, values: Words, sort: int) -> Words:
        columns = np.arange(len(environments))
        bindings = np.empty((len(columns), Binding.SIZE), np.int64)
        bindings[:, Binding.value] = values[columns % len(values)]
        bindings[:, Binding.rest], bindings[:, Binding.sort] = environments, sort
        return put(self.arena, bindings.ravel()) + Binding.SIZE * columns


def _length(value: Any) -> int:
    """Of the longest list in it, or the length that would allow its nested lists their total."""
    lengths, pending = [0], [value]
    while pending:
        if isinstance(part := pending.pop(), _SEQUENCES):
            lengths.append(len(part))
            nested = isinstance(part, list) and part and isinstance(part[0], _SEQUENCES)
            pending += part if nested or isinstance(part, tuple) else ()
    return max(max(lengths), sum(lengths) // at.WEIGHT_PER_LENGTH)


class Columns:
    """`width` test inputs for the arguments and for some variables that lambdas bind.

    A variable has the same value in column k wherever it occurs, so a term's cached values hold in
    any term that is built on it.
    """

    def __init__(
        self, workspace: Workspace, width: int, counts: tuple[tuple[Type, int], ...] = ()
    ) -> None:
        """`counts` says how many variables there are of each type."""
        self.workspace = workspace
        self.width = width
        self.sorts = 1 | bits_of([type for type, _ in counts])
        """The set of the variables' sorts."""
        self._counts = counts

    def on(self, inputs: Sequence[Sequence[Any]]) -> Columns:
        """The arguments alone, with other values."""
        other = Workspace(self.workspace.types, inputs, self.workspace.check_time)
        other.max_length = max(other.max_length, self.workspace.max_length)
        return Columns(other, len(other.inputs))

    @cached
    def every(self) -> Words:
        return np.arange(self.width)

    @cached
    def _environments(self) -> Array[Binding]:
        bound = [(type, index) for type, count in self._counts for index in reversed(range(count))]
        return Array(address_of(self.workspace._environments_of(tuple(bound), self.width)))

    def run(self, kernel: str, job: Job, nodes: Words, count: int, work: int) -> None:
        """Run a kernel `count` times on some nodes. `work` is about how many values it computes."""
        longest = job.max_length = self.workspace.max_length
        job.environments, job.columns = self._environments, job.columns or self.width
        job.nodes, job.width = address_of(nodes), nodes.shape[1]
        work *= (longest // _LEAST_MAX_LENGTH) ** 2  # long lists take longer
        run(kernel, job, count, work, self.workspace.check_time)
