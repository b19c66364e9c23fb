"""Forms: the Python classes that some values use, at every level."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from types import NoneType
from typing import Any, NamedTuple

from primitives.values import Just, Left, Right
from synth.errors import InputError
from synth.lang.python.objects import MAX_NESTING, Kind, items_of, kind_of, unusable


class Special(Enum):
    """What stands in a form in place of a class."""

    OPEN = auto()
    """Nothing is known, as of the items of an empty list. A label names a type variable."""
    FIELDS = auto()
    """A tuple of fixed length, with a part for each field."""
    RECORD = auto()
    """A dict with fixed keys, which are the labels."""
    UNION = auto()
    """Any of the parts, each of which is None, a class, or of a kind of its own."""
    JSON = auto()
    FUNCTION = auto()


class Form(NamedTuple):
    """A class and the forms of what it holds: one for a sequence or a set, two for a dict.

    Users' classes have no parts here, since they may be recursive.
    """

    cls: Any
    parts: tuple[Form, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind | Special | None:
        return self.cls if isinstance(self.cls, Special) else kind_of(self.cls)

    def walk(self) -> Iterator[Form]:
        yield self
        for part in self.parts:
            yield from part.walk()


OPEN, JSON, NONE = Form(Special.OPEN), Form(Special.JSON), Form(NoneType)

_PAIRS_AND_TRIPLES = (0, 2, 3)
"""Other tuples are sequences, if their items are alike."""


def union(*members: Form) -> Form:
    """Plain values of several kinds are JSON. Among users' classes, each kind is a constructor."""
    flat = [m for each in members for m in (each.parts if each.cls is Special.UNION else [each])]
    distinct = tuple(dict.fromkeys(flat))
    others = [each for each in distinct if each != NONE]
    if JSON in others or (len(others) > 1 and all(m.kind is not Kind.OBJECT for m in others)):
        return JSON
    if distinct == (NONE,):
        return Form(Special.UNION, (NONE, OPEN))
    return distinct[0] if len(distinct) == 1 else Form(Special.UNION, distinct)


def form_of(values: Sequence[Any], depth: int = 0) -> Form:
    """The one form of all the values."""
    if depth > MAX_NESTING:
        raise InputError(f"a value is nested over the limit of {MAX_NESTING} levels")
    groups: dict[Kind | type, list[type]] = {}
    for cls in dict.fromkeys(map(type, values)):
        if (kind := kind_of(cls)) is None:
            raise unusable(next(value for value in values if type(value) is cls))
        groups.setdefault(cls if kind is Kind.OBJECT else kind, []).append(cls)
    # Whole numbers among fractional ones take their type, and tuples among lists theirs.
    if Kind.REAL in groups or Kind.RATIO in groups:
        groups.pop(Kind.INT, None)
    if groups.keys() - {Kind.NONE} == {Kind.LIST, Kind.TUPLE}:
        groups[Kind.LIST] += groups.pop(Kind.TUPLE)
    if len(groups.keys() - {Kind.NONE}) > 1 and all(isinstance(key, Kind) for key in groups):
        return JSON
    members = [
        _of_one_kind(classes[0], [v for v in values if type(v) in classes], depth + 1)
        for classes in groups.values()
    ]
    return union(*members) if members else OPEN


def _of_one_kind(cls: type, values: Sequence[Any], depth: int) -> Form:
    def each(columns: Any) -> tuple[Form, ...]:
        return tuple([form_of(column, depth) for column in columns])

    def held(constructor: type[Just | Left | Right]) -> list[Any]:
        return [value[1] for value in values if isinstance(value, constructor)]

    match kind_of(cls):
        case Kind.TUPLE if _are_fields(values):
            return Form(Special.FIELDS, each(zip(*values, strict=True)))
        case Kind.LIST | Kind.TUPLE | Kind.SET:
            if any(getattr(value, "ndim", 1) == 0 for value in values):
                raise InputError("an array of no dimensions is no list: pass its .item()")
            return Form(cls, each([[item for value in values for item in value]]))
        case Kind.DICT if _are_records(values):
            keys = tuple(values[0])
            return Form(Special.RECORD, each([row[key] for row in values] for key in keys), keys)
        case Kind.DICT:
            items = [item for value in values for item in items_of(value)]
            return Form(cls, each([[key for key, _ in items], [value for _, value in items]]))
        case Kind.MAYBE:
            return Form(Just, each([held(Just)]))
        case Kind.EITHER:
            return Form(Left, each([held(Left), held(Right)]))
    return Form(cls)


def _are_alike(values: Any) -> bool:
    return len({kind_of(cls) for cls in set(map(type, values))} - {Kind.NONE}) <= 1


def _are_fields(rows: Sequence[tuple[Any, ...]]) -> bool:
    if len(set(map(len, rows))) > 1:
        return False
    return len(rows[0]) in _PAIRS_AND_TRIPLES or not all(map(_are_alike, rows))


def _are_records(rows: Sequence[Any]) -> bool:
    """One dict alone does not show that its keys are fixed, unless its values differ in kind."""
    if not all(type(row) is dict and row.keys() == rows[0].keys() for row in rows):
        return False
    if not rows[0] or not all(isinstance(key, str) for key in rows[0]):
        return False
    return len(set(map(id, rows))) > 1 or not _are_alike(rows[0].values())
