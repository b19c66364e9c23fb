"""What all the examples have in common, such as an output that keeps the order of its input.

The program that was meant has these invariants on other such inputs too. One that fits by chance
has them on the examples only by a further coincidence, and pays for it.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any

from primitives.inverses.fits import covers
from primitives.values import FAIL, Map
from synth.cost.layouts import shape
from synth.cost.values import NATS_PER_COST
from synth.program import Program
from synth.solver.shrinking import is_long
from synth.spec.spec import Example, Inputs

MOST_EXAMPLES = 8
"""More leave little room for chance."""
NEIGHBOURS = 12
WITNESSES = 4
DEAREST = 4

_COMMON_LETTERS = "etaoinsrl"
_WORD, _SMALL_LETTERS = re.compile(r"[^\W\d_]+|\d+"), re.compile(r"[a-z]{2,}")


class Invariants:
    def __init__(self, examples: Sequence[Example]) -> None:
        is_few = 2 <= len(examples) <= MOST_EXAMPLES
        self._examples = [each for each in examples if not is_long(each)] if is_few else []

    @cached_property
    def _shared(self) -> set[Hashable]:
        return set.intersection(*(_invariants(each.inputs, each.output) for each in self._examples))

    @cached_property
    def neighbours(self) -> list[Inputs]:
        """Inputs of the same form as the examples', with other contents."""
        chance, rows = Random(0), [each.inputs for each in self._examples]
        # A size that all the examples share may be a rule, and so may lists of equal size.
        sizes = [[len(value) for value in row if isinstance(value, list)] for row in rows]
        resize = all(len(each) == 1 for each in sizes) and len(set(map(tuple, sizes))) > 1
        words = [set(_SMALL_LETTERS.findall(repr(row))) for row in rows]
        fixed = set.intersection(*words) if words else set()
        made = []
        for row in (rows * NEIGHBOURS)[:NEIGHBOURS]:
            spellings = defaultdict(partial(_new_word, chance), {word: word for word in fixed})
            made.append(tuple(_like(value, chance, spellings, resize=resize) for value in row))
        return [each for each in made if each not in rows]

    def breaches(self, program: Program) -> list[Inputs]:
        """The neighbours on which it breaks an invariant."""
        pairs = ((inputs, program.attempt(*inputs)) for inputs in self.neighbours)
        return [x for x, y in pairs if y is FAIL or not self._shared <= _invariants(x, y)]

    def surprise(self, program: Program) -> float:
        """How unlikely it was that none of the examples would be a breach."""
        chance = 1 - len(self.breaches(program)) / (len(self.neighbours) + 1)
        surprise = -math.log(chance) * min(len(self._examples), WITNESSES)
        return min(surprise / NATS_PER_COST, DEAREST)


def _like(value: Any, chance: Random, spellings: dict[str, str], *, resize: bool = False) -> Any:
    if isinstance(value, str) and len(value) > 1:
        return _SMALL_LETTERS.sub(lambda word: spellings[word[0]], value)
    if isinstance(value, Map):
        return Map((key, _like(each, chance, spellings)) for key, each in value)
    if type(value) is list and value:
        items = [_like(each, chance, spellings) for each in value]
        more = chance.randint(-1, 2) if resize and not isinstance(value[0], list) else 0
        items += chance.choices(items, k=more)
        return chance.sample(items, max(len(value) + more, 1))
    if type(value) is tuple:
        return tuple(_like(each, chance, spellings) for each in value)
    return value


def _new_word(chance: Random) -> str:
    return "".join(chance.choices(_COMMON_LETTERS, k=chance.randint(2, 7)))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _invariants(inputs: Inputs, output: Any) -> set[Hashable]:
    fields = output if type(output) is tuple else [output]
    return {
        (field, at, invariant)
        for field, result in enumerate(fields)
        for at, argument in enumerate(inputs)
        for invariant in _relations(argument, result)
    }


def _relations(x: Any, y: Any) -> Iterator[Hashable]:
    if isinstance(y, str):
        yield "shape", shape(y)
    if isinstance(x, list) and y in x:
        yield "an item"
    if not isinstance(y, str | list):
        return
    if len(y) == (len(x) if isinstance(x, str | list) else x):
        yield "as long"
    if isinstance(x, str) and isinstance(y, str) and _words(y) <= _words(x):
        yield "whole words"
    if type(x) is type(y):
        if all(item in x for item in y):
            yield "its items"
        if covers(x, y):
            yield "in order"
        if covers(y, x):
            yield "all of it"
    if isinstance(y, list) and len({len(row) for row in y if isinstance(row, str | list)}) <= 1:
        yield "even rows"
