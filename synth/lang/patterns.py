"""From patterns as they were written to lambdas and matches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

from synth.lang.syntax import (
    MAX_DEPTH,
    Annotated,
    Apply,
    Clause,
    Expression,
    Items,
    Lambda,
    Match,
    Name,
    too_deep,
)


class Pattern(NamedTuple):
    """A variable, or with `fields` a constructor."""

    position: int
    name: str
    fields: Sequence[Pattern] | None = None

    def constructed(self) -> Pattern:
        """Where a constructor may stand, a name with a capital is one."""
        return self._replace(fields=()) if self.fields is None and self.name[0].isupper() else self


class Equation(NamedTuple):
    name: Name
    patterns: Sequence[Pattern]
    body: Expression

    @property
    def matches(self) -> bool:
        """Whether it is only for some values of its first argument."""
        first = self.patterns[0].constructed() if self.patterns else None
        return first is not None and first.fields is not None and first.name[0] not in ",("


def call(position: int, name: str, *arguments: Expression) -> Expression:
    head: Expression = Name(position, name, builtin=True)
    return reduce(partial(Apply, position), arguments, head)


def bind(patterns: Sequence[Pattern], body: Expression, depth: int = 0) -> Expression:
    """The function that takes an argument for each pattern."""
    for pattern in reversed(patterns):
        if pattern.fields is None:
            body = Lambda(pattern.position, pattern.name, body)
        elif depth > MAX_DEPTH:
            raise too_deep(pattern.position)
        elif pattern.name == ",":
            fields = [field.constructed() for field in pattern.fields]
            body = call(pattern.position, "uncurry", bind(fields, body, depth + 1))
        else:
            body = Match(pattern.position, "", [clause(pattern, body, depth + 1)])
    return body


def clause(pattern: Pattern, body: Expression, depth: int = 0) -> Clause:
    """A pattern within the pattern becomes a variable, which the body then takes apart."""
    position, name, fields = pattern.constructed()
    if fields is None:
        return Clause(position, None, [name], body)
    variables = []
    for field in map(Pattern.constructed, fields):
        variables.append(field.name if field.fields is None else f"#{field.position}")
        if field.fields is not None:
            body = Apply(position, bind([field], body, depth), Name(position, variables[-1]))
    return Clause(position, name, variables, body)


def functions(equations: Sequence[Equation]) -> list[tuple[Name, Expression]]:
    """Each name with its value. The equations of one function stand together."""
    groups: list[list[Equation]] = []
    for each in equations:
        first = groups[-1][0] if groups else each._replace(patterns=())
        if first.matches and each.patterns and each.name.text == first.name.text:
            groups[-1].append(each)
        else:
            groups.append([each])
    return [(group[0].name, _function(group)) for group in groups]


def _function(equations: Sequence[Equation]) -> Expression:
    name, patterns, body = first = equations[0]
    if not first.matches:
        return bind([*map(Pattern.constructed, patterns)], body)
    clauses = [
        clause(pattern, bind([*map(Pattern.constructed, others)], body))
        for _, (pattern, *others), body in equations
    ]
    return Match(name.position, name.text, clauses)


def let(name: Name, value: Expression, body: Expression) -> Expression:
    """`let go ... in go x` is a plain call of the fold."""
    head, arguments = body, list[Expression]()
    while isinstance(head, Apply):
        arguments.insert(0, head.argument)
        head = head.function
    is_called = isinstance(head, Name) and head.text == name.text
    if isinstance(value, Match) and value.function and is_called and not _mentions(arguments, name):
        called: Expression = value
        return reduce(partial(Apply, body.position), arguments, called)
    return Apply(name.position, Lambda(name.position, name.text, body), value)


def _mentions(expressions: Sequence[Expression], name: Name) -> bool:
    pending = [*expressions]
    for node in pending:
        match node:
            case Name(_, text) if text == name.text:
                return True
            case Apply(_, function, argument):
                pending += function, argument
            case Lambda(body=inner) | Annotated(expression=inner):
                pending.append(inner)
            case Items(_, items):
                pending += items
            case Match(clauses=clauses):
                pending += [each.body for each in clauses]
    return False
