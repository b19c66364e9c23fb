"""Terms in compiled form, a row each, and what can be asked about their values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from primitives.values import FAIL
from synth.enumerator.native.hash_tables import number
from synth.enumerator.native.inputs import Columns
from synth.enumerator.native.layout import (
    ARGUMENT_SORT,
    COUNT_BITS,
    CacheJob,
    Choice,
    Node,
    ScanJob,
)
from synth.enumerator.native.machine import ANSWERS
from synth.enumerator.native.memory import MEMORY, Arena, Words, address_of, put, view
from synth.enumerator.native.operations import (
    CODEC,
    Operation,
    Relation,
    assemble,
    identity_on,
    on_variables,
)
from synth.enumerator.native.structs import Array
from synth.forks import cached
from synth.lang.core import lower
from synth.lang.terms import App, Term, Var, abstract
from synth.lang.types import INT, Type, arrow

Indices = Sequence[int] | NDArray[np.intp]

MOST_ROWS_CACHED = 2**21
_ROWS_AT_ONCE = 4096
_WORDS_AT_ONCE = 2**22  # pages that stay untouched cost nothing
_BYTES_PER_OBJECT = 80
_MOST_SUBTERMS = 2**15
_NO_NODES, _NO_WORDS = np.empty((0, Node.SIZE), np.int64), np.empty(0, np.int64)
_OPCODE, _CHILDREN = Node.opcode, Node.children


@frozen
class Decoded:
    """Rows as Python primitives take them: each distinct value is decoded once."""

    cells: Words
    """For each input and row, an index into `values` and `defined`."""
    values: NDArray[np.object_]
    defined: NDArray[np.bool_]


class Rows:
    """Terms of one type. Their values are worked out when asked for, unless they are cached."""

    def __init__(
        self,
        columns: Columns,
        type: Type,
        nodes: Words = _NO_NODES,
        fingerprints: Words = _NO_WORDS,
    ) -> None:
        self.columns = columns
        self.type = type
        self.size = len(nodes)
        self.fingerprints = fingerprints
        """For each row, one hash of its values on all the test inputs."""
        self._nodes = nodes
        self._address = address_of(nodes) if self.size else 0
        self.uses = 0
        """How many candidates that would read their cached values have been planned."""

    @classmethod
    def of_terms(cls, columns: Columns, type: Type, terms: Sequence[Term]) -> Self:
        """The terms' free variables are the arguments, the last of which is `Var(0)`."""
        space, identity = columns.workspace, identity_on(type)
        space.arena.keep(identity)
        nodes = np.zeros((len(terms), Node.SIZE + 1), np.int64)
        for row, term in zip(nodes, terms, strict=True):
            core = lower(abstract(term, len(space.types)), arrow(*space.types, type))
            row[Node.opcode], row[Node.children] = identity.opcode, assemble(core, (), space.arena)
        return cls(columns, type, nodes)

    @classmethod
    def join(cls, parts: Sequence[Rows]) -> Self:
        """The rows of some parts of one bank and type, in order, so that a scan is one call."""
        filled = [part for part in parts if part.size] or [parts[0]]
        nodes, fingerprints = filled[0]._nodes, filled[0].fingerprints
        if len(filled) > 1:
            fingerprints = np.concatenate([part.fingerprints for part in filled])
            width, start = max(part._nodes.shape[1] for part in filled), 0
            nodes = np.zeros((sum(part.size for part in filled), width), np.int64)
            for part in filled:
                nodes[start : start + part.size, : part._nodes.shape[1]] = part._nodes
                start += part.size
        return cls(parts[0].columns, parts[0].type, nodes, fingerprints)

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(self.columns, self.type, self._nodes[rows], self.fingerprints[rows])

    def without(self, heads: Collection[Operation]) -> Self:
        """The rows that have none of these operations outermost."""
        opcodes = {head.opcode for head in heads}
        kept = [each not in opcodes for each in self._nodes[:, Node.opcode].tolist()]
        return self[np.array(kept, bool)]

    @property
    def nbytes(self) -> int:
        return self._nodes.nbytes + self.fingerprints.nbytes

    @property
    def is_cached(self) -> bool:
        return self.choice.values != 0

    @cached
    def choice(self) -> Choice:
        """For candidates that take a child from these rows."""
        width, free = self._nodes.shape[1], self.columns.sorts
        return Choice.new(nodes=self._address, rows=self.size, width=width, free=free)

    def term(self, row: int) -> Term:
        """The last argument is `Var(0)`."""
        node = self._address + range(self.size)[row] * self._nodes.shape[1]
        space = self.columns.workspace
        if len(space.subterms) > _MOST_SUBTERMS:
            space.subterms.clear()
        return _term(node, (ARGUMENT_SORT,) * len(space.types), space.subterms)

    def values(self, rows: Indices | None = None) -> list[list[Any]]:
        """Each row's value on each input."""
        runs = _evaluate(self.columns, self._chosen(rows))
        return [CODEC.decode(row, self.type) for _, words in runs for row in words.tolist()]

    def are_total(self) -> NDArray[np.bool_]:
        """Whether each row is defined on every input, of which there must be fewer than 64."""
        assert self.columns.width < 1 << COUNT_BITS
        return np.asarray(self.fingerprints % (1 << COUNT_BITS) == self.columns.width)

    def arguments_used(self) -> NDArray[np.uint8]:
        """How many of the arguments each row mentions."""
        found = np.zeros(self.size, np.int64)
        job = ScanJob.new(results=address_of(found))
        self.columns.run("find_arguments", job, self._nodes, self.size, self.size // 4)
        return np.bitwise_count(found)

    def hashes(self, columns: Columns | None = None, rows: Indices | None = None) -> Words:
        """A word for each row and input: the bank's, or others. Equal values have equal words."""
        if columns is None:
            return _scan(self.columns, self._chosen(rows), ScanJob.new())
        return _scan(columns, self._chosen(rows), ScanJob.new(stale=-1))

    def measure(
        self,
        function: Callable[[Any, Any], int],
        wanted: Sequence[Any],
        wanted_type: Type,
        columns: Indices | None = None,
        rows: Indices | None = None,
    ) -> Words:
        """`function(value, wanted[k])` for each row, on each `columns[k]`; or FAILED."""
        job = self._relating(function, wanted, wanted_type, space := Arena())
        return _scan(self.columns, self._chosen(rows), job, columns, space)

    def select(
        self,
        relation: Callable[[Any, Any], bool],
        wanted: Sequence[Any],
        wanted_type: Type,
        columns: Indices | None = None,
    ) -> NDArray[np.intp]:
        """The rows where `relation(value, wanted[k])` holds on every `columns[k]`."""
        job = self._relating(relation, wanted, wanted_type, space := Arena())
        job.all_must_hold = 1
        return np.flatnonzero(_scan(self.columns, self._nodes, job, columns, space))

    @cached
    def decoded(self) -> Decoded:
        cells = _scan(self.columns, self._nodes, ScanJob.new(exact=1))
        firsts = number(cells.ravel())
        values = np.empty(len(firsts), object)
        for start, words in _evaluate(self.columns, self._nodes):
            first = start * self.columns.width
            low, high = firsts.searchsorted([first, first + words.size])
            decoded = CODEC.decode(words.ravel()[firsts[low:high] - first].tolist(), self.type)
            values[low:high] = np.fromiter(decoded, object)
        self.columns.workspace.bookkeeping += cells.nbytes + _BYTES_PER_OBJECT * len(values)
        return Decoded(cells.T.copy(), values, np.array([value is not FAIL for value in values]))

    def cache_values(self, room: int) -> None:
        """Keep the rows' values if they fit in so many words, for the terms built on them."""
        if values := _store_values(self.columns, self._nodes, self.columns.workspace.arena, room):
            self._nodes[:, Node.step] = self.size  # first: it counts only once there are values
            self._nodes[:, Node.values] = np.arange(values, values + self.size)
            self.choice.values = Array(values)

    def _chosen(self, rows: Indices | None) -> Words:
        return self._nodes if rows is None else self._nodes[np.asarray(rows, np.intp)]

    def _relating(
        self, function: Callable[..., Any], wanted: Sequence[Any], type: Type, space: Arena
    ) -> ScanJob:
        call, owner = _call_node(function, self.type, type)
        space.keep(owner)
        return ScanJob.new(relation=call, wanted=put(space, CODEC.encode(wanted, type, space)))


def hashes_of(columns: Columns, values: Sequence[Any], type: Type) -> Words:
    """A word for each value, as `Rows.hashes` would give for it."""
    space = Arena()
    node = Node.words(values=put(space, CODEC.encode(values, type, space)), step=1)  # no opcode
    return _scan(columns, np.array([node]), ScanJob.new(), range(len(values)), space).ravel()


def _scan(
    columns: Columns, nodes: Words, job: ScanJob, chosen: Indices | None = None, _: object = None
) -> Words:
    """The last argument only keeps alive what the job refers to."""
    chosen = columns.every if chosen is None else np.array(chosen, np.int64)
    results = np.zeros((len(nodes), 1 if job.all_must_hold else len(chosen)), np.int64)
    if not len(chosen):
        return results + 1
    if len(nodes):
        job.chosen, job.columns = Array(address_of(chosen)), len(chosen)
        job.results = Array(address_of(results))
        columns.run("scan", job, nodes, len(nodes), results.size)
    return results


def _evaluate(columns: Columns, nodes: Words) -> Iterator[tuple[int, Words]]:
    """Runs of rows: where each starts, and its values, which last until the next is asked for."""
    start, rows, room = 0, _ROWS_AT_ONCE, _WORDS_AT_ONCE
    while start < len(nodes):
        space, batch = Arena(), nodes[start : start + rows]
        if values := _store_values(columns, batch, space, room):
            yield start, view(values, len(batch) * columns.width).reshape(-1, len(batch)).T
            start += len(batch)
        elif len(batch) > 1:
            rows = len(batch) // 8 + (len(batch) < 8)
        else:
            room *= 8


def _store_values(columns: Columns, nodes: Words, space: Arena, room: int) -> int:
    """The address of the nodes' values, input by input; 0 if what they hold needs more `room`."""
    cells = len(nodes) * columns.width
    start, used = space.reserve(cells + room), 0
    job = CacheJob.new(
        rows=len(nodes),
        mask=(2 << len(nodes).bit_length()) - 1,
        values=start,
        heap=start + cells,
        heap_end=start + cells + room,
    )
    try:
        columns.run("cache_values", job, nodes, columns.width, cells)
        used = job.heap - start if job.heap <= job.heap_end else 0
    finally:
        space.release(cells + room - used)
    return start if used else 0


@lru_cache(maxsize=1024)
def _call_node(function: Callable[..., Any], left: Type, right: Type) -> tuple[int, Arena]:
    space = Arena()
    return on_variables(Relation(function, arrow(left, right, INT)), space), space


def _term(node: int, sorts: tuple[int, ...], known: dict[tuple[int, ...], Term]) -> Term:
    """`sorts` are those of the variables in scope, innermost first."""
    operation = ANSWERS[MEMORY[node + _OPCODE]]
    term: Term = operation.term
    if isinstance(term, Var):
        term = Var([i for i, sort in enumerate(sorts) if sort == operation.sort][term.index])
    for child, bound in enumerate(operation.binder_sorts, node + _CHILDREN):
        inner = bound[::-1] + sorts
        if (body := known.get(key := (MEMORY[child], *inner))) is None:
            body = known[key] = _term(key[0], inner, known)
        term = App(term, abstract(body, len(bound)) if bound else body)
    return term
