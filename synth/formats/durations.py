"""Durations as a spreadsheet shows them: 36:00:05."""

import re
from datetime import timedelta

_HOUR = timedelta(hours=1)


def show_duration(span: timedelta) -> str:
    hours, rest = divmod(timedelta(seconds=abs(span.total_seconds())), _HOUR)
    return f"{'-' * (span < timedelta())}{hours}{str(rest).removeprefix('0')}"


def read_duration(text: str) -> timedelta:
    """Raises ValueError."""
    if not (found := re.fullmatch(r"(-?)(\d{1,9}):([0-5]\d):([0-5]\d(?:\.\d+)?)", text)):
        raise ValueError(text)
    hours, minutes, seconds = (float(found[1] + field) for field in found.groups()[1:])
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)
