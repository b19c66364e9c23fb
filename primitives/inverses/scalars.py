# mypy: allow-untyped-defs, allow-untyped-calls
"""Undoing arithmetic, comparisons and constructors."""

import math
from itertools import pairwise

from primitives import doubles, integers, logic, records
from primitives.inverse import ANYTHING, Except, Inverse, at_least, at_most, undo
from primitives.values import Just, Left, Right


def other_factor(product, factor):
    if factor == 0:
        return ANYTHING if product == 0 else []
    if isinstance(product, int):
        return [product // factor] if product % factor == 0 else []
    return [product / factor]


def dividends(quotient, divisor):
    return range(quotient * divisor, (quotient + 1) * divisor) if divisor > 1 else []


def rounded_dividends(quotient, divisor):
    """Only an even quotient takes the halves on either side."""
    reach = (divisor - quotient % 2) // 2
    middle = quotient * divisor
    return range(middle - reach, middle + reach + 1) if divisor > 1 else []


def is_multiple(x, output):
    return x == output or (output != 0 and x != 0 and x % output == 0)


def divisors(quotient, x):
    if quotient < 0 or x < 0:
        return []
    return range(x // (quotient + 1) + 1, x // quotient + 1) if quotient else at_least(x + 1)


def moduli(remainder, x):
    if x == remainder >= 0:
        return at_least(x + 1)
    return [m for m in range(max(remainder, 0) + 1, 101) if x % m == remainder]


def no_less(holds, x):
    return (at_least(x) if holds else at_most(x - 1)) if isinstance(x, int) else []


def capped(output, x):
    return [output] if output < x else at_least(x) if output == x and isinstance(x, int) else []


def floored(output, x):
    return [output] if output > x else at_most(x) if output == x and isinstance(x, int) else []


def can_be_capped(x, output):
    return x >= output


def can_be_floored(x, output):
    return x <= output


def bounds(output):
    if not output or any(after != before + 1 for before, after in pairwise(output)):
        return None if output else (ANYTHING, ANYTHING)
    return [output[0]], [output[-1]]


def whole_number(output):
    """A quotient times its divisor may be a little off."""
    return [round(output)] if math.isclose(output, round(output), rel_tol=1e-12) else []


def is_small_exponent(exponent, _):
    return exponent == 2 or exponent == 3


def roots(output, exponent):
    root = round(abs(output) ** (1 / exponent))
    return [each for each in dict.fromkeys([root, -root]) if each**exponent == output]


def is_denominator(y, output):
    """Whether `output * y` is whole, as a count is. Few rows pass, so far more can be tried."""
    return y != 0.0 and abs(y * output - round(y * output)) < 1e-9


def default_for(output, option):
    if isinstance(option, Just):
        return ANYTHING if option.value == output else []
    return [output]


def is_missing_or_holds(option, output):
    return not isinstance(option, Just) or option.value == output


def contents(constructor):
    return undo(lambda output: [output.value] if isinstance(output, constructor) else [])


def fields(output):
    return tuple([field] for field in output)


INVERSES = [
    (integers.add, undo(lambda total, y: [total - y], {1: None})),
    (integers.minus, undo(lambda rest, y: [rest + y], {1: None})),
    (integers.multiply, undo(other_factor, {1: None})),
    (integers.negate, undo(lambda output: [-output])),
    (integers.div, undo(dividends, {1: None})),
    (integers.div_round, undo(rounded_dividends, {1: None})),
    (integers.div, undo(divisors, {0: is_multiple})),
    (integers.div, undo(divisors, {0: None})),
    (integers.mod, undo(moduli, {0: None})),
    (integers.power, undo(roots, {1: is_small_exponent})),
    (integers.from_to, Inverse(bounds)),
    (integers.from_digits, undo(lambda output: [integers.digits(output)] if output >= 0 else [])),
    (doubles.divide, undo(lambda quotient, y: [quotient * y] if y else [], {1: None})),
    (doubles.divide, undo(lambda quotient, y: [quotient * y], {1: is_denominator})),
    (doubles.sqrt, undo(lambda root: [root * root] if root >= 0 else [])),
    (doubles.to_double, undo(whole_number)),
    (logic.not_, undo(lambda output: [not output])),
    (logic.equal, undo(lambda holds, x: [x] if holds else Except([x]), {0: None})),
    (logic.at_most, undo(no_less, {0: None})),
    (logic.smaller, undo(capped, {0: can_be_capped})),
    (logic.larger, undo(floored, {0: can_be_floored})),
    (records.just, contents(Just)),
    (records.from_maybe, undo(default_for, {1: is_missing_or_holds})),
    (records.left, contents(Left)),
    (records.right, contents(Right)),
    (records.make_pair, Inverse(fields)),
    (records.make_triple, Inverse(fields)),
    (records.make_quadruple, Inverse(fields)),
]
