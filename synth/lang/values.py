"""Python values seen as values of the language: their types, and checks against a type."""

import reprlib
from collections.abc import Callable, Hashable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby
from math import isfinite
from operator import call
from sys import float_info
from typing import Any

from primitives.values import BIG_INT_LIMIT, INT_LIMIT, Just, Map, Nothing, Tagged
from synth.errors import InputError
from synth.lang.converters import CONSTRUCTORS, same
from synth.lang.converters import Convert as Convert
from synth.lang.data import DataType, constructors_of, data_types, take_apart
from synth.lang.names import builtin
from synth.lang.python.forms import form_of
from synth.lang.python.inference import types_of
from synth.lang.python.moments import to_moment
from synth.lang.python.objects import Kind, check_finite, is_numpy, items_of, kind_of
from synth.lang.structure import Role, operation
from synth.lang.syntax import list_literal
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
from synth.lang.unify import Unifier, rigid

_SEQUENCES = (Kind.LIST, Kind.TUPLE)
_PLAIN_CLASSES: dict[Type, type] = {INT: int, DOUBLE: float, BOOL: bool, STRING: str}


def type_of(*values: Any) -> Type:
    """The one type of all the values, with a variable for whatever they leave open.

    Text is a String, never a Char. Whole numbers among fractional ones take their type.
    """
    for value in values:
        check_finite(value)
    return rigid(types_of([form_of(values)], values, Unifier().fresh)[0])


def freeze(value: Any) -> Hashable:
    """A hashable stand-in: values of one type have equal ones if no program tells them apart."""
    if isinstance(value, list | tuple):
        return tuple(map(freeze, value))
    frozen: Hashable = value
    return frozen


def holds_big_int(value: Any) -> bool:
    """Whether one of the language's values has an Int that machine code cannot hold."""
    if isinstance(value, list | tuple):
        return any(map(holds_big_int, value))
    return isinstance(value, int) and abs(value) >= INT_LIMIT


def conform(value: Any, type: Type) -> Any:
    """A copy of a value, in any of its Python forms, as the language holds one of that type."""
    return checker(type)(value)


@lru_cache(maxsize=1024)
def checker(type: Type) -> Convert:
    """`conform` for one type. A type variable admits any value, unchanged. Raises InputError."""
    check = _checker(type)
    if not data_types(type):
        return check

    def check_bounded(value: Any) -> Any:  # the type no longer bounds the depth
        check_finite(value)
        return check(value)

    return check_bounded


@lru_cache(maxsize=1024)
def _checker(type: Type) -> Convert:
    if isinstance(type, TVar):
        return same
    inner = [_checker(argument) for argument in type.arguments]

    def refuse(value: Any) -> Any:
        raise InputError(f"expected {type}, but got {_describe(value)}")

    def check_string(value: Any) -> Any:
        if isinstance(value, str):
            return str.__str__(value)
        return "" if isinstance(value, list) and not value else refuse(value)

    def check_list(value: Any) -> Any:
        if (kind := kind_of(value.__class__)) in _SEQUENCES:
            value = value.tolist() if is_numpy(value.__class__) and value.ndim else value
            return list(value if _is_ready(value, element) else map(inner[0], value))
        if kind is Kind.MOMENT and element == INT:
            return to_moment(value)
        return value if isinstance(value, str) and isinstance(element, TVar) else refuse(value)

    def check_tuple(value: Any) -> Any:
        is_sequence = kind_of(value.__class__) in _SEQUENCES or hasattr(value, "_fields")
        if not is_sequence or len(value) != len(inner):
            refuse(value)
        return tuple(map(call, inner, value))

    def check_sum(value: Any) -> Any:
        for constructor, check in zip(CONSTRUCTORS[type.name], inner, strict=True):
            if isinstance(value, constructor):
                return constructor(check(value.value))
        if type.name != "Maybe":
            refuse(value)
        return (
            Nothing
            if value is None or value.__class__ is Nothing.__class__
            else Just(inner[0](value))
        )

    def check_map(value: Any) -> Any:
        if kind_of(value.__class__) is not Kind.DICT:
            refuse(value)
        return Map([(inner[0](key), inner[1](held)) for key, held in items_of(value)])

    def check_set(value: Any) -> Any:
        if kind_of(value.__class__) not in (Kind.SET, Kind.LIST):
            refuse(value)
        return [member for member, _ in groupby(sorted(map(inner[0], value)))]

    match type:
        case TCon("[]", (element,)):
            return check_string if element == CHAR else check_list
        case TCon(DataType()):
            return _data_checker(type, refuse)
        case TCon("->"):
            return lambda value: value if callable(value) else refuse(value)
        case TCon("()" | "Maybe" | "Either" | "Map" | "Set" as name):
            return {"()": check_tuple, "Map": check_map, "Set": check_set}.get(name, check_sum)
    kinds, convert, is_valid = _SCALAR_CHECKS[type]

    usual = _PLAIN_CLASSES.get(type)

    def check_scalar(value: Any) -> Any:
        if value.__class__ is usual and is_valid(value):
            return value
        valid = kind_of(value.__class__) in kinds or (kinds[0] is Kind.INT and _is_int_enum(value))
        return convert(value) if valid and is_valid(value) else refuse(value)

    return check_scalar


def _is_int_enum(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _data_checker(type: Type, refuse: Convert) -> Convert:
    constructors = constructors_of(type)

    @cache  # on first use, since the type may be among its own fields
    def checks(tag: int) -> list[Convert]:
        return [_checker(field) for field in constructors[tag].fields]

    def check(value: Any) -> Any:
        for tag, constructor in enumerate(constructors):
            fields: Sequence[Any] | None
            if value.__class__ is Tagged:
                fields = value[1:] if value[0] == tag else None
            else:
                fields = constructor.spelling.fields(value) if constructor.spelling else None
            if fields is not None and len(fields) == len(constructor.fields):
                return Tagged((tag, *map(call, checks(tag), fields)))
        return refuse(value)

    return check


def _is_ready(items: Sequence[Any], element: Type) -> bool:
    """A short cut for long lists: whether the items surely need neither a check nor a copy."""
    if element not in _PLAIN_CLASSES:
        return isinstance(element, TVar)
    if set(map(type, items)) != {_PLAIN_CLASSES[element]}:
        return False
    if element == INT:
        return bool(max(map(abs, items)) < BIG_INT_LIMIT)
    return element != DOUBLE or all(map(isfinite, items))


def is_small_ratio(value: Fraction, largest: int = INT_LIMIT) -> bool:
    above, below = value.as_integer_ratio()
    return -largest < above < largest and below < largest


def _is_exact(number: Any) -> bool:
    """A Decimal's exponent is checked first: it can stand for a number too long to write out."""
    if isinstance(number, Decimal) and not (number.is_finite() and abs(number.adjusted()) < 100):
        return False
    return is_small_ratio(Fraction(number))


_SCALAR_CHECKS: dict[Type, tuple[Sequence[Kind], Convert, Callable[[Any], bool]]] = {
    INT: ([Kind.INT], int, lambda n: -BIG_INT_LIMIT < int(n) < BIG_INT_LIMIT),
    DOUBLE: (
        [Kind.REAL, Kind.INT],
        float,
        lambda x: abs(x) <= float_info.max if isinstance(x, int) else isfinite(x),
    ),
    RATIO: ([Kind.RATIO, Kind.INT], Fraction, _is_exact),
    CHAR: ([Kind.TEXT], str, lambda text: len(text) == 1),
    BOOL: ([Kind.BOOL], bool, lambda _: True),
    ORDERING: ([Kind.INT], int, lambda n: -1 <= n <= 1),
}


def _describe(value: Any) -> str:
    if isinstance(value, int) and abs(value) >= BIG_INT_LIMIT:
        return "a whole number beyond the limit of 4,000 digits"
    return reprlib.repr(value)


def call_builtin(name: str, *arguments: Term) -> Term:
    """The default overload of a shipped name, applied."""
    return apply(Ref(builtin(name)[0]), *arguments)


def construct(type: Type, position: int, *fields: Term) -> Term:
    """The term that applies one of `constructors_of(type)` to terms for its fields."""
    if isinstance(type.name, DataType):
        return apply(Ref(operation(type, Role.CONSTRUCTOR, position)), *fields)
    name = constructors_of(type)[position].name
    return Lit(0, INT) if name == "0" else call_builtin(name, *fields)


def as_numeral(ratio: Fraction) -> str | None:
    """As in 3 or 1.19. None if that is not exact, or is longer than with `%`."""
    above, below = ratio.as_integer_ratio()
    text = f"{Context().divide(above, below):f}"
    return text if Fraction(text) == ratio and len(text) <= len(f"{above} % {below}") else None


def term_of(value: Any, type: Type) -> Term:
    """The term that spells a value that holds no function."""
    match type:
        case TCon("[]", (element,)) if element != CHAR:
            return list_literal([term_of(item, element) for item in value], call_builtin)
        case TCon("Map", held):
            return call_builtin("fromList", term_of(value, list_of(tuple_of(*held))))
        case TCon("Set", (element,)):
            members = "".join(value) if element == CHAR else value
            return call_builtin("toSet", term_of(members, list_of(element)))
        case TCon("()" | "Maybe" | "Either" | DataType()):
            position, fields = take_apart(value, type)
            types = constructors_of(type)[position].fields
            return construct(type, position, *map(term_of, fields, types))
        case TCon("Ratio") if as_numeral(value) is None:
            return call_builtin("%", Lit(value.numerator, INT), Lit(value.denominator, INT))
        case TCon("Bool"):
            return call_builtin(str(value))
        case TCon("Ordering"):
            return call_builtin(("LT", "EQ", "GT")[value + 1])
    return Lit(value, type)
