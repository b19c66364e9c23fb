"""Numbers in other notations, colours, and a calculator's functions."""

import re
from collections.abc import Iterator
from fractions import Fraction
from string import hexdigits

from synth.export.short.meaning import Rows
from synth.export.short.steps.common import (
    DIGITS,
    Steps,
    at_most,
    constant,
    equal,
    guarded,
    length,
    less,
    minus,
    plus,
)
from synth.export.short.tree import Tree, call, concatenation, op

INEXACT_DIGITS = 12
"""What primitives keep of a result in floating point."""
_LETTERS = (("V", "IIIII"), ("X", "VV"), ("L", "XXXXX"), ("C", "LL"), ("D", "CCCCC"), ("M", "DD"))
_PAIRS = (
    ("CM", "DCCCC"),
    ("CD", "CCCC"),
    ("XC", "LXXXX"),
    ("XL", "XXXX"),
    ("IX", "VIIII"),
    ("IV", "IIII"),
)
"""Roman numerals, and what each is short for."""


def _read_roman(_: Rows, text: Tree) -> Tree:
    """The length of the numeral when it is all in I."""
    tally = numeral = op.upper(text)
    for short, long in [*_PAIRS, *reversed(_LETTERS)]:
        tally = op.replace(short, long, tally)
    return op.guard(op.only("IVXLCDM", numeral), op.fromIntegral(op.length(tally)))


def _show_roman(_: Rows, number: Tree) -> Iterator[Tree]:
    guards = at_most(1, number), less(number, 4000), equal(op.round_down(number), number)
    yield guarded(op.roman(op.whole(number)), *guards)
    numeral = op.padLeft(op.whole(number), "I", "")
    for short, long in [*_LETTERS, *_PAIRS]:
        numeral = op.replace(long, short, numeral)
    yield guarded(numeral, *guards)


def _show_radix(_: Rows, base: int, count: Tree) -> Iterator[Tree]:
    yield op.guard(at_most(0, count), op.to_radix(base, count))
    yield op.guard(at_most(0, count), op.to_short_radix(base, count))
    if base == 2:  # a spreadsheet writes nine bits at most
        high, low = (op.to_short_radix(2, cut(count, 512)) for cut in (op.div, op.mod))
        joined = op.iF(less(count, 512), low, concatenation(high, op.padLeft(9, "0", low)))
        yield op.guard(at_most(0, count), joined)


def _read_radix(_: Rows, base: int, text: Tree) -> Iterator[Tree]:
    if base <= 16:
        digits = DIGITS[:base] if base <= 10 else hexdigits[:base] + hexdigits[16 : base + 6]
        most = next(width for width in range(49, 0, -1) if base**width < 10**15)
        yield guarded(op.from_radix(base, text), op.only(digits, text), at_most(length(text), most))


def _show_mixed(_: Rows, base: int, pattern: str, number: Tree) -> Tree:
    parts: list[Tree] = re.split(r"([0#]+(?:\.[0#]+)?)", pattern)
    smaller, places = len(parts) // 2 - 1, len(parts[-2].partition(".")[2])
    size = op.round_to(op.multiply(op.abs(number), base**smaller), places)
    counts = [op.round_down(call("/", size, base**power)) for power in range(smaller, 0, -1)]
    counts.append(size)
    for at, count in enumerate(counts):
        own = minus(count, op.multiply(counts[at - 1], base)) if at else count
        parts[2 * at + 1] = op.showNumber(parts[2 * at + 1], own)
    return concatenation(op.iF(less(number, 0), op.guard(less(0, size), "-"), ""), *parts)


def _read_colour(_: Rows, model: str, text: Tree) -> Iterator[Tree]:
    for prefix in ("#", ""):
        code = op.slice_from(len(prefix), text) if prefix else text
        guards = [op.isPrefixOf(prefix, text)] if prefix else []
        guards += [equal(length(code), 6), op.only(hexdigits, code)]
        yield guarded(concatenation("#", op.lower(code)), *guards)
    if model != "rgb":
        return
    inside = op.replace(")", "", op.after("(", text))
    for levels, count in [
        *[
            ([op.field(",", at, x) for at in (1, 2, 3)], plus(op.occurrences(",", text), 1))
            for x in (text, inside)
        ],
        ([op.token("<digits>", at, text) for at in (1, 2, 3)], op.countTokens("<digits>", text)),
    ]:
        pairs = [op.slice_from(1, op.showRadix(16, plus(op.read(level), 256))) for level in levels]
        guards = [less(op.read(level), 256) for level in levels]
        yield guarded(concatenation("#", *pairs), equal(count, 3), *guards)


def _colour_channel(_: Rows, model: str, position: int, code: Tree) -> Iterator[Tree]:
    if model == "rgb":
        pair = op.slice_to(2, op.slice_from(2 * position - 1, code))
        yield op.fromIntegral(op.readRadix(16, pair))


def _apply_function(_: Rows, name: str, number: Tree) -> Tree:
    square = op.multiply(number, number)
    if name in ("square", "cube", "reciprocal"):
        powers = {"square": square, "cube": op.multiply(square, number)}
        value = powers.get(name, op.round_to(call("/", Fraction(1), number), 15))
    elif name in ("sin", "cos", "tan"):
        value = op.round_to(op.real(name, op.real("radians", number)), 15)
    elif name in ("asin", "acos", "atan"):
        value = op.real("degrees", op.real(name, number))
    else:
        value = op.real(name, number)
    domains = {"sqrt": at_most(0, number), **dict.fromkeys(["asin", "acos"], at_most(square, 1))}
    domains |= dict.fromkeys(["ln", "log10", "log2"], less(0, number))
    return op.guard(domains.get(name, True), op.roundSignificant(INEXACT_DIGITS, value))


def _summary(_: Rows, name: str, numbers: Tree) -> Iterator[Tree]:
    if name == "mean":
        yield call("/", op.sum(numbers), call("length[]", numbers))
    elif name == "range":
        yield minus(call("maximum[]", numbers), call("minimum[]", numbers))
    elif name != "product":
        yield op.statistic(name, numbers)
        yield op.roundSignificant(INEXACT_DIGITS, op.statistic(name, numbers))


STEPS: Steps = {
    "readRoman": _read_roman,
    "showRoman": _show_roman,
    "showRadix": constant(1, _show_radix),
    "readRadix": constant(1, _read_radix),
    "showMixed": constant(2, _show_mixed),
    "readColour": constant(1, _read_colour),
    "colourChannel": constant(2, _colour_channel),
    "applyFunction": constant(1, _apply_function),
    "summary": constant(1, _summary),
}
