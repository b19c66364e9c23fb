"""Terms, with de Bruijn indices: `Var(0)` is the innermost binder.

The walks here test with `isinstance`, which is several times quicker than a class pattern.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from attrs import field, frozen

from primitives.primitive import Primitive
from synth.lang.python.forms import Form
from synth.lang.types import Scheme, Type


@frozen
class Var:
    index: int


@frozen
class Lit:
    """A number, a character or a string. Other data is built from constructors."""

    value: int | float | Fraction | str
    type: Type


@frozen
class Ref:
    definition: Definition


@frozen
class Lam:
    body: Term

    def rebuilt(self, body: Term) -> Lam:
        return self if body is self.body else Lam(body)


@frozen
class App:
    function: Term
    argument: Term

    def rebuilt(self, function: Term, argument: Term) -> App:
        """Itself, if nothing changed: most rewrites leave most of a term alone."""
        unchanged = function is self.function and argument is self.argument
        return self if unchanged else App(function, argument)


Term = Var | Lit | Ref | Lam | App
_INNERMOST = Var(0)


@frozen(cache_hash=True)
class Skill:
    """A closed term with a name."""

    name: str
    term: Term
    scheme: Scheme


@frozen(cache_hash=True)
class Declared(Primitive):
    """A primitive whose type may mention data types, which its text alone would not identify."""

    scheme: Scheme = field(kw_only=True)
    forms: tuple[Form, ...] = field(default=(), kw_only=True)
    """Those in which its function takes each argument, and gives its result."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _declared, (Primitive.__reduce__(self), self.scheme, self.forms)


def _declared(reduced: tuple[Any, ...], scheme: Scheme, forms: tuple[Form, ...]) -> Declared:
    plain = reduced[0](*reduced[1])
    fields = plain.name, plain.type, plain.function, plain.cost, plain.lazy, plain.inverses
    return Declared(*fields, scheme=scheme, forms=forms)


@frozen(eq=False)
class Generic(Declared):
    """A primitive that is another term at each type. Its `function` gives the term for a type."""

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Generic, scheme=self.scheme), (self.name, self.type, self.function)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Generic) and self.function is other.function

    def __hash__(self) -> int:
        return hash(self.name)


@frozen(cache_hash=True)
class Specialised(Skill):
    """What a generic primitive is at one type."""

    generic: Generic


Definition = Primitive | Skill


def apply(function: Term, *arguments: Term) -> Term:
    for argument in arguments:
        function = App(function, argument)
    return function


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The head and its arguments; the inverse of `apply`."""
    arguments = []
    while isinstance(term, App):
        arguments.append(term.argument)
        term = term.function
    return term, arguments[::-1]


def abstract(body: Term, count: int) -> Term:
    """`body` under `count` lambdas."""
    for _ in range(count):
        body = Lam(body)
    return body


def depth(term: Term) -> int:
    match term:
        case Lam(body):
            return 1 + depth(body)
        case App(function, argument):
            return 1 + max(depth(function), depth(argument))
    return 0


def shift(term: Term, by: int, bound: int = 0) -> Term:
    """Renumber the free variables, as when the term moves under `by` more lambdas."""
    if isinstance(term, App):
        return term.rebuilt(shift(term.function, by, bound), shift(term.argument, by, bound))
    if isinstance(term, Lam):
        return term.rebuilt(shift(term.body, by, bound + 1))
    return Var(term.index + by) if isinstance(term, Var) and term.index >= bound else term


def subterms(term: Term) -> Iterator[Term]:
    """The term and every term inside it, from left to right."""
    stack = [term]
    while stack:
        yield (term := stack.pop())
        if isinstance(term, App):
            stack += term.argument, term.function
        elif isinstance(term, Lam):
            stack.append(term.body)


def constants_in(term: Term) -> list[Ref | Lit]:
    """Its names and literals, from left to right."""
    if isinstance(term, App):
        return constants_in(term.function) + constants_in(term.argument)
    if isinstance(term, Lam):
        return constants_in(term.body)
    return [] if isinstance(term, Var) else [term]


def mentions(term: Term, index: int) -> bool:
    """Whether `Var(index)` is free in the term."""
    if isinstance(term, App):
        return mentions(term.function, index) or mentions(term.argument, index)
    if isinstance(term, Lam):
        return mentions(term.body, index + 1)
    return isinstance(term, Var) and term.index == index


def eta_reduce(term: Term) -> Term:
    """With every lambda that only passes its variable on replaced by the function it calls."""
    if isinstance(term, App):
        return term.rebuilt(eta_reduce(term.function), eta_reduce(term.argument))
    if not isinstance(term, Lam):
        return term
    body = eta_reduce(term.body)
    if isinstance(body, App) and body.argument == _INNERMOST and not mentions(body.function, 0):
        return shift(body.function, -1)
    return term.rebuilt(body)


def substitute_variable(term: Term, value: Term, index: int = 0) -> Term:
    """The body of a lambda with `value` in place of its variable."""
    if isinstance(term, App):
        function = substitute_variable(term.function, value, index)
        return term.rebuilt(function, substitute_variable(term.argument, value, index))
    if isinstance(term, Lam):
        return term.rebuilt(substitute_variable(term.body, value, index + 1))
    if isinstance(term, Var) and term.index >= index:
        return shift(value, index) if term.index == index else Var(term.index - 1)
    return term


def expand(term: Term) -> Term:
    """With skills replaced by their definitions, and every applied lambda reduced."""
    head, arguments = spine(term)
    if isinstance(head, Ref) and isinstance(head.definition, Skill):
        return expand(apply(head.definition.term, *arguments))
    if not isinstance(head, Lam):
        return apply(head, *map(expand, arguments))
    if arguments:
        return expand(apply(substitute_variable(head.body, arguments[0]), *arguments[1:]))
    return Lam(expand(head.body))
