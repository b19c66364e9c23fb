"""A bank: the terms that one search has found, by their free variables, type and cost."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from synth.enumerator.budget import Budget
from synth.enumerator.context_bank import ContextBank
from synth.enumerator.free_variables import FreeVariables, free_variables
from synth.enumerator.grammar import grammar_for
from synth.enumerator.head import Head
from synth.enumerator.level import Level
from synth.enumerator.memo import Memo
from synth.enumerator.native.layout import FAILED
from synth.enumerator.native.memory import Words
from synth.enumerator.native.rows import Rows, hashes_of
from synth.lang.terms import Term
from synth.lang.types import Type
from synth.library import Library
from synth.library.component import Component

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
        hurries: bool = False,
    ) -> None:
        """Each input has a value for each of the `arguments`.

        `results` are the types to be asked for, and `literals` are components besides the
        library's. `max_nesting` bounds lambdas inside lambdas. Values of the `opaque` type
        variables may not be compared. If it `hurries`, the rows that are quickest to find come
        first in a large level, whatever the order of the library.
        """
        self.memo = Memo(arguments, inputs, library, seed, budget or Budget())
        self._grammar = grammar_for(library, frozenset([*arguments, *results]), opaque)
        self._literals = literals
        self._max_nesting = max_nesting
        self._hurries = hurries
        self._literal_heads: dict[Type, list[Head]] = {}
        self._contexts: dict[tuple[FreeVariables, int], ContextBank] = {}
        self._top = self._context(free_variables(()), 0)

    @property
    def budget(self) -> Budget:
        return self.memo.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.memo.budget = budget

    @property
    def tried(self) -> int:
        """The number of candidates run so far."""
        return self.memo.tried

    def level(self, type: Type, cost: int) -> Level:
        """The rows of exactly this cost. Past the budget it raises Stopped, and can resume."""
        return self._top.of_type(type).level(cost)

    def partial_level(self, type: Type, cost: int) -> Level:
        """The rows of this cost that have been found so far."""
        return self._top.of_type(type).so_far(cost)

    def exhausted(self, type: Type, cost: int) -> bool:
        """Whether it is now certain that no row costs this much or more."""
        bank = self._top.of_type(type)
        return bank.highest_cost() < cost and bank.is_complete()

    def hashes(self, type: Type, values: Sequence[Any]) -> Words:
        """A word for each value, as `Level.hashes` would give for it."""
        return hashes_of(self._top.columns, values, type)

    def run(
        self, terms: Sequence[Term], type: Type, inputs: Sequence[Sequence[Any]]
    ) -> list[list[Any]]:
        """The value of each term, over this bank's arguments, on each of some other inputs."""
        rows = Rows.of_terms(self._top.columns.on(inputs), type, terms).values()
        return [row[: len(inputs)] for row in rows]

    def _context(self, free: FreeVariables, depth: int) -> ContextBank:
        if self._max_nesting is None:
            # Depth then matters only if there are too few inputs to tell lambdas apart.
            depth = min(depth, len(self.memo.inputs) < self.memo.full_width)
        if (bank := self._contexts.get((free, depth))) is None:
            bank = self._contexts[free, depth] = ContextBank(
                self.memo,
                free,
                depth > 0,
                partial(self._components, first_order=depth == self._max_nesting),
                lambda other, deeper: self._context(other, depth + deeper),
                self._hurries and not (free.counts or depth),
            )
        return bank

    def _components(self, type: Type, cost: float, first_order: bool) -> list[Head]:
        if type not in self._literal_heads:
            self._literal_heads[type] = [
                head for each in self._literals for head in self._grammar.instances(each, type)
            ]
        heads = self._grammar.heads(type, cost) + self._literal_heads[type]
        return [head for head in heads if not head.shape.lambdas] if first_order else heads
