"""Shifting, rounding and writing moments.

A moment is [year, month, day, hour, minute, second, microsecond], with -1 for each part that the
text did not give. To ask for such a part is a failure, never a guess.
"""

import re
from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard

from primitives.cells.numbers import ordinal
from primitives.primitive import primitive

Moment = list[int]

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DATE_IN_FIGURES = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"

_STAND_INS = (2000, 1, 1, 0, 0, 0, 0)  # a leap year, so that 29 February needs none
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)

# For each code: the parts that it needs, its width when padded, and its value.
_FIELDS: dict[str, tuple[tuple[int, ...], int, Callable[[datetime], int | str]]] = {
    "Y": ((0,), 4, lambda at: at.year),
    "y": ((0,), 2, lambda at: at.year % 100),
    "q": ((1,), 1, lambda at: (at.month + 2) // 3),
    "Q": ((1,), 1, lambda at: (at.month + 5) // 6),
    "m": ((1,), 2, lambda at: at.month),
    "B": ((1,), 0, lambda at: MONTHS[at.month - 1]),
    "b": ((1,), 0, lambda at: MONTHS[at.month - 1][:3]),
    "d": ((2,), 2, lambda at: at.day),
    "n": ((2,), 1, lambda at: (at.day + 6) // 7),
    "A": ((0, 1, 2), 0, lambda at: WEEKDAYS[at.weekday()]),
    "a": ((0, 1, 2), 0, lambda at: WEEKDAYS[at.weekday()][:3]),
    "u": ((0, 1, 2), 1, lambda at: at.isoweekday()),
    "w": ((0, 1, 2), 1, lambda at: at.isoweekday() % 7 + 1),
    "j": ((0, 1, 2), 3, lambda at: at.timetuple().tm_yday),
    "G": ((0, 1, 2), 4, lambda at: at.isocalendar().year),
    "V": ((0, 1, 2), 2, lambda at: at.isocalendar().week),
    "U": ((0, 1, 2), 2, lambda at: (at.timetuple().tm_yday + 12 - at.isoweekday() % 7) // 7),
    "H": ((3,), 2, lambda at: at.hour),
    "I": ((3,), 2, lambda at: at.hour % 12 or 12),
    "p": ((3,), 0, lambda at: "AM" if at.hour < 12 else "PM"),
    "r": ((3,), 0, lambda at: "A" if at.hour < 12 else "P"),
    "M": ((4,), 2, lambda at: at.minute),
    "S": ((5,), 2, lambda at: at.second),
    "L": ((6,), 3, lambda at: at.microsecond // 1000),
    "D": ((0, 1, 2), 1, lambda at: _elapsed(at, timedelta(days=1))),
    "K": ((0, 1, 2, 3), 2, lambda at: _elapsed(at, timedelta(hours=1))),
    "N": ((0, 1, 2, 4), 2, lambda at: _elapsed(at, timedelta(minutes=1))),
}
_FLAGS: dict[str, Callable[[str], str]] = {
    "^": str.upper,
    "#": str.lower,
    "*": lambda digits: ordinal(int(digits)),
}


def _elapsed(at: datetime, unit: timedelta) -> int:
    """A duration is the moment that long after the start of 1970."""
    if at < _EPOCH:
        raise ValueError("a negative duration")
    return (at - _EPOCH) // unit


def is_moment(value: object) -> TypeGuard[Moment]:
    """Whether it is a list as a `date` or a `datetime` becomes, with a year of four digits."""
    if isinstance(value, list) and len(value) == len(_STAND_INS):
        with suppress(ValueError, TypeError, OverflowError):
            return value[0] >= 1000 and min(value[:3]) > 0 and bool(as_datetime(value))
    return False


def as_datetime(moment: Moment) -> datetime:
    if -1 in moment:
        moment = [
            part if part >= 0 else usual for part, usual in zip(moment, _STAND_INS, strict=True)
        ]
    return datetime(*moment)  # type: ignore[arg-type]


def _parts(at: datetime) -> Moment:
    return [at.year, at.month, at.day, at.hour, at.minute, at.second, at.microsecond]


def moved(moment: Moment, at: datetime) -> Moment:
    if -1 not in moment:
        return _parts(at)
    return [-1 if old < 0 else new for old, new in zip(moment, _parts(at), strict=True)]


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> tuple[str, set[int], list[Callable[[datetime], int | str]]]:
    """A template for the % operator, the parts that it needs, and the values that go into it."""
    needed, values = set[int](), list[Callable[[datetime], int | str]]()

    def slot(found: re.Match[str]) -> str:
        flag, code = found.groups()
        if code == "%":
            return "%%"
        parts, width, value = _FIELDS[code]
        spell = _FLAGS.get(flag)
        needed.update(parts)
        values.append(value if spell is None else lambda at: spell(str(value(at))))
        return f"%0{width}d" if width and not flag else "%s"

    return re.sub(r"%([-^#*]?)(.?)", slot, pattern), needed, values


@primitive("String -> [Int] -> String", name="showDate")
def show_date(pattern: str, moment: Moment) -> str:
    """By codes like strftime's. %-d is 3, %*d is 3rd, %^b is MAY and %#b is may."""
    template, needed, values = _compiled(pattern)
    if -1 in moment and any(moment[part] < 0 for part in needed):
        raise ValueError(f"the date lacks a part that {pattern} needs")
    at = as_datetime(moment)
    return template % tuple([value(at) for value in values])


@primitive("Int -> [Int] -> [Int]", name="addSeconds")
def add_seconds(seconds: int, moment: Moment) -> Moment:
    """So many seconds later."""
    return moved(moment, as_datetime(moment) + seconds * _SECOND)


@primitive("Int -> [Int] -> [Int]", name="addDays")
def add_days(days: int, moment: Moment) -> Moment:
    """So many days later."""
    return moved(moment, as_datetime(moment) + timedelta(days=days))


@primitive("Int -> [Int] -> [Int]", name="addMonths")
def add_months(months: int, moment: Moment) -> Moment:
    """So many months later. A day past the month's end becomes its last."""
    at = as_datetime(moment)
    year, month = divmod(at.year * 12 + at.month - 1 + months, 12)
    day = min(at.day, monthrange(year, month + 1)[1])
    return moved(moment, at.replace(year, month + 1, day))


@primitive("[Int] -> [Int] -> Ratio Int", name="monthsBetween")
def months_between(start: Moment, end: Moment) -> Fraction:
    """Whole months, counted as an age is."""
    if min(*start[:2], *end[:2]) < 0 or end < start:
        raise ValueError("not two dates in order")
    return Fraction(12 * (end[0] - start[0]) + end[1] - start[1] - (end[2] < start[2]))


@primitive("String -> String", name="weekdayName")
def weekday_name(text: str) -> str:
    """The first weekday that the text names, in full: "THURS." gives "Thursday"."""
    words = re.findall("[a-z]{2,}", text.lower())
    return [day for word in words for day in WEEKDAYS if day.lower().startswith(word)][0]  # noqa: RUF015


@primitive("Int -> [Int] -> [Int]", name="floorMonths")
def floor_months(months: int, moment: Moment) -> Moment:
    """The first day of the month, the quarter or another such part of the year."""
    at = as_datetime(moment)
    return moved(moment, datetime(at.year, at.month - (at.month - 1) % months, 1))


@primitive("[Int] -> [Int]", name="endOfMonth")
def end_of_month(moment: Moment) -> Moment:
    """The last day of its month."""
    return [*moment[:2], monthrange(moment[0], moment[1])[1] if moment[0] > 0 else -1, *moment[3:]]


@primitive("Int -> [Int] -> [Int]", name="floorTime")
def floor_time(seconds: int, moment: Moment) -> Moment:
    """Down to a multiple of `seconds`. Weeks start on Monday."""
    at = as_datetime(moment)
    return moved(moment, at - (at - datetime.min) % (seconds * _SECOND))


@primitive("Int -> [Int] -> [Int]", name="ceilTime")
def ceil_time(seconds: int, moment: Moment) -> Moment:
    """Up to a multiple of `seconds`."""
    at = as_datetime(moment)
    return moved(moment, at + (datetime.min - at) % (seconds * _SECOND))


@primitive("Int -> [Int] -> [Int]", name="roundTime")
def round_time(seconds: int, moment: Moment) -> Moment:
    """To the nearest multiple of `seconds`."""
    step = seconds * _SECOND
    at = as_datetime(moment) + step / 2
    return moved(moment, at - (at - datetime.min) % step)


@primitive("Ratio Int -> [Int]", name="fromUnixTime")
def from_unix_time(seconds: Fraction) -> Moment:
    """The moment so many seconds after 1970 began."""
    return _parts(_EPOCH + timedelta(microseconds=round(seconds * 1_000_000)))


@primitive("[Int] -> Ratio Int", name="unixTime")
def unix_time(moment: Moment) -> Fraction:
    """Seconds since 1970; for a time without a date, since midnight."""
    dated = [1970, 1, 1, *moment[3:]] if max(moment[:3]) < 0 else moment
    return Fraction((as_datetime(dated) - _EPOCH) // timedelta(microseconds=1), 1_000_000)
