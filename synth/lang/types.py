"""Types: variables, constructors, and schemes with their Eq and Ord constraints."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen


# Types are keys everywhere. As named tuples they are hashed and compared without calling Python.
class TVar(NamedTuple):
    name: str

    def __str__(self) -> str:
        return self.name


class TCon(NamedTuple):
    """A constructor applied to all its arguments. Tuples of every width are named "()"."""

    name: str
    arguments: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return show_type(self)


Type = TVar | TCon


@frozen(cache_hash=True)
class Scheme:
    """A type whose variables are all quantified. The `comparable` ones hold no function."""

    type: Type
    comparable: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return show_scheme(self)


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
    return type.name == "->"


def is_tuple(type: Type) -> bool:
    return type.name == "()"


def is_list(type: Type) -> bool:
    return type.name == "[]"


@lru_cache(maxsize=4096)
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


@lru_cache(maxsize=4096)
def variables(type: Type) -> tuple[str, ...]:
    """In order of first appearance."""
    return tuple(dict.fromkeys(part.name for part in parts(type) if isinstance(part, TVar)))


@lru_cache(maxsize=4096)
def holds_function(type: Type) -> bool:
    return any(map(is_function, parts(type)))


def show_type(type: Type, precedence: int = 0) -> str:
    """As Haskell writes it. `precedence` is 1 left of an arrow and 2 under a constructor."""
    if isinstance(type, TVar):
        return type.name
    match type.name, type.arguments:
        case "[]", (element,):
            return "String" if element == CHAR else f"[{show_type(element)}]"
        case "()", fields:
            return f"({', '.join(map(show_type, fields))})"
        case "->", (parameter, result):
            text, binding = f"{show_type(parameter, 1)} -> {show_type(result)}", 0
        case name, arguments:
            text = " ".join([name, *(show_type(argument, 2) for argument in arguments)])
            binding = 1 if arguments else 2
    return text if binding >= precedence else f"({text})"


def show_scheme(scheme: Scheme) -> str:
    context = ", ".join(f"Ord {name}" for name in sorted(scheme.comparable))
    if len(scheme.comparable) > 1:
        context = f"({context})"
    return f"{context} => {scheme.type}" if context else str(scheme.type)
