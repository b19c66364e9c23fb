"""The language's values as Python's, in a given form."""

import operator
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial
from importlib import import_module
from typing import Any

from primitives.values import FAIL, Nothing
from synth.lang.converters import Convert, inside, same, then
from synth.lang.data import DataType, constructors_of
from synth.lang.python.forms import NONE, OPEN, Form, Special
from synth.lang.python.moments import from_moment
from synth.lang.python.objects import Kind, is_numpy, kind_of
from synth.lang.types import (
    BOOL,
    DOUBLE,
    INT,
    RATIO,
    STRING,
    TCon,
    TVar,
    Type,
    is_function,
    signature,
    variables,
)
from synth.lang.values import checker

_SCALARS: dict[Type, Kind] = {INT: Kind.INT, DOUBLE: Kind.REAL, BOOL: Kind.BOOL}


def parts_of(form: Form, count: int) -> Sequence[Form]:
    """The forms of a type's arguments. A declared type need not be the one that the form has."""
    parts = [part for part in form.parts if part != NONE or form.cls is not Special.UNION]
    return parts if len(parts) == count else (parts[:1] or [OPEN]) * count


def form_with(type: Type, forms: Mapping[str, Form], form: Form) -> Form:
    """A form of the type, with the given ones in the places of its variables."""
    if isinstance(type, TVar):
        return forms.get(type.name, form)
    if not variables(type):
        return form
    pairs = zip(type.arguments, parts_of(form, len(type.arguments)), strict=True)
    return form._replace(parts=tuple([form_with(part, forms, old) for part, old in pairs]))


def class_of(type: Type, form: Form) -> Any:
    """The class that a value of the type is given as, or None if that is the language's own."""
    cls, kind = form.cls, form.kind
    match type.name:
        case "[]" if type == STRING:
            return None
        case "[]" if kind in (Kind.TUPLE, Special.FIELDS):
            return tuple
        case "[]" if kind is Kind.MOMENT or cls in (deque, bytes) or (is_numpy(cls) and form.parts):
            return cls
        case "Map":
            return cls if cls in (Counter, OrderedDict) else dict
        case "Set":
            return frozenset if cls is frozenset else set
    is_numpy_scalar = is_numpy(cls) and type in _SCALARS and kind is _SCALARS[type]
    return cls if is_numpy_scalar or (type == RATIO and cls is Decimal) else None


def dtype_of(form: Form) -> Any:
    """Of an array's items, if the form shows one that holds numbers."""
    *_, item = form.walk()
    return item.cls if is_numpy(item.cls) and item.kind in _SCALARS.values() else None


@lru_cache(maxsize=1024)
def presenter(type: Type, form: Form = OPEN, hashable: bool = False) -> Convert | None:
    """None where there is nothing to do. The keys of dicts and sets must be `hashable`."""
    if isinstance(type, TVar) or type == STRING:
        return None
    if is_function(type):
        return _function(type, presenter, receiver)
    if isinstance(type.name, DataType):
        return _data(type, hashable)
    cls, forms = class_of(type, form), parts_of(form, len(type.arguments))
    if type == RATIO or not type.arguments:
        return to_decimal if cls is Decimal else cls
    inner = [
        presenter(argument, part, hashable or (index == 0 and type.name in ("Map", "Set")))
        for index, (argument, part) in enumerate(zip(type.arguments, forms, strict=True))
    ]
    if type.name == "Map":
        key, value = (convert or same for convert in inner)
        return lambda items: cls({key(k): value(v) for k, v in items})
    if type.name == "Maybe" and form.cls is Special.UNION:
        held = inner[0] or same
        return lambda option: None if option == Nothing else held(option.value)
    if hashable and type.name in ("[]", "Set") and form.kind is not Kind.MOMENT:
        cls = frozenset if type.name == "Set" else tuple
    if cls is not None and kind_of(cls) is Kind.MOMENT:
        return partial(from_moment, cls=cls)
    if is_numpy(cls):
        return partial(import_module("numpy").array, dtype=dtype_of(form))
    return then(inside(type, inner), cls)


def receiver(type: Type) -> Convert:
    """`checker`, for a caller whose functions expect Python's own values."""
    wrap = _function(type, receiver, presenter) if is_function(type) else None
    return then(checker(type), wrap) or same


def _function(type: Type, *directions: Callable[[Type], Convert | None]) -> Convert | None:
    """Converts a function: the first direction is that of its result, the second its arguments'."""
    parameters, result = signature(type)
    if not any(map(presenter, [*parameters, result])):
        return None
    after, before = (
        directions[0](result) or same,
        [directions[1](each) or same for each in parameters],
    )

    def call(function: Callable[..., Any], *arguments: Any) -> Any:
        value = function(*[f(argument) for f, argument in zip(before, arguments, strict=True)])
        return value if value is FAIL else after(value)

    return lambda function: partial(call, function)


def _data(type: TCon, hashable: bool) -> Convert:
    @cache  # on first use, since the type may be among its own fields
    def maker(tag: int) -> tuple[Callable[[Sequence[Any]], Any], list[Convert]]:
        constructor = constructors_of(type)[tag]
        assert constructor.spelling is not None
        pairs = zip(
            constructor.fields, constructor.forms or [OPEN] * len(constructor.fields), strict=True
        )
        return constructor.spelling.make, [presenter(*pair, hashable) or same for pair in pairs]

    def present(value: Any) -> Any:
        make, converters = maker(value[0])
        return make([*map(operator.call, converters, value[1:])])

    return present


def to_decimal(ratio: Fraction) -> Decimal:
    return Decimal(ratio.numerator) / ratio.denominator
