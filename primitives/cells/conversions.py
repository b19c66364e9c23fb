"""Any unit that Pint knows. It takes half a second to load, so `inUnit` has the everyday ones."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import Any

from primitives.cells.numbers import read_number
from primitives.primitive import primitive

_UNIT = re.compile(r"\d ?((?:°|[^\W\d_])(?:[^\W\d_]|[ ./°_]|\^?[23]\b){0,40})\W*$")
_POWERS = {"sq": 2, "square": 2, "cu": 3, "cubic": 3, "2": 2, "²": 2, "3": 3, "³": 3}
_FACTOR = re.compile(r"(?:(sq|square|cu|cubic)\b\.? ?)?(.*?)\^?([23²³]?)$", re.IGNORECASE)


def unit_in(text: str) -> str:
    """The words that end the text after a number; empty if there are none."""
    found = _UNIT.search(text)
    return found[1].strip(". ") if found else ""


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


def _meanings(name: str) -> list[Any]:
    """Several, since F is a farad and a degree. Pint is given names only, never an expression."""
    above, *below = re.split(r" ?/ ?| per ", name, maxsplit=1)
    units = list(_factors(above))
    return [top / bottom for top, bottom in product(units, _factors(*below))] if below else units


def _factors(name: str) -> Iterator[Any]:
    from pint import PintError

    before, stem, after = _FACTOR.findall(name)[0]
    joined = re.sub(r"[ .]+", "_", stem)
    bare = re.sub(r"(?i)^deg(?:rees?)?_(?=.)", "", joined)
    spellings = [joined, joined.lower(), joined.replace("_", "").lower()]
    for spelling in [*spellings, bare.lower(), f"deg{bare.upper()}"]:
        with suppress(PintError):
            if known := _registry().get_name(spelling):
                yield _registry().Unit(known) ** _POWERS.get(before.lower() or after, 1)


@lru_cache(maxsize=1024)
def factor_and_offset(source: str, target: str) -> tuple[float, float]:
    """What turns an amount of the source unit into one of the target."""
    from numpy import errstate
    from pint import PintError

    for old, new in product(_meanings(source), _meanings(target)):
        with suppress(PintError), errstate(all="ignore"):  # a logarithmic unit has no zero
            zero, one, far = (_registry().convert(x, old, new) for x in (0.0, 1.0, 1e6))
            if abs((far - zero) / 1e6 - (one - zero)) <= 1e-9 * abs(one - zero):  # not decibels
                return (far - zero) / 1e6, zero
    raise ValueError("not two like units")


def like_units(name: str) -> list[str]:
    return sorted({str(like) for unit in _meanings(name) for like in unit.compatible_units()})


@primitive("String -> String -> Ratio Int", name="convertTo")
def convert_to(unit: str, text: str) -> Fraction:
    """An amount such as "9 square feet" or "30 km/h" in another unit, to 12 significant digits."""
    factor, offset = factor_and_offset(unit_in(text), unit)
    number = float(read_number(".", 1, text)) * factor + offset
    return Fraction(f"{round(number, 9) if offset else number:.12g}")
