"""Moments that come from arithmetic: durations, and dates made of or moved by other columns."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product

from primitives.cells import dates
from primitives.lists import append
from primitives.values import FAIL
from synth.table.amounts import MINUS, PLUS, TIMES, number_sources
from synth.table.moments import DAY, HOUR, MINUTE, is_sure, moment_sources
from synth.table.piece import Piece

_MOST_MOMENTS = 3


def computed_moments(columns: Sequence[Piece], moments: Sequence[Piece]) -> Iterator[Piece]:
    """The time from one moment to another, and a moment moved by another column's amount."""
    moments = moments[:_MOST_MOMENTS]
    times = [moment.then(0.5, dates.unix_time) for moment in moments]
    pieces = [
        Piece(1, MINUS, *pair).then(1, dates.from_unix_time) for pair in permutations(times, 2)
    ]
    dated = {moment.column for moment in moments}
    amounts = [each for c in columns if c not in dated for each in number_sources(c)[:1]]
    for (moment, time), amount in product(zip(moments, times, strict=True), amounts):
        if min(moment.values[0][:3]) > 0:
            units = [DAY, 7 * DAY] if moment.values[0][3] < 0 else [DAY, HOUR, MINUTE, 1]
        else:
            units = [HOUR, MINUTE, 1]
        for unit, move in product(units, (PLUS, MINUS)):
            moved = Piece(1, move, time, Piece(0.5, TIMES, amount, Fraction(unit)))
            pieces.append(moved.then(1, dates.from_unix_time))
    return (piece for piece in pieces if FAIL not in piece.values)


def joined_moments(columns: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The readings of each three columns in a row that hold a year, a month and a day."""
    for three in zip(columns, columns[1:], columns[2:], strict=False):
        cells = [cell for column in three for cell in column.values]
        if all(re.fullmatch(r"\d{1,4}|[A-Za-z]{3,9}", cell) for cell in cells):
            text = three[-1]
            for column in three[-2::-1]:
                text = Piece(0.5, append, column, text.then(0, append, " "))
            whole = [each for each in moment_sources(text) if min(each.values[0][:3]) > 0]
            yield list(filter(is_sure, whole))
