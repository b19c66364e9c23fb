"""Running the candidates of one level, and keeping those whose behaviour is new."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import ceil

import numpy as np

from synth.enumerator.native.hash_tables import FingerprintSet
from synth.enumerator.native.inputs import Columns
from synth.enumerator.native.layout import FingerprintJob, Node, Span
from synth.enumerator.native.machine import THREADS
from synth.enumerator.native.memory import Words, address_of, put
from synth.enumerator.native.operations import Operation
from synth.enumerator.native.python_calls import compute
from synth.enumerator.native.rows import Rows
from synth.enumerator.native.structs import Array
from synth.lang.types import Type

Blocks = Sequence[tuple[Operation, Sequence[Sequence[Rows]]]]
"""Operations, each with its choices of children. A block applies it to any row of each child."""

_LEAST_TASKS = 12  # for the threads to share; one is an input, and some of a batch's candidates
_LAST = 2**61  # no search will ever get this far, and the kernels' counters would overflow
_USES_TO_CACHE = 2  # for each row; rows that are used once are evaluated as they are needed


class Candidates:
    """They are numbered block by block. Within a block, the last child changes fastest."""

    def __init__(self, columns: Columns, type: Type, blocks: Blocks) -> None:
        self._columns = columns
        self._type = type
        self._in_python: list[tuple[int, int, Operation, Sequence[Rows]]] = []
        self.worth_caching: list[Rows] = []
        """The children that, with these candidates, have come to be used often enough."""
        arity = max([len(operation.parameters) for operation, _ in blocks])
        self._width = Node.SIZE + arity
        columns.workspace.arena.keep([operation for operation, _ in blocks])
        words: list[int] = []  # Spans, field by field: `Struct.words` is too slow here
        start = 0
        for operation, choices in blocks:
            opcode, in_batches = operation.opcode, operation.in_batches
            padding = [0] * (arity - len(operation.parameters))
            for children in choices:
                size = 1
                for child in children:
                    size *= child.size
                end = start + size if start + size < _LAST else _LAST
                words += start, end, opcode, in_batches
                for position, child in enumerate(children):
                    words.append(child.choice)
                    if child.uses < _USES_TO_CACHE * child.size and not in_batches:
                        self._use(child, size, operation.rebinds[position])
                words += padding
                if in_batches:
                    self._in_python.append((start, end, operation, children))
                start = end
        self.count = start
        self._spans = array("q", words)

    def _use(self, child: Rows, times: int, rebound: int) -> None:
        if not child.columns.sorts & rebound:  # or else a lambda gives its variables other values
            child.uses += times
            if child.uses >= _USES_TO_CACHE * child.size:
                self.worth_caching.append(child)

    def new_rows(self, first: int, count: int, seen: FingerprintSet) -> Rows:
        """Of `count` candidates, those that `seen` lacked. It has them afterwards."""
        nodes, width = np.zeros((count, self._width), np.int64), self._columns.width
        sums = np.zeros(THREADS * count, np.int64)
        job = FingerprintJob.new(
            spans=self._spans.buffer_info()[0] >> 3,
            span_count=len(self._spans) // (Span.SIZE + self._width - Node.SIZE),
            first=first,
            candidates=count,
            free=self._columns.sorts,
            sums=address_of(sums),
        )
        if self._in_python:
            computed = self._compute_in_python(first, count)
            job.computed = Array(address_of(computed))
        tasks = ceil(_LEAST_TASKS / width) * width
        self._columns.run("fingerprint", job, nodes, tasks, count * width)
        job.shares, job.next = job.threads, 0
        kept = seen.extend("keep_new", job, count)
        if self._in_python:
            self._keep_values(nodes[:kept], computed)
        return Rows(self._columns, self._type, nodes[:kept].copy(), sums[:kept].copy())

    def _compute_in_python(self, first: int, count: int) -> Words:
        """The values, input by input, of the candidates that have a Python primitive outermost."""
        computed = np.empty((self._columns.width, count), np.int64)
        for start, end, operation, children in self._in_python:
            low, high = max(start - first, 0), min(end - first, count)
            if low < high:
                chosen = np.arange(low, high) + (first - start)
                computed[:, low:high] = compute(
                    operation, children, chosen, self._columns.workspace
                )
        return computed

    def _keep_values(self, nodes: Words, computed: Words) -> None:
        rows = np.flatnonzero(nodes[:, Node.values])
        values = computed.take(nodes[rows, Node.values] - address_of(computed), axis=1)
        start = put(self._columns.workspace.arena, values.ravel())
        nodes[rows, Node.values], nodes[rows, Node.step] = start + np.arange(len(rows)), len(rows)
