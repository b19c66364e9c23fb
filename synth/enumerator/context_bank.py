"""The rows that have the same free variables, and the planning of their levels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from math import inf
from operator import attrgetter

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

_TYPE_OF = attrgetter("type")
_WORK_BETWEEN_ROWS = 5000
_ROWS_TO_HURRY = 300  # in the level before; a smaller one is soon finished in any order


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
        hurries: bool,
    ) -> None:
        """`components` gives the library's heads for a type, within a cost. `neighbour` gives the
        bank for other variables, at this depth or under one more lambda. If it `hurries`, a large
        level starts with its `_extensions`, and not in the library's order."""
        self.memo = memo
        self.columns = memo.columns(free, under_lambda)
        self._free = free
        self._types = {type for type, _ in free.counts}
        self._components = components
        self._neighbour = neighbour
        self._hurries = hurries
        self._banks: dict[Type, TypeBank] = {}
        self._least: dict[tuple[Slot, ...], int] = {}
        """What these slots must cost, as far as is known."""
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
        """Candidates of a type and cost, from `start` on; and the next `start`, or None.

        The levels that they are built on get filled. Once that has taken a while it stops, so that
        the first rows of a large level come before all its arguments have been found.
        """
        if not self._free.allows(type, cost):
            return [], None
        memo, plan = self.memo, list[tuple[Head, Sequence[Arguments]]]()
        limit, heads = memo.work + _WORK_BETWEEN_ROWS, self._heads(type, cost)
        is_hurried = self._hurries and self.of_type(type).levels[cost - 1].size >= _ROWS_TO_HURRY
        if is_hurried and not start:
            plan = [(head, ways) for head, _ in heads if (ways := self._extensions(head, cost))]
            if plan:
                return plan, 1
        first = max(start, 1)
        for following, (head, unused) in enumerate(heads[first - 1 :], first + 1):
            shape, rest = head.shape, cost - head.cost
            if shape.lambdas and not self._has_data(shape, rest):
                continue
            ways = self._fill(shape.slots, rest, unused)
            if is_hurried and (done := {*self._extensions(head, cost)}):
                ways = [way for way in ways if way not in done]
            if ways:
                plan.append((head, ways))
                if memo.work > limit:
                    return plan, following
        return plan, None

    def dependencies(self, bank: TypeBank) -> list[TypeBank] | None:
        """The banks whose growth alone could give it more candidates; None if it has more now."""
        filled, found = len(bank.levels), []
        for head, _ in self._heads(bank.type, inf):
            if head.cost + len(head.shape.parameters) >= filled:
                return None
            sources, highest = [], head.cost
            for slot in sorted(head.shape.slots, key=lambda slot: bool(slot.binders)):
                banks = [self._source(slot, free) for free, _ in within(self._free, slot.binders)]
                if not (cost := max(each.highest_cost(slot.skips_constants) for each in banks)):
                    sources, highest = banks, 0  # until this slot can be filled, no other matters
                    break
                sources, highest = [*sources, *banks], highest + cost
            if highest >= filled:
                return None
            found += sources
        return found

    def _heads(self, type: Type, cost: float) -> list[tuple[Head, int]]:
        """Each with the variables that it leaves for its arguments to use."""
        components = zip(self._components(type, cost), repeat(self._free.every_type))
        return [*_variables(self.memo.types, self._free, type), *components]

    def _extensions(self, head: Head, cost: int) -> Sequence[Arguments]:
        """The first-order ways in which an argument of the result's type has most of the cost.

        They bring many rows, and need no level that the cost before did not.
        """
        shape, rest = head.shape, cost - head.cost
        return [
            (*others[:place], level, *others[place:])
            for place, slot in enumerate(() if shape.lambdas else shape.data)
            if slot.type == shape.result
            for own in range(rest, rest // 2, -1)
            for others in self._fill(shape.data[:place] + shape.data[place + 1 :], rest - own, 0)
            for level, _ in self._choose(slot, own)
        ]

    def _has_data(self, shape: Shape, cost: int) -> bool:
        """False if the least that its lambdas can cost leaves too little for its data."""
        data, most = shape.data, cost - shape.lambdas
        if (least := self._least.get(data, len(data))) > most:
            return False
        while least <= most and not self._fill(data, least, 0):
            self._least[data] = least = least + 1
        return least <= most

    def _source(self, slot: Slot, free: FreeVariables) -> TypeBank:
        return self._neighbour(free, bool(slot.binders)).of_type(slot.type)

    def _choose(self, slot: Slot, cost: int) -> list[tuple[Level, int]]:
        """The levels that an argument of this cost can come from, and the variables each uses."""
        if (choices := self._choices.get((slot, cost))) is None:
            choices = []
            for free, used in within(self._free, slot.binders):
                if free.allows(slot.type, cost):
                    level = self._source(slot, free).level(cost)
                    if level.size and (level := level.rows_for(slot.skips_constants)).size:
                        choices.append((level, used))
            self._choices[slot, cost] = choices
        return choices

    def _fill(self, slots: tuple[Slot, ...], cost: int, unused: int) -> Sequence[Arguments]:
        """Each way to fill the slots at just this cost that uses the variables still unused."""
        count = len(slots)
        if not count or cost < count or (unused and unused.bit_count() > cost):
            return () if count or cost or unused else [()]
        if unused and cost == count and self._types.isdisjoint(map(_TYPE_OF, slots)):
            return ()  # each argument is a leaf, and none can be a variable
        if (ways := self._arguments.get(key := (slots, cost, unused))) is None:
            if count > 1:
                ways = self._split(slots[0], slots[1:], cost, unused)
            else:
                choices = self._choose(slots[0], cost)
                ways = [(level,) for level, used in choices if not unused & ~used]
            self._arguments[key] = ways or ()  # most are empty, and the collector visits each list
        return ways

    def _split(
        self, first: Slot, rest: tuple[Slot, ...], cost: int, unused: int
    ) -> list[Arguments]:
        found = []
        for own in range(1, cost - len(rest) + 1):
            # The cheaper side goes first: if it has no rows, the other is never filled.
            if 2 * own < cost or self._fill(rest, cost - own, 0):
                for level, used in self._choose(first, own):
                    for others in self._fill(rest, cost - own, unused & ~used):
                        found.append((level, *others))
        return found


@lru_cache(maxsize=2**14)
def _variables(
    arguments: tuple[Type, ...], free: FreeVariables, result: Type
) -> list[tuple[Head, int]]:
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
        (_variable(index, type, sort), free.every_type & ~used)
        for index, type, sort, used in given + bound
        if signature(type)[1] == result and not makes_functions(Var(index), type)
    ]


@lru_cache(maxsize=1024)
def _variable(index: int, type: Type, sort: int) -> Head:
    return plain_head(Var(index), type, 1, sort)
