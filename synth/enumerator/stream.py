"""`synth.enumerate`: every behaviour of a type, cheapest first."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby, islice, repeat
from operator import itemgetter
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget, Stopped
from synth.enumerator.garbage import collector_paused
from synth.enumerator.grammar import grammar_for
from synth.enumerator.inhabitants import count_functions
from synth.enumerator.level import Level
from synth.enumerator.probes import outline, sample_inputs
from synth.errors import InputError
from synth.forks import Lock
from synth.lang.parse import parse_scheme
from synth.lang.syntax import MAX_DEPTH
from synth.lang.terms import Term, abstract, depth
from synth.lang.types import Scheme, TVar, Type, signature, variables
from synth.library import Library, LibraryLike
from synth.program import Program
from synth.ranges import whole

TEST_INPUTS = 42
# With no max_cost, a stream gives up once it has found nothing new for this long by both measures.
BARREN_LEVELS = 3
BARREN_WORK = 1_000_000
_SHALLOW_COST = 30  # no cheaper program is too deep to read back
_MOST_BANKS = 32
_LEAST_STEP, _LARGEST_STEP = 2**13, 2**22  # candidates, between looks at an unfinished level

Ending = Literal["max_cost", "exhausted", "barren", "too_deep"]

_lock = Lock()
_banks: OrderedDict[object, Bank] = OrderedDict()


def enumerate(
    type: str | Type,
    library: LibraryLike = None,
    max_cost: int | None = None,
    seed: int = 0,
    *,
    memory: int | None = None,
) -> Stream:
    """The programs of a type, cheapest first, one for each behaviour.

    Past `memory` bytes (by default, half of the machine's) the stream raises Stopped.
    """
    for name, number in ("max_cost", max_cost), ("memory", memory):
        if number is not None:
            whole(number, name=name)
    if not isinstance(type, str | Type):
        raise InputError(f'type must be text such as "String -> String", not {type!r}')
    library = Library.of(library)
    scheme = parse_scheme(type, library.names) if isinstance(type, str) else Scheme(type)
    return Stream(scheme, library, max_cost, seed, memory)


def forget() -> None:
    """Empty the memo that streams share."""
    _banks.clear()


class Stream:
    """Lazy, memoised, re-iterable and sliceable."""

    def __init__(
        self, scheme: Scheme, library: Library, max_cost: int | None, seed: int, memory: int | None
    ) -> None:
        self.type = scheme.type
        self.max_cost = max_cost
        self.ending: Ending | None = None
        """Why there are no more programs, once an iteration has found that out."""
        self._scheme = scheme
        self._memory = memory
        self._arguments, self._result = signature(self.type)
        self.bank = _shared_bank(library, scheme, seed)

    def __iter__(self) -> Iterator[Program]:
        return chain.from_iterable(self._programs(*each) for each in self._levels())

    @overload
    def __getitem__(self, key: int) -> Program: ...
    @overload
    def __getitem__(self, key: slice) -> list[Program]: ...
    def __getitem__(self, key: int | slice) -> Program | list[Program]:
        bounds = (key.start, key.stop, key.step) if isinstance(key, slice) else (key,)
        if any(bound is not None and bound < 0 for bound in bounds):
            if self.max_cost is None:
                raise InputError("a stream has an end to count from only if it has a max_cost")
            return list(self)[key]
        if isinstance(key, slice):
            return list(islice(self, *bounds))
        for cost, level, rows in self._levels():
            if key < len(rows):
                return next(self._programs(cost, level, rows[key:]))
            key -= len(rows)
        raise IndexError("the stream ends before that")

    def __repr__(self) -> str:
        return f"<Stream of {self.type}>"

    def counts(self) -> Iterator[tuple[int, int]]:
        """Each cost that has programs, and how many, without making them."""
        for cost, levels in groupby(self._levels(), itemgetter(0)):
            yield cost, sum(len(rows) for _, _, rows in levels)

    def _programs(self, cost: int, level: Level, rows: Sequence[int]) -> Iterator[Program]:
        return map(
            _Row, repeat((level, len(self._arguments))), rows, repeat(self.type), repeat(cost)
        )

    def _levels(self) -> Iterator[tuple[int, Level, Sequence[int]]]:
        """Runs of rows, in the stream's order.

        Total programs that use every argument are given as they are found, so that the first rows
        of a large level come soon. The others wait for its end: total ones first, and then those
        that use the most arguments.
        """
        unfound = count_functions(self._scheme)
        last_cost, last_work = 0, self.bank.memo.work
        for cost in count(1):
            if self.max_cost is not None and cost > self.max_cost:
                self.ending = "max_cost"
                return
            if unfound <= 0 or self._is_exhausted(cost):
                self.ending = "exhausted"
                return
            found, finished, ranks = 0, False, []
            while not finished:
                is_barren = self.max_cost is None and cost - last_cost > BARREN_LEVELS
                if is_barren and self.bank.memo.work - last_work > BARREN_WORK:
                    self.ending = "barren"
                    return
                level, finished = self._advance(cost)
                if cost > _SHALLOW_COST and level and self._is_too_deep(level.term(0)):
                    self.ending = "too_deep"
                    return
                if len(level) > found:
                    ranks.append(self._ranks(level[found:]))
                    if best := (found + np.flatnonzero(ranks[-1] == 0)).data:
                        yield cost, level, best
                    found, last_cost, last_work = len(level), cost, self.bank.memo.work
            if ranks and (others := np.count_nonzero(every := np.concatenate(ranks))):
                yield cost, level, np.argsort(every, kind="stable")[found - others :].data
            unfound -= int(level.are_total().sum())

    def _ranks(self, rows: Level) -> NDArray[np.int16]:
        arity = len(self._arguments)
        unused = arity - rows.arguments_used().astype(np.int16)
        return np.where(rows.are_total(), unused, unused + arity + 1)

    def _is_exhausted(self, cost: int) -> bool:
        with _lock.current:
            return self.bank.exhausted(self._result, cost)

    def _is_too_deep(self, body: Term) -> bool:
        """To be read back. Only a library with hardly anything in it ever gets that far."""
        return depth(body) + len(self._arguments) >= MAX_DEPTH

    def _advance(self, cost: int) -> tuple[Level, bool]:
        """The level as far as some more work gets it, and whether that is all of it."""
        with _lock.current, collector_paused():
            effort = self.bank.tried + min(_LEAST_STEP + self.bank.tried // 8, _LARGEST_STEP)
            self.bank.budget = Budget(memory=self._memory, effort=effort)
            try:
                return self.bank.level(self._result, cost), True
            except Stopped as stop:
                if stop.reason != "effort":
                    raise
                return self.bank.partial_level(self._result, cost), False


class _Row(Program):
    """A program whose term is read from the bank only if it is wanted."""

    __slots__ = ("_home", "_index")
    confidence = None

    def __init__(self, home: tuple[Level, int], index: int, type: Type, cost: int) -> None:
        self._home = home
        self._index = index
        self.type = type
        self.cost = cost

    def __getattr__(self, name: str) -> Term:
        if name != "term":
            raise AttributeError(f"a program has no attribute {name!r}")
        level, arity = self._home
        self.term = abstract(level.term(self._index), arity)
        return self.term


def _is_crowded() -> bool:
    size = sum(bank.memo.size for bank in _banks.values())
    return len(_banks) >= _MOST_BANKS or not Budget().allows(4 * size)


def _shared_bank(library: Library, scheme: Scheme, seed: int) -> Bank:
    arguments, result = signature(scheme.type)
    opaque = frozenset(variables(scheme.type)) - scheme.comparable
    key = grammar_for(library, frozenset([*arguments, result]), opaque), arguments, seed
    with _lock.current:
        if key not in _banks:
            while _is_crowded():
                _banks.popitem(last=False)
            hidden = frozenset[Type](map(TVar, opaque))
            sample = sample_inputs(arguments, TEST_INPUTS, seed, library.components, opaque=hidden)
            inputs = [*{outline(row, arguments, hidden): row for row in sample}.values()]
            _banks[key] = Bank(
                library, arguments, inputs, [result], seed=seed, opaque=opaque, hurries=True
            )
        _banks.move_to_end(key)
        return _banks[key]
