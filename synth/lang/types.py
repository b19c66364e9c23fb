"""Types: variables, constructors, and schemes with their Eq and Ord constraints."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen


@frozen(cache_hash=True)
class TVar:
    name: str


@frozen(cache_hash=True)
class TCon:
    """A constructor applied to all its arguments. Tuples of every width are named "()"."""

    name: str
    arguments: tuple[Type, ...] = ()


Type = TVar | TCon


@frozen(cache_hash=True)
class Scheme:
    """A type whose variables are all quantified. The `comparable` ones hold no function."""

    type: Type
    comparable: frozenset[str] = frozenset()


def list_of(element: Type) -> TCon:
    return TCon("[]", (element,))


def tuple_of(*fields: Type) -> TCon:
    return TCon("()", fields)


def arrow(*types: Type) -> Type:
    """The function from all but the last of `types` to the last."""
    first, *rest = types
    return TCon("->", (first, arrow(*rest))) if rest else first


INT = TCon("Int")
DOUBLE = TCon("Double")
CHAR = TCon("Char")
BOOL = TCon("Bool")
ORDERING = TCon("Ordering")
RATIO = TCon("Ratio", (INT,))
STRING = list_of(CHAR)


def is_function(type: Type) -> bool:
    return isinstance(type, TCon) and type.name == "->"


def signature(type: Type) -> tuple[tuple[Type, ...], Type]:
    """The parameters and the final result; the inverse of `arrow`."""
    parameters = []
    while isinstance(type, TCon) and type.name == "->":
        parameter, type = type.arguments
        parameters.append(parameter)
    return tuple(parameters), type


def parts(type: Type) -> Iterator[Type]:
    """The type and every type inside it."""
    yield type
    if isinstance(type, TCon):
        for argument in type.arguments:
            yield from parts(argument)


def variables(type: Type) -> tuple[str, ...]:
    """In order of first appearance."""
    return tuple(dict.fromkeys(part.name for part in parts(type) if isinstance(part, TVar)))
