"""What the names in a program's text stand for."""

from collections.abc import Container, Iterable
from itertools import count

from primitives import SHIPPED
from synth.lang.syntax import builtin_names
from synth.lang.terms import Definition

Names = dict[str, tuple[Definition, ...]]


def names_with(definitions: Iterable[Definition]) -> Names:
    """The builtins with their overloads, hidden by any other definitions of the same names."""
    own = {each.name: (each,) for each in definitions if each not in SHIPPED}
    return {**builtin_names(), **own}


def unused_name(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in numbered if name not in taken)
