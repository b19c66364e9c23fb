"""A form is how some of a column's cells are spelled: literal text, with slots for what varies.

A reader of dates or numbers is specialised to the forms that the column holds. Its slots are found
by a regular expression or, in a spreadsheet, by cutting at the literal text.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import groupby

from attrs import field, frozen

from synth.export.short.patterns import escape
from synth.export.short.steps.common import length, origin, replaced
from synth.export.short.tree import Tree, op

MOST_FORMS = 8


@frozen
class Slot:
    pattern: str
    code: str = ""
    """What it holds, for the reader. Without a code, it is passed over."""
    sample: str = field(default="", eq=False)
    months: tuple[tuple[str, str], ...] = ()
    """For a month that strptime cannot read: each spelling in lower case, and its number."""
    first_year: int = 0
    """For a year of two digits: the first of its hundred."""


@frozen
class Form:
    parts: tuple[str | Slot, ...]

    @classmethod
    def of(cls, parts: Iterable[str | Slot]) -> "Form":
        """With neighbouring literals joined."""
        joined: list[str | Slot] = []
        for is_literal, group in groupby(filter(None, parts), lambda part: isinstance(part, str)):
            run = list(group)
            joined += ["".join(map(str, run))] if is_literal else run
        return cls(tuple(joined))

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]

    def pattern(self, captures: Callable[[Slot], object] = lambda _: False) -> str:
        def slot(part: Slot) -> str:
            return f"({part.pattern})" if captures(part) else part.pattern

        return "".join(escape(part) if isinstance(part, str) else slot(part) for part in self.parts)

    def match(self, text: str) -> re.Match[str] | None:
        """With a group for each slot."""
        return re.fullmatch(self.pattern(lambda _: True), text)

    def filled(self, values: Iterable[Tree]) -> list[Tree]:
        """The parts, with these in the slots."""
        given = iter(values)
        return [part if isinstance(part, str) else next(given) for part in self.parts]


def by_pattern(cases: Sequence[tuple[Tree | None, Tree]]) -> Tree:
    """The value of the first case whose condition holds. The last may need none."""
    *others, (test, last) = cases
    final = last if test is None else op.guard(test, last)
    return reduce(lambda rest, case: op.iF(*case, rest), reversed(others), final)


def by_trial(values: Sequence[Tree]) -> Tree:
    """The first value that does not fail."""
    return reduce(lambda rest, value: op.otherwise(value, rest), reversed(values))


def fixed_cuts(found: re.Match[str], text: Tree) -> list[Tree]:
    """The slots, where they stand in this match."""
    spans = [found.span(index + 1) for index in range(len(found.groups()))]
    return [op.slice_to(end - at, op.slice_from(at, text) if at else text) for at, end in spans]


def cuts(form: Form, matches: Sequence[re.Match[str]], text: Tree) -> list[Tree]:
    """The slots, cut at the literals. Slots that touch are told apart by their widths."""
    runs = [
        list(run) for is_slot, run in groupby(form.parts, lambda x: isinstance(x, Slot)) if is_slot
    ]
    first, last = (
        each if isinstance(each, str) else "" for each in (form.parts[0], form.parts[-1])
    )
    inner = {part for part in form.parts[1:-1] if isinstance(part, str)}
    width = length(origin(text))
    if len(runs) == 1:
        text = op.slice_to(-len(last), text) if last else text
        chunks = [op.slice_from(len(first), text) if first else text]
    elif len(inner) == 1 and not first + last:
        chunks = [op.window(*inner, at + 1, width, text) for at in range(len(runs))]
    else:
        literals = {word for part in (first, *inner, last) for word in part.split()}
        words = op.squeeze(replaced(text, sorted(literals, key=lambda x: (-len(x), x)), " "))
        chunks = [op.window(" ", at + 1, width, words) for at in range(len(runs))]
    widths = iter(
        [[len(each) for each in slot] for slot in zip(*(x.groups() for x in matches), strict=True)]
    )
    return [
        part
        for run, chunk in zip(runs, chunks, strict=True)
        for part in _apart([max(next(widths)) for _ in run], chunk)
    ]


def _apart(widths: list[int], chunk: Tree) -> list[Tree]:
    """Only the first may be narrower than its width."""
    parts = []
    for index in range(len(widths)):
        onward, after = sum(widths[index:]), sum(widths[index + 1 :])
        if index == 0:
            parts.append(op.slice_to(-after, chunk) if after else chunk)
        else:
            rest = op.slice_from(-onward, chunk)
            parts.append(op.slice_to(widths[index], rest) if after else rest)
    return parts


def matches_of(form: Form, texts: Iterable[str]) -> list[re.Match[str]]:
    return [found for found in map(form.match, texts) if found]
