"""The primitives that come with a data type: constructors, fields, tests, `case` and the fold.

    data Tree = Leaf | Node { left :: Tree, key :: Int, right :: Tree }

    Node     :: Tree -> Int -> Tree -> Tree
    key      :: Tree -> Int
    isNode   :: Tree -> Bool
    caseTree :: r -> (Tree -> Int -> Tree -> r) -> Tree -> r
    foldTree :: r -> (Tree -> Int -> Tree -> r -> r -> r) -> Tree -> r

The fold is a paramorphism: a branch gets the fields, and then the result for each recursive one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any

from attrs import field, frozen

from primitives import BUILTINS
from primitives.inverse import Allowed, Inverse
from synth.lang.data import (
    Constructor,
    DataType,
    constructors_of,
    general,
    put_together,
    recursive_fields,
    take_apart,
    with_result,
)
from synth.lang.folds import eliminate
from synth.lang.syntax import KEYWORDS
from synth.lang.terms import Declared
from synth.lang.types import BOOL, Scheme, TVar, Type, arrow, is_tuple, signature, variables

WIDEST_SHIPPED = 7
"""The constructors of wider tuples are made here."""

_TITLES = {"[]": "List", "Int": "Nat"}
_RESERVED = KEYWORDS | {each.name for each in BUILTINS}


class Role(Enum):
    CONSTRUCTOR = auto()
    FIELD = auto()
    TEST = auto()
    CASE = auto()
    FOLD = auto()


@frozen(eq=False)
class Structural(Declared):
    subject: Type = field(kw_only=True)
    """The data type, with variables for its arguments."""
    role: Role = field(kw_only=True)
    position: int = field(default=0, kw_only=True)
    """Of the constructor that it builds, tests for or reads."""
    index: int = field(default=0, kw_only=True)
    """Of the field that it reads."""

    def at(self, type: Type) -> Callable[..., Any]:
        """Its function at an instance of its type."""
        if self.role not in (Role.CASE, Role.FOLD):
            return self.function
        parameters, result = signature(type)
        result = arrow(*parameters[len(constructors_of(self.subject)) + 1 :], result)
        return partial(eliminate, self.subject, result, self.role is Role.FOLD)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Structural) and (self.name, self.scheme) == (
            other.name,
            other.scheme,
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return operation, (self.subject, self.role, self.position, self.index)


def operation(type: Type, role: Role, position: int = 0, index: int = 0) -> Structural:
    """One of `operations_of(type)`."""
    return _by_role(general(type))[role, position, index]


def case_of(type: Type) -> Structural:
    """For any type that has constructors."""
    return operation(type, Role.CASE)


def fold_of(type: Type) -> Structural | None:
    """None unless the type is recursive."""
    return _by_role(general(type)).get((Role.FOLD, 0, 0))


def operations_of(type: Type) -> list[Structural]:
    """All that the type brings, beyond the shipped primitives."""
    return list(_by_role(general(type)).values())


def branch_types(type: Type, result: Type, recursive: bool) -> list[Type]:
    """The types of the branches that `case`, or the fold, takes to give `result`."""
    branches = []
    for constructor, routes in zip(constructors_of(type), recursive_fields(type), strict=True):
        fields = constructor.fields
        results = [with_result(fields[at], route, result) for at, route in routes.items()]
        branches.append(arrow(*fields, *(results if recursive else ()), result))
    return branches


@lru_cache(maxsize=1024)
def _by_role(subject: Type) -> dict[tuple[Role, int, int], Structural]:
    return {(each.role, each.position, each.index): each for each in _operations(subject)}


def _operations(subject: Type) -> Iterator[Structural]:
    def make(name: str, role: Role, type: Type, function: Any, **more: Any) -> Structural:
        scheme = Scheme(type)
        return Structural(
            name, str(type), function, scheme=scheme, subject=subject, role=role, **more
        )

    constructors, is_declared = constructors_of(subject), isinstance(subject.name, DataType)
    result = TVar(next(name for name in ("r", "r1", "result") if name not in variables(subject)))
    title = _TITLES.get(subject.name, subject.name)
    for role in (Role.CASE, Role.FOLD) if any(recursive_fields(subject)) else (Role.CASE,):
        recursive = role is Role.FOLD
        width = len(constructors[0].fields)
        yield make(
            f"uncurry{width}" if is_tuple(subject) else f"{role.name.lower()}{title}",
            role,
            arrow(*branch_types(subject, result, recursive), subject, result),
            partial(eliminate, subject, result, recursive),
            lazy=tuple(at for at, each in enumerate(constructors) if not each.fields),
        )
    names = iter(field_names(subject, constructors))
    for position, constructor in enumerate(
        constructors if is_declared or is_tuple(subject) else ()
    ):
        if is_declared or len(constructor.fields) > WIDEST_SHIPPED:
            inverse = Inverse(partial(_fields_if, subject, position))
            yield make(
                constructor.name,
                Role.CONSTRUCTOR,
                arrow(*constructor.fields, subject),
                partial(_construct, subject, position),
                position=position,
                inverses=(inverse,) if constructor.fields else (),
            )
        if len(constructors) > 1:
            test = partial(_is_made_by, position)
            name = _unreserved(f"is{constructor.name}")
            yield make(name, Role.TEST, arrow(subject, BOOL), test, position=position)
        for index, type in enumerate(constructor.fields):
            read = partial(_read, position, index) if is_declared else itemgetter(index)
            where = {"position": position, "index": index}
            yield make(next(names), Role.FIELD, arrow(subject, type), read, **where)


def field_names(subject: Type, constructors: Sequence[Constructor]) -> list[str]:
    """A field goes by its label. The constructor's name tells apart those that share one."""
    labels = [label for each in constructors for label in each.labels]
    names: list[str] = []
    for each in constructors:
        count = len(each.fields)
        for number, label in enumerate(each.labels or [""] * count, 1):
            name = re.sub(r"[^\w']", "_", label)
            if is_tuple(subject):
                name = f"sel{number}of{count}"
            elif not label:
                name = f"from{each.name}{number if count > 1 else ''}"
            elif labels.count(label) > 1:
                name = each.name + name[0].upper() + name[1:]
            name = name[0].lower() + name[1:] if name[0].isalpha() else f"field{name}"
            while name in _RESERVED or name in names:
                name += "'"
            names.append(name)
    return names


def _unreserved(name: str) -> str:
    return f"{name}'" if name in _RESERVED else name


def _construct(subject: Type, position: int, *fields: Any) -> Any:
    return put_together(subject, position, fields)


def _fields_if(subject: Type, position: int, output: Any) -> tuple[Allowed, ...] | None:
    found, fields = take_apart(output, subject)
    return tuple([[each] for each in fields]) if found == position else None


def _is_made_by(position: int, value: Any) -> bool:
    return bool(value[0] == position)


def _read(position: int, index: int, value: Any) -> Any:
    if value[0] != position:
        raise ValueError("its constructor has no such field")
    return value[index + 1]
