"""Choosing the instance of a polymorphic type that a call's arguments ask for."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from synth.lang.types import CHAR, TCon, TVar, Type, signature
from synth.lang.unify import Unifier, rigid, substitute
from synth.lang.values import CONSTRUCTORS, column_type


def specialise(type: Type, arguments: Sequence[Any]) -> Type:
    """A str given for `[a]` makes `a` Char. Mismatches are left for the check that follows."""
    samples: defaultdict[str, list[Any]] = defaultdict(list)
    characters: set[str] = set()

    def collect(type: Type, values: Sequence[Any]) -> None:
        match type:
            case TVar(name):
                samples[name] += values
            case TCon("[]", (element,)):
                if isinstance(element, TVar) and any(isinstance(value, str) for value in values):
                    characters.add(element.name)
                lists = (value for value in values if isinstance(value, list | tuple | range))
                collect(element, [item for items in lists for item in items])
            case TCon("()", fields):
                rows = [v for v in values if isinstance(v, list | tuple) and len(v) == len(fields)]
                for index, field in enumerate(fields):
                    collect(field, [row[index] for row in rows])
            case TCon("Maybe" | "Either", held):
                for constructor, part in zip(CONSTRUCTORS[type.name], held, strict=True):
                    collect(part, [v.value for v in values if isinstance(v, constructor)])

    for parameter, argument in zip(signature(type)[0], arguments, strict=True):
        collect(parameter, [argument])
    unknown = Unifier().fresh
    bindings: dict[str, Type] = {
        name: column_type(values, unknown)
        for name, values in samples.items()
        if values and name not in characters and not any(map(callable, values))
    }
    return rigid(substitute(type, bindings | dict.fromkeys(characters, CHAR)))
