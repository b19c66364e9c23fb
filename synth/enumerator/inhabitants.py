"""How many total functions a type has, so that a stream can end when it has given them all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from math import inf, prod

from synth.lang.types import Scheme, TCon, TVar, Type, is_function, signature, tuple_of, variables

_MOST_WORTH_COUNTING = 16
_MOST_CASES = 16


def count_functions(scheme: Scheme) -> float:
    """An upper bound, which may be infinite; 0 only if there is not even a partial function."""
    arguments, result = signature(scheme.type)
    cases = [*islice(_cases(tuple_of(*arguments)), _MOST_CASES + 1)]
    if len(cases) > _MOST_CASES:
        return inf
    counts = [_count_in_case(case, result, scheme.comparable) for case in cases]
    return prod(count or inf for count in counts) if any(counts) else 0


def _cases(type: Type) -> Iterator[tuple[Type, ...]]:
    """For each choice of constructors, the values that they hold."""
    match type:
        case TCon("Maybe" | "Either" as name, fields):
            yield from [()] * (name == "Maybe")
            for field in fields:
                yield from _cases(field)
        case TCon("()", fields):
            choices = [islice(_cases(field), _MOST_CASES + 1) for field in fields]
            yield from (sum(chosen, ()) for chosen in product(*choices))
        case _:
            yield (type,)


def _count_in_case(arguments: Sequence[Type], result: Type, comparable: frozenset[str]) -> float:
    """The functions from arguments of these types to the result.

    A value of a type variable can only be passed on, or compared if it is `comparable`.
    """

    def buildable(type: Type, seeking: frozenset[TVar] = frozenset()) -> float:
        """The values of this type that a program can make from one input."""

        def passed_on(variable: TVar) -> float:
            if variable in seeking:
                return inf
            return sum(held(variable, each, seeking | {variable}) for each in arguments)

        def function(parameter: Type, result: Type) -> float:
            closed = not (variables(parameter) or variables(result))
            return _power(buildable(result), buildable(parameter)) if closed else inf

        return _count(type, passed_on, function)

    def held(variable: TVar, type: Type, seeking: frozenset[TVar]) -> float:
        """The variable's values that can be got out of one value of this type."""
        match type:
            case TCon("->", (parameter, result)):
                each = held(variable, result, seeking)
                return each and _product([each, buildable(parameter, seeking)])
            case TCon(name, fields):
                return _product(
                    [sum(held(variable, f, seeking) for f in fields), inf if name == "[]" else 1]
                )
        return type == variable

    def told_apart(type: Type) -> float:
        """The values of this type between which a program can tell."""
        return _count(
            type,
            lambda variable: inf if variable.name in comparable else 1,
            lambda parameter, result: _power(told_apart(result), buildable(parameter)),
        )

    return _power(buildable(result), _product([*map(told_apart, arguments)]))


def _count(
    type: Type, variable: Callable[[TVar], float], function: Callable[[Type, Type], float]
) -> float:
    """The values of a type, given how to count those of a variable and of a function."""
    if isinstance(type, TVar):
        return variable(type)
    if is_function(type):
        return function(*type.arguments)
    fields = [_count(field, variable, function) for field in type.arguments]
    match type.name:
        case "Bool":
            return 2
        case "Ordering":
            return 3
        case "()":
            return _product(fields)
        case "Maybe" | "Either":
            return (type.name == "Maybe") + sum(fields)
        case "[]" if fields == [0]:
            return 1
    return inf


def _product(counts: Sequence[float]) -> float:
    return prod(counts) if all(counts) else 0


def _power(base: float, exponent: float) -> float:
    return base**exponent if base <= 1 or max(base, exponent) <= _MOST_WORTH_COUNTING else inf
