"""Time zones: offsets, names from the IANA database, and abbreviations such as CET."""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from primitives.cells.dates import Moment, as_datetime, moved
from primitives.cells.read_date import read_date
from primitives.primitive import primitive

_OFFSET = r"(?:UTC|GMT)?([-+−])(\d\d?)(?::?([0-5]\d))?(?![\d:]| ?[AaPp][Mm])"
NAME = r"UTC(?![-+])|[A-Z][A-Za-z]+(?:/[A-Z][\w+-]+)+"
_CLOCK = r"(?::\d\d|\dT\d{4}(?:\d\d)?)(?:[.,]\d+)?(?: ?[AaPp][Mm])?|\d ?[AaPp][Mm]"
_ZONE = re.compile(rf"(?:{_CLOCK})[ ,(\[]*({_OFFSET}|{NAME}|(?:[Zz]|UTC?|utc|[A-Z]{{2,4}}T)\b)")
_RECENT = [datetime(2024, month, 15) for month in (1, 7)]


def zone_in(text: str) -> str:
    """The zone that follows a clock time, as it is written; empty if there is none."""
    found = _ZONE.search(text)
    return found[1] if found else ""


@lru_cache(maxsize=1024)
def zone_of(name: str) -> tzinfo:
    """Raises LookupError or ValueError if it is unknown, or could be several."""
    if name.upper() in ("", "Z", "UT", "UTC", "GMT"):
        return UTC
    if found := re.fullmatch(_OFFSET, name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(offset if found[1] == "+" else -offset)
    if "/" in name:
        try:
            return ZoneInfo(name)
        except OSError:  # a folder of zones, such as America/Indiana
            raise KeyError(name) from None
    from email.utils import parsedate_tz  # slow to load, and seldom needed

    mailed = parsedate_tz(f"1 Jan 2000 00:00 {name}")  # it knows the North American ones
    if mailed and mailed[-1]:
        return timezone(timedelta(seconds=mailed[-1]))
    [only] = _abbreviations()[name]
    return timezone(only or timedelta())


@cache
def _abbreviations() -> dict[str | None, set[timedelta | None]]:
    offsets = defaultdict(set)
    for zone in map(ZoneInfo, available_timezones()):
        for at in _RECENT:
            offsets[zone.tzname(at)].add(zone.utcoffset(at))
    return dict(offsets)


def _converted(moment: Moment, source: tzinfo, target: tzinfo) -> datetime:
    has_seasons = isinstance(source, ZoneInfo) or isinstance(target, ZoneInfo)
    if moment[3] < 0 or (has_seasons and min(moment[:3]) < 0):
        raise ValueError("the date lacks a part that its zone needs")
    return as_datetime(moment).replace(tzinfo=source).astimezone(target)


@primitive("String -> String -> [Int]", name="readUtc")
def read_utc(order: str, text: str) -> Moment:
    """As `readDate`, but moved to UTC from the zone that the text names, if it names one."""
    moment: Moment = read_date(order, text)
    zone = zone_in(text)
    return moved(moment, _converted(moment, zone_of(zone), UTC)) if zone else moment


@primitive("String -> [Int] -> [Int]", name="toZone")
def to_zone(zone: str, moment: Moment) -> Moment:
    """From UTC to the clocks of a zone such as "Europe/Paris"."""
    return moved(moment, _converted(moment, UTC, _named(zone)))


@primitive("String -> [Int] -> [Int]", name="fromZone")
def from_zone(zone: str, moment: Moment) -> Moment:
    """To UTC. A time that the clocks show twice is the first of the two."""
    return moved(moment, _converted(moment, _named(zone), UTC))


@primitive("String -> String -> [Int] -> String", name="showZone")
def show_zone(code: str, zone: str, moment: Moment) -> str:
    """The zone at a moment in UTC: "%Z" is CEST, "%z" is +0200 and "%:z" is +02:00."""
    at = _converted(moment, UTC, _named(zone))
    offset = f"{at:%z}"
    return {"%Z": f"{at:%Z}", "%z": offset, "%:z": f"{offset[:3]}:{offset[3:5]}"}[code]


def _named(zone: str) -> tzinfo:
    if not zone:
        raise ValueError("no zone")
    return zone_of(zone)
