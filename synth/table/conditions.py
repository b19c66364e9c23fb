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
from synth.table.amounts import number_sources
from synth.table.moments import is_sure, moment_sources
from synth.table.piece import Piece

_CLASSES = ("<digits>", "<letters>", "<word>", "<name>", "<upper>", "<lower>", "<email>")


def conditions(column: Piece) -> Iterator[Piece]:
    """Tests of a cell's form, and those of its content for which more than one row speaks."""
    yield from (test for test in _of_form(column) if _support(test) >= 1)
    yield from (test for test in _of_content(column) if _support(test) >= 2)


def _support(test: Piece) -> int:
    return 0 if FAIL in test.values else min(sum(test.values), test.values.count(False))


def _of_form(column: Piece) -> Iterator[Piece]:
    yield column.then(0.5, null)
    for marker in [*_CLASSES, *dict.fromkeys(re.findall(r"[\W_]", "".join(column.values)))]:
        yield column.then(1, tokens.has_token, marker)
        count = column.then(0.5, tokens.count_tokens, marker)
        if marker not in ("<upper>", "<lower>"):
            yield from (count.then(1, less, n) for n in sorted(set(count.values))[:-1])
    for number in number_sources(column)[:1]:
        yield Piece(0.5, less, number, Fraction(0))
    size = column.then(1.5, length)
    if len({*size.values, *size.trial}) <= 3 and any(map(str.isdigit, column.values[0])):
        yield from (size.then(1, equal, n) for n in sorted(set(size.values)))
    words = Counter(word for text in (*column.values, *column.trial) for word in _words(text))
    for word in dict.fromkeys(word for text in column.values for word in _words(text)):
        if words[word] > max(2, len(column.trial) // 6):  # so common that it is part of the form
            yield column.then(2, tokens.has_token, word)


def _of_content(column: Piece) -> Iterator[Piece]:
    for text in column.values:
        yield column.then(2, equal, text)
        yield from (column.then(2.2, tokens.has_token, word) for word in _words(text))
        for size in (1, 2, 3):
            yield column.then(3.3 - 0.1 * size, is_prefix_of, text[:size])
            yield column.then(3.5 - 0.1 * size, is_suffix_of, text[-size:])
        yield column.then(2, length).then(1.5, less, len(text))
    for number in [*number_sources(column)[:2], *_calendar(column)]:
        for low, high in pairwise(sorted(set(number.values))):
            yield Piece(1.2, less, number, _roundest(low, high))


def _calendar(column: Piece) -> Iterator[Piece]:
    """The weekday, the month and the hour, as numbers."""
    for moment in filter(is_sure, moment_sources(column)[:1]):
        for code in ("%u", "%m", "%H"):
            number = moment.then(-1, dates.show_date, code).then(0, read_number, ".", 1)
            if FAIL not in number.values:
                yield number


def _words(text: str) -> Sequence[str]:
    return list(dict.fromkeys(re.findall(r"[^\W\d_]{2,}", text)))[:20]


def _roundest(low: Fraction, high: Fraction) -> Fraction:
    """Above `low`, and at most `high`."""
    steps = (lead * Fraction(10) ** power for power in range(18, -19, -1) for lead in (5, 1))
    return next((bound for step in steps if (bound := floor(high / step) * step) > low), high)
