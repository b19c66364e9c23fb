"""Terms, with de Bruijn indices: `Var(0)` is the innermost binder."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from attrs import frozen

from primitives.primitive import Primitive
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


def subterms(term: Term) -> Iterator[Term]:
    """The term and every term inside it, from left to right."""
    stack = [term]
    while stack:
        yield (term := stack.pop())
        if isinstance(term, App):
            stack += term.argument, term.function
        elif isinstance(term, Lam):
            stack.append(term.body)


def mentions(term: Term, index: int) -> bool:
    """Whether `Var(index)` is free in the term."""
    match term:
        case Lam(body):
            return mentions(body, index + 1)
        case App(function, argument):
            return mentions(function, index) or mentions(argument, index)
    return isinstance(term, Var) and term.index == index


def eta_reduce(term: Term) -> Term:
    """With every lambda that only passes its variable on replaced by the function it calls."""
    match term:
        case App(function, argument):
            return App(eta_reduce(function), eta_reduce(argument))
        case Lam(body):
            match body := eta_reduce(body):
                case App(function, Var(0)) if not mentions(function, 0):
                    return shift(function, -1)
            return Lam(body)
    return term


def substitute_variable(term: Term, value: Term, index: int = 0) -> Term:
    """The body of a lambda with `value` in place of its variable."""
    match term:
        case Var(found) if found >= index:
            return shift(value, index) if found == index else Var(found - 1)
        case Lam(body):
            return Lam(substitute_variable(body, value, index + 1))
        case App(function, argument):
            return App(
                substitute_variable(function, value, index),
                substitute_variable(argument, value, index),
            )
    return term


def expand(term: Term) -> Term:
    """With skills replaced by their definitions, and every applied lambda reduced."""
    head, arguments = spine(term)
    match head:
        case Ref(Skill(term=definition)):
            return expand(apply(definition, *arguments))
        case Lam(body) if arguments:
            return expand(apply(substitute_variable(body, arguments[0]), *arguments[1:]))
        case Lam(body):
            return Lam(expand(body))
    return apply(head, *map(expand, arguments))
