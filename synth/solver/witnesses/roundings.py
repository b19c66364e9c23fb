"""The witness of rounding: the steps, modes and bins that lead from a number to a typed one."""

from collections.abc import Iterator
from fractions import Fraction
from math import gcd

from primitives.cells import numbers
from primitives.primitive import Primitive
from synth.solver.witnesses.numerals import Numeral
from synth.solver.witnesses.proposal import Derive, Proposal, plus

_LEADS = (1, 5, 25, 2, 15, 3, 4)
"""The first digits of the steps that people round to."""


def roundings(source: Proposal, target: Numeral, derive: Derive) -> Iterator[Proposal]:
    """Each rounding that, with one constant added, gives all the target's values."""
    may_be_moved = len(set(target.values)) > 2 or target.among == 2  # a range shows its width
    gaps = [y - x for x, y in zip(source.values, target.values, strict=True)]
    for step in _steps(target, max(*map(abs, gaps), max(gaps) - min(gaps))):
        for origin in sorted({Fraction(0), target.values[0] % step * may_be_moved}):
            moved = plus(source, -origin, derive)
            for mode in numbers.ROUNDINGS:
                rounded = derive(mode, step, moved)
                if not rounded.is_defined:
                    continue
                shift = target.values[0] - rounded.values[0]
                pairs = zip(rounded.values, target.values, strict=True)
                if abs(shift - origin) > step or any(x + shift != y for x, y in pairs):
                    continue
                if not shift or _ends_a_bin(shift, step, target.unit, mode):
                    yield plus(rounded, shift, derive)
                elif may_be_moved:
                    yield plus(rounded, shift).having({"odd shift": 1})


def _steps(target: Numeral, farthest: Fraction) -> list[Fraction]:
    """Steps divide every difference of targets, and are over half of the `farthest` rounding."""
    units = gcd(*(int((y - target.values[0]) / target.unit) for y in target.values))
    top = max(1, *(int(abs(y) / target.unit) for y in target.values))
    counts = [lead * 10**power for power in range(len(str(top)) + 1) for lead in _LEADS]
    counts += [units] * (len(set(target.values)) > 2)
    steps = [count * target.unit for count in dict.fromkeys(counts) if units % count == 0]
    return [step for step in steps if farthest < 2 * step]


def _ends_a_bin(shift: Fraction, step: Fraction, unit: Fraction, mode: Primitive) -> bool:
    if mode is numbers.round_nearest:
        return abs(shift) == step / 2
    is_inward = (shift > 0) == (mode in (numbers.round_down, numbers.round_inward))
    return is_inward and abs(shift) in (step, step - unit, unit)
