"""Test inputs. Two programs count as one if they agree on all of them, so they must be varied."""

import math
import random
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from attrs import frozen

from primitives.values import FAIL, Just, Left, Nothing, Right
from synth.lang.terms import Lit
from synth.lang.types import CHAR, INT, STRING, TCon, Type, is_function, signature
from synth.library import Library

_ALPHABETS = (
    string.ascii_lowercase,
    string.ascii_letters + string.digits,
    "abcdefgABC012",
    string.ascii_letters + string.digits + ",.-_:/@()!?\n\t",
)
_LENGTHS = (0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 1, 2, 3, 4, 5, 8, 11, 16, 2, 3, 6)

Pool = dict[Type, list[Any]]


def sample_inputs(
    types: Sequence[Type],
    count: int,
    seed: int = 0,
    library: Library | None = None,
    like: Iterable[Sequence[Any]] = (),
) -> list[tuple[Any, ...]]:
    """Tuples of arguments: edge cases, the library's constants, and pieces of those in `like`."""
    pool = constants(library)
    for row in like:
        add_pieces(pool, row, types)
    sampler = Sampler(random.Random(seed), pool)
    rows = []
    for index in range(count):
        # The first argument goes through the sizes in order, and the others in other orders.
        row = [
            sampler.value(type, index * (1 + 3 * place) + index // 7 * place)
            for place, type in enumerate(types)
        ]
        for place, type in enumerate(types):
            if index % 8 == 5 and type in types[:place]:
                row[place] = row[types.index(type)]
        rows.append(tuple(row))
    return rows


def constants(library: Library | None) -> Pool:
    pool: Pool = defaultdict(list)
    for component in library.components if library else ():
        if isinstance(literal := component.term, Lit):
            add_pieces(pool, [literal.value], [literal.type])
    return pool


def add_pieces(pool: Pool, values: Sequence[Any], types: Sequence[Type]) -> None:
    for value, type in zip(values, types, strict=True):
        for piece, kind in _pieces(value, type):
            pool[kind].append(piece)


def _pieces(value: Any, type: Type) -> Iterator[tuple[Any, Type]]:
    if value is FAIL:
        return
    yield value, type
    match type:
        case TCon("[]", (element,)):
            for item in value[:32]:
                yield from _pieces(item, element)
            if type == STRING:
                yield from ((word, STRING) for word in value.split()[:8] if word != value)
        case TCon("()", fields):
            for item, field in zip(value, fields, strict=True):
                yield from _pieces(item, field)
        case TCon("Maybe" | "Either", fields) if value != Nothing:
            yield from _pieces(value.value, fields[isinstance(value, Right)])


@frozen
class Sampler:
    random: random.Random
    pool: Pool

    def value(self, type: Type, turn: int, depth: int = 0) -> Any:
        """Successive turns cover the sizes and the special cases evenly."""
        choose = self.random.choice
        match type:
            case TCon("[]", (element,)):
                length = _LENGTHS[turn % len(_LENGTHS)] + 5 * (
                    turn // len(_LENGTHS) % 2 and turn % 7 == 2
                )
                return self._list(element, length if depth == 0 else length % 5, turn, depth)
            case TCon("()", fields):
                return tuple(self._inner(field, depth - 1) for field in fields)
            case TCon("Maybe", (field,)):
                return Nothing if turn % 3 == 0 else Just(self._inner(field, depth - 1))
            case TCon("Either", fields):
                return (Left, Right)[turn % 2](self._inner(fields[turn % 2], depth - 1))
            case TCon("->"):
                return self._function(type)
            case TCon("Bool"):
                return choose((False, True))
            case TCon("Ordering"):
                return choose((-1, 0, 1))
        if self.pool.get(type) and turn % 4 == 3:
            return choose(self.pool[type])
        if type == CHAR:
            return choose(_ALPHABETS[turn // 4 % len(_ALPHABETS)])
        whole = (
            turn
            if turn < 10
            else self.random.randint(-4, 9)
            if turn % 4
            else choose(range(-20, 60))
        )
        match type:
            case TCon("Double"):
                return float(whole) if turn % 3 == 0 else round(whole * math.e / 2, 2)
            case TCon("Ratio"):
                return Fraction(whole, choose((1, 2, 3, 4, 10)))
            case TCon():
                return whole
        return self.random.randrange(4 if turn % 5 == 0 else 1000)  # values of a type variable

    def _inner(self, type: Type, depth: int) -> Any:
        return self.value(type, self.random.randrange(64), depth + 1)

    def _list(self, element: Type, length: int, turn: int, depth: int) -> Any:
        if element != CHAR:
            items = [self._inner(element, depth) for _ in range(length)]
            if turn % 5 == 4:
                return self.random.choices(items[:3], k=length) if items else []
            return sorted(items) if turn % 11 == 7 and element == INT else items
        special = self.pool.get(CHAR) or [" "]
        share = (0.0, 0.25, 0.5, 0.3, 0.15)[turn % 5]
        alphabet = _ALPHABETS[turn % len(_ALPHABETS)]
        return "".join(
            self.random.choice(special if self.random.random() < share else alphabet)
            for _ in range(length)
        )

    def _function(self, type: Type) -> Callable[..., Any]:
        """A pure function with no pattern in it."""
        parameters, result = signature(type)
        salt = self.random.random()
        observers = [self._observer(parameter) for parameter in parameters]

        def arbitrary(*arguments: Any) -> Any:
            seen = [observe(each) for observe, each in zip(observers, arguments, strict=True)]
            return Sampler(random.Random(f"{salt}{seen}"), self.pool)._inner(result, 0)

        return arbitrary

    def _observer(self, type: Type) -> Callable[[Any], object]:
        """What can be told of a value; of a function, its results on a few inputs."""
        if not is_function(type):
            return lambda value: value
        rows = [[self._inner(each, 0) for each in signature(type)[0]] for _ in range(3)]
        return lambda function: [function(*row) for row in rows]
