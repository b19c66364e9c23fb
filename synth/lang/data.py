"""Data types: their constructors, and their values taken apart and put together.

A value of a declared type is a `Tagged` tuple: its constructor's position, then its fields. Lists,
tuples, Maybe, Either and the naturals have constructors too, and keep their own representations.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, Self

from attrs import evolve, frozen

from primitives.values import Just, Left, Nothing, Right, Tagged
from synth.lang.python.forms import Form
from synth.lang.python.objects import Kind
from synth.lang.python.spellings import Bare, Constant, Spelling
from synth.lang.syntax import tuple_name
from synth.lang.types import BOOL, DOUBLE, INT, STRING, Scheme, TCon, TVar, Type, list_of, parts
from synth.lang.unify import match, substitute


@frozen
class Constructor:
    name: str
    tag: int | None
    """The first item of its values, if they have one before their fields."""
    fields: tuple[Type, ...] = ()
    labels: tuple[str, ...] = ()
    """The names of its fields, if they have any."""
    spelling: Spelling | None = None
    forms: tuple[Form, ...] = ()
    """Of its fields, where Python's class prescribes them."""


class DataType(str):
    """The name of a declared type, which carries its declaration: there is no registry.

    Two are equal if their names are, and the `origin`s from which they were made.
    """

    constructors: tuple[Constructor, ...] = ()
    """Set after it is made, since their fields may mention it."""
    origin: Hashable
    parameters: tuple[str, ...]

    def __new__(cls, name: str, origin: Hashable = None, parameters: Sequence[str] = ()) -> Self:
        data = super().__new__(cls, name)
        data.origin, data.parameters = origin, tuple(parameters)
        return data

    def __eq__(self, other: object) -> bool:
        is_namesake = isinstance(other, DataType) and str.__eq__(self, other)
        return is_namesake and self.origin == getattr(other, "origin", None)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    @property
    def type(self) -> TCon:
        return TCon(self, tuple(map(TVar, self.parameters)))


def _json() -> TCon:
    json = (data := DataType("Json")).type
    held = {
        "JBool": (Kind.BOOL, BOOL),
        "JInt": (Kind.INT, INT),
        "JDouble": (Kind.REAL, DOUBLE),
        "JString": (Kind.TEXT, STRING),
        "JList": (Kind.LIST, list_of(json)),
        "JTuple": (Kind.TUPLE, list_of(json)),
        "JObject": (Kind.DICT, TCon("Map", (STRING, json))),
    }
    data.constructors = (
        Constructor("JNull", 0, spelling=Constant(None)),
        *(
            Constructor(name, tag, (field,), (), Bare(kind), (Form(tuple),) * (kind is Kind.TUPLE))
            for tag, (name, (kind, field)) in enumerate(held.items(), 1)
        ),
    )
    return json


JSON = _json()
"""Any nesting of Python's plain values. `primitives.json` relies on the order of its tags."""

_CONTAINERS = {"[]": 1, "Maybe": 1, "Map": 2, "()": 2}
"""A fold reaches through the last type argument of these."""


def general(type: Type) -> Type:
    """The type with variables for its arguments."""
    if isinstance(type, TVar) or isinstance(type.name, DataType):
        return type.name.type if isinstance(type.name, DataType) else type
    return TCon(type.name, tuple([TVar(f"a{index + 1}") for index in range(len(type.arguments))]))


@lru_cache(maxsize=1024)
def constructors_of(type: Type) -> tuple[Constructor, ...]:
    """With their fields at this instance of the type. Empty for a type that has none.

    Int has those of the naturals: `0`, for every number up to it, and `succ`.
    """
    if isinstance(data := type.name, DataType) and isinstance(type, TCon):
        bindings = dict(zip(data.parameters, type.arguments, strict=True))
        return tuple(
            evolve(each, fields=tuple([substitute(field, bindings) for field in each.fields]))
            for each in data.constructors
        )
    match type:
        case TCon("[]", (element,)):
            return Constructor("[]", None), Constructor(":", None, (element, type))
        case TCon("Int"):
            return Constructor("0", None), Constructor("succ", None, (INT,))
        case TCon("()", fields):
            return (Constructor(tuple_name(len(fields)), None, fields),)
        case TCon("Maybe", held):
            return Constructor("Nothing", Nothing.tag), Constructor("Just", Just.tag, held)
        case TCon("Either", (left, right)):
            return Constructor("Left", Left.tag, (left,)), Constructor("Right", Right.tag, (right,))
    return ()


def take_apart(value: Any, type: Type) -> tuple[int, Sequence[Any]]:
    """The position of the value's constructor among `constructors_of(type)`, and its fields."""
    match type.name:
        case DataType() | "Maybe":
            return value[0], value[1:]
        case "[]":
            return (1, (value[0], value[1:])) if value else (0, ())
        case "Int":
            return (1, (value - 1,)) if value > 0 else (0, ())
        case "Either":
            return int(isinstance(value, Right)), value[1:]
    return 0, value


def put_together(type: Type, position: int, fields: Sequence[Any]) -> Any:
    """The inverse of `take_apart`."""
    match type.name:
        case DataType():
            return Tagged((position, *fields))
        case "[]" if type == STRING:
            return "".join(fields)
        case "[]":
            return [fields[0], *fields[1]] if fields else []
        case "Int":
            return fields[0] + 1 if fields else 0
        case "Maybe":
            return Just(*fields) if fields else Nothing
        case "Either":
            return (Left, Right)[position](*fields)
    return tuple(fields)


@lru_cache(maxsize=1024)
def recursive_fields(type: Type) -> tuple[dict[int, tuple[str, ...]], ...]:
    """For each constructor, the positions of the fields in which the type recurs.

    Each comes with the containers around the recurrence, outermost first: none for the `Tree` of a
    binary tree, and `("[]",)` for the `[Tree]` of a rose tree.
    """
    subject = general(type)

    def route(field: Type) -> tuple[str, ...] | None:
        if field == subject:
            return ()
        if isinstance(field, TCon) and _CONTAINERS.get(field.name) == len(field.arguments):
            rest = route(field.arguments[-1])
            return None if rest is None else (field.name, *rest)
        return None

    routes = (enumerate(map(route, each.fields)) for each in constructors_of(subject))
    return tuple({at: found for at, found in each if found is not None} for each in routes)


def with_result(field: Type, route: Sequence[str], result: Type) -> Type:
    """The type of a recursive field, once a fold has put its results in place of the parts."""
    if not route or isinstance(field, TVar):
        return result
    *others, last = field.arguments
    return TCon(field.name, (*others, with_result(last, route[1:], result)))


@lru_cache(maxsize=1024)
def reachable(type: Type) -> tuple[Type, ...]:
    """The type and every type inside it, those in the fields of data types included."""
    found, pending = dict[Type, None](), [type]
    for whole in pending:
        for part in parts(whole):
            if part not in found and isinstance(part.name, DataType):
                pending += [field for each in constructors_of(part) for field in each.fields]
            found[part] = None
    return tuple(found)


def data_types(*types: Type) -> list[DataType]:
    """All that are reachable from the types, each after those that it needs."""
    names = (part.name for type in types for part in reachable(type))
    found = dict.fromkeys(name for name in names if isinstance(name, DataType))
    return sorted(
        found, key=lambda each: sum(isinstance(p.name, DataType) for p in reachable(each.type))
    )


def compared_types(scheme: Scheme, instance: Type) -> list[Type]:
    """All the types within the values that a function of this scheme compares, at an instance."""
    bindings = match(scheme.type, instance) or {} if scheme.comparable else {}
    return [
        part for name in scheme.comparable & bindings.keys() for part in reachable(bindings[name])
    ]


def compares_maps(scheme: Scheme, instance: Type) -> bool:
    return any(part.name == "Map" for part in compared_types(scheme, instance))
