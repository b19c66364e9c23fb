"""Recovering the type of every part of a term, which the term itself does not store."""

from __future__ import annotations

from attrs import define

from synth.errors import InputError
from synth.lang.parse import scheme_of
from synth.lang.terms import App, Lam, Lit, Ref, Term, Var
from synth.lang.types import TCon, Type, arrow
from synth.lang.unify import Unifier, name_unknowns, substitute


@define(eq=False)
class Typed:
    """A term beside its type. `parts` are a lambda's body, or a function and its argument."""

    term: Term
    parts: tuple[Typed, ...]
    _type: Type
    _unifier: Unifier

    @property
    def type(self) -> Type:
        return self._unifier.resolve(self._type)

    def spine(self) -> tuple[Typed, list[Typed]]:
        head, arguments = self, []
        while isinstance(head.term, App):
            head, argument = head.parts
            arguments.append(argument)
        return head, arguments[::-1]

    def walk(self) -> list[Typed]:
        """Every part, in the order of `subterms`."""
        found, stack = [], [self]
        while stack:
            found.append(node := stack.pop())
            stack += reversed(node.parts)
        return found


def annotate(term: Term, type: Type | None = None) -> Typed:
    """The closed term at `type`, or at its most general one."""
    unifier = Unifier()

    def require(expected: Type, actual: Type) -> None:
        if not unifier.unify(expected, actual):
            wanted, found = unifier.resolve(expected), unifier.resolve(actual)
            raise InputError(f"ill-typed term: expected {wanted}, found {found}")

    def visit(term: Term, scope: tuple[Type, ...]) -> Typed:
        match term:
            case App(function, argument):
                left, right = visit(function, scope), visit(argument, scope)
                match unifier.head(left._type):
                    case TCon("->", (parameter, result)):
                        require(parameter, right._type)
                    case other:
                        require(other, arrow(right._type, result := unifier.fresh()))
                return Typed(term, (left, right), result, unifier)
            case Lam(body):
                inner = visit(body, (*scope, parameter := unifier.fresh()))
                return Typed(term, (inner,), arrow(parameter, inner._type), unifier)
            case Ref(definition):
                return Typed(term, (), unifier.instantiate(scheme_of(definition).type), unifier)
            case Var(index):
                return Typed(term, (), scope[-1 - index], unifier)
            case Lit():
                return Typed(term, (), term.type, unifier)

    typed = visit(term, ())
    if type is not None:
        require(rigid(type), typed._type)
    return typed


def rigid(type: Type) -> Type:
    """The type with names for any unknowns that an earlier inference left in it."""
    names = name_unknowns([type])
    return substitute(type, names) if names else type


def principal_type(term: Term) -> Type:
    """The most general type of a closed term."""
    return rigid(annotate(term).type)
