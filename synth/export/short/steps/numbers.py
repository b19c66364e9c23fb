"""Arithmetic, rounding, and writing numbers."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from primitives.cells.numbers import _layout
from synth.export.short.meaning import Rows
from synth.export.short.steps.common import (
    Steps,
    at_most,
    constant,
    equal,
    guarded,
    less,
    minus,
    plus,
)
from synth.export.short.tree import Node, Tree, call, concatenation, op


def _multiply(_: Rows, left: Tree, right: Tree) -> Tree:
    """By a fraction, the division comes last, so that it is exact whenever it can be."""
    left, right = (left, right) if isinstance(left, Node) else (right, left)
    if not isinstance(right, Fraction) or right.denominator == 1:
        return left if right == 1 else op.multiply(left, right)
    if right.numerator > 1 and 10**12 % right.denominator == 0:
        return op.multiply(left, right)
    return _over(call("*", left, right.numerator), right.denominator)


def _over(number: Tree, divisor: Tree) -> Tree:
    return number if divisor == 1 else call("/", number, divisor)


def _to_step(rounding: Callable[[Tree], Tree]) -> Callable[..., Tree]:
    return lambda _, step, number: call("*", rounding(_over(number, step)), step)


def _by_sign(positive: str, negative: str) -> Callable[..., Tree]:
    return lambda _, step, number: op.iF(
        less(0, number), call(positive, step, number), call(negative, step, number)
    )


def _digits(number: Tree, width: int, grouped: bool, fewest: int, most: int) -> Tree:
    """Of a rounded number, which is not negative unless `width` is 1."""
    if fewest == most:
        digits = op.fixed(number, most, grouped)
    else:
        digits = op.trimmed(number, most, grouped)
        if fewest:
            short = op.round_to(number, fewest)
            digits = op.iF(equal(short, number), op.fixed(short, fewest, grouped), digits)
    if width == 0:
        digits = op.iF(op.isPrefixOf("0.", digits), op.slice_from(1, digits), digits)
    elif width > 1 and fewest == most:
        digits = op.padLeft(width + bool(most) + most, "0", digits)
    elif width > 1:
        point = op.indexOf(".", concatenation(digits, "."))
        digits = concatenation(op.padLeft(minus(width, point), "0", ""), digits)
    return digits


def _show_number(_: Rows, pattern: str, number: Tree) -> Iterator[Tree]:
    positive, _, negative = pattern.partition(";")  # type: ignore[assignment]
    prefix, width, grouped, fewest, most, suffix = _layout(positive)
    if ",##,##" in pattern:
        return
    rounded = op.round_to(number, most)
    plain = concatenation(prefix, _digits(rounded, width, grouped, fewest, most), suffix)
    if not prefix and not negative and width == 1:
        yield plain
        return
    prefix, width, grouped, fewest, most, suffix = _layout(negative or "-" + positive)
    size = op.abs(op.round_to(number, most))
    below = concatenation(prefix, _digits(size, width, grouped, fewest, most), suffix)
    yield op.iF(less(rounded, 0), below, plain)


def _show_compact(_: Rows, pattern: str, number: Tree) -> Tree:
    shown = concatenation(op.showNumber(pattern, _over(number, 1000**4)), "T")
    for power, letter in reversed([*enumerate(["", "K", "M", "B"])]):
        scaled = concatenation(op.showNumber(pattern, _over(number, 1000**power)), letter)
        shown = op.iF(less(op.abs(number), 1000 ** (power + 1)), scaled, shown)
    return shown


def ordinal_suffix(count: Tree) -> Tree:
    """Of a whole number that is not negative."""
    last = op.choose_or(((1, "st"), (2, "nd"), (3, "rd")), "th", op.mod(count, 10))
    return op.iF(equal(op.div(op.mod(count, 100), 10), 1), "th", last)


def _ordinal(_: Rows, number: Tree) -> Tree:
    count = op.whole(number)
    is_count = at_most(0, number), equal(op.round_down(number), number)
    return guarded(concatenation(op.show(count), ordinal_suffix(count)), *is_count)


STEPS: Steps = {
    "*": _multiply,
    "subtract": lambda _, right, left: minus(left, right),
    "succ": lambda _, number: plus(number, 1),
    "pred": lambda _, number: plus(number, -1),
    "%": lambda _, above, below: call("/", op.fromIntegral(above), below),
    "max": lambda _, left, right: op.iF(less(left, right), right, left),
    "min": lambda _, left, right: op.iF(less(right, left), right, left),
    "even": lambda _, count: equal(op.mod(count, 2), 0),
    "odd": lambda _, count: equal(op.mod(count, 2), 1),
    "floor": lambda _, number: op.whole(op.round_down(number)),
    "ceiling": lambda _, number: op.whole(op.round_up(number)),
    "roundDown": _to_step(op.round_down),
    "roundUp": _to_step(op.round_up),
    "roundNearest": _to_step(lambda number: op.round_to(number, 0)),
    "roundInward": _by_sign("roundDown", "roundUp"),
    "roundOutward": _by_sign("roundUp", "roundDown"),
    "showNumber": constant(1, _show_number),
    "showCompact": constant(1, _show_compact),
    "withMarks": constant(1, lambda _, marks, numeral: op.translate(",.", marks, numeral)),
    "ordinal": _ordinal,
}
