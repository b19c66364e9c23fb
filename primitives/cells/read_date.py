"""Finding a date or a time in text, however it is spelled."""

import re
from datetime import datetime
from functools import lru_cache

from primitives.cells.dates import MONTHS, Moment, as_datetime
from primitives.cells.months import in_english
from primitives.cells.numbers import narrowed
from primitives.primitive import primitive

FIRST_YEAR = 1950
"""Of the hundred in which a year of two digits lies, unless the order says otherwise."""

_HALF = r" ?([ap])(?:\.? ?m\b\.?|\b)"
_ZONE = re.compile(
    r"(?: ?(?:z|utc|gmt)\b(?:[-+]\d\d?(?![\d:]))?)?"
    r"(?: ?[-+−]\d\d:?(?:[03]0|45)\b(?!:| ?[ap]m))?(?: [a-z]{3,4}(?= \d{4}$))?"
)
_OFFSET = re.compile(r":\d\d(?:\.\d+)? ?(?:(?:utc|gmt)?([-+])(\d\d?):?([034][05])?|z|utc|gmt)\b")
_CLOCKS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:(?<![\d:])|(?<=\d{{4}}:))(\d\d?):(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?(?!\d)(?:{_HALF})?",
        rf"(?<![\d.])(\d\d?)(?:[.h]?(\d\d)(?:\.(\d\d))?)?(){_HALF}",
        r"(?<=\dt)(\d\d)[-.]?(\d\d)(?:[-.]?(\d\d)(?:\.(\d+))?)?",
        r"(?<=\d{8}[-_ ])([01]\d|2[0-3])([0-5]\d)([0-5]\d)?()(?!\d)",
        r"(?<![\d.])(\d\d?) ?h ?(?:(\d\d?) ?(?:m(?:in)? ?(?:(\d\d?) ?s)?)?)?()\b",
    )
]
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS).lower() + "|sept"
_NUMBER = r"(['’]?\d{1,4})(?:st|nd|rd|th)?(?!\d)"
_GAP = r"(?:[-/.,_\s]|\bof\b|\bthe\b){0,8}"
_NAMED = re.compile(
    rf"(?:(?<!\d){_NUMBER}{_GAP})??(?:(?<!\d){_NUMBER}{_GAP})?(?<![a-z])({_MONTH})(?![a-z])"
    rf"(?:{_GAP}{_NUMBER}(?:{_GAP}{_NUMBER})?)?"
)
_QUARTER = re.compile(r"(?<![a-z])q(?:tr|uarter)? ?([1-4])(?!\d)|\b([1-4])(?:st|nd|rd|th)? ?q")
_NUMERIC = [
    re.compile(pattern)
    for pattern in (
        r"(?<![\d.])(\d{1,4}) ?([-/._\\]) ?(\d\d?) ?\2 ?['’]?(\d{4}|\d\d?)(?!\d)",
        r"(?<!\d)(\d{1,4})([-/., 年]) ?(\d\d?)[-/., 月] ?['’]?(\d{4}|\d\d?)(?!\d)",
    )
]


@primitive("String -> String -> [Int]", name="readDate")
def read_date(order: str, text: str) -> Moment:
    """`order` says what bare numbers mean, in the letters ymdHMS: "dmy", "my", "HM". With "yj",
    they are a year and a day of that year, and with "yq" the quarter that starts on the date.

    A year of four digits, a month's name and a clock time are known wherever they stand. An order
    may follow for dates with a certain separator, as in "mdy d.m.y", or for those that the first
    cannot read, as in "mdy or dmy". With "dmy from 1930", 30 is 1930 and 29 is 2029.
    """
    order, first = split_order(order)
    usual, _, other = order.partition(" or ")
    clock, rest = _take_clock(narrowed(text).lower())
    try:
        moment = _read(usual, first, rest, bool(clock))
    except ValueError:
        moment = _read(other or usual, first, rest, bool(clock))
    return [*moment[:3], *(clock or moment[3:])]


def split_order(order: str) -> tuple[str, int]:
    """The order of the parts, and the first year of the hundred."""
    parts, _, first = order.partition(" from ")
    return parts, int(first) if first.isdecimal() else FIRST_YEAR


@primitive("String -> Int", name="secondsToUtc")
def seconds_to_utc(text: str) -> int:
    """From a clock time with a zone such as Z or +05:30."""
    [(sign, hours, minutes)] = _OFFSET.findall(text.lower())
    return (int(hours or 0) * 3600 + int(minutes or 0) * 60) * (1 if sign == "-" else -1)


@lru_cache(maxsize=2**15)  # a long table names each day many times
def _read(order: str, first_year: int, text: str, has_clock: bool) -> tuple[int, ...]:
    parts = _date_parts(order.split(), text, has_clock)
    if "H" in parts:
        parts = {"M": "0", "S": "0", "f": "0"} | parts
    if not (parts or has_clock) or len(parts.get("y", "00")) not in (2, 4):
        raise ValueError("no date")
    moment = [int(parts.get(letter, -1)) for letter in "ymdHMSf"]
    if len(parts.get("y", "")) == 2:
        moment[0] = first_year + (moment[0] - first_year) % 100
    as_datetime(moment)  # refuses 30 February
    return tuple(moment)


def _take_clock(text: str) -> tuple[tuple[int, ...], str]:
    """The first clock time, from its hour to its microsecond, and the text without any."""
    for clock in _CLOCKS:
        if found := clock.search(text):
            break
    else:
        return (), text
    hours, minutes, seconds, fraction, *half = found.groups("")
    hour, minute, second = int(hours), int(minutes or 0), int(seconds or 0)
    if any(half) and hour <= 12:
        hour = hour % 12 + 12 * (half == ["p"])
    if hour > 24 or minute > 59 or second > 59:
        raise ValueError("no such time")
    if after := text[found.end() :]:
        after = found.re.sub(" ", _ZONE.sub("", after, count=1))
    microsecond = int(fraction.ljust(6, "0")[:6]) if fraction else 0
    return (hour % 24, minute, second, microsecond), f"{text[: found.start()]} {after}"


def _date_parts(orders: list[str], text: str, has_clock: bool) -> dict[str, str]:
    order = orders[0]
    if order == "yj":
        digits = "".join(re.findall(r"\d+", text))
        at = datetime.strptime(digits, "%y%j" if len(digits) == 5 else "%Y%j")
        if at.strftime("%Y%j") != digits and at.strftime("%y%j") != digits:
            raise ValueError("no such day of the year")
        return {"y": digits[:-3], "m": str(at.month), "d": str(at.day)}
    if order == "yq":
        [quarter], [year] = re.findall(_QUARTER, text), re.findall(r"\d+", _QUARTER.sub(" ", text))
        return {"y": year, "m": str(3 * int("".join(quarter)) - 2), "d": "1"}
    timed = not has_clock and not {*order} <= {*"ymd"}
    if not timed:
        # Digits alone have no case, and need no search for a name.
        names = _NAMED.finditer(in_english(text)) if text.islower() else iter(())
        named = max(names, key=lambda found: len(found[0]), default=None)
        if named and (any(named.group(1, 2, 4)) or not _NUMERIC[0].search(text)):
            return _named_parts(order, named)
        if found := _NUMERIC[0].search(text) or _NUMERIC[1].search(text):
            for other in orders[:0:-1]:
                order = other[::2] if found[2] in other else order
            return _assign(order, list(found.group(1, 3, 4)))
    numbers = re.findall(r"\d{8,}", text)[:1] or re.findall(r"\d+", text)
    if has_clock:
        order = re.sub("[HMS]", "", order)
    if not numbers:
        return {}
    if len(numbers[0]) > 4 or (len(numbers) == 1 and ("y" not in order or len(order) == 2)):
        return _unpack(order, "".join(numbers) if timed else numbers[0])
    if timed and len(numbers) == len(order):
        return dict(zip(order, numbers, strict=True))
    return _assign(order, numbers)


def _named_parts(order: str, found: re.Match[str]) -> dict[str, str]:
    month = [name[:3].lower() for name in MONTHS].index(found[3][:3]) + 1
    numbers = [number for number in found.group(1, 2, 4, 5) if number]
    numbers = numbers[-3:-1] if found[2] and found[5] else numbers[-2:]
    years = [n for n in numbers if not n.isdecimal() or len(n) > 2 or int(n) > 31]
    parts = {"m": str(month)} | ({"y": years[0].lstrip("'’")} if years else {})
    day_first = "d" in order and (len(numbers) == 1 or order[0] != "y")
    free = [letter for letter in ("dy" if day_first else "yd") if letter not in parts]
    return parts | dict(zip(free, (n for n in numbers if n not in years), strict=False))


def _assign(order: str, numbers: list[str]) -> dict[str, str]:
    """Numbers take the letters of `order` in turn, but one of four digits is the year."""
    wide = [len(number) == 4 for number in numbers]
    if wide == [True, False, False]:
        order = "ydm" if order == "ydm" else "ymd"
    elif wide == [False, False, True]:
        order = "dmy" if order.replace("y", "") == "dm" else "mdy"
    elif any(wide) and len(numbers) < 3:
        order = "".join("y" if year else "m" for year in wide)
    elif len(numbers) == 2 and len(order) == 3:
        order = order.replace("y", "")
    return dict(zip(order, numbers, strict=True))


def _unpack(order: str, digits: str) -> dict[str, str]:
    """Digits run together: two to a part, but a year may have four, and one part only one."""
    if len(order) == 3 and "y" in order and re.fullmatch(r"[12]\d{3}(0\d|1[012])\d\d", digits):
        order = "ymd"  # or else the year would be before 1300
    if order == "HM":
        digits = digits.zfill(4)  # as a number, 0045 has lost its zeros
    widths = dict.fromkeys(order, 2)
    if "y" in order and len(digits) > 2 * len(order):
        widths["y"] = 4
    if sum(widths.values()) == len(digits) + 1 and order != "y":
        widths[order.lstrip("y")[0]] = 1
    if sum(widths.values()) != len(digits):
        raise ValueError("no date")
    parts = {}
    for letter, width in widths.items():
        parts[letter], digits = digits[:width], digits[width:]
    return parts
