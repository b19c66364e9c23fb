"""Dates and times as the lists of seven numbers that the primitives for cells work on."""

from collections.abc import Sequence
from datetime import date, datetime

from synth.errors import InputError


class Moment(list[int]):
    """Programs see a list. The class tells whoever makes up similar inputs not to shuffle it."""

    __slots__ = ()


def to_moment(value: date) -> Moment:
    """A date has no time of day: -1 stands for each part of it."""
    if not isinstance(value, datetime):
        return Moment([value.year, value.month, value.day, -1, -1, -1, -1])
    if value.tzinfo is not None:
        raise InputError(f"{value} has a time zone: convert it to one zone, and drop its tzinfo")
    return Moment([*value.timetuple()[:6], value.microsecond])


def from_moment(parts: Sequence[int], cls: type[date]) -> date:
    year, month, day, *time = parts
    clock = [max(part, 0) for part in time] if issubclass(cls, datetime) else []
    return cls(year, month, day, *clock)
