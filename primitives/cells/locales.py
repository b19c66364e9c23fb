"""Months and weekdays in the languages of CLDR. Babel is imported when one is first asked for."""

import re
from functools import lru_cache

from primitives.cells.dates import MONTHS, WEEKDAYS, Moment, show_date
from primitives.primitive import primitive

CODES = {
    "%B": ("months", "format", "wide"),
    "%OB": ("months", "stand-alone", "wide"),
    "%b": ("months", "format", "abbreviated"),
    "%Ob": ("months", "stand-alone", "abbreviated"),
    "%A": ("days", "format", "wide"),
    "%a": ("days", "format", "abbreviated"),
    "%Oa": ("days", "stand-alone", "abbreviated"),
}
"""Where CLDR keeps each. A month may have one form within a date, and another by itself."""

_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS)})\b")
_BETWEEN_NUMBERS = re.compile(rf"(?<=\d)\D{{0,6}}?({_MONTH.pattern})\D{{0,6}}(?=\d)")


@lru_cache(maxsize=256)
def names(locale: str, code: str) -> list[str]:
    """From January, or from Monday."""
    from babel import Locale, UnknownLocaleError

    kind, context, width = CODES[code]
    try:
        found = getattr(Locale.parse(locale), kind)[context][width]
    except UnknownLocaleError:
        raise KeyError(locale) from None
    return [found[number] for number in sorted(found)]


def plain(name: str) -> str:
    """As names are compared."""
    return name.replace("İ", "i").lower().replace("ı", "i").rstrip(".")


@lru_cache(maxsize=64)
def _dictionary(locale: str) -> tuple[re.Pattern[str], dict[str, str], dict[str, str]]:
    months, days = dict[str, str](), dict[str, str]()
    for code, (kind, *_) in CODES.items():
        table, english = (months, MONTHS) if kind == "months" else (days, WEEKDAYS)
        table |= zip(map(plain, names(locale, code)), english, strict=True)
    stems = [plain(name)[:3] for name in names(locale, "%B")]
    for stem, month in zip(stems, MONTHS, strict=True):  # people write "fév" for CLDR's "févr."
        if stems.count(stem) == 1 and stem.isalpha() and stem not in days:
            months.setdefault(stem, month)
    words = "|".join(map(re.escape, sorted({*months, *days}, key=len, reverse=True)))
    return (
        re.compile(rf"(?<![^\W\d])(?!(?<=\d)\d)({words})(?!\w(?<!\d)|(?<=\d)\d)\.?"),
        months,
        days,
    )


@primitive("String -> String -> String", name="fromLocale")
def from_locale(locale: str, text: str) -> str:
    """With English for the months and weekdays of a locale such as "fr". It must name one."""
    pattern, months, days = _dictionary(locale)
    parts = pattern.split(plain(text))
    if len(parts) == 1:
        raise ValueError("no month or weekday")
    found = parts[1::2]
    # In Spanish, "mar" is both March and Tuesday.
    last = max((at for at, name in enumerate(found) if name in months), default=-1)
    sure = any(name not in days for name in found)
    parts[1::2] = [
        f" {days[name] if name in days and (sure or at != last) else months[name]} "
        for at, name in enumerate(found)
    ]
    return " ".join(_BETWEEN_NUMBERS.sub(r" \1 ", "".join(parts)).split())


@primitive("String -> String -> [Int] -> String", name="showName")
def show_name(locale: str, code: str, moment: Moment) -> str:
    """The month or the weekday in a locale, by one of `CODES`."""
    number = show_date("%m" if CODES[code][0] == "months" else "%u", moment)
    return names(locale, code)[int(number) - 1]
