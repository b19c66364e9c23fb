"""A bank: the memo of one search, keyed on the variables that a term needs and its type."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from synth.enumerator.budget import Budget
from synth.enumerator.grammar import grammar_for
from synth.enumerator.head import Head
from synth.enumerator.level import Level, evaluate_rows, hashes_of
from synth.enumerator.native.layout import CHILDREN, FAILED, OPERATION
from synth.enumerator.native.memory import Words
from synth.enumerator.native.operations import assemble, identity_on, machine_code
from synth.enumerator.needs import Needs, needs_of
from synth.enumerator.scope import Memo, Scope
from synth.enumerator.shelf import Shelf
from synth.lang.core import lower
from synth.lang.terms import Term, abstract
from synth.lang.types import Type, arrow
from synth.library import Library
from synth.library.component import Component

__all__ = ["FAILED", "Bank", "prepare"]


def prepare(library: Library, measures: Iterable[Callable[[Any, Any], Any]] = ()) -> None:
    """Name what searches will run, so that a first run compiles it together. Optional."""
    machine_code([*library.definitions, *measures])


class Bank:
    """The terms over some arguments, one for each behaviour on the given inputs."""

    def __init__(
        self,
        library: Library,
        arguments: Sequence[Type],
        inputs: Sequence[Sequence[Any]],
        results: Sequence[Type],
        literals: Sequence[Component] = (),
        seed: int = 0,
        max_nesting: int | None = None,
        budget: Budget | None = None,
        opaque: frozenset[str] = frozenset(),
    ) -> None:
        """`results` are the types to be asked for. `max_nesting` bounds lambdas inside lambdas."""
        self.memo = Memo(arguments, inputs, library, seed, budget or Budget())
        self._grammar = grammar_for(library, frozenset([*arguments, *results]), opaque)
        self._literals = literals
        self._max_nesting = max_nesting
        self._literal_heads: dict[Type, list[Head]] = {}
        self._shelves: dict[tuple[Needs, int], Shelf] = {}
        self._top = self._shelf(needs_of(()), 0)

    @property
    def budget(self) -> Budget:
        return self.memo.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.memo.budget = budget

    @property
    def tried(self) -> int:
        return self.memo.tried

    def level(self, type: Type, cost: int) -> Level:
        """The rows of exactly this cost. Past the budget it raises Stopped, and can resume."""
        return self._top.table(type).level(cost)

    def draft(self, type: Type, cost: int) -> Level:
        """The rows of this cost that have been found so far."""
        return self._top.table(type).so_far(cost)

    def exhausted(self, type: Type, cost: int) -> bool:
        """Whether it is now certain that no row costs this much or more."""
        table = self._top.table(type)
        return table.dearest() < cost and table.is_complete()

    def hashes(self, type: Type, values: Sequence[Any]) -> Words:
        """A word for each value, as `Level.hashes` would give for it."""
        return hashes_of(self._top.scope, values, type)

    def run(
        self, terms: Sequence[Term], type: Type, inputs: Sequence[Sequence[Any]]
    ) -> list[list[Any]]:
        """The value of each term, over this bank's arguments, on each of some other inputs."""
        scope = self._top.scope.on(inputs)
        memo = scope.memo
        nodes, identity = np.zeros((len(terms), CHILDREN + 1), np.int64), identity_on(type)
        for row, term in zip(nodes, terms, strict=True):
            core = lower(abstract(term, len(memo.types)), arrow(*memo.types, type))
            row[OPERATION], row[CHILDREN] = identity.address, assemble(core, (), memo.arena)
        rows = evaluate_rows(scope, nodes, type)
        return [row[: len(inputs)] for row in rows]

    def _shelf(self, needs: Needs, depth: int) -> Shelf:
        if self._max_nesting is None:
            # Depth then matters only if there are too few inputs to tell lambdas apart.
            depth = min(depth, len(self.memo.inputs) < self.memo.full_width)
        if (shelf := self._shelves.get((needs, depth))) is None:
            shelf = self._shelves[needs, depth] = Shelf(
                Scope(self.memo, needs, under_lambda=depth > 0),
                partial(self._components, first_order=depth == self._max_nesting),
                lambda other, deeper: self._shelf(other, depth + deeper),
            )
        return shelf

    def _components(self, type: Type, cost: float, first_order: bool) -> list[Head]:
        if type not in self._literal_heads:
            self._literal_heads[type] = [
                head for each in self._literals for head in self._grammar.instances(each, type)
            ]
        heads = self._grammar.heads(type, cost) + self._literal_heads[type]
        return [head for head in heads if not head.shape.lambdas] if first_order else heads
