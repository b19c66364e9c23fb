"""A head: a variable or a component at one type, with a slot for each of its arguments."""

from __future__ import annotations

from functools import lru_cache

from attrs import define, frozen

from synth.lang.terms import Term
from synth.lang.types import Type, arrow, signature
from synth.native.layout import ANY_SORT
from synth.native.operations import Operation
from synth.native.sorts import bits_of


@frozen(eq=False)
class Slot:
    """An argument: a term of `type`, under lambdas that bind variables of the types `binders`."""

    parameter: Type
    binders: tuple[Type, ...]
    type: Type
    solid: bool
    """Hollow terms are no use here."""
    rebinds: int
    """The bits of the binders' sorts."""


@lru_cache(maxsize=2**14)
def slot_for(parameter: Type, solid: bool) -> Slot:
    """Equal slots are one object, so heads that take the same arguments share their plans."""
    binders, type = signature(parameter)
    return Slot(parameter, binders, type, solid, bits_of(binders))


@define(eq=False)
class Head:
    term: Term
    cost: int
    slots: tuple[Slot, ...]
    result: Type
    hollow: bool = False
    """A constant of many types, such as `[]`."""
    sort: int = ANY_SORT
    _operation: Operation | None = None

    @property
    def least_cost(self) -> int:
        return self.cost + len(self.slots)

    @property
    def first_order(self) -> bool:
        return not any(slot.binders for slot in self.slots)

    @property
    def type(self) -> Type:
        return arrow(*[slot.parameter for slot in self.slots], self.result)

    @property
    def operation(self) -> Operation:
        """Most heads never find arguments, and so never need one."""
        if self._operation is None:
            self._operation = _operation(self.term, self.type, self.sort)
        return self._operation


_operation = lru_cache(maxsize=2**13)(Operation)


def plain_head(term: Term, type: Type, cost: int, sort: int) -> Head:
    parameters, result = signature(type)
    return Head(term, cost, tuple(slot_for(each, False) for each in parameters), result, sort=sort)
