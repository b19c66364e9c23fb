from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from primitives.cells import dates, numbers
from primitives.cells.read_date import read_date
from primitives.values import FAIL

MOMENTS = st.datetimes(datetime(1400, 1, 1), datetime(2400, 1, 1))


def run(text):
    return synth.parse(text).attempt()


@pytest.mark.parametrize(
    ("order", "text", "expected"),
    [
        ("mdy", "3/20/2011 22:08", "2011 3 20 22 8 0"),
        ("dmy", "2011-03-04T05:06:07.25+02:00", "2011 3 4 5 6 7"),
        ("mdy", "Tue Mar 20 10:00:00 PST 2011", "2011 3 20 10 0 0"),
        ("mdy", "[10/Oct/2000:13:55:36 -0700]", "2000 10 10 13 55 36"),
        ("mdy", "the 20th of March, 2011", "2011 3 20 - - -"),
        ("mdy", "1 Feb '13 12am", "2013 2 1 0 0 0"),
        ("mdy", "Mar 5 10 pm", "- 3 5 22 0 0"),
        ("mdy", "Sept. 2011", "2011 9 - - - -"),
        ("mdy", "3301999", "1999 3 30 - - -"),
        ("mdy", "20110320", "2011 3 20 - - -"),
        ("mdy d.m.y", "04.03.99", "1999 3 4 - - -"),
        ("my", "Mar-11", "2011 3 - - - -"),
        ("HM", "930", "- - - 9 30 0"),
        ("HM", "45", "- - - 0 45 0"),
        ("mdy", "IMG_v2_20190704_153012.jpg", "2019 7 4 15 30 12"),
        ("yq", "2020-Q3", "2020 7 1 - - -"),
        ("mdy", "2011年3月4日", "2011 3 4 - - -"),
    ],
)
def test_reading_dates(order, text, expected):
    assert read_date(order, text)[:6] == [-1 if x == "-" else int(x) for x in expected.split()]


@pytest.mark.parametrize("text", ["27/08/1998", "2/30/2011", "N/A", "25:61", ""])
def test_what_is_no_date_fails(text):
    assert run(f'readDate "mdy" "{text}"') is FAIL


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("readNumber '.' 2 \"$40,000 - $50,000\"", 50000),
        ("readNumber '.' 1 \"Rent - $500\"", 500),
        ("readNumber '.' 1 \"- $500\"", -500),
        ('readFraction "-2 3/8 in"', Fraction(-19, 8)),
        ('readFraction "1½"', Fraction(3, 2)),
        ('inUnit "min" "run 7 took 1 hour and 30 mins"', 90),
        ('inUnit "oz" "5 lb 3 oz"', 83),
        ('inUnit "mib" "1.5 GB"', 1536),
        ('inUnit "min" "1h 30"', FAIL),
        ('inUnit "kg" "3 km"', FAIL),
        ('secondsToUtc "2019-06-15T01:15:00+05:45"', -20700),
        ('secondsToUtc "2019-06-15 01:15"', FAIL),
    ],
)
def test_amounts(expression, expected):
    assert run(expression) == expected


def test_a_missing_part_is_never_made_up():
    assert run('showDate "%Y" (readDate "mdy" "5 March")') is FAIL
    assert run('showDate "%A" (addSeconds 60 (readDate "mdy" "10:30"))') is FAIL


@given(MOMENTS)
def test_codes_agree_with_strftime(at):
    pattern = "%Y %y %m %B %b %d %A %a %u %j %G %V %H %I %p %M %S %%"
    assert dates.show_date(pattern, read_date("ymd", at.isoformat())) == at.strftime(pattern)


@given(MOMENTS, st.sampled_from(["%d/%m/%Y %H:%M", "%A, %B %*d %Y at %-I:%M%#p", "%-H:%M %d%^b%Y"]))
def test_written_dates_read_back(at, pattern):
    moment = [*at.timetuple()[:5], 0, 0]
    assert read_date("dmy", dates.show_date(pattern, moment)) == moment


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("-$5,160.65", "-5160.65"), ("$-5", "-5"), ("($1,200.50)", "-1200.50"), ("5.00-", "-5.00"),
        ("−7", "-7"), ("item-5", "5"), (".5", "0.5"), ("1,23,456.7", "123456.7"), ("1,2", "1"),
        ("(555) 0100", "555"),
    ],
)  # fmt: skip
def test_reading_numbers(text, plain):
    assert numbers.plain_number(".", 1, text) == plain


@given(st.decimals(-(10**9), 10**9, places=3))
def test_money_agrees_with_decimal(amount):
    cents = amount.quantize(Decimal("0.01"), ROUND_HALF_UP)
    shown = numbers.show_number("$#,##0.00", Fraction(amount))
    assert shown == f"{'-' * (cents < 0)}${abs(cents):,}"
    assert numbers.read_number(",", 1, numbers.with_marks(".,", shown)) == cents


def test_roundings():
    halves = [Fraction(-5, 2), Fraction(5, 2)]
    assert [[mode(1, x) for x in halves] for mode in numbers.ROUNDINGS] == [
        [-3, 3], [-3, 2], [-2, 2], [-2, 3], [-3, 3],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ('token "<name>" (-1) "Pat O\'Hara-Li, 42"', "O'Hara-Li"),
        ('token "<upper>" 1 "мир ДА"', "ДА"),
        ('token "<digits>" 2 "a1"', FAIL),
        ('field "." 2 "a. b .c"', "b"),
        ('textAfter "," (-2) "a, b, c"', "b, c"),
        ('joinTokens "<hump>" "_" "parseHTTPReply2"', "parse_HTTP_Reply_2"),
        ("properCase \"O'BRIEN'S 3RD CAFÉ\"", "O'Brien's 3rd Café"),
        ('showNumber "0.#*" (1 % 8)', "0.125"),
        ('showNumber "000;(0)" (-7)', "(7)"),
        ('showScientific "0.00E+00" (9996 % 1000000)', "1.00E-02"),
        ('mid (-4) 2 "abcdef"', "cd"),
        ('mid (-7) 2 "abcdef"', FAIL),
        ('showDate "%-S" (roundTime 1 (readDate "HM" "1:02:03.5"))', "4"),
        ('showDate "%b" (readDate "mdy or dmy" "25/12/2013")', "Dec"),
        ('showCompact "0.#" 1250000', "1.3M"),
        ("map ordinal [1, 12, 23, 111]", ["1st", "12th", "23rd", "111th"]),
        ('showDate "%U" (readDate "ymd" "2022-01-02")', "02"),
    ],
)
def test_values(program, expected):
    assert run(program) == expected
