"""Katayama's skills: the parts of a program, each closed over its free variables."""

from collections.abc import Iterator

from synth.lang.core import eta_long
from synth.lang.terms import Lam, Term, eta_reduce, mentions, shift
from synth.lang.typed import Typed, annotate
from synth.lang.types import Type, arrow, signature


def subexpressions(term: Term, type: Type) -> Iterator[tuple[Term, Type]]:
    """Every complete call in the term as a function of its variables, outermost first."""
    return _calls(annotate(eta_long(term, type), type), ())


def _calls(node: Typed, scope: tuple[Type, ...]) -> Iterator[tuple[Term, Type]]:
    if isinstance(node.term, Lam):
        yield from _calls(node.parts[0], (signature(node.type)[0][0], *scope))
        return
    _, arguments = node.spine()
    if arguments:
        yield _closed(node, scope)
    for argument in arguments:
        yield from _calls(argument, scope)


def _closed(node: Typed, scope: tuple[Type, ...]) -> tuple[Term, Type]:
    """`scope[i]` is the type of `Var(i)`. Parameters keep the order of their binders."""
    term, type = node.term, node.type
    for parameter in scope:
        if mentions(term, 0):
            term, type = Lam(term), arrow(parameter, type)
        else:
            term = shift(term, -1)
    return eta_reduce(term), type
