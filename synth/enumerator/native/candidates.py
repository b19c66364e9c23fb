"""Running the candidates of one level, and keeping those whose behaviour is new."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from math import ceil

import numpy as np

from synth.enumerator.native.hash_tables import FingerprintSet
from synth.enumerator.native.inputs import Columns
from synth.enumerator.native.layout import UNREAD, Choice, FingerprintJob, Node, Span
from synth.enumerator.native.machine import THREADS
from synth.enumerator.native.memory import Words, address_of, put
from synth.enumerator.native.operations import Operation
from synth.enumerator.native.python_calls import compute
from synth.enumerator.native.rows import Rows
from synth.lang.types import Type

Block = tuple[Operation, Sequence[Rows], int]
"""The candidates that apply an operation to any row of each child, and their number."""

_LEAST_TASKS = 12  # for the threads to share; one is an input, and some of a batch's candidates
_LAST = 2**61  # no search will ever get this far, and the kernels' counters would overflow
_NO_CHOICE = Choice.words(rows=1, values=UNREAD)
_salts = count()


def reads(operation: Operation, position: int, child: Rows) -> bool:
    """Whether the kernels take a child's cached values: a lambda may give it other variables."""
    return not (operation.in_batches or child.columns.sorts & operation.rebinds[position])


class Candidates:
    """They are numbered block by block. Within a block, the last child changes fastest."""

    def __init__(self, columns: Columns, type: Type, blocks: Sequence[Block]) -> None:
        self._columns = columns
        self._type = type
        self._span_count = len(blocks)
        self._in_python: list[tuple[int, Block]] = []
        arity = max([len(children) for _, children, _ in blocks]) or 1
        self._width = Node.SIZE + arity
        columns.workspace.arena.keep({operation for operation, _, _ in blocks})
        words: list[int] = []  # Spans and Choices, field by field: `Struct.words` is too slow here
        start = 0
        for block in blocks:
            operation, children, size = block
            if operation.in_batches:
                self._in_python.append((start, block))
            end = start + size if start + size < _LAST else _LAST
            words += start, end, operation.opcode
            for position, child in enumerate(children):
                values = child._values if reads(operation, position, child) else UNREAD
                words += child._address, child.size, child._nodes.shape[1], values
            words += _NO_CHOICE * (arity - len(children))
            start = end
        self.count = start
        self._spans = np.array(words, np.int64).reshape(-1, Span.SIZE + arity * Choice.SIZE)

    def new_rows(self, first: int, count: int, seen: FingerprintSet) -> Rows:
        """Of `count` candidates, those that `seen` lacked. It has them afterwards."""
        nodes, width = np.zeros((count, self._width), np.int64), self._columns.width
        sums = np.zeros((THREADS, count), np.int64)
        job = FingerprintJob.new(
            spans=address_of(self._spans),
            span_count=self._span_count,
            first=first,
            candidates=count,
            free=self._columns.sorts,
            salt=next(_salts),
            sums=address_of(sums),
        )
        self._columns.run("write_node", job, nodes, count, count // 4)
        computed = self._compute_in_python(nodes, first) if self._in_python else None
        tasks = ceil(_LEAST_TASKS / width) * width
        job.next = job.threads = 0
        self._columns.run("fingerprint", job, nodes, tasks, count * width)
        fingerprints = sums[0] if job.threads == 1 else sums.sum(axis=0)
        kept = seen.admit(fingerprints, nodes)
        if computed is not None:
            self._keep_values(nodes[:kept], computed)
        return Rows(self._columns, self._type, nodes[:kept].copy(), fingerprints[:kept].copy())

    def _compute_in_python(self, nodes: Words, first: int) -> Words:
        """Cache the values of the nodes that have a Python primitive outermost, in a new array."""
        computed = np.empty((self._columns.width, len(nodes)), np.int64)
        for start, (operation, children, size) in self._in_python:
            low, high = max(start - first, 0), min(start - first + size, len(nodes))
            if low < high:
                rows = np.arange(low, high)
                chosen = rows + (first - start)
                computed[:, low:high] = compute(
                    operation, children, chosen, self._columns.workspace
                )
                nodes[low:high, Node.values] = address_of(computed) + rows
                nodes[low:high, Node.step] = len(nodes)
        return computed

    def _keep_values(self, nodes: Words, computed: Words) -> None:
        rows = np.flatnonzero(nodes[:, Node.values])
        values = computed.take(nodes[rows, Node.values] - address_of(computed), axis=1)
        start = put(self._columns.workspace.arena, values.ravel())
        nodes[rows, Node.values], nodes[rows, Node.step] = start + np.arange(len(rows)), len(rows)
