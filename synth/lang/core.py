"""The form in which terms are run and exported: typed, with named variables, and eta-long.

Every call has all its arguments, and only a `Function` has a function type.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import define

from synth.lang.terms import (
    App,
    Definition,
    Generic,
    Lam,
    Lit,
    Ref,
    Specialised,
    Term,
    Var,
    abstract,
    apply,
)
from synth.lang.typed import Typed, annotate
from synth.lang.types import Scheme, Type, signature


@define(eq=False)
class Local:
    type: Type


@define(eq=False)
class Literal:
    value: Any
    type: Type


@define(eq=False)
class Call:
    """A variable or a definition, used at `type`. A plain variable is a call of no arguments."""

    head: Local | Definition
    type: Type
    arguments: Sequence[Core] = ()


@define(eq=False)
class Function:
    parameters: Sequence[Local]
    body: Core


@define(eq=False)
class Let:
    """`value` is computed at most once, and only if `body` needs it."""

    local: Local
    value: Core
    body: Core


Core = Literal | Call | Function | Let


def lower(term: Term, type: Type) -> Core:
    """The core of a closed term at `type`."""
    return _lower(annotate(term, type), ())


def _lower(node: Typed, scope: tuple[Local, ...]) -> Core:
    parameters = [Local(type) for type in signature(node.type)[0]]
    body = _applied(node, scope, parameters)
    return Function(parameters, body) if parameters else body


def use(local: Local) -> Core:
    parameters = [Local(type) for type in signature(local.type)[0]]
    call = Call(local, local.type, [use(parameter) for parameter in parameters])
    return Function(parameters, call) if parameters else call


def _applied(node: Typed, scope: tuple[Local, ...], given: Sequence[Core | Local]) -> Core:
    """The core of `node` applied to `given`, which are all the arguments that it still takes."""
    head, written = node.spine()
    arguments = [*[_lower(argument, scope) for argument in written], *given]
    match head.term:
        case Lit(value, type):
            return Literal(value, type)
        case Lam():
            first, *rest = arguments
            if isinstance(first, Local):
                return _applied(head.parts[0], (*scope, first), rest)
            local = Local(signature(head.type)[0][0])
            return Let(local, first, _applied(head.parts[0], (*scope, local), rest))
        case Var(index):
            callee: Local | Definition = scope[-1 - index]
        case Ref(Generic() as generic):
            term = generic.function(head.type)
            callee = Specialised(generic.name, term, Scheme(head.type), generic)
        case Ref(definition):
            callee = definition
    return Call(callee, head.type, [use(a) if isinstance(a, Local) else a for a in arguments])


def children(core: Core) -> Sequence[Core]:
    match core:
        case Call():
            return core.arguments
        case Function():
            return (core.body,)
        case Let():
            return core.value, core.body
    return ()


def eta_long(term: Term, type: Type) -> Term:
    """The closed term with a lambda for every argument that a function in it is not given."""
    return _raise(lower(term, type), ())


def _raise(core: Core, scope: tuple[Local, ...]) -> Term:
    match core:
        case Literal(value, type):
            return Lit(value, type)
        case Function(parameters, body):
            return abstract(_raise(body, (*reversed(parameters), *scope)), len(parameters))
        case Let(local, value, body):
            return App(Lam(_raise(body, (local, *scope))), _raise(value, scope))
        case Call(head, _, arguments):
            head = head.generic if isinstance(head, Specialised) else head
            callee = Var(scope.index(head)) if isinstance(head, Local) else Ref(head)
            return apply(callee, *[_raise(argument, scope) for argument in arguments])
