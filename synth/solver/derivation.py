"""A solved goal. Most are thrown away, so a term is built only on request."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from attrs import evolve, frozen

from synth.cost.model import MODEL, NO_FEATURES, Features
from synth.lang.terms import App, Lam, Term, Var, abstract, apply, substitute_variable
from synth.solver.index import Index
from synth.solver.limits import RIVALS


@frozen(eq=False)
class Row:
    """A row of the bank, of which only the values on `columns` matter."""

    index: Index
    row: int
    columns: Sequence[int]
    cost: float

    @classmethod
    def of(cls, index: Index, row: int, columns: Sequence[int]) -> Row:
        return cls(index, int(row), columns, float(index.costs[row]))

    def term(self) -> Term:
        return self.index.term(self.row)

    def variants(self) -> Iterator[Derivation]:
        equivalents = self.index.equivalents(self.row, self.columns)
        for row in self.index.cheapest(equivalents, RIVALS):
            yield Row.of(self.index, row, self.columns)


@frozen(eq=False)
class Node:
    """`head` applied to `parts`. `own` is the cost of the head alone, with that of its `traits`."""

    head: Term | None
    own: float
    parts: tuple[Derivation, ...]
    cost: float
    traits: Features
    """Features that only the rule could see, such as a cut in the middle of a word."""

    @classmethod
    def of(
        cls, head: Term, length: float, *parts: Derivation, traits: Features = NO_FEATURES
    ) -> Node:
        own = length + MODEL.cost(traits)
        return cls(head, own, parts, own + sum(part.cost for part in parts), traits)

    @classmethod
    def wrapping(cls, whole: Derivation, cost: float, traits: Features) -> Node:
        """The same term at a `cost` that its rule worked out, with that of its `traits` in it."""
        return cls(None, cost - whole.cost, (whole,), cost, traits)

    def term(self) -> Term:
        if self.head is None:
            return self.parts[0].term()
        return apply(self.head, *(part.term() for part in self.parts))

    def variants(self) -> Iterator[Derivation]:
        """Derivations with one part changed, which still meet the goal."""
        for at, part in enumerate(self.parts):
            for variant in part.variants():
                parts = (*self.parts[:at], variant, *self.parts[at + 1 :])
                yield evolve(self, parts=parts, cost=self.cost - part.cost + variant.cost)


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


@frozen(eq=False)
class Rivals:
    """The cheapest of several derivations that meet the same goal; the others are its variants."""

    best: Derivation
    others: Sequence[Derivation]

    @property
    def cost(self) -> float:
        return self.best.cost

    def term(self) -> Term:
        return self.best.term()

    def variants(self) -> Iterator[Derivation]:
        return chain(self.others, self.best.variants())


def _occurrences(term: Term, index: int) -> int:
    match term:
        case Lam(body):
            return _occurrences(body, index + 1)
        case App(function, argument):
            return _occurrences(function, index) + _occurrences(argument, index)
    return term == Var(index)


Derivation = Row | Node | Function | Let | Rivals


def traits_of(found: Derivation) -> Counter[str]:
    """The sum of the traits of all its nodes."""
    traits = Counter[str]()
    match found:
        case Node(parts=parts):
            traits.update(found.traits)
        case Function(body) | Rivals(body):
            parts = (body,)
        case Let(value, body):
            parts = (value, body)
        case _:
            parts = ()
    for part in parts:
        traits.update(traits_of(part))
    return traits


def cheaper(one: Derivation | None, other: Derivation | None) -> Derivation | None:
    return other if one is None or (other is not None and other.cost < one.cost) else one
