"""The inverse of rounding: the steps, modes and bins that lead from a number to a typed one."""

from collections.abc import Iterator
from fractions import Fraction
from math import gcd, log10

from primitives.cells import numbers
from primitives.primitive import Primitive
from synth.filler.numerals import Numeral
from synth.filler.piece import Derive, Piece, plus
from synth.filler.prices import Rounding

_MOST_ZEROS, _MOST_WITNESSES = 3, 2
"""Past these, a step is no more surely meant."""
_FIRST_WITNESSES = 1.2
"""Distinct typed values. The first bears nothing out, and the second not quite all."""


def roundings(source: Piece, target: Numeral, derive: Derive) -> Iterator[Piece]:
    """Each rounding that, with one constant added, gives all the target's values."""
    is_borne_out = len(set(target.values)) > 2
    may_be_moved = is_borne_out or target.among == 2  # a range shows its width
    gaps = [y - x for x, y in zip(source.values, target.values, strict=True)]
    for step, price in _steps(target, max(map(abs, gaps)), max(gaps) - min(gaps)):
        for origin in sorted({Fraction(0), target.values[0] % step * may_be_moved}):
            moved = plus(source, -origin, Rounding.ORIGIN, derive)
            costs = Rounding.OF_DECIMALS if step <= 1 else Rounding.OF_WHOLES
            for mode, cost in zip(numbers.ROUNDINGS, costs, strict=True):
                rounded = derive(price + cost, mode, step, moved)
                if not rounded.is_defined:
                    continue
                shift = target.values[0] - rounded.values[0]
                pairs = zip(rounded.values, target.values, strict=True)
                if abs(shift - origin) <= step and all(x + shift == y for x, y in pairs):
                    shift_cost = _shift_cost(shift, step, target.unit, mode)
                    if not shift or shift_cost < Rounding.INSIDE_A_BIN or may_be_moved:
                        yield plus(rounded, shift, shift_cost, derive)


def _steps(
    target: Numeral, farthest: Fraction, spread: Fraction
) -> Iterator[tuple[Fraction, float]]:
    """Steps divide every difference of targets. A coarse one that fits is the less likely luck."""
    units = gcd(*(int((y - target.values[0]) / target.unit) for y in target.values))
    top = max(1, *(int(abs(y) / target.unit) for y in target.values))
    counts = {
        count: price
        for power in range(len(str(top)) + 1)
        for lead, price in Rounding.LEADS.items()
        if units % (count := lead * 10**power) == 0
    }
    if len(set(target.values)) > 2:
        counts.setdefault(units, Rounding.ODD_STEP)
    for count, price in counts.items():
        step = count * target.unit
        if spread < 2 * step and farthest < 2 * step:
            witnesses = min(len(set(target.values)) - _FIRST_WITNESSES, _MOST_WITNESSES)
            discount = Rounding.COARSE * min(log10(count), _MOST_ZEROS) * witnesses
            yield step, round(Rounding.STEP + price + discount, 3)


def _shift_cost(shift: Fraction, step: Fraction, unit: Fraction, mode: Primitive) -> float:
    if mode is numbers.round_nearest:
        return Rounding.END_OF_A_CENTRED_BIN if abs(shift) == step / 2 else Rounding.ANY_SHIFT
    if (shift > 0) != (mode in (numbers.round_down, numbers.round_inward)):
        cost = Rounding.ANY_SHIFT
    elif abs(shift) in (step, step - unit, unit):
        cost = Rounding.OTHER_END_OF_A_BIN
    else:
        cost = Rounding.INSIDE_A_BIN
    return cost + Rounding.OPEN_LOWER_END * (mode is not numbers.round_down)
