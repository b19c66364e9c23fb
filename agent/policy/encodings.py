"""Encodings of answers: as the text itself, or as the values that it spells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from agent.policy.fields import NUMERAL, function_of_x, quoted
from synth.lang.terms import Term
from synth.lang.types import BOOL, INT, STRING, Type, list_of

_SEPARATOR = re.compile(r"(?<=\w)\W+(?=\w)")
_BITS_PER_CHARACTER = 4
_LIKELY_CHOICE = 5  # more answers than this, of only two kinds, are seldom a coincidence
_SURE_CHOICE = 8  # with more than this, no other encoding is tried


@frozen
class Encoding:
    values: tuple[Any, ...]
    """What the solver's program must give, for each answer."""
    type: Type
    spelling: str
    """An expression that turns a value `x` into the answer."""

    @property
    def decoder(self) -> Term:
        return function_of_x(self.spelling, self.type, STRING).term


def encodings(answers: Sequence[str]) -> Iterator[Encoding]:
    """Of a choice of two, a number, a list of numbers and text, those that fit, in that order."""
    if is_choice(answers):
        yield choice(answers, max(answers))
        if len(answers) > _SURE_CHOICE:
            return
    if answers and all(map(NUMERAL.fullmatch, answers)):
        yield Encoding(tuple(map(int, answers)), INT, "show x")
    elif mark := _separator(answers):
        lists = [answer.split(mark) for answer in answers]
        if all(NUMERAL.fullmatch(item) for items in lists for item in items):
            numbers = tuple([int(item) for item in items] for items in lists)
            yield Encoding(numbers, list_of(INT), f"intercalate {quoted(mark)} (map show x)")
    yield Encoding(tuple(answers), STRING, "x")


def is_choice(answers: Sequence[str]) -> bool:
    """Whether the answers seem to be always one of two."""
    return len(answers) > _LIKELY_CHOICE and len(set(answers)) == 2


def choice(answers: Sequence[str], yes: str) -> Encoding:
    """Answers of two kinds as Booleans, with True for `yes`."""
    (no,) = set(answers) - {yes}
    spelling = f"if x then {quoted(yes)} else {quoted(no)}"
    return Encoding(tuple(answer == yes for answer in answers), BOOL, spelling)


def bits(answers: Sequence[str]) -> int:
    """The description length of the answers, where a repeat only points to its first mention."""
    distinct = set(answers)
    if len(distinct) <= 2 and len(answers) >= _LIKELY_CHOICE:
        return len(answers)
    repeats = (len(answers) - len(distinct)) * (len(distinct) - 1).bit_length()
    return repeats + _BITS_PER_CHARACTER * sum(len(answer) + 1 for answer in distinct)


def _separator(texts: Sequence[str]) -> str | None:
    """The run of marks that stands between the items of most texts, if they are lists."""
    runs = Counter(run for text in texts for run in dict.fromkeys(_SEPARATOR.findall(text)))
    return next((run for run, count in runs.most_common(1) if 2 * count > len(texts)), None)
