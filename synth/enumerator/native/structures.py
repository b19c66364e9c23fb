# mypy: allow-untyped-defs, allow-untyped-calls
"""A data type's primitives, defined from a few that are compiled once for all types.

Machine code does not check types, and sees a constructed value as the sequence of its tag and its
fields. So the types here say only how many arguments a function takes.
"""

from collections.abc import Callable, Sequence
from functools import reduce

from primitives import declared_in, folds, integers, lists, maps, positions, records
from primitives.primitive import Primitive, primitive
from synth.lang.core import Call, Core, Function, Let, Literal, Local, use
from synth.lang.data import constructors_of, recursive_fields
from synth.lang.structure import Role, Structural
from synth.lang.types import INT, Type, arrow, holds_function, signature

_WORD = INT
_UNARY = arrow(_WORD, _WORD)
_MAPPERS = {
    "[]": folds.map_list,
    "Maybe": records.fmap,
    "Map": maps.map_values,
    "()": records.second,
}
_TUPLES = {len(each.name) + 1: each for each in declared_in(records) if each.name[0] == ","}


@primitive("Int -> (a -> b) -> (a -> b) -> a -> b")
def if_tag(tag, yes, no, value):
    return yes(value) if value[0] == tag else no(value)


@primitive("(a -> b) -> (a -> b) -> a -> b")
def if_empty(yes, no, xs):
    return yes(xs) if len(xs) == 0 else no(xs)


@primitive("(a -> b) -> (a -> b) -> a -> b")
def if_zero(yes, no, n):
    return yes(n) if n <= 0 else no(n)


@primitive("Int -> a -> Bool")
def has_tag(tag, value):
    return value[0] == tag


@primitive("Int -> Int -> a -> b")
def field_if_tag(tag, index, value):
    if value[0] != tag:
        raise ValueError("its constructor has no such field")
    return value[index]


NEEDED = (if_tag, if_empty, if_zero, has_tag, field_if_tag, *_MAPPERS.values(), *_TUPLES.values())
"""These are compiled, though not all are shipped."""


def definition(operation: Structural, type: Type) -> Core | None:
    """At an instance of its type. None where it would need functions in data."""
    types, result = signature(type)
    parameters, constructors = [*map(Local, types)], constructors_of(operation.subject)
    count = len(constructors) if operation.role in (Role.CASE, Role.FOLD) else 0
    if holds_function(result if operation.role is Role.CONSTRUCTOR else types[count]):
        return None
    given, tag = [*map(use, parameters)], constructors[operation.position].tag
    match operation.role:
        case Role.CONSTRUCTOR:
            body = _sequence(given if tag is None else [_number(tag), *given])
        case Role.FIELD if tag is None:
            body = _call(positions.item, given[0], _number(operation.index))
        case Role.FIELD:
            body = _call(field_if_tag, _number(tag or 0), _number(operation.index + 1), given[0])
        case Role.TEST:
            body = _call(has_tag, _number(tag or 0), given[0])
        case _:
            whole, *extra = parameters[count:]
            has_containers = any(any(each.values()) for each in recursive_fields(operation.subject))
            if operation.role is Role.FOLD and extra and has_containers:
                return None
            body = _eliminate(operation, parameters[:count], whole, extra)
    return Function(parameters, body) if parameters else body


def _eliminate(
    operation: Structural, branches: Sequence[Local], whole: Local, extra: Sequence[Local]
) -> Core:
    """`extra` are further arguments, such as an accumulator, which each branch takes as well."""
    subject, types = operation.subject, [each.type for each in extra]
    if operation.role is Role.CASE:
        return _dispatch(
            subject, whole, lambda at, fields: _invoke(branches[at], *fields, *map(use, extra))
        )
    # The step is handed its own closure, as a plain word, and calls that on the value's parts.
    itself, value, others = Local(_WORD), Local(_WORD), [*map(Local, types)]
    step_type = arrow(_WORD, _WORD, *types, _WORD)

    def call(part: Core) -> Core:
        later = [*map(Local, types)]
        called = Call(itself, step_type, [use(itself), part, *map(use, later)])
        return Function(later, called) if later else called

    def results(field: Core, route: Sequence[str]) -> Core:
        if not route:
            return call(field)
        return _call(_MAPPERS[route[0]], _unary(lambda part: results(use(part), route[1:])), field)

    def branch(position: int, fields: Sequence[Core]) -> Core:
        routes = recursive_fields(subject)[position].items()
        below = [results(fields[at], route) for at, route in routes]
        return _invoke(branches[position], *fields, *below, *map(use, others))

    step = Function([itself, value, *others], _dispatch(subject, value, branch))
    first = Local(step_type)
    return Let(
        first, step, Call(first, step_type, [Call(first, _WORD), *map(use, [whole, *extra])])
    )


def _dispatch(subject: Type, value: Local, branch: Callable[[int, Sequence[Core]], Core]) -> Core:
    """Only the branch for the value's constructor is evaluated."""
    constructors = constructors_of(subject)

    def taken_apart(position: int, whole: Local) -> Core:
        word, count = use(whole), len(constructors[position].fields)
        first = int(constructors[position].tag is not None)
        fields = [_call(positions.item, word, _number(first + index)) for index in range(count)]
        if count and subject.name == "[]":
            fields[1] = _call(positions.tail, word)
        return branch(
            position, [_call(integers.pred, word)] if count and subject == INT else fields
        )

    def choose(position: int, whole: Local) -> Core:
        if position == len(constructors) - 1:
            return taken_apart(position, whole)
        yes = _unary(lambda same: taken_apart(position, same))
        no = _unary(lambda same: choose(position + 1, same))
        if (tag := constructors[position].tag) is None:
            return _call(if_zero if subject == INT else if_empty, yes, no, use(whole))
        return _call(if_tag, _number(tag), yes, no, use(whole))

    return choose(0, value)


def _number(value: int) -> Core:
    return Literal(value, INT)


def _sequence(words: Sequence[Core]) -> Core:
    if len(words) in _TUPLES:
        return _call(_TUPLES[len(words)], *words)
    return reduce(
        lambda rest, word: _call(lists.cons, word, rest), reversed(words), _call(lists.empty)
    )


def _unary(body: Callable[[Local], Core]) -> Core:
    return Function([parameter := Local(_WORD)], body(parameter))


def _call(function: Primitive, *arguments: Core) -> Core:
    types = [_UNARY if isinstance(each, Function) else _WORD for each in arguments]
    return Call(function, arrow(*types, _WORD), arguments)


def _invoke(function: Local, *arguments: Core) -> Core:
    return Call(function, function.type, arguments)
