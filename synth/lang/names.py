"""What the names in a program's text stand for."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import count

from primitives import BUILTINS, SHIPPED
from synth.lang.data import JSON, DataType, data_types
from synth.lang.showing import SHOW
from synth.lang.structure import Structural, operations_of
from synth.lang.terms import Declared, Definition, Skill
from synth.lang.types import INT, TCon, list_of, tuple_of

Names = Mapping[str, Sequence[Definition]]
"""The overloads of each name, the default first."""

MAX_FIELDS = 40
"""Of a tuple."""

_OF_TUPLES = re.compile(r"(,+)|(?:uncurry|sel\d+of)([3-9]|[1-9]\d)")
_TAKEN_APART = (list_of(INT), INT, TCon("Maybe", (INT,)), TCon("Either", (INT, INT)), JSON)


def _grouped(definitions: Iterable[Definition]) -> dict[str, list[Definition]]:
    names: dict[str, list[Definition]] = {}
    for each in definitions:
        names.setdefault(each.name, []).append(each)
    return names


BUILTIN_NAMES = _grouped(
    [*BUILTINS, SHOW, *(op for each in _TAKEN_APART for op in operations_of(each))]
)


def builtin(name: str) -> Sequence[Definition]:
    """The overloads of a shipped name, if it is one. Those for tuples are made on demand."""
    if name in BUILTIN_NAMES or not (found := _OF_TUPLES.fullmatch(name)):
        return BUILTIN_NAMES.get(name, ())
    width = len(found[1]) + 1 if found[1] else int(found[2])
    operations = operations_of(tuple_of(*[INT] * width)) if width <= MAX_FIELDS else []
    return [each for each in operations if each.name == name]


def is_builtin(definition: Definition) -> bool:
    """Whether every library knows it by its name."""
    if isinstance(definition, Structural):
        return definition in builtin(definition.name)
    return definition in SHIPPED or definition == SHOW


def names_with(definitions: Iterable[Definition]) -> dict[str, list[Definition]]:
    """The builtins, hidden by the definitions and by all that comes with their data types."""
    own = [each for each in definitions if not is_builtin(each)]
    types = data_types(*(each.scheme.type for each in own if isinstance(each, Skill | Declared)))
    named = {each.name: [each] for each in own if not isinstance(each, Structural)}
    return BUILTIN_NAMES | names_of_types(types) | named


def names_of_types(types: Iterable[DataType]) -> dict[str, list[Definition]]:
    return _grouped(operation for each in types for operation in operations_of(each.type))


def type_named(name: str, names: Names) -> DataType | None:
    match names.get(f"case{name}", ()):
        case [Structural(subject=TCon(DataType() as data)), *_]:
            return data
    return None


def unused_name(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in numbered if name not in taken)
