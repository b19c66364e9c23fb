"""Choosing the instance of a polymorphic type that a call's arguments ask for."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from primitives.values import Tagged
from synth.lang.converters import CONSTRUCTORS
from synth.lang.data import DataType, constructors_of
from synth.lang.python.forms import Form, form_of
from synth.lang.python.inference import types_of
from synth.lang.python.objects import Kind, check_finite, items_of, kind_of
from synth.lang.types import CHAR, TCon, TVar, Type, variables
from synth.lang.unify import Unifier


def bindings_for(
    types: Sequence[Type], columns: Sequence[Sequence[Any]]
) -> tuple[dict[str, Type], dict[str, Form]]:
    """What each variable stands for, and in which form, if each type is to have some values.

    A str given for `[a]` makes `a` Char. Mismatches are left for the check that follows.
    """
    samples: defaultdict[str, list[Any]] = defaultdict(list)
    characters: set[str] = set()

    def collect(type: Type, values: Sequence[Any]) -> None:
        def of_kind(*kinds: Kind) -> list[Any]:
            return [value for value in values if kind_of(value.__class__) in kinds]

        match type if values and variables(type) else None:
            case TVar(name):
                samples[name] += values
            case TCon("[]" | "Set", (element,)):
                if isinstance(element, TVar) and of_kind(Kind.TEXT):
                    characters.add(element.name)
                collect(element, [x for xs in of_kind(Kind.LIST, Kind.TUPLE, Kind.SET) for x in xs])
            case TCon("Map", held):
                items = [item for value in of_kind(Kind.DICT) for item in items_of(value)]
                collect(TCon("()", held), items)
            case TCon("()", fields):
                rows = [v for v in values if isinstance(v, list | tuple) and len(v) == len(fields)]
                for index, field in enumerate(fields):
                    collect(field, [row[index] for row in rows])
            case TCon("Maybe" | "Either", held):
                for constructor, part in zip(CONSTRUCTORS[type.name], held, strict=True):
                    collect(part, [v.value for v in values if isinstance(v, constructor)])
                if type.name == "Maybe":
                    tagged = (Kind.MAYBE, Kind.NONE)
                    collect(held[0], [v for v in values if kind_of(v.__class__) not in tagged])
            case TCon(DataType()):
                for each in constructors_of(type):
                    taken_apart = [
                        (v[1:] if v[0] == each.tag else None)
                        if v.__class__ is Tagged
                        else each.spelling and each.spelling.fields(v)
                        for v in values
                    ]
                    collect(TCon("()", each.fields), taken_apart)

    for type, column in zip(types, columns, strict=True):
        for value in column:
            check_finite(value)
        collect(type, column)
    forms = {
        name: form_of(values)
        for name, values in samples.items()
        if name not in characters and not any(map(callable, values))
    }
    seen = (value for name in forms for value in samples[name])
    bindings = dict(zip(forms, types_of([*forms.values()], seen, Unifier().fresh), strict=True))
    return bindings | dict.fromkeys(characters, CHAR), forms
