"""The inverses of the shipped primitives, in the vocabulary of `primitives.inverse`."""

from collections.abc import Callable
from typing import Any

from primitives.inverse import Declaration
from primitives.inverses import calls, containers, dates, edits, scalars, slices, strings
from primitives.primitive import Primitive

# Keyed by the Python function, which the overloads of a primitive share.
_SHIPPED: dict[Callable[..., Any], list[Declaration]] = {}
for _module in (slices, edits, strings, scalars, calls, containers, dates):
    for _primitive, _declaration in _module.INVERSES:
        _SHIPPED.setdefault(_primitive.function, []).append(_declaration)


def inverses_of(primitive: Primitive) -> tuple[Declaration, ...]:
    return (*primitive.inverses, *_SHIPPED.get(primitive.function, ()))
