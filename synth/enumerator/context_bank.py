"""The rows that have the same free variables, and the planning of their levels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf

from synth.enumerator.builder import Plan
from synth.enumerator.free_variables import FreeVariables, within
from synth.enumerator.head import Head, Shape, Slot, plain_head
from synth.enumerator.level import Level
from synth.enumerator.memo import Memo
from synth.enumerator.native.operations import makes_functions
from synth.enumerator.native.sorts import ARGUMENT_SORT, sort_of
from synth.enumerator.type_bank import TypeBank
from synth.lang.terms import Var
from synth.lang.types import Type, signature

Arguments = tuple[Level, ...]

_WORK_BETWEEN_ROWS = 5000


class ContextBank:
    """A candidate belongs here if its head and arguments, between them, use all the variables.

    To use a type's variables is to mention the outermost of them. `used` and `unused` are sets of
    types, with a bit for each place in `FreeVariables.counts`.
    """

    def __init__(
        self,
        memo: Memo,
        free: FreeVariables,
        under_lambda: bool,
        components: Callable[[Type, float], Sequence[Head]],
        neighbour: Callable[[FreeVariables, bool], ContextBank],
    ) -> None:
        """`components` gives the library's heads for a type, within a cost. `neighbour` gives the
        bank for other variables, at this depth or under one more lambda."""
        self.memo = memo
        self.columns = memo.columns(free, under_lambda)
        self._free = free
        self._components = components
        self._neighbour = neighbour
        self._banks: dict[Type, TypeBank] = {}
        self._data: dict[tuple[tuple[Slot, ...], int], bool] = {}
        self._choices: dict[tuple[Slot, int], list[tuple[Level, int]]] = {}
        self._arguments: dict[tuple[tuple[Slot, ...], int, int], Sequence[Arguments]] = {}

    def of_type(self, type: Type) -> TypeBank:
        if (bank := self._banks.get(type)) is None:
            bank = self._banks[type] = TypeBank(self, type)
        return bank

    def narrower(self, type: Type, cost: int) -> list[TypeBank]:
        """The banks with fewer variables, whose rows up to this cost are well typed here too."""
        return [
            self._neighbour(free, False).of_type(type)
            for free, _ in within(self._free, ())[1:]
            if free.least_cost <= cost
        ]

    def plan(self, type: Type, cost: int, start: int = 0) -> tuple[Plan, int | None]:
        """Candidates of a type and cost, from the head at `start`; and the next `start`, or None.

        The levels that they are built on get filled. Once that has taken a while it stops, so that
        the first rows of a large level come before all its arguments have been found.
        """
        if cost < self._free.least_cost:
            return [], None
        memo, plan, place = self.memo, [], 0
        limit = memo.work + _WORK_BETWEEN_ROWS
        for heads, unused in self._heads(type, cost):
            for head in heads[max(start - place, 0) :] if start else heads:
                shape, rest = head.shape, cost - head.cost
                if (not shape.lambdas or self._has_data(shape, rest)) and (
                    ways := self._fill(shape.slots, rest, unused)
                ):
                    plan.append((head, ways))
                    if memo.work > limit:
                        return plan, place + heads.index(head) + 1
            place += len(heads)
        return plan, None

    def dependencies(self, bank: TypeBank) -> list[TypeBank] | None:
        """The banks whose growth alone could give it more candidates; None if it has more now."""
        filled, found = len(bank.levels), []
        for head in (head for heads, _ in self._heads(bank.type, inf) for head in heads):
            if head.cost + len(head.shape.parameters) >= filled:
                return None
            sources, highest = [], head.cost
            for slot in sorted(head.shape.slots, key=lambda slot: bool(slot.binders)):
                banks = [context.of_type(slot.type) for context, _ in self._sources(slot)]
                if not (cost := max(each.highest_cost(slot.skips_constants) for each in banks)):
                    sources, highest = banks, 0  # until this slot can be filled, no other matters
                    break
                sources, highest = [*sources, *banks], highest + cost
            if highest >= filled:
                return None
            found += sources
        return found

    def _heads(self, type: Type, cost: float) -> list[tuple[Sequence[Head], int]]:
        """Groups of heads, each with the variables that it leaves for its arguments to use."""
        variables = _variables(self.memo.types, self._free, type)
        return [*variables, (self._components(type, cost), self._free.every_type)]

    def _has_data(self, shape: Shape, cost: int) -> bool:
        """False if the least that its lambdas can cost leaves too little for its data."""
        if (found := self._data.get(key := (shape.data, most := cost - shape.lambdas))) is None:
            ways = (self._fill(shape.data, own, 0) for own in range(len(shape.data), most + 1))
            found = self._data[key] = any(ways)
        return found

    def _sources(self, slot: Slot, cost: float = inf) -> list[tuple[ContextBank, int]]:
        """The banks that can fill the slot within this cost, and the variables that each uses."""
        return [
            (self._neighbour(free, bool(slot.binders)), used)
            for free, used in within(self._free, slot.binders)
            if free.least_cost <= cost
        ]

    def _choose(self, slot: Slot, cost: int) -> list[tuple[Level, int]]:
        """The levels that an argument of this cost can come from, and the variables each uses."""
        if (choices := self._choices.get((slot, cost))) is None:
            choices = self._choices[slot, cost] = [
                (level, used)
                for bank, used in self._sources(slot, cost)
                if (
                    level := bank.of_type(slot.type).level(cost).rows_for(slot.skips_constants)
                ).size
            ]
        return choices

    def _fill(self, slots: tuple[Slot, ...], cost: int, unused: int) -> Sequence[Arguments]:
        """Each way to fill the slots at just this cost that uses the variables still unused."""
        if (ways := self._arguments.get(key := (slots, cost, unused))) is not None:
            return ways
        if not slots or cost < len(slots) or unused.bit_count() > cost:
            return [] if slots or cost or unused else [()]
        if len(slots) > 1:
            found = self._split(slots[0], slots[1:], cost, unused)
        else:
            found = [(level,) for level, used in self._choose(slots[0], cost) if not unused & ~used]
        self._arguments[key] = found or ()  # most are empty, and the collector visits each list
        return found

    def _split(
        self, first: Slot, rest: tuple[Slot, ...], cost: int, unused: int
    ) -> list[Arguments]:
        found = []
        for own in range(1, cost - len(rest) + 1):
            # Data goes before lambdas, and the cheaper side before the other: if the one has no
            # rows, the other is never filled.
            if (2 * own < cost and not first.binders) or self._fill(rest, cost - own, 0):
                for level, used in self._choose(first, own):
                    for others in self._fill(rest, cost - own, unused & ~used):
                        found.append((level, *others))
        return found


@lru_cache(maxsize=2**14)
def _variables(
    arguments: tuple[Type, ...], free: FreeVariables, result: Type
) -> list[tuple[Sequence[Head], int]]:
    """The variables that can head a term, as `ContextBank._heads` gives them."""
    given = [
        (len(arguments) - 1 - place, type, ARGUMENT_SORT, 0) for place, type in enumerate(arguments)
    ]
    bound = [
        (index, type, sort_of(type), (index == count - 1) << place)
        for place, (type, count) in enumerate(free.counts)
        for index in reversed(range(count))
    ]
    return [
        ([_variable(index, type, sort)], free.every_type & ~used)
        for index, type, sort, used in given + bound
        if signature(type)[1] == result and not makes_functions(Var(index), type)
    ]


@lru_cache(maxsize=1024)
def _variable(index: int, type: Type, sort: int) -> Head:
    return plain_head(Var(index), type, 1, sort)
