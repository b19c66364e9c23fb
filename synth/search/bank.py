"""A bank: the memo of one search, keyed on the variables in scope and the type."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from synth.component import Component
from synth.lang.core import lower
from synth.lang.terms import Term, Var, abstract
from synth.lang.types import Type, arrow, signature
from synth.library import Library
from synth.native.layout import CHILDREN, FAILED
from synth.native.memory import Arena, Words
from synth.native.operations import assemble, identity_on
from synth.search.budget import Budget
from synth.search.grammar import Head, grammar_for, plain_head
from synth.search.level import Level, evaluate_rows, hashes_of, known_node
from synth.search.scope import Memo, Scope
from synth.search.table import Rule, Table

__all__ = ["FAILED", "Bank"]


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
        self._heads: dict[Type, list[Head]] = {}
        self._scopes: dict[tuple[Type, ...], Scope] = {}
        self._tables: dict[tuple[tuple[Type, ...], Type, int], Table] = {}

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
        return self.table(type).level(cost)

    def draft(self, type: Type, cost: int) -> Level:
        """Those found so far."""
        return self.table(type).so_far(cost)

    def exhausted(self, type: Type, cost: int) -> bool:
        """Whether it is now certain that no row costs this much or more."""
        table = self.table(type)
        return max(table.costs, default=0) < cost and table.is_complete()

    def find(self, type: Type, values: Sequence[Any]) -> tuple[int, Term] | None:
        """The cost and term of the row found so far that has these values."""
        table, space, prints = self.table(type), Arena(), np.zeros(1, np.int64)
        table.scope.run("fingerprint", known_node(values, type, space), prints, {})
        found = table.locate(int(prints[0]))
        return found and (found[0], found[1].term(found[2]))

    def hashes(self, type: Type, values: Sequence[Any]) -> Words:
        """As `Level.hashes` gives them."""
        return hashes_of(self._scope(self.memo.types), values, type)

    def run(
        self, terms: Sequence[Term], type: Type, inputs: Sequence[Sequence[Any]]
    ) -> list[list[Any]]:
        """The value of each term, over this bank's arguments, on each of some other inputs."""
        scope = self._scope(self.memo.types).on(inputs)
        memo = scope.memo
        nodes = np.zeros((len(terms), CHILDREN + 1), np.int64)
        for row, term in zip(nodes, terms, strict=True):
            core = lower(abstract(term, len(memo.types)), arrow(*memo.types, type))
            row[0], row[CHILDREN] = identity_on(type).address, assemble(core, (), memo.arena)
        rows = evaluate_rows(scope, nodes, type)
        return [row[: len(inputs)] for row in rows]

    def table(self, type: Type) -> Table:
        return self._table(self.memo.types, type, 0)

    def _scope(self, types: tuple[Type, ...]) -> Scope:
        if types not in self._scopes:
            self._scopes[types] = Scope(self.memo, types)
        return self._scopes[types]

    def _table(self, types: tuple[Type, ...], type: Type, nesting: int) -> Table:
        key = types, type, 0 if self._max_nesting is None else nesting
        if (table := self._tables.get(key)) is None:
            heads = [*_variables(types, type), *self._heads_for(type)]
            if nesting == self._max_nesting:
                heads = [head for head in heads if head.first_order]

            def rule(head: Head) -> Rule:
                tables = [
                    self._table(types + slot.binders, slot.type, nesting + bool(slot.binders))
                    for slot in head.slots
                ]
                return Rule(head, tuple(tables))

            table = self._tables[key] = Table(self._scope(types), type, heads, rule)
        return table

    def _heads_for(self, type: Type) -> list[Head]:
        if type not in self._heads:
            literals = self._grammar.instances(self._literals, type)
            self._heads[type] = [*self._grammar.heads(type), *literals]
        return self._heads[type]


@lru_cache(maxsize=4096)
def _variables(types: tuple[Type, ...], result: Type) -> list[Head]:
    return [
        _variable(len(types) - 1 - place, type)
        for place, type in enumerate(types)
        if signature(type)[1] == result
    ]


@lru_cache(maxsize=1024)
def _variable(index: int, type: Type) -> Head:
    return plain_head(Var(index), type, 1)
