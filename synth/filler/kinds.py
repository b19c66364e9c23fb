"""Programs work on text. These turn values into text, and text into the typed cells' type."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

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
    texts = [v if v.__class__ is str else "" if v is None else text_of(v) for v in values]
    return texts if all(map(str.isascii, texts)) else [normalize("NFC", text) for text in texts]


def example_of(value: Any) -> str:
    """A typed float is taken without the noise in its last digits, which no rule would give."""
    return text_of(float(f"{value:.15g}") if isinstance(value, float) else value)


def kind_of(values: Iterable[Any]) -> str:
    """The name of the type that all have."""
    names = {
        next((name for name, type in _TYPES.items() if isinstance(value, type)), TEXT)
        if type(value).__name__ != "bool"  # numpy's too
        else "boolean"
        for value in values
    }
    return names.pop() if len(names) == 1 else "float" if names == {"integer", "float"} else TEXT


def value_of(text: str, kind: str) -> Any:
    """None if the text is no value of that kind."""
    try:
        return READERS[kind](text)
    except (ValueError, KeyError, ArithmeticError):
        return None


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
READERS: dict[str, Callable[[str], Any]] = {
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
