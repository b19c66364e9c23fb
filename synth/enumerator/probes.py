"""Test inputs. Two programs count as one if they agree on all of them, so they must be varied."""

import math
import random
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from attrs import evolve, frozen

from primitives.maps import from_list
from primitives.sets import to_set
from primitives.values import FAIL, Just, Left, Map, Nothing, Right
from synth.enumerator.native.probing import Probing
from synth.errors import InputError
from synth.lang.data import DataType, constructors_of, data_types, put_together, take_apart
from synth.lang.terms import Lit
from synth.lang.types import (
    BOOL,
    CHAR,
    INT,
    STRING,
    TCon,
    Type,
    list_of,
    signature,
    tuple_of,
    variables,
)
from synth.library.component import Component

_ALPHABETS = (
    string.ascii_lowercase,
    string.ascii_letters + string.digits,
    "abcdefghijkABCDEFG01234",
    string.ascii_letters + string.digits + ",.-_:/@()!?\n\t",
)
# The shapes of lists: each short one, then lone, leading, trailing and repeated separators in
# longer ones. In a string, "x" is any character and "_" is one of the library's, or a space.
_SHAPES = (
    "", "x", "xx", "xxx", "x_xx", "xx_xx", "xxxxxx", "xxx_x_x", "_xxxx_xxx", "xxxxx_xx_xxx",
    "_", "x_", "_xx", "xxxx", "xxxx_", "x__xxx_x", "xxxxxxx_xxx", "xx_xxxx_x_xxxxxx", "_x", "x_x",
    "xxx_xx", "__", "xx_", "_x_x", "xxx_", "x_xxx", "xxxxx", "_xxxx_", "xx_x_xx", "xxxx_xxx",
    "x_x_x_x_x", "xxxxxxxxxx", "xxx_xxxxxxxxx", "___", "xx__", "__xxx", "xxxxx_x", "_xxxxxxx",
    "xx_xxxxx__", "x_xxxxxx_xxxx_", "xxxxxxxxxxxx_x_xxxxx_", "xx___x_x__xx",
)  # fmt: skip
_SMALL, _LARGER, _TURNS = range(-4, 10), range(-20, 60), range(64)

_DEEPEST = 3
"""Levels of a recursive value, below which its parts are as small as they can be."""

Pool = dict[Type, list[Any]]


def sample_inputs(
    types: Sequence[Type],
    count: int,
    seed: int = 0,
    lines: Iterable[Component] = (),
    like: Iterable[Sequence[Any]] = (),
    opaque: frozenset[Type] = frozenset(),
) -> list[tuple[Any, ...]]:
    """Tuples of arguments: edge cases, the constants in `lines`, and pieces of those in `like`.

    Values of the `opaque` type variables are drawn so as to differ, and show where each one goes.
    """
    pool = constants(lines)
    for row in like:
        add_pieces(pool, row, types)
    sampler = Sampler(random.Random(seed), pool, opaque)
    rows = []
    for index in range(count):
        # The first argument goes through the sizes in order, and the others in other orders.
        row = [
            sampler.value(type, index * (1 + 3 * place) + index // 7 * place)
            for place, type in enumerate(types)
        ]
        for place, type in enumerate(types):
            if type == BOOL:  # every combination, as far as `count` allows
                row[place] = bool(index >> types[:place].count(BOOL) % count.bit_length() & 1)
            elif index % 8 == 5 and type in types[:place]:
                row[place] = row[types.index(type)]
        rows.append(tuple(row))
    return rows


def outline(row: Sequence[Any], types: Sequence[Type], opaque: frozenset[Type]) -> object:
    """An input up to a renaming of its `opaque` values, which no program can tell from another."""
    numbers: dict[object, int] = {}

    def renamed(value: Any, type: Type) -> object:
        if signature(type)[1] in opaque:
            return numbers.setdefault(value, len(numbers))
        match type:
            case TCon("[]", (element,)) if variables(element):
                return tuple([renamed(item, element) for item in value])
            case TCon("()", fields):
                return tuple(map(renamed, value, fields))
        return repr(value)

    return tuple(map(renamed, row, types))


def constants(lines: Iterable[Component]) -> Pool:
    """The literals among a library's lines and their parts, by type."""
    pool: Pool = defaultdict(list)
    for component in lines:
        if isinstance(literal := component.term, Lit):
            add_pieces(pool, [literal.value], [literal.type])
    return pool


def add_pieces(pool: Pool, values: Sequence[Any], types: Sequence[Type]) -> None:
    """Add the values to the pool, with the items, fields and words inside them."""
    for value, type in zip(values, types, strict=True):
        _add_pieces(pool, value, type)


def _add_pieces(pool: Pool, value: Any, type: Type) -> None:
    if value is FAIL:
        return
    pool[type].append(value)
    match type:
        case TCon("[]" | "Set", (element,)) if element in (CHAR, INT):
            if value:
                pool[element] += value[:32]
            if type == STRING:
                pool[type] += [word for word in value.split()[:8] if word != value]
        case TCon("[]" | "Set", (element,)):
            add_pieces(pool, value[:32], [element] * len(value[:32]))
        case TCon("()", fields):
            add_pieces(pool, value, fields)
        case TCon("Map", held):
            _add_pieces(pool, value, list_of(tuple_of(*held)))
        case TCon("Maybe" | "Either" | DataType()):
            position, given = take_apart(value, type)
            add_pieces(pool, given, constructors_of(type)[position].fields)


@frozen
class Sampler:
    """Makes random values of any type, some of them taken from the pool."""

    random: random.Random
    pool: Pool
    opaque: frozenset[Type] = frozenset()

    def value(self, type: Type, turn: int, depth: int = 0) -> Any:
        """A value `depth` levels inside another. Successive turns cover sizes and special cases."""
        if type in self.opaque:
            return self.random.getrandbits(48)
        choose = self.random.choice
        name, fields = type if isinstance(type, TCon) else ("", ())
        if depth > _DEEPEST and data_types(type):
            return _smallest(type, lambda scalar: self._inner(scalar, 0))
        if isinstance(name, DataType):
            return self._constructed(type, turn, depth)
        match name:  # class patterns would take most of the time
            case "Map":
                return Map(from_list(self.value(list_of(tuple_of(*fields)), turn, depth)))
            case "Set":
                return to_set(self.value(list_of(fields[0]), turn, depth))
            case "[]":
                shape = _SHAPES[turn % len(_SHAPES)]
                return self._list(
                    fields[0], shape[: len(shape) % 5] if depth else shape, turn, depth
                )
            case "()":
                return tuple([self._inner(field, depth - 1) for field in fields])
            case "Maybe":
                return Nothing if turn % 3 == 0 else Just(self._inner(fields[0], depth - 1))
            case "Either":
                return (Left, Right)[turn % 2](self._inner(fields[turn % 2], depth - 1))
            case "->":
                return self._function(type)
            case "Bool":
                return choose((False, True))
            case "Ordering":
                return choose((-1, 0, 1))
        if turn % 4 == 3 and self.pool.get(type):
            return choose(self.pool[type])
        if name == "Char":
            return choose(_ALPHABETS[turn // 4 % len(_ALPHABETS)])
        whole = turn if turn < 10 else choose(_SMALL if turn % 4 else _LARGER)
        match name:
            case "Double":
                return float(whole) if turn % 3 == 0 else round(whole * math.e / 2, 2)
            case "Ratio":
                return Fraction(whole, choose((1, 2, 3, 4, 10)))
            case "":  # a type variable
                return self.random.randrange(4 if turn % 5 == 0 else 1000)
        return whole

    def _inner(self, type: Type, depth: int) -> Any:
        return self.value(type, self.random.choice(_TURNS), depth + 1)

    def _constructed(self, type: Type, turn: int, depth: int) -> Any:
        """The first turns give each constructor. Later ones favour those with more fields."""
        if turn % 4 == 3 and self.pool.get(type):
            return self.random.choice(self.pool[type])
        constructors = constructors_of(type)
        weights = [1 + len(each.fields) / (1 + depth) for each in constructors]
        (chosen,) = self.random.choices(range(len(weights)), weights)
        position = turn if turn < len(constructors) and not depth else chosen
        fields = [self._inner(field, depth) for field in constructors[position].fields]
        return put_together(type, position, fields)

    def _list(self, element: Type, shape: str, turn: int, depth: int) -> Any:
        if element == CHAR:
            # Distinct characters show best where each one went.
            items: list[Any] = self.random.sample(_ALPHABETS[turn % len(_ALPHABETS)], len(shape))
        else:
            items = [self._inner(element, depth) for _ in shape]
        if turn % 5 == 4 and items and element not in self.opaque:
            items = self.random.choices(items[:3], k=len(items))
        if element == CHAR:
            marks, separators = zip(shape, items, strict=True), self.pool.get(CHAR) or " "
            return "".join(self.random.choice(separators) if m == "_" else c for m, c in marks)
        return sorted(items) if turn % 11 == 7 and element == INT else items

    def _function(self, type: Type) -> Callable[..., Any]:
        """A pure function with no pattern in it."""
        parameters, result = signature(type)
        salt = self.random.random()
        probes = [self._probes(signature(parameter)[0]) for parameter in parameters]

        @lru_cache(maxsize=1024)
        def draw(seen: str) -> Any:
            return evolve(self, random=random.Random(f"{salt}{seen}"))._inner(result, 0)

        return Probing(probes, lambda *seen: draw(str([*seen])))

    def _probes(self, types: Sequence[Type]) -> list[list[Any]]:
        """A function is known by its results on a few inputs."""
        return [[self._inner(each, 0) for each in types] for _ in range(3 if types else 1)]


def _smallest(type: Type, other: Callable[[Type], Any], above: tuple[Type, ...] = ()) -> Any:
    """A value with no recursion in it. `other` gives those of types that hold no data type."""
    if not data_types(type) or type.name == "->":
        return other(type)
    if type.name in ("[]", "Set", "Map"):
        return Map() if type.name == "Map" else []
    for position, constructor in enumerate(() if type in above else constructors_of(type)):
        with suppress(InputError):
            fields = [_smallest(field, other, (*above, type)) for field in constructor.fields]
            return put_together(type, position, fields)
    raise InputError(f"{type} has no finite value: it needs a case that does not hold another")
