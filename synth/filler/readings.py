"""The ways to read a column's cells as numbers, or as dates and times."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from primitives.cells import dates, numbers, quantities, tokens
from primitives.cells.months import in_english
from primitives.cells.read_date import read_date, seconds_to_utc
from primitives.lists import append
from synth.filler.evidence import undefined
from synth.filler.piece import TIMES, Piece, plus
from synth.filler.prices import Number, Reading
from synth.filler.units import (
    DAY,
    HOUR,
    MINUTE,
    SERIAL_DAY_OF_1970,
)

_MOST_NUMBERS = 6
"""In one cell."""
_MOST_READINGS = 6
_SERIAL_DAYS = (10_000, 80_000)
"""From 1927 to 2119."""
_LONGEST_IN_MINUTES, _LONGEST_IN_HOURS = 10_000, 200


def number_sources(column: Piece) -> list[Piece]:
    """The numbers in a column's cells, under each reading of the decimal mark."""
    texts = " ".join([*column.values, *column.trial])
    count = min(len(re.findall(r"\d+", text)) for text in column.values)
    alone = all(re.fullmatch(r"[^\d]{0,6}[\d.,' ]+[^\d]{0,12}", text) for text in column.values)
    base = Number.READ_ALONE if alone else Number.READ_IN_TEXT
    readers = [(0.0, numbers.read_number)]
    if re.search(r"\d ?([kmb]n?|thousand|[mb]illion)\b", texts, re.IGNORECASE):
        readers.append((Number.READ_COMPACT, numbers.read_compact))
    pieces = []
    for extra, reader in readers:
        for point in ".," if "," in texts else ".":
            for occurrence in [1, -1, *range(2, min(count, _MOST_NUMBERS) + 1)][: 2 * count]:
                cost = base + extra + Number.DECIMAL_COMMA * (point == ",")
                cost += Number.OCCURRENCE * abs(occurrence - 1)
                pieces.append(column.then(cost, reader, point, occurrence))
    if re.search(r"(?<![\d/])\d\d?/\d\d?(?![\d/])|[¼-¾⅐-⅞]", texts):
        pieces.append(column.then(Number.READ_FRACTION, quantities.read_fraction))
    return _distinct(pieces)


def in_units(column: Piece, units: Iterable[str] = quantities.UNITS) -> list[Piece]:
    """Its amounts in each unit that is like theirs."""
    return _distinct(column.then(Number.READ_IN_A_UNIT, quantities.in_unit, u) for u in units)


def _distinct(readings: Iterable[Piece]) -> list[Piece]:
    found: dict[Any, Piece] = {}
    for piece in readings:
        if piece.is_defined:
            piece.cost += undefined(piece)
            found.setdefault((piece.values, piece.trial), piece)
    return list(found.values())


def moment_sources(column: Piece) -> list[Piece]:
    """The readings of a column as dates or times that differ on some row."""
    texts = [*column.values, *column.trial]
    orders = dict(Reading.ORDERS)
    marks = sorted({mark for text in texts for mark in re.findall(r"\d([-/. ])\d\d?\1\d", text)})
    if marks == ["."]:
        orders["dmy"] = Reading.DOTTED_DAY_FIRST
    for (usual, other), mark in product(product(["mdy", "dmy", "ymd"], repeat=2), marks):
        if len(marks) > 1 and usual != other and mark != " ":
            orders[f"{usual} {mark.join(other)}"] = Reading.ORDER_BY_SEPARATOR
    pieces = [column.then(cost, read_date, order) for order, cost in orders.items()]
    for number in number_sources(column)[:1]:
        pieces += _from_number(number)
    pieces += [each.then(0, dates.from_unix_time) for each in in_units(column, ["s"])]
    found: dict[Any, Piece] = {}
    for piece in sorted(pieces, key=lambda each: each.cost):
        if piece.is_defined:
            piece.cost += _vagueness(piece.values, column.values) + undefined(piece)
            found.setdefault(repr((piece.values, piece.trial)), piece)
    best = sorted(found.values(), key=lambda each: each.total)[:_MOST_READINGS]
    offset = column.then(Reading.IN_UTC, seconds_to_utc)
    in_utc = [Piece(0, dates.add_seconds, offset, each) for each in best[:1] if offset.is_defined]
    return best + in_utc


def later_moments(column: Piece) -> list[Piece]:
    """The second of two in a cell, as in "9:00 - 17:30". `readDate` alone sees only the first."""
    for joint in (" - ", " to ", "–", ";", "|", "-", ",", " "):
        halves = [
            column.then(Reading.HALF_OF_A_CELL, tokens.field, joint, position)
            for position in (1, -1)
        ]
        if all(text.count(joint) == 1 for text in column.values):
            firsts, seconds = map(moment_sources, halves)
            if (
                firsts
                and seconds
                and _known(firsts[0]) == _known(seconds[0])
                and is_sure(seconds[0])
            ):
                return seconds
    return []


def is_sure(reading: Piece) -> bool:
    return reading.primitive is read_date and reading.cost < Reading.DOUBTFUL


def _known(reading: Piece) -> list[bool]:
    return [part >= 0 for part in reading.values[0]]


def _from_number(number: Piece) -> Iterator[Piece]:
    """Unix time, a spreadsheet's serial day, or a duration."""
    largest = max(number.values)
    seconds = [number]
    if _SERIAL_DAYS[0] < largest < _SERIAL_DAYS[1]:
        seconds.append(Piece(0, TIMES, plus(number, -SERIAL_DAY_OF_1970, 0), Fraction(DAY)))
    for factor, fits in [
        (Fraction(1, 1000), largest > 1000),
        (Fraction(MINUTE), largest < _LONGEST_IN_MINUTES),
        (Fraction(HOUR), largest < _LONGEST_IN_HOURS),
    ]:
        if fits:
            seconds.append(Piece(Reading.STEP_OF_ARITHMETIC, TIMES, number, factor))
    return (each.then(Reading.FROM_A_NUMBER, dates.from_unix_time) for each in seconds)


def _vagueness(moments: Sequence[dates.Moment], texts: Sequence[str]) -> float:
    sure = []
    for moment, text in zip(moments, texts, strict=True):
        clock = moment[3] >= 0 and bool(re.search(r":|\d ?[AaPph]", text))
        whole = clock or (min(moment[:3]) > 0 and not re.fullmatch(r"[\d,]*\.?\d+", text))
        named = moment[1] > 0 and dates.MONTHS[moment[1] - 1][:3].lower() in in_english(
            text.lower()
        )
        sure.append(whole or named)
    return Reading.SURE if any(sure) else Reading.ACCIDENTAL


def joined_moments(columns: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The readings of each three columns in a row that hold a year, a month and a day."""
    for three in zip(columns, columns[1:], columns[2:], strict=False):
        cells = [cell for column in three for cell in column.values]
        if all(re.fullmatch(r"\d{1,4}|[A-Za-z]{3,9}", cell) for cell in cells):
            text = three[-1]
            for column in three[-2::-1]:
                text = Piece(Reading.STEP_OF_ARITHMETIC, append, column, text.then(0, append, " "))
            whole = [each for each in moment_sources(text) if min(each.values[0][:3]) > 0]
            yield list(filter(is_sure, whole))
