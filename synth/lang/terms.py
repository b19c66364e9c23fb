"""Terms, with de Bruijn indices: `Var(0)` is the innermost binder."""

from __future__ import annotations

from attrs import frozen

from primitives.primitive import Primitive
from synth.lang.types import Scheme, Type


@frozen
class Var:
    index: int


@frozen
class Lit:
    """A number, a character or a string. Other data is built from constructors."""

    value: int | float | str
    type: Type


@frozen
class Ref:
    definition: Primitive | Skill


@frozen
class Lam:
    body: Term


@frozen
class App:
    function: Term
    argument: Term


Term = Var | Lit | Ref | Lam | App


@frozen(cache_hash=True)
class Skill:
    """A closed term with a name."""

    name: str
    term: Term
    scheme: Scheme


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


def shift(term: Term, by: int, bound: int = 0) -> Term:
    """Renumber the free variables, as when the term moves under `by` more lambdas."""
    match term:
        case Var(index) if index >= bound:
            return Var(index + by)
        case Lam(body):
            return Lam(shift(body, by, bound + 1))
        case App(function, argument):
            return App(shift(function, by, bound), shift(argument, by, bound))
    return term
