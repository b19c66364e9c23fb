"""Programs work on text. These turn values into text, and text into the typed cells' type."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any
from unicodedata import is_normalized, normalize
from zoneinfo import ZoneInfo

from synth.formats.durations import read_duration, show_duration

EMPTY = "<empty>"
"""Typed into a cell, it says that the cell should be empty."""
TEXT = "text"


def text_of(value: Any) -> str:
    """A null of any kind is blank, and a letter is one character with its accent.

    A whole float has no .0, since one missing value turns a column of integers into floats.
    """
    if isinstance(value, str):
        return normalize("NFC", value)
    if _is_null(value):
        return ""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return show_duration(value) if isinstance(value, timedelta) else normalize("NFC", str(value))


def texts_of(values: Sequence[Any]) -> Sequence[str]:
    try:
        is_composed = is_normalized("NFC", "\n".join(values))
    except TypeError:
        values = [v if v.__class__ is str else "" if v is None else text_of(v) for v in values]
        is_composed = is_normalized("NFC", "\n".join(values))
    return values if is_composed else [normalize("NFC", text) for text in values]


def examples_of(values: Sequence[Any], kind: str) -> list[str]:
    """The text that a rule must give for typed values of that kind.

    It lacks what the kind tells: the time zone, and a time that is always midnight. Nor has it the
    noise in the last digits of a float, which no rule would give.
    """
    if kind.startswith("datetime"):
        if " " in kind:
            values = [v.replace(tzinfo=None) if isinstance(v, datetime) else v for v in values]
        if all(v.timetz() == time() for v in values if isinstance(v, datetime)):
            values = [v.date() if isinstance(v, datetime) else v for v in values]
    return [text_of(float(f"{v:.15g}") if isinstance(v, float) else v) for v in values]


def kind_of(values: Iterable[Any]) -> str:
    """The name of the type that all have, then that of any time zone: `datetime Europe/Paris`."""
    names = set(map(_kind, values))
    if len(names) == 1:
        return names.pop()
    if names == {"integer", "float"}:
        return "float"
    return "datetime" if names and all(name.startswith("datetime") for name in names) else TEXT


def reader(kind: str) -> Callable[[str], Any]:
    """From text to a value of that kind, or to None if it is none. Raises KeyError."""
    name, _, zone = kind.partition(" ")
    read = _READERS[name]
    if zone and (name != "datetime" or not _is_zone(zone)):
        raise KeyError(kind)

    def value_of(text: str) -> Any:
        try:
            value = read(text)
        except (ValueError, KeyError, ArithmeticError):
            return None
        return value.replace(tzinfo=value.tzinfo or ZoneInfo(zone)) if zone else value

    return value_of


def _kind(value: Any) -> str:
    if type(value).__name__ == "bool":  # numpy's too
        return "boolean"
    if isinstance(value, datetime) and value.tzinfo and _is_zone(str(value.tzinfo)):
        return f"datetime {value.tzinfo}"
    return next((name for name, type in _TYPES.items() if isinstance(value, type)), TEXT)


def _is_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


def _integer(text: str) -> int | float:
    """A fraction is kept, though it changes the type."""
    if text.lstrip("-").isdecimal():
        return int(text)
    return int(number) if (number := float(text)).is_integer() else number


def _is_null(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA is neither equal nor unequal
        return True
    except ValueError:  # an array
        return False


_TYPES: dict[str, type] = {
    "integer": Integral,
    "float": Real,
    "decimal": Decimal,
    "datetime": datetime,
    "date": date,
    "time": time,
    "duration": timedelta,
}
_READERS: dict[str, Callable[[str], Any]] = {
    TEXT: str,
    "boolean": {"True": True, "False": False}.__getitem__,
    "integer": _integer,
    "float": float,
    "decimal": Decimal,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "duration": read_duration,
}
