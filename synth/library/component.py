"""One line of a library."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from attrs import field, frozen

from synth.lang.terms import App, Definition, Lam, Ref, Skill, Term, constants_in
from synth.lang.types import Scheme


@frozen(cache_hash=True)
class Component:
    """A closed term that programs may be built from, at a type and for a cost."""

    term: Term
    scheme: Scheme
    cost: int
    uses: int = field(default=0, eq=False)
    """How many of the programs learned from used it. Search does not depend on this."""
    weight: float | None = field(default=None, eq=False)
    """A learned skill's uses, the older ones counting less. Lines without it never retire."""

    @property
    def skill(self) -> Skill | None:
        match self.term:
            case Ref(Skill() as skill):
                return skill
        return None


def definitions(terms: Iterable[Term]) -> list[Definition]:
    """All that the terms refer to, directly or through skills; each after those that it needs."""
    found: dict[Definition, None] = {}

    def visit(term: Term) -> None:
        for part in constants_in(term):
            if isinstance(part, Ref) and part.definition not in found:
                if isinstance(part.definition, Skill):
                    visit(part.definition.term)
                found[part.definition] = None

    for term in terms:
        visit(term)
    return list(found)


def redirect(term: Term, target: Callable[[Definition], Term]) -> Term:
    """The term with each reference replaced by a closed term."""
    match term:
        case Ref(definition):
            return target(definition)
        case Lam(body):
            return Lam(redirect(body, target))
        case App(function, argument):
            return App(redirect(function, target), redirect(argument, target))
    return term
