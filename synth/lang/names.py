"""What the names in a program's text stand for."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import count

from primitives import BUILTINS, SHIPPED
from synth.lang.terms import Definition

Names = Mapping[str, Sequence[Definition]]
"""The overloads of each name, the default first."""

BUILTIN_NAMES: dict[str, list[Definition]] = {}
for _builtin in BUILTINS:
    BUILTIN_NAMES.setdefault(_builtin.name, []).append(_builtin)


def names_with(definitions: Iterable[Definition]) -> dict[str, list[Definition]]:
    """The builtins with their overloads, hidden by any other definitions of the same names."""
    return BUILTIN_NAMES | {each.name: [each] for each in definitions if each not in SHIPPED}


def unused_name(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in numbered if name not in taken)
