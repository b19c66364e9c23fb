# mypy: allow-untyped-defs, allow-untyped-calls
"""Undoing a move in time."""

from collections.abc import Sequence
from datetime import date

from primitives.cells import dates
from primitives.inverse import undo
from primitives.inverses import fits


def has_same_time(moment, output):
    return len(moment) == len(output) and moment[3:] == output[3:]


def seconds_to(output, moment):
    return [int((dates.as_datetime(output) - dates.as_datetime(moment)).total_seconds())]


def days_apart(start: Sequence[int], end: Sequence[int]) -> int:
    """By the calendar, whatever the times of day."""
    return (date(*end[:3]) - date(*start[:3])).days


def months_apart(start: Sequence[int], end: Sequence[int]) -> int:
    """By the calendar, whatever the days."""
    return 12 * (end[0] - start[0]) + end[1] - start[1]


def days_to(output, moment):
    return [days_apart(moment, output)]


def months_to(output, moment):
    months = months_apart(moment, output)
    return [months] if dates.add_months(months, moment) == output else []


INVERSES = [
    (dates.add_seconds, undo(seconds_to, {1: fits.as_long})),
    (dates.add_days, undo(days_to, {1: has_same_time})),
    (dates.add_months, undo(months_to, {1: has_same_time})),
]
