"""Building blocks for functions that convert values. None stands for one that changes nothing."""

from collections.abc import Callable, Sequence
from typing import Any

from primitives.values import Just, Left, Map, Right, Tagged
from synth.lang.data import DataType, constructors_of
from synth.lang.types import TCon, TVar, Type

Convert = Callable[[Any], Any]
CONSTRUCTORS: dict[str, Sequence[type[Just | Left | Right]]] = {
    "Maybe": (Just,),
    "Either": (Left, Right),
}
"""For each of these types, the constructor that holds each of its type arguments."""


def same(value: Any) -> Any:
    return value


def then(first: Convert | None, second: Convert | None) -> Convert | None:
    if first is None or second is None:
        return first or second
    return lambda value: second(first(value))


def inside(type: TCon, converters: Sequence[Convert | None]) -> Convert | None:
    """Converts what a container holds, given a converter for each type argument."""
    if not any(converters):
        return None
    each = [convert or same for convert in converters]
    if isinstance(type.name, DataType):
        return _in_data(type.name, dict(zip(type.name.parameters, converters, strict=True)))
    match type.name:
        case "[]" | "Set":
            return lambda items: list(map(each[0], items))
        case "()":
            return lambda fields: tuple([f(field) for f, field in zip(each, fields, strict=True)])
        case "Map":
            return lambda items: Map([(each[0](key), each[1](value)) for key, value in items])
    sides = dict(zip(CONSTRUCTORS[type.name], each, strict=True))
    return lambda v: v.__class__(sides[v.__class__](v.value)) if v.__class__ in sides else v


def _in_data(data: DataType, converters: dict[str, Convert | None]) -> Convert:
    def of(field: Type) -> Convert | None:
        if isinstance(field, TVar):
            return converters[field.name]
        return convert if field == data.type else inside(field, [*map(of, field.arguments)])

    def convert(value: Any) -> Any:
        pairs = zip(fields[value[0]], value[1:], strict=True)
        return Tagged((value[0], *[f(field) for f, field in pairs]))

    fields = [[of(field) or same for field in each.fields] for each in constructors_of(data.type)]
    return convert
