"""What the solver is asked for: the answers as text, or the values that they spell."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from agent.policy.fields import NUMERAL, function_of_x, quoted, separator
from synth.lang.types import BOOL, INT, STRING, Type, list_of
from synth.program import Program

_BITS_PER_CHARACTER = 4
_LIKELY_CHOICE = 5  # more answers than this, of only two kinds, are seldom a coincidence
_SURE_CHOICE = 8  # with more than this, no other reading is tried


@frozen
class Goal:
    values: tuple[Any, ...]
    type: Type
    spelling: str
    """An expression that turns a value `x` into the answer."""

    @property
    def writer(self) -> Program:
        return function_of_x(self.spelling, self.type, STRING)


def goals(answers: Sequence[str]) -> Iterator[Goal]:
    """The likeliest first."""
    if not answers:
        yield Goal((), STRING, "x")
        return
    if is_choice(answers):
        yes, no = sorted(set(answers), reverse=True)
        choice = f"if x then {quoted(yes)} else {quoted(no)}"
        yield Goal(tuple(answer == yes for answer in answers), BOOL, choice)
        if len(answers) > _SURE_CHOICE:
            return
    if all(map(NUMERAL.fullmatch, answers)):
        yield Goal(tuple(map(int, answers)), INT, "show x")
    elif mark := separator(answers):
        lists = [answer.split(mark) for answer in answers]
        if all(NUMERAL.fullmatch(item) for items in lists for item in items):
            numbers = tuple([int(item) for item in items] for items in lists)
            yield Goal(numbers, list_of(INT), f"intercalate {quoted(mark)} (map show x)")
    yield Goal(tuple(answers), STRING, "x")


def is_choice(answers: Sequence[str]) -> bool:
    return len(answers) > _LIKELY_CHOICE and len(set(answers)) == 2


def bits(answers: Sequence[str]) -> int:
    """What it takes to write the answers down; one that came before is only pointed at."""
    if is_choice(answers):
        return len(answers)
    distinct = set(answers)
    repeats = (len(answers) - len(distinct)) * (len(distinct) - 1).bit_length()
    return repeats + _BITS_PER_CHARACTER * sum(len(answer) + 1 for answer in distinct)
