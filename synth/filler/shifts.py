"""Moments moved from those that were read: rounded, shifted by a term, or by another column."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from itertools import pairwise, permutations, product

from primitives.cells import dates
from primitives.cells.read_date import read_date
from primitives.values import FAIL
from synth.filler.piece import MINUS, PLUS, TIMES, Piece, attempt
from synth.filler.prices import Reading, Shift
from synth.filler.readings import number_sources
from synth.filler.units import DAY, HOUR, MINUTE, WEEK

_MOST_MOMENTS = 3
_TIME_STEPS = {
    **{minutes * MINUTE: price for minutes, price in Shift.STEPS_IN_MINUTES.items()},
    DAY: Shift.DAY,
    **{hours * HOUR: Shift.SEVERAL_HOURS for hours in (2, 3, 4, 6, 8, 12)},
    **dict.fromkeys((30, 15, 10, 5, 1), Shift.SECONDS),
}
_USUAL_DAYS = (1, -1, 7, -7, 14, 30, 60, 90)
_USUAL_MONTHS = (1, -1, 3, 6, 12, -12)


def clock_moves(source: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Roundings, the far ends of their bins, and fixed shifts."""
    if all(moment[3] >= 0 for moment in source.values):
        seconds = any(moment[5] or moment[6] for moment in source.values)
        for step, price in (_typed_steps(outputs[0]) | _TIME_STEPS).items():
            if step > MINUTE or seconds:
                yield from _bins(source, step, price)
        yield from _clock_shifts(source, outputs)


def date_moves(source: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """The ends of the week and of the month, the usual terms, and any that all rows share."""
    months = dict.fromkeys(_USUAL_MONTHS, Shift.USUAL_TERM)
    if all(min(moment[:3]) > 0 for moment in source.values):
        yield from _periods(source)
        days = dict.fromkeys(_USUAL_DAYS, Shift.USUAL_TERM)
        for order in ("mdy", "dmy", "ymd"):
            typed = [attempt(read_date.function, order, output) for output in outputs]
            if len(typed) > 1 and all(each is not FAIL and min(each[:3]) > 0 for each in typed):
                pairs = zip(source.values, typed, strict=True)
                gaps = [(date(*start[:3]), date(*end[:3])) for start, end in pairs]
                days = _shared([(b - a).days for a, b in gaps]) | days
                steps = [12 * (b.year - a.year) + b.month - a.month for a, b in gaps]
                months = _shared(steps) | months
        yield from (source.then(cost, dates.add_seconds, n * DAY) for n, cost in days.items())
    yield source.then(Shift.END_OF_MONTH, dates.end_of_month)
    for count, cost in months.items():
        if all(year > 0 and (month > 0 or count % 12 == 0) for year, month, *_ in source.values):
            yield source.then(cost, dates.add_months, count)


def _periods(source: Piece) -> Iterator[Piece]:
    yield (monday := source.then(Shift.WEEK, dates.floor_time, WEEK))
    for days in (4, 6, 7):
        yield monday.then(Shift.END_OF_A_PERIOD, dates.add_seconds, days * DAY)
    tomorrow = source.then(Shift.WEEK_FROM_SUNDAY, dates.add_seconds, DAY)
    monday = tomorrow.then(Shift.WEEK, dates.floor_time, WEEK)
    for days in (-1, 5):
        yield monday.then(Shift.DAY_OF_SUCH_A_WEEK, dates.add_seconds, days * DAY)
    month = source.then(Shift.END_OF_MONTH, dates.floor_months, 1)
    yield month.then(Shift.END_OF_A_PERIOD, dates.add_seconds, -DAY)
    yield (quarter := source.then(Shift.QUARTER, dates.floor_months, 3))
    yield quarter.then(Shift.END_OF_A_PERIOD, dates.add_months, 2)
    following = quarter.then(Shift.NEXT_QUARTER, dates.add_months, 3)
    yield following.then(Shift.END_OF_A_PERIOD, dates.add_seconds, -DAY)


def _typed_steps(output: str) -> dict[int, float]:
    """The length of a typed range of times, which may leave out its last minute."""
    clocks = [int(h) * HOUR + int(m) * MINUTE for h, m in re.findall(r"(\d+):(\d\d)", output)]
    gaps = [(end - start) % (DAY // 2) for start, end in pairwise(clocks[:2])]
    steps = [step for gap in gaps for step in (gap, gap + MINUTE)]
    return {step: Shift.TYPED_STEP for step in steps if step and DAY % step == 0}


def _shared(gaps: Sequence[int]) -> dict[int, float]:
    """The gap with its cost, if every typed row has the same."""
    return {gaps[0]: Shift.ANY_TERM} if gaps[0] and len(set(gaps)) == 1 else {}


def _bins(source: Piece, step: int, price: float) -> Iterator[Piece]:
    floor = source.then(Shift.FLOOR + price, dates.floor_time, step)
    ceiling = source.then(Shift.CEILING + price, dates.ceil_time, step)
    nearest = source.then(Shift.NEAREST + price, dates.round_time, step)
    yield from (floor, ceiling, nearest)
    yield floor.then(Shift.END_OF_A_BIN, dates.add_seconds, step)
    yield ceiling.then(Shift.START_OF_A_BIN, dates.add_seconds, -step)
    for unit, last in ((1, Shift.LAST_SECOND), (MINUTE, Shift.LAST_MINUTE)):
        if unit < step:
            yield floor.then(last, dates.add_seconds, step - unit)
            yield ceiling.then(Shift.FIRST_INSTANT, dates.add_seconds, unit - step)
    if step % (2 * MINUTE) == 0:  # bins centred on the marks, such as 10:15 to 10:45
        for shift in (-step // 2, step // 2, step // 2 - MINUTE):
            yield nearest.then(Shift.END_OF_A_CENTRED_BIN, dates.add_seconds, shift)


def _clock_shifts(source: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Another time zone: the distance from the first row's time to the one typed beside it."""
    typed = attempt(read_date.function, "mdy", outputs[0])
    if typed is not FAIL and typed[3] >= 0:
        hour, minute = source.values[0][3:5]
        gap = (typed[3] - hour) * HOUR + (typed[4] - minute) * MINUTE
        shift = (gap + DAY // 2) % DAY - DAY // 2
        if shift and shift % (15 * MINUTE) == 0:
            yield source.then(Shift.USUAL_TERM, dates.add_seconds, shift)


def computed_moments(columns: Sequence[Piece], moments: Sequence[Piece]) -> Iterator[Piece]:
    """The time from one moment to another, and a moment moved by another column's amount."""
    moments = moments[:_MOST_MOMENTS]
    times = [moment.then(Reading.STEP_OF_ARITHMETIC, dates.unix_time) for moment in moments]
    seconds = [Piece(Reading.SUM_OF_TIMES, MINUS, *pair) for pair in permutations(times, 2)]
    dated = {moment.column for moment in moments}
    amounts = [each for c in columns if c not in dated for each in number_sources(c)[:1]]
    for (moment, time), amount in product(zip(moments, times, strict=True), amounts):
        if min(moment.values[0][:3]) > 0:
            units = [DAY, WEEK] if moment.values[0][3] < 0 else [DAY, HOUR, MINUTE, 1]
        else:
            units = [HOUR, MINUTE, 1]
        for unit, move in product(units, (PLUS, MINUS)):
            term = Piece(Reading.STEP_OF_ARITHMETIC, TIMES, amount, Fraction(unit))
            seconds.append(Piece(Reading.SUM_OF_TIMES, move, time, term))
    pieces = (each.then(Reading.SUM_OF_TIMES, dates.from_unix_time) for each in seconds)
    return (piece for piece in pieces if piece.is_defined)
