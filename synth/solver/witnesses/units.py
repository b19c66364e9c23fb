"""Units that columns are often converted between."""

from fractions import Fraction

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86400, 604800
SERIAL_DAY_OF_1970 = Fraction(25569)

_INCH, _POUND = Fraction("2.54"), Fraction("0.45359237")

CONVERSIONS = [
    *map(Fraction, (2, 7, 12, 24, 60, 1024, HOUR, DAY, 1024**2, 1024**3)),
    *(_INCH, 10 * _INCH, 12 * _INCH / 100, Fraction("1.609344")),  # to cm, mm; foot, mile
    *(_POUND, 1000 * _POUND / 16, Fraction("3.785411784")),  # to kg; ounce, US gallon
]
"""Factors, which apply in either direction."""

TEMPERATURES = [
    (Fraction(0), Fraction(9, 5), Fraction(32)),
    (Fraction(-32), Fraction(5, 9), Fraction(0)),
]
"""What is added first, a factor, and what is added last."""

MIXED_UNITS = [60, 12, 16, 24]
"""How many of the second unit make one of the first, as in 3:25 or 5'11"."""
