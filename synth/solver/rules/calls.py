"""The calls that a fold makes on the examples' values, and their results under some branches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from synth.cost.model import MODEL, NO_FEATURES, Features
from synth.enumerator.budget import Stopped
from synth.lang.data import recursive_fields, take_apart
from synth.lang.evaluate import Limits, compile_term
from synth.lang.folds import map_parts
from synth.lang.terms import Lam, Term, Var, abstract, substitute_variable
from synth.lang.types import INT, Type, arrow
from synth.lang.values import call_builtin
from synth.solver.derivation import Derivation, Node, traits_of
from synth.solver.features import SCAFFOLDING, size

DEEPEST = 60
"""Longer lists, and larger or negative numbers, are left to the final check."""
_LIMITS = Limits(length=2000, fuel=20_000)
"""A body that needs more is running away."""

Branches = Mapping[int, Callable[..., Any]]
"""By the position of a constructor. Each takes the other arguments, the fields and the results."""
Update = Callable[[tuple[Any, ...], Sequence[Any]], tuple[Any, ...]]
"""From the other arguments of a call and its fields, the other arguments of its recursive calls."""


class Unknown(Exception):
    """There is no result: a body failed, a branch is not there yet, or a value is too deep."""


def compiled(body: Derivation, variables: Sequence[Type], result: Type) -> Callable[..., Any]:
    """The body as a function of its variables, which raises Unknown where it is undefined."""
    term, type = abstract(body.term(), len(variables)), arrow(*variables, result)
    function = compile_term(term, type, _LIMITS)

    def run(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Stopped:
            raise
        except Exception as error:
            raise Unknown from error

    return run


def bound_by(count: int) -> list[Term]:
    """The variables of so many lambdas, the outermost first."""
    return [Var(at) for at in reversed(range(count))]


def instantiated(body: Derivation | None, arguments: Sequence[Term]) -> Term:
    """The body with these in place of its variables. With no body, a term that is undefined."""
    if body is None:
        return call_builtin("head", call_builtin("[]"))
    term = abstract(body.term(), len(arguments))
    for argument in arguments:
        assert isinstance(term, Lam)
        term = substitute_variable(term.body, argument)
    return term


def scheme(
    term: Term, own: float, parts: Collection[Derivation], more: Features = NO_FEATURES
) -> Derivation:
    """A term that a rule wrote around the parts that it found.

    The scheme is one choice, of cost `own`, however many names it is written with.
    """
    written = size(term) - sum(size(each.term()) for each in parts)
    traits = Counter({SCAFFOLDING: max(written - int(own), 0), **more})
    for each in parts:
        traits.update(traits_of(each))
    return Node.wrapping(
        Node.of(term, 0), own + MODEL.cost(more) + sum(each.cost for each in parts), traits
    )


@frozen(eq=False)
class Call:
    key: str
    """Equal for calls with equal arguments."""
    value: Any
    position: int
    """Of the value's constructor."""
    others: tuple[Any, ...]
    fields: Sequence[Any]
    below: Sequence[tuple[Any, Sequence[str]]]
    """Each recursive field with calls in place of its parts, and the route to those."""
    children: Sequence[Call]

    @classmethod
    def of(
        cls, type: Type, value: Any, others: tuple[Any, ...], update: Update, depth: int = 0
    ) -> Call:
        if depth > DEEPEST or (type == INT and value < 0):
            raise Unknown
        position, fields = take_apart(value, type)
        routes, children = recursive_fields(type)[position], list[Call]()

        def child(part: Any) -> Call:
            children.append(cls.of(type, part, update(others, fields), update, depth + 1))
            return children[-1]

        below = [(map_parts(child, fields[at], route), route) for at, route in routes.items()]
        return cls(repr((value, others)), value, position, others, fields, below, children)

    def walk(self) -> Iterator[Call]:
        yield self
        for child in self.children:
            yield from child.walk()

    def arguments(self, result_of: Callable[[Call], Any]) -> tuple[Any, ...]:
        """Those of its branch."""
        results = (map_parts(result_of, field, route) for field, route in self.below)
        return *self.others, *self.fields, *results


def evaluator(branches: Branches, known: Mapping[str, Any]) -> Callable[[Call], Any]:
    """Gives a call's result: what is `known` of it, or else what its branch makes of its parts'."""

    def result_of(call: Call) -> Any:
        if call.key in known:
            return known[call.key]
        if call.position not in branches:
            raise Unknown
        return branches[call.position](*call.arguments(result_of))

    return result_of
