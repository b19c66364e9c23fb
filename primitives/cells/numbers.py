"""Numbers as people write them. They are exact ratios in between, so no cent is lost."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from primitives.primitive import primitive

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|[A-Z]{3} )"
_DASH = r"(?<![\w.)/%-])(?!(?<=\S ). )[-−–]"  # with a space on each side, it is no sign
_SIGN = rf"(?P<sign>{_DASH}(?: ?{_CURRENCY} ?)?|(?<=\b[A-Z]{{3}})−)?"
_NUMERALS = {
    point: re.compile(
        rf"{_SIGN}(?P<whole>\d{{1,3}}(?:(?:[,\u00a0]\d\d)*{marks}\d{{3}}(?!\d))+"
        rf"|\d\d?(?:\u00a0\d\d){{2,}}(?!\d)|\d+|(?<![\w{point}])(?=[{point}]\d))"
        rf"(?:[{point}](?P<fraction>\d+))?(?P<power>[eE][-+]?\d\d?\b)?"
    )
    for point, marks in [(".", "[,'’\u00a0\u202f]"), (",", "[.'’ \u00a0\u202f]")]
}
_OWED = re.compile(
    rf"\s*(?:{_CURRENCY}? ?\([^\d()]*[\d.,' ]+[^\d()]*\)"
    rf"|{_CURRENCY}?[\d.,'’ ]*\d[-−]\s?(?:{_CURRENCY}|[A-Z]{{3}})?)\s*"
)
_UNITS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_ALL_DECIMALS, _MOST_DIGITS = 15, 1000
_PATTERN = re.compile(r"([^#0]*)([#0,]+)(?:\.([#0]+)(\*?))?(.*)", re.DOTALL)
_PLAIN = {
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},
    **str.maketrans("٫٬،⹁", ".,,,", "\u061c\u200e\u200f"),
}


def narrowed(text: str) -> str:
    """With plain digits and marks for the full-width ones of East Asian text and for Arabic
    ones, and without marks of direction.
    """
    return text if text.isascii() else text.translate(_PLAIN)


def _numeral(point: str, occurrence: int, text: str) -> re.Match[str]:
    if occurrence == 1 and (first := _NUMERALS[point].search(narrowed(text))):
        return first
    found = list(_NUMERALS[point].finditer(narrowed(text)))
    return found[occurrence - 1 if occurrence > 0 else occurrence]


@primitive("Char -> Int -> String -> String", name="plainNumber")
def plain_number(point: str, occurrence: int, text: str) -> str:
    """A number's sign and digits, without currency or grouping. A cell like (5.00) is negative."""
    found = _numeral(point, occurrence, text)
    sign = "-" if found["sign"] or _OWED.fullmatch(found.string) else ""
    _, whole, fraction, power = found.groups("")
    if not whole.isdecimal():
        whole = "".join(filter(str.isdecimal, whole)) or "0"
    return f"{sign}{whole}.{fraction}{power}" if fraction else sign + whole + power


@primitive("Char -> Int -> String -> Ratio Int", name="readNumber")
def read_number(point: str, occurrence: int, text: str) -> Fraction:
    """The value of an occurrence of a number in the text, given its decimal mark."""
    numeral = plain_number(point, occurrence, text)
    if len(numeral) > _MOST_DIGITS:  # converting it takes time by the square of its length
        raise OverflowError("too many digits")
    return Fraction(*Decimal(numeral).as_integer_ratio())  # quicker than from text


@primitive("Double -> Ratio Int", name="toDecimal")
def to_decimal(number: float) -> Fraction:
    """The decimal that it prints as: 0.1 is exactly a tenth."""
    return Fraction(repr(number))


@primitive("Char -> String -> [Ratio Int]", name="readNumbers")
def read_numbers(point: str, text: str) -> list[Fraction]:
    """In "1,100,2" one comma cannot be grouping digits, so none is."""
    if point == "." and re.search(r"\d,(?!(?:\d\d,)*\d{3}(?!\d))\d", text):
        text = text.replace(",", ";")
    return [read_number(point, 1, found[0]) for found in _NUMERALS[point].finditer(narrowed(text))]


@primitive("Char -> Int -> String -> Ratio Int", name="readCompact")
def read_compact(point: str, occurrence: int, text: str) -> Fraction:
    """1.5K is 1500, and 2 million is 2000000."""
    unit = re.match(r" ?([a-z]+)", text[_numeral(point, occurrence, text).end() :].lower())
    scale: int = 10 ** _UNITS.get(unit[1] if unit else "", 0)
    return Fraction(read_number(point, occurrence, text) * scale)


@lru_cache(maxsize=1024)
def _layout(pattern: str) -> tuple[str, int, bool, int, int, str]:
    found = _PATTERN.fullmatch(pattern)
    if found is None:
        raise ValueError("a pattern needs a 0 or a #")
    prefix, whole, decimals, endless, suffix = found.groups("")
    most = _ALL_DECIMALS if endless else len(decimals)
    return prefix, whole.count("0"), "," in whole, decimals.count("0"), most, suffix


@primitive("String -> Ratio Int -> String", name="showNumber")
def show_number(pattern: str, number: Fraction) -> str:
    """By a spreadsheet's pattern, such as "$#,##0.00", "000", "0.##" or "0.0;(0.0)".

    "0.#*" shows as many decimals as there are.
    """
    positive, _, negative = pattern.partition(";")
    above, below = number.as_integer_ratio()
    below_zero = above < 0
    chosen = (negative or "-" + positive) if below_zero else positive
    prefix, width, grouped, fewest, most, suffix = _layout(chosen)
    scale = 10**most
    units = (2 * abs(above) * scale + below) // (2 * below)
    if below_zero and units == 0:  # nobody writes -0.00
        prefix, *_, suffix = _layout(positive)
    whole, part = divmod(units, scale)
    digits = (f"{whole:,}" if grouped else str(whole)).lstrip("0").zfill(width)
    if ",##,##" in chosen:  # lakhs and crores
        digits = re.sub(r"(?<=\d)(?=(?:\d\d)*\d{3}$)", ",", digits.replace(",", ""))
    decimals = str(part).zfill(most).rstrip("0").ljust(fewest, "0")
    return prefix + (digits + "." * bool(decimals) + decimals or "0") + suffix


@primitive("String -> Ratio Int -> String", name="showCompact")
def show_compact(pattern: str, number: Fraction) -> str:
    """In thousands (K), millions (M), billions (B) or trillions (T), whichever suits."""
    power = sum(abs(number) >= 1000**step for step in range(1, 5))
    return f"{show_number(pattern, number / 1000**power)}{['', 'K', 'M', 'B', 'T'][power]}"


def _magnitude(number: Fraction) -> int:
    """The power of ten of the first digit."""
    return (Decimal(number.numerator) / number.denominator).adjusted() if number else 0


@primitive("String -> Ratio Int -> String", name="showScientific")
def show_scientific(pattern: str, number: Fraction) -> str:
    """By a pattern such as "0.00E+00" or "0.0e0"."""
    mantissa, letter, plus, exponent = re.split(r"([Ee])(\+?)", pattern)
    rounded = round_significant(len(mantissa.replace(".", "")), number)
    power = _magnitude(rounded)
    digits = show_number(mantissa, rounded / Fraction(10) ** power)
    return f"{digits}{letter}{'-' if power < 0 else plus}{abs(power):0{len(exponent)}}"


@primitive("String -> String -> String", name="withMarks")
def with_marks(marks: str, numeral: str) -> str:
    """The two characters of `marks` in the place of the grouping comma and the decimal point."""
    return numeral.translate(str.maketrans(",.", marks))


@primitive("Ratio Int -> String")
def ordinal(number: Fraction) -> str:
    """1st, 2nd, 3rd and so on."""
    if number.denominator != 1:
        raise ValueError("not a whole number")
    last = 0 if abs(number.numerator) % 100 in (11, 12, 13) else abs(number.numerator) % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")


@primitive("Ratio Int -> Ratio Int -> Ratio Int", name="roundDown")
def round_down(step: Fraction, number: Fraction) -> Fraction:
    """Down to a multiple of `step`."""
    return number // step * step


@primitive("Ratio Int -> Ratio Int -> Ratio Int", name="roundUp")
def round_up(step: Fraction, number: Fraction) -> Fraction:
    """Up to a multiple of `step`."""
    return -(-number // step) * step


@primitive("Ratio Int -> Ratio Int -> Ratio Int", name="roundInward")
def round_inward(step: Fraction, number: Fraction) -> Fraction:
    """Towards zero, to a multiple of `step`."""
    rounded: Fraction = round_down(step, number) if number > 0 else round_up(step, number)
    return rounded


@primitive("Ratio Int -> Ratio Int -> Ratio Int", name="roundOutward")
def round_outward(step: Fraction, number: Fraction) -> Fraction:
    """Away from zero, to a multiple of `step`."""
    rounded: Fraction = round_up(step, number) if number > 0 else round_down(step, number)
    return rounded


@primitive("Ratio Int -> Ratio Int -> Ratio Int", name="roundNearest")
def round_nearest(step: Fraction, number: Fraction) -> Fraction:
    """Halves go away from zero, as in a spreadsheet."""
    steps = (2 * abs(number) + step) // (2 * step)
    return (steps if number > 0 else -steps) * step


@primitive("Int -> Ratio Int -> Ratio Int", name="roundSignificant")
def round_significant(digits: int, number: Fraction) -> Fraction:
    """To so many significant digits."""
    step = Fraction(10) ** (_magnitude(number) + 1 - max(1, min(digits, 18)))
    rounded: Fraction = round_nearest(step, number)
    return rounded


ROUNDINGS = (round_nearest, round_down, round_inward, round_up, round_outward)
