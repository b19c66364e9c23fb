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

from primitives.values import FAIL, INT_LIMIT
from synth.lang.types import (
    CHAR,
    DOUBLE,
    INT,
    RATIO,
    TCon,
    TVar,
    Type,
    is_function,
    is_list,
    is_tuple,
    signature,
)
from synth.lang.unify import substitute
from synth.lang.values import CONSTRUCTORS, Convert, checker, is_small_ratio

Bindings = Mapping[str, Type]


class Undefined(Exception):
    """Failure on its way up to the caller, who sees FAIL."""


class Thunk:
    """A value computed when first needed. Only variables and lazy parameters hold one."""

    __slots__ = ("code", "state")

    def __init__(self, code: Convert, environment: Any) -> None:
        self.code: Convert | None = code
        self.state = environment

    def force(self) -> Any:
        if self.code is not None:
            self.state = self.code(self.state)
            self.code = None
        return self.state


def force(value: Any) -> Any:
    return value.force() if value.__class__ is Thunk else value


def inside(type: TCon, converters: Sequence[Convert | None]) -> Convert | None:
    """Converts what a list, tuple or sum holds, given a converter for each type argument."""
    if not any(converters):
        return None
    each = [convert or _same for convert in converters]
    if is_list(type):
        return lambda items: list(map(each[0], items))
    if is_tuple(type):
        return lambda fields: tuple([f(field) for f, field in zip(each, fields, strict=True)])
    sides = dict(zip(CONSTRUCTORS[type.name], each, strict=True))
    return lambda v: v.__class__(sides[v.__class__](v.value)) if v.__class__ in sides else v


def _same(value: Any) -> Any:
    return value


def _around(before: Sequence[Convert | None], after: Convert | None) -> Convert | None:
    """Converts a function by converting its arguments and its result."""
    if not any(before):
        return after and (lambda f: lambda *arguments: after(f(*arguments)))
    each, finish = [convert or _same for convert in before], after or _same
    return lambda f: lambda *xs: finish(f(*[g(x) for g, x in zip(each, xs, strict=True)]))


def from_builtin(declared: Type, bindings: Bindings) -> Convert | None:
    """For a value that a shipped primitive made: checks numbers, and joins lists of characters."""
    if isinstance(declared, TVar):  # it was handed this value, and could not have changed it
        return None
    if declared in _NUMBERS:
        return _NUMBERS[declared]
    if is_list(declared) and substitute(declared.arguments[0], bindings) == CHAR:
        return _text
    if is_function(declared):
        parameters, result = signature(declared)
        before = [to_builtin(parameter, bindings) for parameter in parameters]
        return _around(before, from_builtin(result, bindings))
    return inside(declared, [from_builtin(part, bindings) for part in declared.arguments])


def to_builtin(declared: Type, bindings: Bindings) -> Convert | None:
    """For an argument: a function must take as many arguments as the primitive will give it."""
    if isinstance(declared, TVar):
        return None
    if not is_function(declared):
        return inside(declared, [to_builtin(part, bindings) for part in declared.arguments])
    parameters, result = signature(declared)
    before = [from_builtin(parameter, bindings) for parameter in parameters]
    convert = _around(before, to_builtin(result, bindings))
    if is_function(substitute(result, bindings)):
        return lambda f: (convert or _same)(partial(partial, f))
    return convert


def _text(characters: Any) -> Any:
    return characters if characters.__class__ is str else "".join(characters)


def _int(number: int) -> int:
    if -INT_LIMIT < number < INT_LIMIT:
        return number
    raise Undefined("an Int overflowed")


def _double(number: float) -> float:
    if isfinite(number):
        return float(number)
    raise Undefined("a Double is not finite")


def _ratio(number: Fraction) -> Fraction:
    if is_small_ratio(number):
        return Fraction(number)
    raise Undefined("a ratio overflowed")


_NUMBERS: dict[Type, Convert] = {INT: _int, DOUBLE: _double, RATIO: _ratio}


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


def _then(first: Convert, second: Convert | None) -> Convert:
    return first if second is None else lambda value: second(first(value))


def untrusted(
    parameters: Sequence[Type],
    result: Type,
    function: Callable[..., Any],
    lazy: Sequence[int] = (),
    finish: Convert | None = None,
) -> Callable[..., Any]:
    """Users' Python gets copies, so that it cannot change a value, and has its result checked."""
    copies = [_then(checker(type), outward(type)) for type in parameters]
    check = _then(checker(result), inward(result))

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
