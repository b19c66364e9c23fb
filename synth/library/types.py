"""The lines that a data type brings to a library."""

from collections.abc import Iterator

from synth.lang.data import DataType, constructors_of, reachable
from synth.lang.names import builtin
from synth.lang.parse import scheme_of
from synth.lang.structure import Role, operations_of
from synth.lang.terms import Definition, Ref
from synth.lang.types import Type, is_tuple, signature
from synth.library.component import Component
from synth.library.traversals import traversals

MOST_FIELDS = 14
"""Machine code calls no constructor with more, so that is not searched. Its fields are."""
_NARROW = 3
"""The shipped libraries have the lines for tuples up to this width."""


def lines_for(type: Type) -> Iterator[Component]:
    """The constructors, fields, tests and traversals of its data types and wide tuples.

    `case` and folds are left to deduction: their branches bind too many variables to enumerate.
    """
    for part in reachable(type):
        constructors = constructors_of(part)
        if is_tuple(part) and len(constructors[0].fields) > _NARROW:
            yield from _line(builtin(constructors[0].name)[0], 1)
        elif not isinstance(part.name, DataType):
            continue
        for each in operations_of(part):
            if each.role in (Role.CONSTRUCTOR, Role.FIELD, Role.TEST):
                is_partial = each.role is Role.FIELD and len(constructors) > 1
                yield from _line(each, 1 + is_partial)
        for skill, cost in traversals(part) if isinstance(part.name, DataType) else ():
            yield from _line(skill, cost)


def _line(definition: Definition, cost: int) -> Iterator[Component]:
    scheme = scheme_of(definition)
    if len(signature(scheme.type)[0]) <= MOST_FIELDS:
        yield Component(Ref(definition), scheme, cost)
