"""Moments moved from those that were read: rounded, shifted by a term, or by another column."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, permutations, product

from primitives.cells import dates, zones
from primitives.cells.read_date import read_date
from primitives.inverses.dates import days_apart, months_apart
from primitives.values import FAIL
from synth.solver.limits import SOURCES
from synth.solver.witnesses.instants import clock_gap, in_utc, zone_moves
from synth.solver.witnesses.proposal import MINUS, PLUS, TIMES, Proposal, attempt
from synth.solver.witnesses.readings import number_sources
from synth.solver.witnesses.units import DAY, HOUR, MINUTE, WEEK

_TIME_STEPS = [
    *(minutes * MINUTE for minutes in (60, 30, 15, 10, 5, 1, 20)),
    *(hours * HOUR for hours in (24, 2, 3, 4, 6, 8, 12)),
    *(30, 15, 10, 5, 1),
]
_WIDEST_ZONES = 19 * HOUR
"""From Los Angeles to Sydney."""
_USUAL_DAYS = (1, -1, 7, -7, 14, 30, 60, 90)
_USUAL_MONTHS = (1, -1, 3, 6, 12, -12)
_FISCAL_MONTHS = [count for count in range(-11, 12) if count]
_FISCAL = re.compile(r"(?i)(?<![a-z])(?:[qhpt]\d|fy|qtr|quarter|fiscal)|^\d{4}(?:[-/]\d\d)?$|^\d$")
"""A year, a quarter or a period, which may be counted from any month."""


def clock_moves(source: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """Roundings, the far ends of their bins, and fixed shifts."""
    if all(moment[3] >= 0 for moment in source.values):
        seconds = any(moment[5] or moment[6] for moment in source.values)
        for step in dict.fromkeys([*_TIME_STEPS, *_typed_steps(outputs[0])]):
            if step > MINUTE or seconds:
                yield from _bins(source, step)
        if in_utc(source).values == source.values:  # a shift of UTC is a change of zone
            source = in_utc(source)
        shift = clock_gap(source.values[0], outputs[0])
        if shift and shift % (15 * MINUTE) == 0:
            yield source.then(dates.add_seconds, shift)
            if abs(shift) > DAY - _WIDEST_ZONES:
                yield source.then(dates.add_seconds, shift + (DAY if shift < 0 else -DAY))
        yield from zone_moves(source, outputs)


def date_moves(source: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """The ends of the week and of the month, the usual terms, and any that all rows share."""
    months = {*_USUAL_MONTHS}
    if all(min(moment[:3]) > 0 for moment in source.values):
        yield from _periods(source)
        days = {*_USUAL_DAYS}
        for order in ("mdy", "dmy", "ymd"):
            typed = [attempt(read_date.function, order, output) for output in outputs]
            if len(typed) > 1 and all(each is not FAIL and min(each[:3]) > 0 for each in typed):
                days |= _shared([*map(days_apart, source.values, typed)])
                months |= _shared([*map(months_apart, source.values, typed)])
        yield from (source.then(dates.add_days, n) for n in sorted(days))
    yield source.then(dates.end_of_month)
    is_fiscal = all(map(_FISCAL.search, outputs))
    for count in sorted(months.union(_FISCAL_MONTHS if is_fiscal else ())):
        if all(year > 0 and (month > 0 or count % 12 == 0) for year, month, *_ in source.values):
            yield (moved := source.then(dates.add_months, count))
            if is_fiscal and count < 0:  # as in 2023/24
                yield moved.then(dates.add_months, 12)


def _periods(source: Proposal) -> Iterator[Proposal]:
    yield (monday := source.then(dates.floor_time, WEEK))
    for days in (4, 6, 7):
        yield monday.then(dates.add_days, days)
    tomorrow = source.then(dates.add_days, 1)
    monday = tomorrow.then(dates.floor_time, WEEK)
    for days in (-1, 5):
        yield monday.then(dates.add_days, days)
    month = source.then(dates.floor_months, 1)
    yield month.then(dates.add_days, -1)
    yield (quarter := source.then(dates.floor_months, 3))
    yield quarter.then(dates.add_months, 2)
    following = quarter.then(dates.add_months, 3)
    yield following.then(dates.add_days, -1)


def _typed_steps(output: str) -> list[int]:
    """The length of a typed range of times, which may leave out its last minute."""
    clocks = [int(h) * HOUR + int(m) * MINUTE for h, m in re.findall(r"(\d+):(\d\d)", output)]
    gaps = [(end - start) % (DAY // 2) for start, end in pairwise(clocks[:2])]
    steps = [step for gap in gaps for step in (gap, gap + MINUTE)]
    return [step for step in steps if step and DAY % step == 0]


def _shared(gaps: Sequence[int]) -> set[int]:
    """The gap, if every typed row has the same."""
    return {*gaps} - {0} if len({*gaps}) == 1 else set()


def _bins(source: Proposal, step: int) -> Iterator[Proposal]:
    floor = source.then(dates.floor_time, step)
    ceiling = source.then(dates.ceil_time, step)
    nearest = source.then(dates.round_time, step)
    yield from (floor, ceiling, nearest)
    yield floor.then(dates.add_seconds, step)
    yield ceiling.then(dates.add_seconds, -step)
    for unit in (1, MINUTE):
        if unit < step:
            yield floor.then(dates.add_seconds, step - unit)
            yield ceiling.then(dates.add_seconds, unit - step)
    if step % (2 * MINUTE) == 0:  # bins centred on the marks, such as 10:15 to 10:45
        for shift in (-step // 2, step // 2, step // 2 - MINUTE):
            yield nearest.then(dates.add_seconds, shift)


def computed_moments(
    columns: Sequence[Proposal], moments: Sequence[Proposal]
) -> Iterator[Proposal]:
    """The time from one moment to another, and a moment moved by another column's term or zone."""
    moments = moments[:SOURCES]
    times = [moment.then(dates.unix_time) for moment in moments]
    seconds = [Proposal(MINUS, *pair) for pair in permutations(times, 2)]
    dated = {moment.argument for moment in moments}
    amounts = [each for c in columns if c not in dated for each in number_sources(c)[:1]]
    for (moment, time), amount in product(zip(moments, times, strict=True), amounts):
        if min(moment.values[0][:3]) > 0:
            units = [DAY, WEEK] if moment.values[0][3] < 0 else [DAY, HOUR, MINUTE, 1]
        else:
            units = [HOUR, MINUTE, 1]
        for unit, move in product(units, (PLUS, MINUS)):
            term = Proposal(TIMES, amount, Fraction(unit))
            seconds.append(Proposal(move, time, term))
    pieces = [each.then(dates.from_unix_time) for each in seconds]
    named = [c for c in columns if all(re.fullmatch(zones.NAME, cell) for cell in c.values)]
    pieces += [
        Proposal(*each) for each in product((zones.to_zone, zones.from_zone), named, moments)
    ]
    return (piece for piece in pieces if piece.is_defined)
