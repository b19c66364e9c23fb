"""Python values seen as values of the language: their types, and checks against a type."""

import reprlib
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isfinite
from numbers import Integral, Rational, Real
from sys import float_info
from typing import Any

from primitives.values import INT_LIMIT, Just, Left, Nothing, Right
from synth.errors import InputError
from synth.lang.names import BUILTIN_NAMES
from synth.lang.syntax import list_literal, tuple_name
from synth.lang.terms import Lit, Ref, Term, apply
from synth.lang.types import (
    BOOL,
    CHAR,
    DOUBLE,
    INT,
    ORDERING,
    RATIO,
    STRING,
    TCon,
    TVar,
    Type,
    list_of,
    tuple_of,
)
from synth.lang.unify import MAX_TYPE_DEPTH, Unifier, rigid

Convert = Callable[[Any], Any]
CONSTRUCTORS: dict[str, Sequence[type[Just | Left | Right]]] = {
    "Maybe": (Just,),
    "Either": (Left, Right),
}
"""For each sum type, the constructor that holds each of its type arguments."""

_NOTHING = type(Nothing)
_KINDS: dict[type, str] = {
    bool: "Bool",
    str: "String",
    Integral: "Int",
    Rational: "Ratio",
    Real: "Double",
    list: "[]",
    Just: "Maybe",
    _NOTHING: "Maybe",
    Left: "Either",
    Right: "Either",
    tuple: "()",
}
_PLAIN_CLASSES: dict[Type, type] = {INT: int, DOUBLE: float, BOOL: bool, STRING: str}
_SCALARS = {"Bool": BOOL, "String": STRING, "Int": INT, "Ratio": RATIO, "Double": DOUBLE}


@lru_cache(maxsize=256)
def _kind(cls: type) -> str | None:
    return next((kind for base, kind in _KINDS.items() if issubclass(cls, base)), None)


def type_of(*values: Any) -> Type:
    """The one type of all the values, with a variable for whatever they leave open.

    Text is a String, never a Char. Whole numbers among fractional ones take their type.
    """
    return rigid(column_type(values, Unifier().fresh))


def column_type(values: Sequence[Any], unknown: Callable[[], Type], depth: int = 0) -> Type:
    """`type_of` the values, with `unknown()` for each part that they leave open."""
    if depth > MAX_TYPE_DEPTH:
        raise InputError(f"a value is nested over the limit of {MAX_TYPE_DEPTH} levels")
    by_class = dict(zip(map(type, values), values, strict=True))
    samples = {_kind(cls): value for cls, value in by_class.items()}
    if None in samples:
        raise InputError(f"{reprlib.repr(samples[None])} is not a value that programs can use")
    if samples.keys() in ({"Int", "Double"}, {"Int", "Ratio"}):
        del samples["Int"]
    if not samples:
        return unknown()
    kind, first = next(iter(samples.items()))
    odd = [value for other, value in samples.items() if other != kind]
    if not odd and kind == "()":
        odd = [value for value in values if len(value) != len(first)]
    if odd:
        raise InputError(f"{reprlib.repr(first)} and {reprlib.repr(odd[0])} have different types")
    if kind in _SCALARS:
        return _SCALARS[kind]
    if kind == "[]":
        return list_of(column_type([x for value in values for x in value], unknown, depth + 1))
    if kind == "()":
        return tuple_of(*[column_type(c, unknown, depth + 1) for c in zip(*values, strict=True)])
    assert kind is not None
    columns = [[v.value for v in values if isinstance(v, side)] for side in CONSTRUCTORS[kind]]
    return TCon(kind, tuple([column_type(column, unknown, depth + 1) for column in columns]))


def freeze(value: Any) -> Hashable:
    """A hashable stand-in: values of one type are equal exactly when their stand-ins are."""
    if isinstance(value, list | tuple):
        return tuple(map(freeze, value))
    frozen: Hashable = value
    return frozen


def conform(value: Any, type: Type) -> Any:
    """A copy of a user's value as the language holds one of that type, or an InputError."""
    return checker(type)(value)


@lru_cache(maxsize=1024)
def checker(type: Type) -> Convert:
    """`conform` for one type. A type variable admits any value, unchanged."""
    if isinstance(type, TVar):
        return lambda value: value
    inner = [checker(argument) for argument in type.arguments]

    def refuse(value: Any) -> Any:
        raise InputError(f"expected {type}, but got {_describe(value)}")

    def check_string(value: Any) -> Any:
        if isinstance(value, str):
            return str(value)
        return "" if isinstance(value, list) and not value else refuse(value)

    def check_list(value: Any) -> Any:
        if isinstance(value, list | range) or value.__class__ is tuple:
            return list(value if _is_ready(value, element) else map(inner[0], value))
        return value if isinstance(value, str) and isinstance(element, TVar) else refuse(value)

    def check_tuple(value: Any) -> Any:
        if _kind(value.__class__) not in ("()", "[]") or len(value) != len(inner):
            refuse(value)
        return tuple([check(field) for check, field in zip(inner, value, strict=True)])

    def check_sum(value: Any) -> Any:
        for constructor, check in zip(CONSTRUCTORS[type.name], inner, strict=True):
            if isinstance(value, constructor):
                return constructor(check(value.value))
        return Nothing if type.name == "Maybe" and isinstance(value, _NOTHING) else refuse(value)

    match type:
        case TCon("[]", (element,)):
            return check_string if element == CHAR else check_list
        case TCon("()"):
            return check_tuple
        case TCon("Maybe" | "Either"):
            return check_sum
        case TCon("->"):
            return lambda value: value if callable(value) else refuse(value)
    kinds, convert, is_valid = _SCALAR_CHECKS[type]

    def check_scalar(value: Any) -> Any:
        valid = _kind(value.__class__) in kinds and is_valid(value)
        return convert(value) if valid else refuse(value)

    return check_scalar


def _is_ready(items: Sequence[Any], element: Type) -> bool:
    """A short cut for long lists: whether the items surely need neither a check nor a copy."""
    if element not in _PLAIN_CLASSES:
        return isinstance(element, TVar)
    if set(map(type, items)) != {_PLAIN_CLASSES[element]}:
        return False
    if element == INT:
        return bool(max(map(abs, items)) < INT_LIMIT)
    return element != DOUBLE or all(map(isfinite, items))


def is_small_ratio(value: Rational) -> bool:
    return max(abs(int(value.numerator)), int(value.denominator)) < INT_LIMIT


_SCALAR_CHECKS: dict[Type, tuple[Sequence[str], Convert, Convert]] = {
    INT: (["Int"], int, lambda n: -INT_LIMIT < n < INT_LIMIT),
    DOUBLE: (["Double", "Int"], float, lambda x: abs(x) <= float_info.max),
    RATIO: (["Ratio", "Int"], Fraction, is_small_ratio),
    CHAR: (["String"], str, lambda text: len(text) == 1),
    BOOL: (["Bool"], bool, lambda _: True),
    ORDERING: (["Int"], int, lambda n: -1 <= n <= 1),
}


def _describe(value: Any) -> str:
    if isinstance(value, int) and abs(value) >= INT_LIMIT:
        return "a whole number beyond the limit of 2**62"
    return reprlib.repr(value)


def call_builtin(name: str, *arguments: Term) -> Term:
    """The default overload of a shipped name, applied."""
    return apply(Ref(BUILTIN_NAMES[name][0]), *arguments)


def term_of(value: Any, type: Type) -> Term:
    """The term that spells a value that holds no function."""
    match type:
        case TCon("[]", (element,)) if element != CHAR:
            return list_literal([term_of(item, element) for item in value], call_builtin)
        case TCon("()", fields):
            return call_builtin(tuple_name(len(fields)), *map(term_of, value, fields))
        case TCon("Maybe" | "Either", arguments):
            for constructor, argument in zip(CONSTRUCTORS[type.name], arguments, strict=True):
                if isinstance(value, constructor):
                    return call_builtin(constructor.__name__, term_of(value.value, argument))
            return call_builtin("Nothing")
        case TCon("Ratio") if value.denominator > 1:
            return call_builtin("%", Lit(value.numerator, INT), Lit(value.denominator, INT))
        case TCon("Bool"):
            return call_builtin(str(value))
        case TCon("Ordering"):
            return call_builtin(("LT", "EQ", "GT")[value + 1])
    return Lit(value, type)
