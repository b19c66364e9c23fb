"""A solved goal. Most are thrown away, so a term is built only on request."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from synth.lang.terms import App, Lam, Term, Var, abstract, apply, substitute_variable
from synth.solver.table import Table

RIVALS = 12


@frozen(eq=False)
class Row:
    """A row of the bank, of which only the values on `columns` matter."""

    table: Table
    row: int
    columns: Sequence[int]
    cost: float

    @classmethod
    def of(cls, table: Table, row: int, columns: Sequence[int]) -> Row:
        return cls(table, int(row), columns, float(table.costs[row]))

    def term(self) -> Term:
        return self.table.term(self.row)

    def variants(self) -> Iterator[Derivation]:
        twins = self.table.twins(self.row, self.columns)
        for row in self.table.cheapest(twins, RIVALS):
            yield Row.of(self.table, row, self.columns)


@frozen(eq=False)
class Node:
    """`head` applied to `parts`; `price` is the cost of the head alone."""

    head: Term
    price: float
    parts: tuple[Derivation, ...]
    cost: float

    @classmethod
    def of(cls, head: Term, price: float, *parts: Derivation) -> Node:
        return cls(head, price, parts, price + sum(part.cost for part in parts))

    def term(self) -> Term:
        return apply(self.head, *(part.term() for part in self.parts))

    def variants(self) -> Iterator[Derivation]:
        """Derivations with one row changed, which still meet the goal."""
        for at, part in enumerate(self.parts):
            for variant in part.variants():
                yield Node.of(
                    self.head, self.price, *self.parts[:at], variant, *self.parts[at + 1 :]
                )


@frozen(eq=False)
class Function:
    body: Derivation
    arity: int

    @property
    def cost(self) -> float:
        return self.body.cost

    def term(self) -> Term:
        return abstract(self.body.term(), self.arity)

    def variants(self) -> Iterator[Derivation]:
        return (evolve(self, body=variant) for variant in self.body.variants())


@frozen(eq=False)
class Let:
    """`body` has one variable, for which `value` is written out."""

    value: Derivation
    body: Derivation
    cost: float

    @classmethod
    def of(cls, value: Derivation, body: Derivation) -> Let:
        copies = _occurrences(body.term(), 0)
        return cls(value, body, body.cost + copies * (value.cost - 1))

    def term(self) -> Term:
        return substitute_variable(self.body.term(), self.value.term())

    def variants(self) -> Iterator[Derivation]:
        return (Let.of(variant, self.body) for variant in self.value.variants())


def _occurrences(term: Term, index: int) -> int:
    match term:
        case Lam(body):
            return _occurrences(body, index + 1)
        case App(function, argument):
            return _occurrences(function, index) + _occurrences(argument, index)
    return term == Var(index)


Derivation = Row | Node | Function | Let


def cheaper(one: Derivation | None, other: Derivation | None) -> Derivation | None:
    return other if one is None or (other is not None and other.cost < one.cost) else one
