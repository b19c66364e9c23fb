"""Colours. Between reading and writing, one is its code in CSS, such as "#ee82ee"."""

import colorsys
import re
from fractions import Fraction

from primitives.cells.numbers import read_numbers, round_nearest
from primitives.primitive import primitive

MODELS = ("rgb", "hsl", "hsv", "cmyk")
_FULL, _CIRCLE, _PERCENT = 255, 360, 100


@primitive("String -> String -> String", name="readColour")
def read_colour(model: str, text: str) -> str:
    """A hexadecimal code, a name in CSS, or the channels of the model.

    Those of RGB run to 255, and hues to 360. Any other is a fraction, or a percentage if there is
    a % or one is above 1.
    """
    import webcolors

    if code := re.fullmatch(r"(?:#|0x)?([0-9a-f]{6})|#([0-9a-f]{3})", text.lower()):
        return webcolors.normalize_hex(f"#{code[1] or code[2]}")
    numbers = read_numbers(".", text.replace(",", ";"))
    if not numbers:
        return webcolors.name_to_hex(text.replace(" ", ""))
    levels = [round_nearest(Fraction(1), _FULL * Fraction(x)) for x in _rgb(model, numbers, text)]
    if min(levels) < 0 or max(levels) > _FULL:
        raise ValueError("no such colour")
    return "#" + bytes(map(int, levels)).hex()


def _rgb(model: str, numbers: list[Fraction], text: str) -> list[Fraction]:
    if model == "rgb":
        red, green, blue = numbers[: 3 if "rgba" in text else None]
        return [each / _FULL for each in (red, green, blue)]
    shares = numbers if model == "cmyk" else numbers[1:]
    if "%" in text or max(shares) > 1:
        shares = [each / _PERCENT for each in shares]
    if model == "cmyk":
        cyan, magenta, yellow, black = shares
        return [(1 - ink) * (1 - black) for ink in (cyan, magenta, yellow)]
    hue, (saturation, level) = float(numbers[0] / _CIRCLE), map(float, shares)
    by_model = {
        "hsl": colorsys.hls_to_rgb(hue, level, saturation),
        "hsv": colorsys.hsv_to_rgb(hue, saturation, level),
    }
    return [*map(_exact, by_model[model])]


def _exact(share: float) -> Fraction:
    return Fraction(share).limit_denominator(10**6)


@primitive("String -> Int -> String -> Ratio Int", name="colourChannel")
def colour_channel(model: str, position: int, code: str) -> Fraction:
    """Counted from 1. Those of RGB run to 255, hues to 360, and the others to 1."""
    levels = bytes.fromhex(code.removeprefix("#"))
    red, green, blue = (level / _FULL for level in levels)
    hue, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
    top = max(red, green, blue)
    channels = {
        "rgb": [*levels],
        "hsl": [_CIRCLE * hue, saturation, lightness],
        "hsv": [_CIRCLE * hue, *colorsys.rgb_to_hsv(red, green, blue)[1:]],
        "cmyk": [*(1 - each / top if top else 0 for each in (red, green, blue)), 1 - top],
    }
    return _exact(dict(enumerate(channels[model], 1))[position])


@primitive("String -> String", name="colourName")
def colour_name(code: str) -> str:
    """In CSS, which has names for about 140."""
    import webcolors

    return webcolors.hex_to_name(code)
