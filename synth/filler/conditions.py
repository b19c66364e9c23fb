"""Tests that tell rows apart, for columns whose rule has cases."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor

from primitives.cells import dates, tokens
from primitives.cells.numbers import read_number
from primitives.lists import length, null
from primitives.logic import equal, less
from primitives.searching import is_prefix_of, is_suffix_of
from primitives.values import FAIL
from synth.filler.piece import Piece
from synth.filler.prices import Condition
from synth.filler.readings import is_sure, moment_sources, number_sources
from synth.solver.goal import roundest

_CLASSES = ("<digits>", "<letters>", "<word>", "<name>", "<upper>", "<lower>", "<email>")
_FEW_WIDTHS = 3
_COMMON = 1 / 6
"""A word in this share of the rows is part of their form."""
_AFFIXES = (1, 2, 3)
_MOST_WORDS = 20
_FINEST = 10**9
"""Thresholds are whole multiples of one part in so many."""


def conditions(column: Piece, for_labels: bool) -> Iterator[Piece]:
    """Tests of a cell's form, and those of its content for which more than one row speaks.

    Where the cases are mere labels, one row speaks for a threshold.
    """
    yield from (test for test in _of_form(column) if _support(test) >= 1)
    yield from (test for test in _of_content(column) if _support(test) >= 2)
    yield from (test for test in _thresholds(column) if _support(test) >= 2 - for_labels)


def _support(test: Piece) -> int:
    return 0 if FAIL in test.values else min(sum(test.values), test.values.count(False))


def _of_form(column: Piece) -> Iterator[Piece]:
    yield column.then(Condition.EMPTY, null)
    for marker in [*_CLASSES, *dict.fromkeys(re.findall(r"[\W_]", "".join(column.values)))]:
        yield column.then(Condition.HAS_MARKER, tokens.has_token, marker)
        count = column.then(0, tokens.count_tokens, marker)
        if marker not in ("<upper>", "<lower>"):
            yield from (count.then(Condition.COUNT, less, n) for n in sorted({*count.values})[:-1])
    for number in number_sources(column)[:1]:
        yield Piece(Condition.NEGATIVE, less, number, Fraction(0))
        yield Piece(Condition.ZERO, equal, number, Fraction(0))
    size = column.then(0, length)
    if len({*size.values, *size.trial}) <= _FEW_WIDTHS and column.values[0].isalnum():
        yield from (size.then(Condition.WIDTH, equal, n) for n in sorted(set(size.values)))
    words = Counter(word for text in (*column.values, *column.trial) for word in _words(text))
    for word in dict.fromkeys(word for text in column.values for word in _words(text)):
        if words[word] > max(2, _COMMON * len(column.trial)):
            yield column.then(Condition.COMMON_WORD, tokens.has_token, word)


def _of_content(column: Piece) -> Iterator[Piece]:
    for text in column.values:
        yield column.then(Condition.EQUAL, equal, text)
        yield from (column.then(Condition.WORD, tokens.has_token, word) for word in _words(text))
        for size in _AFFIXES:
            discount = Condition.AFFIX_CHARACTER * size
            yield column.then(Condition.PREFIX + discount, is_prefix_of, text[:size])
            yield column.then(Condition.SUFFIX + discount, is_suffix_of, text[-size:])
        yield column.then(0, length).then(Condition.LENGTH, less, len(text))


def _thresholds(column: Piece) -> Iterator[Piece]:
    """The roundest between two typed values, and as its rivals those at either end."""
    for number in [*number_sources(column)[:2], *_calendar(column)]:
        for low, high in pairwise(sorted(set(number.values))):
            bound = Fraction(roundest(floor(low * _FINEST) + 1, floor(high * _FINEST)), _FINEST)
            yield Piece(Condition.THRESHOLD, less, number, bound)
            for end in (low + Fraction(1, _FINEST), high):
                yield Piece(Condition.THRESHOLD + Condition.NOT_ROUND, less, number, end)


def _calendar(column: Piece) -> Iterator[Piece]:
    """The weekday, the month and the hour, as numbers."""
    for moment in filter(is_sure, moment_sources(column)[:1]):
        for code in ("%u", "%m", "%H"):
            number = moment.then(Condition.CALENDAR, dates.show_date, code).then(
                0, read_number, ".", 1
            )
            if FAIL not in number.values:
                yield number


def _words(text: str) -> Sequence[str]:
    return list(dict.fromkeys(re.findall(r"[^\W\d_]{2,}", text)))[:_MOST_WORDS]
