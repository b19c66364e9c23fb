# mypy: allow-untyped-defs, allow-untyped-calls
"""Undoing a move in time."""

from primitives.cells import dates
from primitives.inverse import undo
from primitives.inverses import fits


def has_same_time(moment, output):
    return len(moment) == len(output) and moment[3:] == output[3:]


def seconds_to(output, moment):
    return [int((dates.as_datetime(output) - dates.as_datetime(moment)).total_seconds())]


def days_to(output, moment):
    return [(dates.as_datetime(output) - dates.as_datetime(moment)).days]


def months_to(output, moment):
    months = 12 * (output[0] - moment[0]) + output[1] - moment[1]
    return [months] if dates.add_months(months, moment) == output else []


INVERSES = [
    (dates.add_seconds, undo(seconds_to, {1: fits.as_long})),
    (dates.add_days, undo(days_to, {1: has_same_time})),
    (dates.add_months, undo(months_to, {1: has_same_time})),
]
