"""Recovering the type of every part of a term, which the term itself does not store."""

from __future__ import annotations

from attrs import define, field

from synth.lang import typings
from synth.lang.parse import scheme_of
from synth.lang.terms import App, Lam, Ref, Term, Var
from synth.lang.types import TVar, Type
from synth.lang.typings import Instance, Step, Typing, specialised
from synth.lang.unify import rigid


@define(eq=False)
class Typed:
    """A term beside its type. `parts` are a lambda's body, or a function and its argument."""

    term: Term
    parts: tuple[Typed, ...]
    step: Step
    type: Type = field(init=False)
    """Set by `specialise`."""

    def specialise(self, instance: Instance) -> None:
        """Gives this part, and all inside it, their types at an instance of its typing."""
        self.type, premises = specialised(self.step, instance)
        if premises:
            self.parts[0].specialise(premises[0])
            if len(premises) > 1:
                self.parts[1].specialise(premises[1])

    @property
    def free(self) -> list[int]:
        """The indices of its free variables, in order."""
        return [index for index, _ in self.step.typing.free]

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
            stack += node.parts[::-1]
        return found


def annotate(term: Term, type: Type | None = None) -> Typed:
    """The closed term at `type`, or at its most general one."""
    root = _derive(term)
    root.specialise(_instance(root.step.typing, type))
    return root


def principal_type(term: Term) -> Type:
    """The most general type of a closed term."""
    return rigid(_derive(term).step.typing.type)


def _derive(term: Term) -> Typed:
    if isinstance(term, App):
        parts = left, right = _derive(term.function), _derive(term.argument)
        return Typed(term, parts, typings.application(left.step.typing, right.step.typing))
    if isinstance(term, Ref):
        return Typed(term, (), typings.constant(scheme_of(term.definition).type))
    if isinstance(term, Var):
        return Typed(term, (), typings.variable(term.index))
    if isinstance(term, Lam):
        body = _derive(term.body)
        return Typed(term, (body,), typings.abstraction(body.step.typing))
    return Typed(term, (), typings.constant(term.type))


@typings.remembered
def _instance(typing: Typing, type: Type | None) -> Instance:
    if type is None:
        return tuple(map(TVar, typing.unknowns))
    return typings.annotation(typing, rigid(type)).premises[0]
