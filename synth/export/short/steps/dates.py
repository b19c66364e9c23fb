"""Shifting, rounding and writing moments."""

from collections.abc import Callable, Iterator
from datetime import timezone
from fractions import Fraction
from itertools import groupby

from primitives.cells.dates import WEEKDAYS
from primitives.cells.locales import CODES, names
from primitives.cells.zones import zone_in, zone_of
from synth.export.short.meaning import Rows
from synth.export.short.steps.common import (
    Steps,
    at_most,
    constant,
    equal,
    less,
    minus,
    plus,
    seen,
)
from synth.export.short.steps.numbers import ordinal_suffix
from synth.export.short.targets import DATE_CODE
from synth.export.short.tree import Tree, call, concatenation, is_a, op
from synth.lang.convert import total

_DAY = 86400
_MONDAY = 4 * _DAY
"""In Unix time. Steps are counted from a Monday."""
_STANDARD = "%Y %y %m %d %B %b %A %a %H %I %M %S %p %j %G %V %-m %-d %-H %-I"


def _part(name: str) -> Callable[[Tree], Tree]:
    return lambda at: op.part(name, at)


def _ceiling(name: str, size: int) -> Callable[[Tree], Tree]:
    return lambda at: op.div(plus(op.part(name, at), size - 1), size)


def _elapsed(unit: int) -> Callable[[Tree], Tree]:
    def count(at: Tree) -> Tree:
        seconds = at.arguments[0] if is_a(at, "fromUnixTime") else op.to_unix(at)
        return op.guard(at_most(0, seconds), op.whole(op.round_down(call("/", seconds, unit))))

    return count


_NUMBERS: dict[str, tuple[int, Callable[[Tree], Tree]]] = {
    "Y": (4, _part("year")),
    "y": (2, lambda at: op.mod(op.part("year", at), 100)),
    "q": (1, _ceiling("month", 3)),
    "Q": (1, _ceiling("month", 6)),
    "m": (2, _part("month")),
    "d": (2, _part("day")),
    "n": (1, _ceiling("day", 7)),
    "u": (1, _part("weekday")),
    "w": (1, lambda at: plus(op.mod(op.part("weekday", at), 7), 1)),
    "j": (3, _part("yearday")),
    "G": (4, lambda at: op.part("year", _thursday(at))),
    "V": (2, _part("week")),
    "U": (
        2,
        lambda at: op.div(
            minus(plus(op.part("yearday", at), 12), op.mod(op.part("weekday", at), 7)), 7
        ),
    ),
    "H": (2, _part("hour")),
    "I": (2, lambda at: plus(op.mod(plus(op.part("hour", at), 11), 12), 1)),
    "M": (2, _part("minute")),
    "S": (2, _part("second")),
    "D": (1, _elapsed(_DAY)),
    "K": (2, _elapsed(3600)),
    "N": (2, _elapsed(60)),
}
"""For each code of `showDate` that is a number: its width when padded, and its value."""


def _thursday(at: Tree) -> Tree:
    return op.add_seconds(3 * _DAY, op.floor_time(7 * _DAY, at))


def _field(code: str, at: Tree) -> Tree | None:
    """One code, from the moment's parts."""
    flag, letter = code[1:-1], code[-1]
    if letter in "pr":
        names = [name[: 2 if letter == "p" else 1] for name in ("AM", "PM")]
        cased = map(str.lower, names) if flag == "#" else names
        return op.iF(less(op.part("hour", at), 12), *cased)
    if letter in "BbAa":
        name = op.strftime(f"%{letter}", at)
        return {"^": op.upper(name), "#": op.lower(name)}.get(flag, name)
    if letter not in _NUMBERS:
        return "%" if letter == "%" else None
    width, value = _NUMBERS[letter]
    digits = op.show(value(at))
    if flag == "*":
        return concatenation(digits, ordinal_suffix(value(at)))
    return op.padLeft(width, "0", digits) if width > 1 and not flag else digits


def _formatted(pieces: list[str], at: Tree) -> list[Tree]:
    """The text at either end stays outside the layout, where LibreOffice would drop a space."""
    first = "" if pieces[0][0] == "%" else pieces.pop(0)
    last = pieces.pop() if pieces and pieces[-1][0] != "%" else ""
    return [first, op.strftime("".join(pieces), at) if pieces else "", last]


def _show_date(_: Rows, layout: str, at: Tree) -> Iterator[Tree]:
    """As few calls of the target's own formatter as it can manage."""
    pieces, standard = [*filter(None, DATE_CODE.split(layout))], _STANDARD.split()
    dated = [code for code in standard if code[-1] in "YymdBbAa"]
    for native in (standard, [x for x in standard if "-" not in x], standard[:13], dated, []):
        shown = []
        for is_native, run in groupby(pieces, lambda x, native=native: x in native or x[0] != "%"):  # type: ignore[misc]
            codes = list(run)
            if not is_native:
                shown += [_field(code, at) for code in codes]
            else:
                shown += _formatted(codes, at)
        if None not in shown:
            yield concatenation(*shown)


def _floor_time(_: Rows, step: int, at: Tree) -> Iterator[Tree]:
    if 7 * _DAY % step == 0:
        steps = op.round_down(call("/", minus(op.to_unix(at), _MONDAY), step))
        yield op.from_unix(plus(op.multiply(steps, step), _MONDAY))


def _shifted(seconds: Tree, at: Tree) -> Tree:
    is_whole = isinstance(seconds, Fraction) and seconds.denominator == 1
    return op.add_seconds(int(seconds) if is_whole else seconds, at)


def _ceil_time(_: Rows, step: int, at: Tree) -> Tree:
    floor = op.floor_time(step, at)
    return op.iF(equal(op.to_unix(floor), op.to_unix(at)), at, op.add_seconds(step, floor))


def _floor_months(_: Rows, months: int, at: Tree) -> Tree:
    month = op.part("month", at)
    first = month if months == 1 else minus(month, op.mod(plus(month, -1), months))
    return op.first_of_month(op.part("year", at), first)


def _end_of_month(_: Rows, at: Tree) -> Tree:
    first = op.add_seconds(op.multiply(minus(1, op.part("day", at)), _DAY), at)
    return op.add_seconds(-_DAY, op.addMonths(1, first))


def _months_between(_: Rows, start: Tree, end: Tree) -> Tree:
    years, months, days = (
        minus(op.part(x, end), op.part(x, start)) for x in ("year", "month", "day")
    )
    count = minus(plus(op.multiply(years, 12), months), op.iF(less(days, 0), 1, 0))
    return op.guard(at_most(start, end), op.fromIntegral(count))


def _since_midnight(at: Tree) -> Tree:
    minutes = plus(op.multiply(op.part("hour", at), 60), op.part("minute", at))
    return op.fromIntegral(plus(op.multiply(minutes, 60), op.part("second", at)))


def _seconds_to_utc(_: Rows, text: Tree) -> Iterator[Tree]:
    """Of a time that ends in Z, or in such as +05:30 or +0530."""
    for width in (6, 5):
        hours, minutes = op.slice_to(2, op.slice_from(1 - width, text)), op.slice_from(-2, text)
        sign = op.choose((("+", -1), ("-", 1)), op.slice_to(1, op.slice_from(-width, text)))
        offset = op.multiply(plus(op.multiply(op.read(hours), 60), op.read(minutes)), 60)
        yield op.iF(op.isSuffixOf("Z", text), 0, op.multiply(offset, sign))


def _offset(zone: str) -> int | None:
    """In seconds east of UTC, if the zone has no seasons."""
    found = total(zone_of)(zone)
    return int(found.utcoffset(None).total_seconds()) if isinstance(found, timezone) else None


def _read_utc(rows: Rows, order: str, text: Tree) -> Iterator[Tree]:
    """The forms of `readDate` guard against a zone that is written otherwise."""
    local, zones = op.readDate(order, text), sorted(set(map(zone_in, seen(rows, text))))
    offsets = [_offset(zone) for zone in zones]
    if (
        not any(each[:1] in ("+", "-") for each in zones)
        and len(set(offsets)) == 1
        and offsets[0] is not None
    ):
        yield op.add_seconds(-offsets[0], local) if offsets[0] else local
    yield op.add_seconds(op.secondsToUtc(text), local)
    last = op.token("<word>", -1, text)
    if None not in offsets:
        shifts = tuple((zone, -(offset or 0)) for zone, offset in zip(zones, offsets, strict=True))
        yield op.add_seconds(op.choose(shifts, last), local)


def _zoned(operation: str, sign: int) -> Callable[..., Tree]:
    """Engines agree on the names of the IANA database, but not on abbreviations or offsets."""

    def entry(_: Rows, zone: Tree, at: Tree) -> Tree:
        if isinstance(zone, str) and (offset := _offset(zone)) is not None:
            return op.add_seconds(sign * offset, at)
        is_named = "/" in zone if isinstance(zone, str) else op.isInfixOf("/", zone)
        return op.guard(is_named, call(operation, zone, at))

    return entry


def _show_name(_: Rows, locale: str, code: str, at: Tree) -> Tree:
    part = "month" if CODES[code][0] == "months" else "weekday"
    return op.choose(tuple(enumerate(names(locale, code), 1)), op.part(part, at))


def _weekday_name(_: Rows, text: Tree) -> Tree:
    """Of a cell that holds nothing else."""
    if is_a(text, "fromLocale"):
        locale, text = text.arguments
        pairs = [zip(names(locale, code), WEEKDAYS, strict=True) for code in ("%A", "%a")]
        table = {name.lower(): day for each in pairs for name, day in each}
        return op.choose(tuple(table.items()), op.lower(text))
    word = op.lower(op.replace(".", "", text))
    day = op.choose(tuple((day[:2].lower(), day) for day in WEEKDAYS), op.slice_to(2, word))
    return op.guard(op.isPrefixOf(word, op.lower(day)), day)


def _add_days(_: Rows, days: Tree, at: Tree) -> Tree:
    return op.add_seconds(days * _DAY if isinstance(days, int) else op.multiply(days, _DAY), at)


STEPS: Steps = {
    "showDate": constant(1, _show_date),
    "addSeconds": lambda _, seconds, at: op.add_seconds(seconds, at),
    "addDays": _add_days,
    "floorTime": constant(1, lambda _, step, at: op.floor_time(step, at)),
    "floor_time": _floor_time,
    "ceilTime": constant(1, _ceil_time),
    "roundTime": constant(
        1, lambda _, step, at: op.floor_time(step, _shifted(Fraction(step, 2), at))
    ),
    "floorMonths": constant(1, _floor_months),
    "endOfMonth": _end_of_month,
    "monthsBetween": _months_between,
    "fromUnixTime": lambda _, seconds: op.from_unix(seconds),
    "unixTime": lambda _, at: [op.to_unix(at), _since_midnight(at)],
    "readUtc": constant(1, _read_utc),
    "toZone": _zoned("to_zone", 1),
    "fromZone": _zoned("from_zone", -1),
    "showName": constant(2, _show_name),
    "weekdayName": _weekday_name,
    "secondsToUtc": _seconds_to_utc,
}
