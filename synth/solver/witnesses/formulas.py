"""Numbers computed from several: of one cell, of several columns, or from dates."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, permutations

from primitives.cells import calculations, dates, numbers
from primitives.logic import larger, smaller
from primitives.ratios import sum_of_ratios
from primitives.sorting import maximum, minimum
from primitives.values import FAIL
from synth.solver.limits import SOURCES
from synth.solver.witnesses.proposal import MINUS, OVER, PLUS, TIMES, Proposal, plus
from synth.solver.witnesses.units import (
    DAY,
    MIXED_UNITS,
    SERIAL_DAY_OF_1970,
)

_PERCENT = Fraction(100)
_MOST_OPERANDS = 8
_OPERANDS_IN_A_CELL = 3
_OPERANDS_OF_TWO_STEPS = 4


def computed_numbers(
    columns: Sequence[Proposal], sources: Sequence[Proposal], moments: Sequence[Proposal]
) -> list[Proposal]:
    pieces = list(_from_moments(moments[:SOURCES]))
    pieces += [total for column in columns for total in _in_one_unit(column, sources)]
    pieces += [total for column in columns for total in _of_a_list(column)]
    if len(columns) > 1:  # then each column gives its first number
        dated = {moment.argument for moment in moments}
        firsts = {each.argument: each for each in reversed(sources) if each.argument not in dated}
        operands = [*firsts.values()][::-1][:_MOST_OPERANDS]
        pieces += [*_of_two(operands), *_across(operands)]
        pieces += _in_two_steps(operands[:_OPERANDS_OF_TWO_STEPS])
    else:
        pieces += _of_two(sources[:_OPERANDS_IN_A_CELL])
    return [piece for piece in pieces if piece.is_defined]


def _from_moments(moments: Sequence[Proposal]) -> Iterator[Proposal]:
    times = [moment.then(dates.unix_time) for moment in moments]
    yield from times
    for end, start in permutations(times, 2):
        seconds = Proposal(MINUS, end, start)
        if max(end.source.values[0][:3] + start.source.values[0][:3]) < 0:
            # From 22:00 to 06:00 is eight hours.
            yield Proposal(MINUS, seconds, seconds.then(numbers.round_down, Fraction(DAY)))
        yield seconds
        yield Proposal(OVER, seconds, Fraction(DAY))
    for time in times:
        yield plus(Proposal(OVER, time, Fraction(DAY)), SERIAL_DAY_OF_1970)
    for pair in permutations(moments, 2):
        yield Proposal(dates.months_between, *pair)


def _of_a_list(column: Proposal) -> Iterator[Proposal]:
    if max(len(re.findall(r"\d+", text)) for text in column.values) > 1:
        listed = column.then(numbers.read_numbers, ".")
        yield from (listed.then(f) for f in (sum_of_ratios, maximum, minimum))
        if max(map(len, listed.values)) > 2:
            yield from (listed.then(calculations.summary, name) for name in calculations.SUMMARIES)


def functions_of(source: Proposal) -> Iterator[Proposal]:
    """A percentage stands for its hundredth part."""
    if "%" in source.argument.values[0]:
        source = Proposal(OVER, source, _PERCENT)
    pieces = (source.then(calculations.apply_function, name) for name in calculations.FUNCTIONS)
    return (piece for piece in pieces if piece.is_defined)


def _of_two(operands: Sequence[Proposal]) -> Iterator[Proposal]:
    for left, right in permutations(operands, 2):
        both_ways = [PLUS, TIMES] if operands.index(left) < operands.index(right) else []
        for operator in [*both_ways, MINUS, OVER]:
            yield Proposal(operator, left, right)


def _across(operands: Sequence[Proposal]) -> Iterator[Proposal]:
    """Totals, products, means and extremes of neighbouring columns."""
    for start, end in combinations(range(len(operands)), 2):
        run = operands[start : end + 1]
        total, *others = (
            reduce(partial(Proposal, operator), run) for operator in (PLUS, TIMES, larger, smaller)
        )
        yield from [total, *others] if len(run) > 2 else others[1:]
        yield Proposal(OVER, total, Fraction(len(run)))


def _in_two_steps(operands: Sequence[Proposal]) -> Iterator[Proposal]:
    """Relative change; a percentage on or off; a product and a term; a difference at a rate."""
    for left, right in permutations(operands, 2):
        yield Proposal(OVER, Proposal(MINUS, right, left), left)
        if "%" in right.argument.values[0]:
            rate = Proposal(OVER, right, _PERCENT)
        elif all(0 <= value < 1 for value in right.values):
            rate = right
        else:
            continue
        yield from (Proposal(sign, left, Proposal(TIMES, left, rate)) for sign in (PLUS, MINUS))
    for one, other, third in permutations(operands, 3):
        yield Proposal(TIMES, Proposal(MINUS, one, other), third)
        if operands.index(one) < operands.index(other):
            yield from (
                Proposal(sign, Proposal(TIMES, one, other), third) for sign in (PLUS, MINUS)
            )
            yield Proposal(MINUS, Proposal(PLUS, one, other), third)


def in_two_units(amount: Proposal) -> Iterator[Proposal]:
    """The whole units in an amount and what is left, as 71 inches are 5 feet and 11 inches."""
    whole = amount.then(numbers.round_down, Fraction(1))
    yield whole
    for unit in map(Fraction, [*MIXED_UNITS, 100]):
        yield Proposal(TIMES, Proposal(MINUS, amount, whole), unit)
        filled = amount.then(numbers.round_down, unit)
        yield Proposal(OVER, filled, unit)
        yield Proposal(MINUS, amount, filled)


def _in_one_unit(column: Proposal, sources: Sequence[Proposal]) -> Iterator[Proposal]:
    """A cell of two or three numbers, each after the first below a unit of the one before."""
    counts = {len(re.findall(r"\d+(?:\.\d+)?", text)) for text in column.values}
    if counts not in ({2}, {3}) or not any(source.source is column for source in sources):
        return
    parts = [column.then(numbers.read_number, ".", n + 1) for n in range(*counts)]
    for unit in map(Fraction, MIXED_UNITS if len(parts) == 2 else MIXED_UNITS[:1]):
        if all(x is not FAIL and 0 <= x < unit for part in parts[1:] for x in part.values):
            smallest, largest = parts[0], parts[-1]
            for later, earlier in zip(parts[1:], parts[-2::-1], strict=True):
                smallest = Proposal(PLUS, Proposal(TIMES, smallest, unit), later)
                largest = Proposal(PLUS, earlier, Proposal(OVER, largest, unit))
            yield from (smallest, largest)
