"""Between the values that a workbook stores and the text that is read from them."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from operator import attrgetter
from typing import Any

from attrs import frozen
from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import to_excel
from python_calamine import CellError

from synth.formats import number_format
from synth.formats.durations import read_duration, show_duration
from synth.formats.number_format import GENERAL, TEXT_FORMAT
from synth.formats.sheet_xml import Stored, Value

NUMBERS = {int, float}
_DEFAULT_STYLE = "0"
_AMOUNT = re.compile(r"-?(?:([$€£¥])|\b)[\d,]+(?:\.\d+)?%?")


def plain_texts(values: Sequence[Sequence[Any]]) -> list[list[str]]:
    """Rows of values as they show with no number format. Dates and times are ISO text."""
    columns = []
    for cells in zip(*values, strict=True):
        spellings = _SPELLINGS
        if datetime in map(type, cells):  # then a bare date is one whose time is midnight
            spellings = spellings | {date: "{} 00:00:00".format}
        columns.append([spellings.get(type(cell), str)(cell) for cell in cells])
    return list(map(list, zip(*columns, strict=True)))


def iso_format(value: Any, text: str) -> str | None:
    """The number format under which a date or a time shows as the `text` that was read from it."""
    if isinstance(value, date):
        return "yyyy-mm-dd" + " hh:mm:ss" * (" " in text)
    return {time: "hh:mm:ss", timedelta: "[h]:mm:ss"}.get(type(value))


def kinds_of(texts: Sequence[str], code: str) -> set[type]:
    """For a column with no typed cell. With no format, numbers if all would show as they are."""
    if is_timedelta_format(code):
        return {timedelta}
    if is_date_format(code):
        return {date if any("-" in text for text in texts) else time}
    if code:
        return {str if code == TEXT_FORMAT else float}
    are_numbers = all(number_format.read(text, GENERAL) is not None for text in texts if text)
    return {float if are_numbers else str}


@frozen
class Storage:
    """Stores a column's new cells as the typed ones are, if they then show the right text."""

    kinds: set[type]
    """Of the typed values."""
    style: str
    """Of the first typed cell."""
    formats: Mapping[str, str]
    epoch: datetime

    def stored(self, text: str, formula: str, old_style: str) -> Stored:
        """A formula gives text, which is turned into a value wherever a spreadsheet can read it."""
        value, style = self._value_and_style(text, old_style)
        if not formula or isinstance(value, str):
            return Stored(value, style, formula)
        if isinstance(value, bool):
            return Stored(value, style, f'({formula})="TRUE"')
        if found := _AMOUNT.fullmatch(text):
            bare = f'SUBSTITUTE({formula},"{found[1]}","")' if found[1] else formula
            return Stored(value, style, f"VALUE({bare})")
        if not self._holds_numbers() and not text.startswith("-"):
            return Stored(value, style, f"VALUE({formula})")
        return Stored(text, _DEFAULT_STYLE, formula)

    def _value_and_style(self, text: str, old_style: str) -> tuple[Value, str]:
        if text and self._holds_numbers():
            for style in (self.style, old_style, _DEFAULT_STYLE):
                if (number := number_format.read(text, self._format(style))) is not None:
                    return number, style
        elif (value := self._other_value(text)) is not None:
            return value, self.style
        is_altered = text and number_format.show(text, self._format(old_style)) != text
        return text, _DEFAULT_STYLE if is_altered else old_style

    def _holds_numbers(self) -> bool:
        return self.kinds <= NUMBERS

    def _format(self, style: str) -> str:
        return self.formats.get(style, GENERAL)

    def _other_value(self, text: str) -> Value | None:
        kinds = self.kinds
        if kinds == {bool}:
            return {"TRUE": True, "FALSE": False}.get(text)
        if kinds <= {date, datetime} or kinds == {time}:
            with suppress(ValueError):
                moment = (time if time in kinds else datetime).fromisoformat(text)
                if moment.tzinfo is None and str(moment).startswith(text):
                    return float(to_excel(moment, self.epoch))  # type: ignore[no-untyped-call]
        if kinds == {timedelta}:
            with suppress(ValueError):
                return read_duration(text) / timedelta(days=1)
        return None


_SPELLINGS: dict[type, Callable[[Any], str]] = {
    bool: lambda truth: str(truth).upper(),
    timedelta: show_duration,
    CellError: attrgetter("value"),
    **dict.fromkeys(NUMBERS, number_format.general),
}
