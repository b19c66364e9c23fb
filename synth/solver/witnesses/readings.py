"""The ways to read a text as numbers, or as dates and times."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product
from typing import Any

from primitives.cells import dates, notations, numbers, quantities, tokens
from primitives.cells.months import in_english
from primitives.cells.read_date import read_date
from primitives.lists import append
from synth.solver.witnesses import locales
from synth.solver.witnesses.centuries import READERS
from synth.solver.witnesses.proposal import TIMES, Proposal, plus
from synth.solver.witnesses.units import (
    DAY,
    HOUR,
    MINUTE,
    SERIAL_DAY_OF_1970,
)
from synth.solver.witnesses.unlabelled import undefined

_MOST_NUMBERS = 6
"""In one cell."""
_MOST_READINGS = 6
_SERIAL_DAYS = (10_000, 80_000)
"""From 1927 to 2119."""
_LONGEST_IN_MINUTES, _LONGEST_IN_HOURS = 10_000, 200


_ORDERS = (
    *("mdy", "dmy", "ymd", "mdy or dmy", "dmy or mdy", "ymd or mdy", "ymd or dmy", "ydm"),
    *("my", "ym", "m", "HM", "HMS", "H", "ymdHM", "ymdHMS", "dmyHM", "mdyHM", "yj", "yq"),
)


def number_sources(column: Proposal) -> list[Proposal]:
    """The numbers in a text, under each reading of the decimal mark."""
    texts = " ".join([*column.values, *column.trial])
    count = min(len(re.findall(r"\d+", text)) for text in column.values)
    alone = all(re.fullmatch(r"[^\d]{0,6}[\d.,' ]+[^\d]{0,12}", text) for text in column.values)
    readers = [numbers.read_number]
    if re.search(r"\d ?([kmb]n?|thousand|[mb]illion)\b", texts, re.IGNORECASE):
        readers.append(numbers.read_compact)
    occurrences = [1, -1, *range(2, min(count, _MOST_NUMBERS) + 1)][: 2 * count]
    pieces = [
        column.then(*step).having({"number in text": not alone})
        for step in product(readers, ".," if "," in texts else ".", occurrences)
    ]
    if re.search(r"(?<![\d/])\d\d?/\d\d?(?![\d/])|[¼-¾⅐-⅞]", texts):
        pieces.append(column.then(quantities.read_fraction))
    if re.search(r"[\d)] ?[+*×÷] ?[\d(]", texts):
        pieces.append(column.then(notations.calculate))
    if all(re.fullmatch("[IVXLCDM]+|[ivxlcdm]+", text) for text in column.values):
        pieces.append(column.then(notations.read_roman))
    elif all(re.search(r"(?<!\S)[IVXLCDM]+$", text) for text in column.values):
        pieces.append(column.then(tokens.token, "<word>", -1).then(notations.read_roman))
    return _distinct(pieces)


def in_units(column: Proposal, units: Iterable[str] = quantities.UNITS) -> list[Proposal]:
    """Its amounts in each unit that is like theirs."""
    return _distinct(column.then(quantities.in_unit, unit) for unit in units)


def _distinct(readings: Iterable[Proposal]) -> list[Proposal]:
    """Those that are defined on the examples; of any that agree everywhere, the first."""
    found: dict[Any, Proposal] = {}
    for piece in readings:
        if piece.is_defined:
            found.setdefault(repr((piece.values, piece.trial)), piece.having(undefined(piece)))
    return list(found.values())


def moment_sources(column: Proposal) -> list[Proposal]:
    """The readings of a text as a date or a time that differ on some input, likeliest first."""
    texts, orders = [*column.values, *column.trial], list(_ORDERS)
    marks = sorted({mark for text in texts for mark in re.findall(r"\d([-/. ])\d\d?\1\d", text)})
    for (usual, other), mark in product(permutations(orders[:3], 2), marks):
        if len(marks) > 1 and mark != " ":
            orders.append(f"{usual} {mark.join(other)}")
    pieces = [column.then(read_date, order) for order in orders]
    if marks == ["."]:  # dots are for the day first
        pieces[0].having({"against convention": 2})
    for number in number_sources(column)[:1]:
        pieces += _from_number(number)
    pieces += [each.then(dates.from_unix_time) for each in in_units(column, ["s"])]
    pieces = [
        each.having({"accidental date": _is_vague(each.values, column.values), **undefined(each)})
        for each in pieces
        if each.is_defined
    ]
    return _distinct(sorted(pieces, key=lambda each: each.total))[:_MOST_READINGS]


def later_moments(column: Proposal) -> list[Proposal]:
    """The second of two in a cell, as in "9:00 - 17:30". `readDate` alone sees only the first."""
    for joint in (" - ", " to ", "–", ";", "|", "-", ",", " "):
        halves = [column.then(tokens.field, joint, position) for position in (1, -1)]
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


def foreign_moments(column: Proposal, outputs: Sequence[str]) -> list[Proposal]:
    """Those whose months are named in another language."""
    readings = (
        each for text in locales.in_english(column, outputs) for each in moment_sources(text)[:2]
    )
    return _distinct(sorted(filter(is_sure, readings), key=lambda each: each.total))


def is_sure(reading: Proposal) -> bool:
    """Whether more may be built on it."""
    return (
        reading.primitive in READERS
        and not reading.traits["accidental date"]
        and reading.traits["piece undefined"] < 1 / 2
    )


def _known(reading: Proposal) -> list[bool]:
    return [part >= 0 for part in reading.values[0]]


def _from_number(number: Proposal) -> Iterator[Proposal]:
    """Unix time, a spreadsheet's serial day, or a duration."""
    largest = max(number.values)
    seconds = [number]
    if _SERIAL_DAYS[0] < largest < _SERIAL_DAYS[1]:
        seconds.append(Proposal(TIMES, plus(number, -SERIAL_DAY_OF_1970), Fraction(DAY)))
    for factor, fits in [
        (Fraction(1, 1000), largest > 1000),
        (Fraction(MINUTE), largest < _LONGEST_IN_MINUTES),
        (Fraction(HOUR), largest < _LONGEST_IN_HOURS),
    ]:
        if fits:
            seconds.append(Proposal(TIMES, number, factor))
    return (each.then(dates.from_unix_time) for each in seconds)


def _is_vague(moments: Sequence[dates.Moment], texts: Sequence[str]) -> bool:
    """A lone number or a pair can pass for a date by accident; a whole date or a clock hardly."""
    sure = []
    for moment, text in zip(moments, texts, strict=True):
        clock = moment[3] >= 0 and bool(re.search(r":|\d ?[AaPph]", text))
        whole = clock or (min(moment[:3]) > 0 and not re.fullmatch(r"[\d,]*\.?\d+", text))
        named = moment[1] > 0 and dates.MONTHS[moment[1] - 1][:3].lower() in in_english(
            text.lower()
        )
        sure.append(whole or named)
    return not any(sure)


def joined_moments(columns: Sequence[Proposal]) -> Iterator[list[Proposal]]:
    """The readings of each three columns in a row that hold a year, a month and a day."""
    for three in zip(columns, columns[1:], columns[2:], strict=False):
        cells = [cell for column in three for cell in column.values]
        if all(re.fullmatch(r"\d{1,4}|[A-Za-z]{3,9}", cell) for cell in cells):
            text = three[-1]
            for column in three[-2::-1]:
                text = Proposal(append, column, text.then(append, " "))
            whole = [each for each in moment_sources(text) if min(each.values[0][:3]) > 0]
            yield list(filter(is_sure, whole))
