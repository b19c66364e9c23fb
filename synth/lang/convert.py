"""Converting values where they pass between programs, primitives and callers.

Inside a program, a value's representation follows from its type: a String is a str, a function
takes all its arguments at once, and failure is an exception. Each converter here is built once
from types, and is None wherever there is nothing to do.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import isfinite
from typing import Any

from primitives.values import FAIL, INT_LIMIT, Map, Tagged
from synth.lang.converters import Convert, inside, same, then
from synth.lang.data import JSON
from synth.lang.python.forms import Form
from synth.lang.python.present import presenter
from synth.lang.thunks import force
from synth.lang.types import (
    CHAR,
    DOUBLE,
    INT,
    RATIO,
    TVar,
    Type,
    is_function,
    is_list,
    signature,
)
from synth.lang.unify import substitute
from synth.lang.values import checker, is_small_ratio

Bindings = Mapping[str, Type]


class Undefined(Exception):
    """Failure on its way up to the caller, who sees FAIL."""


def _around(before: Sequence[Convert | None], after: Convert | None) -> Convert | None:
    """Converts a function by converting its arguments and its result."""
    if not any(before):
        return after and (lambda f: lambda *arguments: after(f(*arguments)))
    each, finish = [convert or same for convert in before], after or same
    return lambda f: lambda *xs: finish(f(*[g(x) for g, x in zip(each, xs, strict=True)]))


def from_builtin(declared: Type, bindings: Bindings, largest: int = INT_LIMIT) -> Convert | None:
    """For a value that a shipped primitive made: checks numbers, and joins lists of characters.

    An Int, or a part of a ratio, has overflowed if its magnitude is `largest` or more.
    """
    if isinstance(declared, TVar):  # it was handed this value, and could not have changed it
        return None
    if declared == INT:
        return _int if largest == INT_LIMIT else partial(_int, largest=largest)
    if declared == JSON:
        return Tagged
    if declared == DOUBLE:
        return _double
    if declared == RATIO:
        return partial(_ratio, largest=largest)
    if is_list(declared) and substitute(declared.arguments[0], bindings) == CHAR:
        return _text
    if is_function(declared):
        parameters, result = signature(declared)
        before = [to_builtin(parameter, bindings, largest) for parameter in parameters]
        return _around(before, from_builtin(result, bindings, largest))
    held = inside(declared, [from_builtin(part, bindings, largest) for part in declared.arguments])
    return held or {"Map": Map, "Set": list}.get(declared.name)


def to_builtin(declared: Type, bindings: Bindings, largest: int = INT_LIMIT) -> Convert | None:
    """For an argument: a function must take as many arguments as the primitive will give it."""
    if isinstance(declared, TVar):
        return None
    if not is_function(declared):
        return inside(
            declared, [to_builtin(part, bindings, largest) for part in declared.arguments]
        )
    parameters, result = signature(declared)
    before = [from_builtin(parameter, bindings, largest) for parameter in parameters]
    convert = _around(before, to_builtin(result, bindings, largest))
    if is_function(substitute(result, bindings)):
        return lambda f: (convert or same)(partial(partial, f))
    return convert


def _text(characters: Any) -> Any:
    return characters if characters.__class__ is str else "".join(characters)


def _int(number: int, largest: int = INT_LIMIT) -> int:
    if -largest < number < largest:
        return number
    raise Undefined("an Int overflowed")


def _double(number: float) -> float:
    if isfinite(number):
        return float(number)
    raise Undefined("a Double is not finite")


def _ratio(number: Fraction, largest: int) -> Fraction:
    if is_small_ratio(number, largest):
        return number if number.__class__ is Fraction else Fraction(number)
    raise Undefined("a ratio overflowed")


def _functions_in(type: Type, wrap: Callable[[Type], Convert]) -> Convert | None:
    if isinstance(type, TVar):
        return None
    if is_function(type):
        return wrap(type)
    return inside(type, [_functions_in(part, wrap) for part in type.arguments])


def inward(type: Type) -> Convert | None:
    """For a caller's value: its functions are not trusted, and may return FAIL."""
    return _functions_in(type, lambda function: partial(untrusted, *signature(function)))


def outward(type: Type) -> Convert | None:
    """For a value that leaves the program: its functions return FAIL where they are undefined."""
    return _functions_in(type, lambda kind: lambda f: total(exposed(*signature(kind), f)))


def untrusted(
    parameters: Sequence[Type],
    result: Type,
    function: Callable[..., Any],
    lazy: Sequence[int] = (),
    finish: Convert | None = None,
    forms: Sequence[Form] = (),
) -> Callable[..., Any]:
    """Users' Python gets copies, so that it cannot change a value, and has its result checked.

    With `forms`, the copies are Python's own values.
    """
    shown = [*map(presenter, parameters, forms)] or [None] * len(parameters)
    copies = [
        then(checker(type), then(outward(type), present)) or same
        for type, present in zip(parameters, shown, strict=True)
    ]
    check = then(checker(result), inward(result)) or same

    def prepare(position: int, argument: Any) -> Any:
        try:
            return copies[position](force(argument))
        except Exception:
            if position in lazy:
                return FAIL
            raise

    def call(*arguments: Any) -> Any:
        value = function(*[prepare(index, argument) for index, argument in enumerate(arguments)])
        if value is FAIL:
            raise Undefined("a function failed")
        return check(finish(value) if finish else value)

    return call


def exposed(
    parameters: Sequence[Type], result: Type, function: Callable[..., Any]
) -> Callable[..., Any]:
    """A program's function that takes and gives callers' values. It still raises on failure."""
    convert = _around([inward(type) for type in parameters], outward(result))
    return convert(function) if convert else function


def total(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception:
            return FAIL

    return call
