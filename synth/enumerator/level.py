"""A level: the terms of one type and cost whose behaviour no cheaper term has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from primitives.values import FAIL
from synth.enumerator.native import layout as at
from synth.enumerator.native.machine import ANSWERS
from synth.enumerator.native.memory import MEMORY, Arena, Words, address_of, put, view
from synth.enumerator.native.operations import CODEC, Relation, on_variables
from synth.enumerator.scope import Scope
from synth.enumerator.seen import number
from synth.forks import cached
from synth.lang.terms import App, Term, Var, abstract
from synth.lang.types import INT, Type, arrow

Indices = Sequence[int] | NDArray[np.intp]

MOST_ROWS_REMEMBERED = 2**21
_ROWS_AT_ONCE = 4096
_WORDS_AT_ONCE = 2**22  # pages that stay untouched cost nothing
_BYTES_PER_OBJECT = 80


@frozen
class Operands:
    """A level as Python primitives take it: each distinct value is decoded once."""

    cells: Words
    """For each input and row, an index into `values` and `defined`."""
    values: NDArray[np.object_]
    defined: NDArray[np.bool_]


class Level:
    """Rows of nodes. A row's values are worked out from its children's, unless it is remembered."""

    def __init__(self, scope: Scope, type: Type, nodes: Words, prints: Words) -> None:
        self.scope = scope
        self.type = type
        self.nodes = nodes
        self.prints = prints
        self.size = len(nodes)
        self.address = address_of(nodes) if self.size else 0
        self.solid: Level | None = None
        """If it has hollow rows, such as `[]`: the others."""
        self.uses = 0
        """How many candidates have been planned on its rows."""
        self.remembered = 0
        """The address of its rows' values, input by input, if it keeps them."""

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, rows: slice) -> Level:
        return Level(self.scope, self.type, self.nodes[rows], self.prints[rows])

    @staticmethod
    def join(levels: Sequence[Level]) -> Level:
        """The rows of some levels of one bank and type, in order, so that a scan is one call."""
        filled = [level.nodes for level in levels if level.size] or [levels[0].nodes]
        nodes = np.zeros((sum(map(len, filled)), max(each.shape[1] for each in filled)), np.int64)
        start = 0
        for each in filled:
            nodes[start : start + len(each), : each.shape[1]] = each
            start += len(each)
        return Level(levels[0].scope, levels[0].type, nodes, np.zeros(0, np.int64))

    @property
    def nbytes(self) -> int:
        return self.nodes.nbytes

    def rows_for(self, solid: bool) -> Level:
        return self.solid if solid and self.solid is not None else self

    def term(self, index: int) -> Term:
        """The last argument is `Var(0)`."""
        node = self.address + range(self.size)[index] * self.nodes.shape[1]
        return _term(node, (at.ARGUMENT_SORT,) * len(self.scope.memo.types))

    def values(self, indices: Indices | None = None) -> list[list[Any]]:
        """Each row's value on each input."""
        return evaluate_rows(self.scope, self._rows(indices), self.type)

    def hashes(
        self, inputs: Sequence[Sequence[Any]] | None = None, rows: Indices | None = None
    ) -> Words:
        """A word for each row and input: the bank's, or others. Equal values have equal words."""
        if inputs is None:
            return _scan(self.scope, self._rows(rows), {})
        return _scan(self.scope.on(inputs), self._rows(rows), {at.NEW_INPUTS: -1})

    def measure(
        self,
        function: Callable[[Any, Any], int],
        wanted: Sequence[Any],
        wanted_type: Type,
        columns: Indices | None = None,
        rows: Indices | None = None,
    ) -> Words:
        """`function(value, wanted[k])` for each row, on each `columns[k]`; or FAILED."""
        space = Arena()
        call = self._call(function, wanted, wanted_type, space)
        return _scan(self.scope, self._rows(rows), call, columns)

    def select(
        self,
        relation: Callable[[Any, Any], bool],
        wanted: Sequence[Any],
        wanted_type: Type,
        columns: Indices | None = None,
    ) -> NDArray[np.intp]:
        """The rows where `relation(value, wanted[k])` holds on every `columns[k]`."""
        space = Arena()
        call = self._call(relation, wanted, wanted_type, space) | {at.ALL_MUST_HOLD: 1}
        return np.flatnonzero(_scan(self.scope, self.nodes, call, columns))

    @cached
    def operands(self) -> Operands:
        cells = _scan(self.scope, self.nodes, {at.EXACT: 1})
        firsts = number(cells.ravel())
        values = np.empty(len(firsts), object)
        for start, words in _words(self.scope, self.nodes):
            first = start * self.scope.width
            low, high = firsts.searchsorted([first, first + words.size])
            decoded = CODEC.decode(words.ravel()[firsts[low:high] - first].tolist(), self.type)
            values[low:high] = np.fromiter(decoded, object)
        self.scope.memo.bookkeeping += cells.nbytes + _BYTES_PER_OBJECT * len(values)
        return Operands(cells.T.copy(), values, np.array([value is not FAIL for value in values]))

    def remember(self, room: int) -> None:
        """Keep the rows' values if they fit in so many words, for the terms built on them."""
        if values := _remember(self.scope, self.nodes, self.scope.memo.arena, room):
            places = np.full((self.size, 2), self.size)
            places[:, 0] = np.arange(values, values + self.size)
            self.nodes[:, at.VALUES : at.STEP + 1] = places  # together, so Ctrl-C cannot part them
            self.remembered = values

    def _rows(self, indices: Indices | None) -> Words:
        return self.nodes if indices is None else self.nodes[np.asarray(indices, np.intp)]

    def _call(
        self, function: Callable[..., Any], wanted: Sequence[Any], type: Type, space: Arena
    ) -> dict[int, int]:
        call, owner = _call_node(function, self.type, type)
        space.keep(owner)
        return {at.FUNCTION: call, at.WANTED: put(space, CODEC.encode(wanted, type, space))}


def _scan(
    scope: Scope, nodes: Words, fields: dict[int, int], columns: Indices | None = None
) -> Words:
    chosen = scope.every_column if columns is None else np.array(columns, np.int64)
    out = np.zeros((len(nodes), 1 if at.ALL_MUST_HOLD in fields else len(chosen)), np.int64)
    if len(nodes):
        fields |= {at.CHOSEN: address_of(chosen), at.COLUMNS: len(chosen)}
        scope.run("scan", nodes, out, fields, out.size)
    return out


def evaluate_rows(scope: Scope, nodes: Words, type: Type) -> list[list[Any]]:
    return [CODEC.decode(row, type) for _, words in _words(scope, nodes) for row in words.tolist()]


def _words(scope: Scope, nodes: Words) -> Iterator[tuple[int, Words]]:
    """Runs of rows: where each starts, and its values, which last until the next is asked for."""
    start, rows, room = 0, _ROWS_AT_ONCE, _WORDS_AT_ONCE
    while start < len(nodes):
        space, batch = Arena(), nodes[start : start + rows]
        if values := _remember(scope, batch, space, room):
            yield start, view(values, len(batch) * scope.width).reshape(-1, len(batch)).T
            start += len(batch)
        elif len(batch) > 1:
            rows = len(batch) // 8 + (len(batch) < 8)
        else:
            room *= 8


def hashes_of(scope: Scope, values: Sequence[Any], type: Type) -> Words:
    space = Arena()
    node = np.zeros((1, at.CHILDREN), np.int64)  # it has values, so it needs no operation
    node[0, at.VALUES], node[0, at.STEP] = put(space, CODEC.encode(values, type, space)), 1
    return _scan(scope, node, {}, range(len(values))).ravel()


def _remember(scope: Scope, nodes: Words, space: Arena, room: int) -> int:
    """The address of the rows' values, input by input; 0 if what they hold needs more `room`."""
    cells = len(nodes) * scope.width
    start, used = space.reserve(cells + room), 0
    fields = {
        at.CANDIDATES: len(nodes),
        at.TABLE_MASK: (2 << len(nodes).bit_length()) - 1,
        at.HEAP: start + cells,
        at.HEAP_END: start + cells + room,
    }
    try:
        job = scope.run("remember", nodes, view(start, cells), fields, count=scope.width)
        used = job[at.HEAP] - start if job[at.HEAP] <= job[at.HEAP_END] else 0
    finally:
        space.release(cells + room - used)
    return start if used else 0


@lru_cache(maxsize=1024)
def _call_node(function: Callable[..., Any], left: Type, right: Type) -> tuple[int, Arena]:
    space = Arena()
    return on_variables(Relation(function, arrow(left, right, INT)), space), space


def _term(node: int, sorts: tuple[int, ...]) -> Term:
    """`sorts` are those of the variables in scope, innermost first."""
    operation = ANSWERS[MEMORY[node + at.OPERATION]]
    term: Term = operation.term
    if isinstance(term, Var):
        term = Var([i for i, sort in enumerate(sorts) if sort == operation.sort][term.index])
    for child, bound in enumerate(operation.binder_sorts, node + at.CHILDREN):
        term = App(term, abstract(_term(MEMORY[child], bound[::-1] + sorts), len(bound)))
    return term
