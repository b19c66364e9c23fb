"""Numbers that are not one decimal numeral: Roman, fractions, mixed units, and sums to work out."""

import ast
import operator
import re
from fractions import Fraction

from primitives.cells.numbers import round_nearest, show_number
from primitives.primitive import primitive

_LARGEST_ROMAN = 3999
_LONGEST_SUM = 200
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@primitive("String -> Ratio Int", name="readRoman")
def read_roman(text: str) -> Fraction:
    """The value of a Roman numeral."""
    import roman

    try:
        return Fraction(roman.fromRoman(text.upper(), special_case=False))
    except roman.RomanError:
        raise ValueError("no Roman numeral") from None


@primitive("Ratio Int -> String", name="showRoman")
def show_roman(number: Fraction) -> str:
    """The Roman numeral of a number from 1 to 3999."""
    import roman

    if number.denominator != 1 or not 0 < number <= _LARGEST_ROMAN:
        raise ValueError("no Roman numeral")
    return roman.toRoman(number.numerator)


@primitive("String -> Ratio Int -> String", name="showFraction")
def show_fraction(pattern: str, number: Fraction) -> str:
    """The nearest, by a spreadsheet's pattern: 4.5 is 9/2 by "?/?" and 4 1/2 by "# ?/?".

    The denominator has as many digits as there are marks. Alone, "/" is exact.
    """
    digits = len(pattern.split("/")[1])
    size = abs(number).limit_denominator(10**digits - 1) if digits else abs(number)
    whole, part = divmod(size, 1)
    is_mixed = pattern[0] == "#" and whole and part
    return "-" * (number < 0 < size) + (f"{whole}{pattern[1]}{part}" if is_mixed else str(size))


@primitive("Int -> String -> Ratio Int -> String", name="showMixed")
def show_mixed(base: int, pattern: str, number: Fraction) -> str:
    """In units of which each is `base` of the next: 5.5 is "5 ft 6 in" by 12 and "0 ft 0 in".

    The pattern has one of `showNumber` for each unit. The last is rounded, and may carry.
    """
    parts = re.split(r"([0#]+(?:\.[0#]+)?)", pattern)
    first, *others = parts[1::2]
    step = Fraction(1, 10 ** len(others[-1].partition(".")[2]))
    rest = size = round_nearest(step, abs(number) * base ** len(others))
    numerals: list[str] = []
    for each in reversed(others):
        rest, part = divmod(rest, base)
        numerals.insert(0, show_number(each, Fraction(part)))
    parts[1::2] = [show_number(first, Fraction(rest)), *numerals]
    return "-" * (number < 0 < size) + "".join(parts)


@primitive("String -> Ratio Int")
def calculate(text: str) -> Fraction:
    """Numbers with + - * / and brackets. The text is parsed, never run."""
    plain = text.strip("= ").translate(str.maketrans("x×÷−", "**/-"))
    if len(plain) > _LONGEST_SUM or not re.fullmatch(
        r"(?:[-+*/(). 0-9](?!(?<=[0-9.)]) +[0-9.]|(?<=[0-9.)]) *\())+", plain
    ):
        raise ValueError("no sum")
    try:
        return _value(ast.parse(re.sub(r"[0-9.]+", r"'\g<0>'", plain), mode="eval").body)
    except SyntaxError:
        raise ValueError("no sum") from None


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(str(numeral)):
            return Fraction(numeral)
        case ast.UnaryOp(sign, operand):
            return _value(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign, right):
            return Fraction(_OPERATORS[type(sign)](_value(left), _value(right)))
    raise ValueError("no sum")
