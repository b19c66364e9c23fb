"""Amounts with units, such as "1h 30m" or "5 lb 3 oz", and fractions such as "2 3/8"."""

import re
from fractions import Fraction
from functools import cache
from unicodedata import normalize

from primitives.cells.numbers import read_number
from primitives.primitive import primitive

# Each unit's size, then its spellings in the singular. The first spelling is its name.
_MEASURES = (
    "1 s sec second, 0.001 ms millisecond, 60 min m minute, 3600 h hr hour, 86400 d day,"
    " 604800 w wk week",
    "1 g gr gram, 0.001 mg milligram, 1000 kg kilo kilogram, 1e6 t tonne,"
    " 28.349523125 oz ounce, 453.59237 lb pound, 6350.29318 st stone",
    "1 m meter metre, 0.001 mm millimeter millimetre, 0.01 cm centimeter centimetre,"
    " 1000 km kilometer kilometre, 0.0254 in inch inche \" ” '', 0.3048 ft foot feet ' ’,"
    " 0.9144 yd yard, 1609.344 mi mile",
    "1 l liter litre, 0.001 ml milliliter millilitre, 0.01 cl, 3.785411784 gal gallon",
    "1 byte b, 1024 kib kb k, 1048576 mib mb m, 1073741824 gib gb g, 1099511627776 tib tb t",
    "1 b byte, 1e3 kb, 1e6 mb, 1e9 gb, 1e12 tb",
    "1 deg degree ° º, 1/60 arcmin ' ’ ′, 1/3600 arcsec \" ” ″ ''",
)
_ROWS = [[unit.split() for unit in measure.split(", ")] for measure in _MEASURES]
UNITS = {name: (size, units) for units in _ROWS for size, name, *_ in units}

_AMOUNT = re.compile(
    r"(?<![\d.,])(\.?\d[\d.,]*(?:(?: \d+)?/\d+)?)[ -]?([a-z]+|''|['’′\"”″°º]|)"
    r"(?=(\.?,? ?(?:and )?\d)?)"
)
"""A number, its unit, and what shows that another number follows at once."""


@cache
def sizes_in(unit: str) -> dict[str, Fraction]:
    """How many of the named unit each spelling of a like unit stands for."""
    size, units = UNITS[unit]
    return {each: Fraction(other[0]) / Fraction(size) for other in units for each in other[1:]}


@primitive("String -> Ratio Int", name="readFraction")
def read_fraction(text: str) -> Fraction:
    """The first number, which may be such as 3/4, 2 3/8 or 1½."""
    plain = normalize("NFKC", re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", text)).replace("⁄", "/")
    found = re.match(r"\D*?(-?)(?:(\d+)[ -])?(\d+)/(\d+)", plain)
    if found is None:
        number: Fraction = read_number(".", 1, text)
        return number
    sign, whole, above, below = found.groups()
    return (int(whole or 0) + Fraction(int(above), int(below))) * (-1 if sign else 1)


@primitive("String -> String -> Ratio Int", name="inUnit")
def in_unit(unit: str, text: str) -> Fraction:
    """The total of the first run of amounts in like units: "1h 30m" is 90 in "min"."""
    sizes, parts = sizes_in(unit), list[Fraction]()
    for amount, name, more in _AMOUNT.findall(text.lower()):
        size = sizes.get(name) or sizes.get(name.removesuffix("s"))
        if size:
            parts.append(read_fraction(amount) * size)
            if not more:
                return sum(parts[1:], parts[0]) * (-1 if _is_negative(text) else 1)
        elif parts:
            break
    raise ValueError("an amount lacks a like unit")


def _is_negative(text: str) -> bool:
    """South and west are."""
    return bool(re.search(r"^\s*-|^\s*[SW] ?\d+[°º]|[°º][^A-Za-z]*[SW]\b", text))
