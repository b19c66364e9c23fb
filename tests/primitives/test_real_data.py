from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from babel import localedata
from babel.dates import format_date
from babel.numbers import format_decimal, get_decimal_symbol
from hypothesis import given
from hypothesis import strategies as st

import synth
from primitives.cells import colours, escapes, locales, notations
from primitives.cells.numbers import read_number
from primitives.cells.read_date import read_date
from primitives.values import FAIL

LOCALES = [*sorted(localedata.locale_identifiers())[::40], "de_CH", "ar_EG", "fa", "tr", "lt", "el"]


@pytest.mark.parametrize("locale", LOCALES)
def test_babels_dates_and_numbers_are_read(locale):
    for month in range(1, 13):
        for pattern in ("d MMMM y", "EEEE d MMMM y", "d MMM y"):
            text = format_date(date(2023, month, 24), pattern, locale=locale)
            assert read_date("dmy", locales.from_locale(locale, text))[:3] == [2023, month, 24]
    point = "," if get_decimal_symbol(locale, numbering_system="default") == "," else "."
    text = format_decimal(Decimal("-1234567.25"), locale=locale, numbering_system="default")
    assert read_number(point, 1, text) == Fraction("-1234567.25")


@given(st.sampled_from(list(escapes.SCHEMES)), st.text(st.characters(exclude_categories=["C"])))
def test_decoding_undoes_encoding(scheme, text):
    assert escapes.decode_as(scheme, escapes.encode_as(scheme, text)) == text


@given(st.sampled_from(colours.MODELS), st.binary(min_size=3, max_size=3))
def test_a_colour_is_read_back_from_its_channels(model, levels):
    code = f"#{levels.hex()}"
    channels = [colours.colour_channel(model, at + 1, code) for at in range(len(model))]
    assert colours.read_colour(model, ", ".join(f"{float(x):.9f}" for x in channels)) == code


@given(st.integers(1, 3999))
def test_roman_numerals_are_read_back(number):
    assert notations.read_roman(notations.show_roman(Fraction(number))) == number


@pytest.mark.parametrize(
    "expression",
    [
        'readUtc "mdy" "2024-03-01 10:00 IST"',
        'readUtc "mdy" "2024-03-01 10:00 Mars/Olympus"',
        'readUtc "mdy" "10:00 Europe/Paris"',
        'toZone "America/Indiana" (fromUnixTime 0)',
        'toZone "../etc/zone" (fromUnixTime 0)',
        'toZone "" (fromUnixTime 0)',
        'fromLocale "xx" "3 mars"',
        'fromLocale "fr" "3 things"',
        'convertTo "kg" "3 km"',
        'convertTo "m" "3 apples"',
        'convertTo "m" "9 m**9**9**9"',
        'convertTo "W" "30 dBm"',
        'decodeAs "base64" "a b"',
        'decodeAs "percent" "%E9"',
        'jsonField "/a" "{a: 1}"',
        'jsonField "/a/0" "{\\"a\\": \\"text\\"}"',
        "jsonField \"\" (replicate 99999 '[')",
        'urlPart "domain" "http://10.0.0.1/"',
        'urlPart "host" "not a link"',
        'ipPart "number" "256.1.1.1"',
        'readColour "rgb" "300, 0, 0"',
        'readColour "rgb" "mauvish"',
        'readRoman "IIX"',
        "showRoman 0",
        'calculate "9**9**9"',
        'calculate "1 2"',
        'calculate "2(3)"',
        'calculate "1/0"',
        "calculate \"len('a')\"",
    ],
)
def test_what_cannot_be_read_fails(expression):
    assert synth.parse(expression).attempt() is FAIL
