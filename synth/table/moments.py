"""Pieces that are parts of a date or time: how cells are read, moved and then written."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from itertools import product
from typing import Any

from primitives.cells import dates
from primitives.cells.read_date import read_date
from primitives.cells.tokens import field
from primitives.positions import take
from primitives.values import FAIL
from synth.table.amounts import MINUS, SERIAL_DAY_OF_1970, TIMES, number_sources
from synth.table.evidence import undefined
from synth.table.piece import Piece, attempt

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86400, 604800

_FULL_ORDERS = {
    "mdy": 0.0,
    "dmy": 0.05,
    "ymd": 0.15,
    "mdy or dmy": 1.0,
    "dmy or mdy": 1.05,
    "ymd or mdy": 1.1,
    "ymd or dmy": 1.1,
    "ydm": 1.5,
}
_OTHER_ORDERS = ["my", "ym", "m", "HM", "HMS", "H", "ymdHM", "ymdHMS", "dmyHM", "mdyHM", "yj"]
_TIME_STEPS = {
    HOUR: 0.0,
    30 * MINUTE: 0.05,
    15 * MINUTE: 0.15,
    10 * MINUTE: 0.25,
    5 * MINUTE: 0.3,
    MINUTE: 0.3,
    20 * MINUTE: 0.6,
    DAY: 0.8,
    **{hours * HOUR: 0.5 for hours in (2, 3, 4, 6, 8, 12)},
    **dict.fromkeys((30, 15, 10, 5, 1), 0.7),
}
_CLOCK_CODES = {
    "H": 0.0,
    "I": 0.05,
    "M": -0.35,
    "S": -0.3,
    "p": 0.0,
    "#p": 0.0,
    "r": 0.5,
    "#r": 0.5,
}
_DATE_CODES = {
    "Y": -0.1,
    "y": 0.1,
    "m": 0.0,
    "d": 0.0,
    "B": 0.0,
    "b": 0.02,
    "A": 0.0,
    "a": 0.0,
    "o": 0.1,
    "^B": 0.3,
    "^b": 0.2,
    "#B": 0.3,
    "#b": 0.3,
    "^A": 0.3,
    "^a": 0.3,
    "#A": 0.3,
    "#a": 0.3,
    "q": 0.6,
    "Q": 1.2,
    "j": 0.8,
    "V": 1.0,
    "U": 1.1,
    "G": 0.6,
    "n": 1.3,
    "u": 1.3,
    "w": 1.4,
    "L": 0.5,
}
_ACCIDENTAL = 2.5
_FIELD_COST = 0.7
_LONGEST_DURATION = 10**8


def moment_sources(column: Piece) -> list[Piece]:
    """The readings of a column as dates or times that differ on some row."""
    texts = [*column.values, *column.trial]
    orders = _FULL_ORDERS | dict.fromkeys(_OTHER_ORDERS, 0.8)
    marks = sorted({mark for text in texts for mark in re.findall(r"\d([-/. ])\d\d?\1\d", text)})
    if marks == ["."]:
        orders["dmy"] = -0.05
    for (usual, other), mark in product(product(["mdy", "dmy", "ymd"], repeat=2), marks):
        if len(marks) > 1 and usual != other and mark != " ":
            orders[f"{usual} {mark.join(other)}"] = 0.6
    pieces = [column.then(cost, read_date, order) for order, cost in orders.items()]
    for number in number_sources(column)[:1]:
        pieces += _from_number(number)
    found: dict[Any, Piece] = {}
    for piece in sorted(pieces, key=lambda each: each.cost):
        if FAIL not in piece.values:
            piece.cost += _vagueness(piece.values, column.values) + undefined(piece)
            found.setdefault(repr((piece.values, piece.trial)), piece)
    return sorted(found.values(), key=lambda each: each.total)[:6]


def later_moments(column: Piece) -> list[Piece]:
    """The second of two in a cell, as in "9:00 - 17:30". `readDate` alone sees only the first."""
    for joint in (" - ", " to ", "–", ";", "|", "-", ",", " "):
        halves = [column.then(1, field, joint, position) for position in (1, -1)]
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
    return reading.primitive is read_date and reading.cost < _ACCIDENTAL


def _known(reading: Piece) -> list[bool]:
    return [part >= 0 for part in reading.values[0]]


def _from_number(number: Piece) -> Iterator[Piece]:
    """Unix time, a spreadsheet's serial day, or a duration."""
    yield number.then(1.5, dates.from_unix_time)
    largest = max(number.values)
    if 10_000 < largest < 80_000:
        days = Piece(0, MINUS, number, SERIAL_DAY_OF_1970)
        yield Piece(0, TIMES, days, Fraction(DAY)).then(1.5, dates.from_unix_time)
    for factor, fits in [
        (Fraction(1, 1000), largest > 1000),
        (Fraction(MINUTE), largest < 10_000),
        (Fraction(HOUR), largest < 200),
    ]:
        if fits:
            yield Piece(0.5, TIMES, number, factor).then(1.5, dates.from_unix_time)


def _vagueness(moments: Sequence[dates.Moment], texts: Sequence[str]) -> float:
    """A lone number or a pair can pass for a date by accident; a whole date or a clock hardly."""
    sure = []
    for moment, text in zip(moments, texts, strict=True):
        clock = moment[3] >= 0 and bool(re.search(r":|\d ?[AaPph]", text))
        whole = clock or (min(moment[:3]) > 0 and not re.fullmatch(r"[\d,]*\.?\d+", text))
        named = moment[1] > 0 and dates.MONTHS[moment[1] - 1][:3].lower() in text.lower()
        sure.append(whole or named)
    return 1.2 if any(sure) else _ACCIDENTAL + 0.1


def moment_pieces(sources: Sequence[Piece], outputs: Sequence[str], deep: bool) -> Iterator[Piece]:
    """Single fields that occur in every output; if `deep`, of rounded and shifted moments too."""
    for source in sources:
        codes = _with_padding(_codes(source, outputs), outputs, source)
        fields = list(_fields(source, codes, outputs))
        yield from fields
        for code, count in product("BA" if "B" in codes else "", (1, 2)):
            yield source.then(2, dates.show_date, f"%{code}").then(0.5, take, count)
        if not deep or source.total > sources[0].total + 1 or not re.search(r"\d", outputs[0]):
            continue
        # Moving the clock changes only its fields; the others are those already seen.
        seen = {each.arguments[0][1:] for each in fields}
        for moves, changed in [(_clock_moves, "HIMSp"), (_date_moves, "YymdBbAao")]:
            likely = {
                code: cost for code, cost in codes.items() if code[-1] in changed or code in seen
            }
            for moved in moves(source, outputs) if changed[0] in codes else ():
                if FAIL not in moved.values:
                    yield from _fields(moved, likely, outputs)


def _codes(source: Piece, outputs: Sequence[str]) -> dict[str, float]:
    """A duration has no calendar, and its first field does not wrap round as a clock's does."""
    readings = [step for step in source.steps if step.arguments and step.primitive is read_date]
    dated = sum(reading.values[0][2] > 0 for reading in readings)
    counted = source.primitive is dates.from_unix_time and dated != 1
    if not counted or max(map(abs, source.source.values)) > _LONGEST_DURATION:
        return _DATE_CODES | _CLOCK_CODES
    if re.search(r"[AaPp]\.?[Mm]", outputs[0]):
        return _CLOCK_CODES
    count = max(len(re.findall(r"\d+(?:[.,]\d+)*", output)) for output in outputs)
    if count < 2:  # one number is a matter of arithmetic, and clock fields would fit it by luck
        return {}
    codes = _CLOCK_CODES | {"I": 2.0, "L": _DATE_CODES["L"]}
    if readings and not dated:  # from 22:00 to 06:00 is eight hours
        return codes
    coarse = readings or source.source.arguments[-1] in (MINUTE, HOUR)
    return codes | {"D": 0.0, "K": -0.4} | ({"N": -0.7} if count == 2 and not coarse else {})


def _fields(moment: Piece, codes: dict[str, float], outputs: Sequence[str]) -> Iterator[Piece]:
    for code, cost in codes.items():
        first = attempt(dates.show_date.function, f"%{code}", moment.values[0])
        if first is not FAIL and first in outputs[0]:
            yield moment.then(_FIELD_COST + cost, dates.show_date, f"%{code}")


def _with_padding(
    codes: dict[str, float], outputs: Sequence[str], source: Piece
) -> dict[str, float]:
    """Where the typed rows fit both 05 and 5, the rest of the format says which is meant."""
    clock = r"\d+(:\d+)+|\d+ ?[AaPp][Mm]"
    typed = re.sub(clock, "", " ".join(outputs))
    given = " ".join(map(str, [*source.source.values, *source.source.trial]))
    if re.search(r"(?<!\d)0\d(?!\d)|\d{6}", typed):
        padded = True
    elif re.search(r"(?<!\w)\d(?!\d)|[A-Za-z]{3} \d|\d [A-Za-z]{3}", typed):
        padded = False
    else:
        padded = bool(
            re.search(r"\w[-.]\w", typed) or re.search(r"\b0\d\b", re.sub(clock, "", given))
        )
    hours_padded = not re.search(r"(?<![\d:])\d:(?!\d\d ?[AaPp])", given) and ":" in outputs[0]
    wanted = dict.fromkeys("mdjVU", padded) | {"H": hours_padded, "I": False, "M": True, "S": True}
    wanted |= dict.fromkeys("KN", hours_padded)
    if re.search(r"\d ?[AaPp]\.?[Mm]\b", outputs[0]):
        codes = codes | {"H": 0.8}
    priced = dict(codes)
    for code in filter(codes.__contains__, wanted):
        priced[code] = codes[code] + 0.25 * (not wanted[code])
        priced[f"-{code}"] = codes[code] + (0.5 if code in "MS" else 0.25) * wanted[code]
    return priced


def _clock_moves(source: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Roundings, the far ends of their bins, and fixed shifts."""
    if all(moment[3] >= 0 for moment in source.values):
        seconds = any(moment[5] or moment[6] for moment in source.values)
        for step, price in _TIME_STEPS.items():
            if step > MINUTE or seconds:
                yield from _bins(source, step, price)
        yield from _clock_shifts(source, outputs)


def _date_moves(source: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """The ends of the week and of the month, the usual terms, and any that all rows share."""
    if all(min(moment[:3]) > 0 for moment in source.values):
        monday = source.then(2.5, dates.floor_time, WEEK)
        sunday = source.then(0.2, dates.add_seconds, DAY).then(2.5, dates.floor_time, WEEK)
        yield monday
        yield from (monday.then(0.8, dates.add_seconds, days * DAY) for days in (4, 6, 7))
        yield from (sunday.then(0.5, dates.add_seconds, days * DAY) for days in (-1, 5))
        yield source.then(2.5, dates.end_of_month)
        yield (quarter := source.then(2.8, dates.floor_months, 3))
        yield quarter.then(0.8, dates.add_months, 2)
        yield quarter.then(0.3, dates.add_months, 3).then(0.8, dates.add_seconds, -DAY)
        days = dict.fromkeys((1, -1, 7, -7, 14, 30, 60, 90), 3.5)
        months = dict.fromkeys((1, -1, 3, 6, 12, -12), 3.5)
        for order in ("mdy", "dmy", "ymd"):
            typed = [attempt(read_date.function, order, output) for output in outputs]
            if len(typed) > 1 and all(each is not FAIL and min(each[:3]) > 0 for each in typed):
                pairs = zip(source.values, typed, strict=True)
                gaps = [(date(*start[:3]), date(*end[:3])) for start, end in pairs]
                days = _shared([(b - a).days for a, b in gaps]) | days
                steps = [12 * (b.year - a.year) + b.month - a.month for a, b in gaps]
                months = _shared(steps) | months
        yield from (source.then(cost, dates.add_seconds, n * DAY) for n, cost in days.items())
        yield from (source.then(cost, dates.add_months, n) for n, cost in months.items())


def _shared(gaps: Sequence[int]) -> dict[int, float]:
    """The gap with its cost, if every typed row has the same."""
    return {gaps[0]: 4.5} if gaps[0] and len(set(gaps)) == 1 else {}


def _bins(source: Piece, step: int, price: float) -> Iterator[Piece]:
    floor = source.then(1.6 + price, dates.floor_time, step)
    ceiling = source.then(1.9 + price, dates.ceil_time, step)
    nearest = source.then(1.55 + price, dates.round_time, step)
    yield from (floor, ceiling, nearest)
    yield floor.then(0.6, dates.add_seconds, step)
    yield ceiling.then(0.7, dates.add_seconds, -step)
    for unit in (1, MINUTE):
        if unit < step:
            yield floor.then(0.7 + 0.1 * (unit == 1), dates.add_seconds, step - unit)
            yield ceiling.then(0.9, dates.add_seconds, unit - step)
    if step % (2 * MINUTE) == 0:  # bins centred on the marks, such as 10:15 to 10:45
        for shift in (-step // 2, step // 2, step // 2 - MINUTE):
            yield nearest.then(0.8, dates.add_seconds, shift)


def _clock_shifts(source: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Another time zone: the distance from the first row's time to the one typed beside it."""
    typed = attempt(read_date.function, "mdy", outputs[0])
    if typed is not FAIL and typed[3] >= 0:
        hour, minute = source.values[0][3:5]
        shift = (
            (typed[3] - hour) * HOUR + (typed[4] - minute) * MINUTE + DAY // 2
        ) % DAY - DAY // 2
        if shift and shift % (15 * MINUTE) == 0:
            yield source.then(3.5, dates.add_seconds, shift)
