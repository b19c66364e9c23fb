"""A probability over programs, counted from a corpus.

A term is a series of *choices*. Each fills a *slot* (a parent primitive, an argument position and
the kind of type wanted there) with a primitive, a variable or a literal; a literal's value is one
more choice. A choice that is rare in its slot borrows from the slot's kind, and then from all
slots, by Witten-Bell smoothing. A subterm or a long literal that comes again is paid for once.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from primitives import SHIPPED
from primitives.cells.dates import show_date
from primitives.cells.read_date import split_order
from primitives.text import strip
from synth.cost.values import DIGIT, LETTER, MARK, NATS_PER_COST, nats
from synth.lang.parse import scheme_of
from synth.lang.terms import App, Definition, Lam, Lit, Ref, Term, Var, spine
from synth.lang.types import STRING, TVar, Type, signature

VARIABLE, LITERAL, END = "<variable>", "<literal>", "<end>"
_DATE_READERS = ("readDate", "readUtc")
_DATE_CODE = re.compile(r"(%[-^#*]?[A-Za-z])")
_STRIP = Ref(strip)

Counts = Mapping[str, Mapping[str, int]]
"""How often each symbol was chosen in each context."""


class Choice(NamedTuple):
    symbol: str
    contexts: tuple[str, ...]
    """The narrowest first."""
    unseen: float
    """Its description length before smoothing, and so where no context has seen it."""


def _fixed(length: float) -> Choice:
    """One that no count bears on."""
    return Choice("", (), length)


class Slot(NamedTuple):
    parent: str
    position: int
    kind: str

    def holding(self, symbol: str) -> Choice:
        return Choice(symbol, (str(self), self.kind, ""), math.log(len(SHIPPED)))

    def spelling(self, value: Any) -> Iterator[Choice]:
        """The choices that write a literal here. A date format is a chain of codes."""
        yield self.holding(LITERAL)
        if self.parent in _DATE_READERS and self.position == 0:
            order, first_year = split_order(value)
            yield Choice(order, ("= order of a date",), MARK + nats(order))
            yield Choice(str(first_year), ("= first year",), nats(first_year))
            return
        if self.parent != show_date.name:
            yield Choice(str(value), (f"= {self}", f"= {self.kind}"), MARK + nats(value))
            return
        parts = _DATE_CODE.split(value)
        codes = parts[1::2]
        yield from map(next_code, ["", *codes], [*codes, END])
        yield from map(between_codes, [*parts[2:-1:2], *filter(None, [parts[0], parts[-1]])])

    def __str__(self) -> str:
        return f"{self.parent} {self.position} {self.kind}"


def next_code(previous: str, code: str) -> Choice:
    """In a date format; `previous` is empty at its start."""
    return Choice(code, (f"after {previous}", "code"), 2 * LETTER)


def between_codes(text: str) -> Choice:
    return Choice(text, ("= between codes",), MARK + nats(text))


def kind_of(type: Type) -> str:
    result = signature(type)[1]
    return "String" if result == STRING else "a" if isinstance(result, TVar) else str(result.name)


@lru_cache(maxsize=4096)
def slots_of(parent: Definition, kind: str) -> tuple[Slot, ...]:
    """One for each parameter. Those of the result's type take the `kind` wanted of the result."""
    parameters, result = signature(scheme_of(parent).type)
    chains = getattr(parent, "associative", False)  # then the side that a piece is on says nothing
    return tuple(
        Slot(parent.name, 0 if chains else at, kind if each == result else kind_of(each))
        for at, each in enumerate(parameters)
    )


def choices(
    term: Term, slot: Slot, line_cost: Callable[[Definition], float] = lambda _: 1
) -> Iterator[Choice]:
    """Those that make the term. A skill or a user's primitive has its cost in the library."""
    paid: set[tuple[Term, int]] = set()
    pending = [(term, slot, 0)]
    while pending:
        term, slot, depth = pending.pop()
        while isinstance(term, Lam):
            term, depth = term.body, depth + 1
        if isinstance(term, App) and term.function == _STRIP and isinstance(term.argument, Var):
            term = term.argument  # stripping an argument is free, as stray spaces are typos
        head, arguments = spine(term)
        slots: tuple[Slot, ...] = ()
        match head, arguments:
            case Lit(value), _ if (term, 0) in paid:
                yield from (slot.holding(LITERAL), _fixed(MARK))  # which earlier one
            case Lit(value), _:
                yield from slot.spelling(value)
                paid.update([(term, 0)] * (nats(value) > DIGIT + LETTER))
            case Ref(named), [Lit(int(top)), Lit(int(bottom))] if named.name == "%" and bottom:
                yield from slot.spelling(Fraction(top, bottom))
                continue
            case Ref(named), _:
                known = named in SHIPPED
                yield (
                    slot.holding(named.name) if known else _fixed(NATS_PER_COST * line_cost(named))
                )
                slots = slots_of(named, slot.kind)
            case Var(), _:
                yield slot.holding(VARIABLE)
                yield _fixed(math.log(max(depth, 1)))  # which one
            case _:
                pending.append((head, slot, depth))
        if isinstance(term, App) and (term, depth) not in paid:
            paid.add((term, depth))
            slots += (Slot("", 1, "a"),) * (len(arguments) - len(slots))
            pending += [(*pair, depth) for pair in zip(arguments, slots, strict=False)]


def root(type: Type) -> Slot:
    return Slot("", 0, kind_of(type))


def count(programs: Iterable[tuple[Term, Type]]) -> Counts:
    """A choice reaches a wider context only when it is new to the narrower one."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for term, type in programs:
        for symbol, contexts, _ in choices(term, root(type)):
            for context in contexts:
                counts[context][symbol] += 1
                if counts[context][symbol] > 1:
                    break
    return {context: dict(counts[context].most_common()) for context in sorted(counts)}


class Prior:
    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.of = lru_cache(maxsize=2**16)(self._cost)
        """The cost of one choice."""

    def total(self, made: Iterable[Choice]) -> float:
        return sum(map(self.of, made))

    def _cost(self, choice: Choice) -> float:
        length = choice.unseen
        for context in reversed(choice.contexts):
            if seen := self.counts.get(context):
                own, novel = seen.get(choice.symbol, 0), len(seen)
                mass = (
                    math.log(own + novel * math.exp(-length)) if own else math.log(novel) - length
                )
                length = math.log(sum(seen.values()) + novel) - mass
        return length / NATS_PER_COST
