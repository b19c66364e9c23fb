"""Equations and `case`, which stand for the fold and the `case` primitive of a data type.

In `go Leaf = 0; go (Node l x r) = go l + go r`, the branch for Node binds five variables: the
three fields, and two whose names are `go l` and `go r`. So a call on anything but a field finds no
variable, and every recursion ends.
"""

from collections.abc import Sequence
from functools import partial, reduce

from synth.errors import nearest
from synth.lang.data import Constructor, constructors_of, recursive_fields
from synth.lang.names import Names, builtin
from synth.lang.structure import Role, Structural, case_of, fold_of
from synth.lang.syntax import Apply, Clause, Expression, Lambda, Match, Name, Resolved, error_at
from synth.lang.types import INT, TCon, TVar, Type, list_of, tuple_of

MAPPERS = {"[]": "map", "Maybe": "fmap", "Map": "mapValues", "()": "second"}
"""What carries a recursive call into each container."""

_A, _B = TVar("a"), TVar("b")
_SHIPPED: dict[str, Type] = {
    constructor.name: type
    for type in (list_of(_A), INT, TCon("Maybe", (_A,)), TCon("Either", (_A, _B)))
    for constructor in constructors_of(type)
}


def recursive_call(function: str, route: Sequence[str], field: str) -> str:
    """The text of the call on a recursive field, such as `map go children`."""
    for container in reversed(route):
        function = f"{MAPPERS[container]} {f'({function})' if ' ' in function else function}"
    return f"{function} {field}"


def text_of_call(node: Expression, limit: int = 8) -> str | None:
    """As `recursive_call` writes it, if the expression has that shape."""
    match node:
        case Name(_, text):
            return text
        case Apply(_, function, argument) if limit:
            left, right = text_of_call(function, limit - 1), text_of_call(argument, limit - 1)
            return left and right and f"{left} {f'({right})' if ' ' in right else right}"
    return None


def elaborate(node: Match, names: Names) -> Expression:
    """The fold or `case`, applied to a branch for each constructor."""
    subject = _subject(node.clauses[0], names)
    constructors, routes = constructors_of(subject), recursive_fields(subject)
    chosen: dict[str | None, Clause] = {}
    for clause in node.clauses:
        if clause.constructor not in (None, *(each.name for each in constructors)):
            raise error_at(clause.position, f"{clause.constructor} is no constructor of this type")
        if clause.constructor in chosen or None in chosen:
            problem = "an earlier pattern covers this one; use case to match a field or an argument"
            raise error_at(clause.position, problem)
        chosen[clause.constructor] = clause
    fold = fold_of(subject) if node.function else None
    branches = []
    for constructor, recursive in zip(constructors, routes, strict=True):
        found = chosen.get(constructor.name) or chosen.get(None)
        if found is None:
            raise error_at(node.position, f"there is no pattern for {constructor.name}")
        variables, body = _fields(found, constructor)
        if fold:
            variables += [
                recursive_call(node.function, r, variables[at]) for at, r in recursive.items()
            ]
        for variable in reversed(variables):
            body = Lambda(found.position, variable, body)
        branches.append(body)
    head: Expression = Resolved(node.position, fold or case_of(subject))
    return reduce(partial(Apply, node.position), branches, head)


def _subject(clause: Clause, names: Names) -> Type:
    if (name := clause.constructor) is None:
        raise error_at(clause.position, "the first pattern must be a constructor")
    if name[0] in ",(":
        if not builtin(name):
            raise error_at(clause.position, "this tuple has too many fields")
        return tuple_of(*[_A] * len(clause.variables))
    match names.get(name, ()):
        case [Structural(role=Role.CONSTRUCTOR) as found, *_]:
            return found.subject
    if name in _SHIPPED:
        return _SHIPPED[name]
    if name in ("True", "False"):
        raise error_at(clause.position, "a Bool is taken apart with if")
    known = [each for each in names if each[0].isupper()]
    raise error_at(clause.position, f"unknown constructor {name!r}{nearest(name, known)}")


def _fields(clause: Clause, constructor: Constructor) -> tuple[list[str], Expression]:
    """The names of the fields, and the body in which they are bound."""
    count, position = len(constructor.fields), clause.position
    if clause.constructor is not None:
        if len(clause.variables) != count:
            wanted = f"{count} field{'s' * (count != 1)}"
            raise error_at(
                position, f"{constructor.name} has {wanted}, not {len(clause.variables)}"
            )
        return [*clause.variables], clause.body
    if list(clause.variables) != ["_"]:
        problem = "the pattern for all other constructors is _"
        if constructor.name == "succ":
            problem += "; recursion on a number is written f (n + 1) = ... f n"
        raise error_at(position, problem)
    return ["_"] * count, clause.body
