"""What kind of value a Python object is, and what it holds."""

import dataclasses
import reprlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from itertools import chain
from numbers import Integral, Rational, Real
from operator import attrgetter
from typing import Any

import attrs

from primitives.values import Just, Left, Map, Nothing, Right, Tagged
from synth.errors import InputError

MAX_DEPTH = 200
"""Objects within objects. Python itself compares and prints by recursion."""
MAX_NESTING = 50
"""Lists and dicts directly within each other."""
MAX_PARTS = 10_000_000
"""With every shared part counted each time that it appears."""

RUN_FROM_SOURCE = "user_primitives_"
"""Starts the name of a module that is run from a file's text, and so cannot be imported."""

ATOMS = frozenset({int, float, str, bool, type(None)})


class Kind(Enum):
    NONE = auto()
    BOOL = auto()
    INT = auto()
    RATIO = auto()
    REAL = auto()
    TEXT = auto()
    MOMENT = auto()
    LIST = auto()
    TUPLE = auto()
    DICT = auto()
    SET = auto()
    MAYBE = auto()
    EITHER = auto()
    OBJECT = auto()
    """An instance of a dataclass, an attrs class, a named tuple or an enum."""


_BASES: dict[Kind, Any] = {
    Kind.NONE: type(None),
    Kind.BOOL: bool,
    Kind.TEXT: str,
    Kind.INT: Integral,
    Kind.RATIO: (Rational, Decimal),
    Kind.REAL: Real,
    Kind.MOMENT: date,
    Kind.DICT: (Mapping, Map),
    Kind.SET: Set,
    Kind.LIST: (list, range, deque, bytes),
    Kind.MAYBE: (Just, type(Nothing)),
    Kind.EITHER: (Left, Right),
    Kind.TUPLE: tuple,
}
_NUMPY = {"ndarray": Kind.LIST, "bool": Kind.BOOL}  # by name, so that NumPy need not be imported


@lru_cache(maxsize=1024)
def kind_of(cls: Any) -> Kind | None:
    """None for a class whose instances programs cannot use."""
    if issubclass(cls, Enum) or keywords_of(cls) is not None:
        return Kind.OBJECT
    if is_numpy(cls) and cls.__name__ in _NUMPY:
        return _NUMPY[cls.__name__]
    return next((kind for kind, base in _BASES.items() if issubclass(cls, base)), None)


def is_numpy(cls: object) -> bool:
    return getattr(cls, "__module__", "") == "numpy"


@lru_cache(maxsize=1024)
def keywords_of(cls: type) -> dict[str, str] | None:
    """For a class of records: each attribute that its constructor sets, and the keyword for it."""
    if dataclasses.is_dataclass(cls):
        return {field.name: field.name for field in dataclasses.fields(cls) if field.init}
    if attrs.has(cls):
        return {field.name: field.alias for field in attrs.fields(cls) if field.init}
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return {name: name for name in cls._fields}
    return None


def items_of(value: Any) -> Iterable[tuple[Any, Any]]:
    """Of a dict, or of the language's own form of one."""
    return value if isinstance(value, Map) else value.items()


@lru_cache(maxsize=1024)
def opener(cls: Any) -> Callable[[Any], Sequence[Any]]:
    """What lists the values directly inside an instance: its fields, items, or keys and values."""
    kind = kind_of(cls)
    if kind is Kind.OBJECT:
        names = list(keywords_of(cls) or ())
        return attrgetter(*names) if names[1:] else lambda value: [getattr(value, n) for n in names]
    if kind is Kind.DICT:
        return lambda value: [*chain.from_iterable(items_of(value))]
    return (
        list if issubclass(cls, list | tuple | Set | deque) and cls is not Tagged else lambda _: ()
    )


def contents(value: Any) -> list[Any]:
    """The values directly inside, less those that can hold no more."""
    if ATOMS.issuperset(map(type, held := opener(value.__class__)(value))):
        return []
    return [part for part in held if part.__class__ not in ATOMS]


def check_finite(value: Any) -> None:
    """Refuses a value that holds itself, or is too deep or too large to walk by recursion."""
    extents: dict[int, tuple[float, int] | None] = {}
    """The depth and the size of each part that has been measured; None while that is going on."""
    an_object = Kind.OBJECT  # an enum's member is slow to look up

    def measure(part: Any, above: float) -> tuple[float, int]:
        if (key := id(part)) not in extents and above <= MAX_DEPTH and (held := contents(part)):
            extents[key], depth, size = None, 0.0, 1
            is_object = kind_of(part.__class__) is an_object
            for inner in held:
                is_nested = not is_object and kind_of(inner.__class__) is not an_object
                step = MAX_DEPTH / MAX_NESTING if is_nested else 1
                below, more = measure(inner, above + step)
                size += more
                if step + below > depth:
                    depth = step + below
            extents[key] = depth, size
        if (extent := extents.get(key, (0, 1))) is None:
            raise InputError(f"a {part.__class__.__name__} holds itself: values must be finite")
        if above + extent[0] >= MAX_DEPTH:
            raise InputError(
                f"a value is nested over the limit of {MAX_NESTING} levels of lists and dicts,"
                f" or {MAX_DEPTH} of objects"
            )
        if extent[1] > MAX_PARTS:
            raise InputError(f"written out, a value is over the limit of {MAX_PARTS:,} parts")
        return extent

    if value.__class__ not in ATOMS:
        measure(value, 0)


def unusable(value: Any) -> InputError:
    is_plain_object = hasattr(value, "__dict__") and not callable(value)
    hint = ": make its class a dataclass" if is_plain_object else ""
    return InputError(f"{reprlib.repr(value)} is not a value that programs can use{hint}")
