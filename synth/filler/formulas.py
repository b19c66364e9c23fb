"""Numbers computed from several: of one cell, of several columns, or from dates."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, permutations

from primitives.cells import dates, numbers
from primitives.logic import larger, smaller
from primitives.ratios import sum_of_ratios
from primitives.sorting import maximum, minimum
from primitives.values import FAIL
from synth.filler.piece import MINUS, OVER, PLUS, TIMES, Piece, plus
from synth.filler.prices import Number
from synth.filler.units import (
    DAY,
    MIXED_UNITS,
    SERIAL_DAY_OF_1970,
)

_PERCENT = Fraction(100)
_MOST_MOMENTS = 4
_MOST_OPERANDS = 8
_OPERANDS_IN_A_CELL = 3
_OPERANDS_OF_TWO_STEPS = 4


def computed_numbers(
    columns: Sequence[Piece], sources: Sequence[Piece], moments: Sequence[Piece]
) -> list[Piece]:
    pieces = list(_from_moments(moments[:_MOST_MOMENTS]))
    pieces += [total for column in columns for total in _in_one_unit(column, sources)]
    pieces += [total for column in columns for total in _of_a_list(column)]
    if len(columns) > 1:  # then each column gives its first number
        dated = {moment.column for moment in moments}
        firsts = {each.column: each for each in reversed(sources) if each.column not in dated}
        operands = [*firsts.values()][::-1][:_MOST_OPERANDS]
        pieces += [*_of_two(operands), *_across(operands)]
        pieces += _in_two_steps(operands[:_OPERANDS_OF_TWO_STEPS])
    else:
        pieces += _of_two(sources[:_OPERANDS_IN_A_CELL])
    return [piece for piece in pieces if piece.is_defined]


def _from_moments(moments: Sequence[Piece]) -> Iterator[Piece]:
    times = [moment.then(Number.UNIX_TIME, dates.unix_time) for moment in moments]
    yield from times
    for end, start in permutations(times, 2):
        seconds = Piece(0, MINUS, end, start)
        if max(end.source.values[0][:3] + start.source.values[0][:3]) < 0:
            # From 22:00 to 06:00 is eight hours.
            yield Piece(
                Number.OVERNIGHT, MINUS, seconds, seconds.then(0, numbers.round_down, Fraction(DAY))
            )
        yield seconds
        yield Piece(Number.DAYS_BETWEEN, OVER, seconds, Fraction(DAY))
    for time in times:
        yield plus(Piece(0, OVER, time, Fraction(DAY)), SERIAL_DAY_OF_1970, Number.SERIAL_DAY)
    for pair in permutations(moments, 2):
        yield Piece(Number.OPERATOR, dates.months_between, *pair)


def _of_a_list(column: Piece) -> Iterator[Piece]:
    if max(len(re.findall(r"\d+", text)) for text in column.values) > 1:
        listed = column.then(Number.READ_IN_TEXT, numbers.read_numbers, ".")
        yield from (listed.then(Number.OPERATOR, f) for f in (sum_of_ratios, maximum, minimum))


def _of_two(operands: Sequence[Piece]) -> Iterator[Piece]:
    for left, right in permutations(operands, 2):
        both_ways = [PLUS, TIMES] if operands.index(left) < operands.index(right) else []
        for operator in [*both_ways, MINUS, OVER]:
            yield Piece(Number.OPERATOR, operator, left, right)


def _across(operands: Sequence[Piece]) -> Iterator[Piece]:
    """Totals, products, means and extremes of neighbouring columns."""
    for start, end in combinations(range(len(operands)), 2):
        run = operands[start : end + 1]
        total, *others = (
            reduce(partial(Piece, Number.SAME_OPERATOR, operator), run)
            for operator in (PLUS, TIMES, larger, smaller)
        )
        yield from [total, *others] if len(run) > 2 else others[1:]
        yield Piece(Number.PART_OF_A_FORMULA, OVER, total, Fraction(len(run)))


def _in_two_steps(operands: Sequence[Piece]) -> Iterator[Piece]:
    """Relative change; a percentage on or off; a product and a term; a difference at a rate."""
    first = partial(Piece, Number.OPERATOR)
    then = partial(Piece, Number.FURTHER_OPERATOR)
    known = partial(Piece, Number.PART_OF_A_FORMULA)
    for left, right in permutations(operands, 2):
        yield then(OVER, first(MINUS, right, left), left)
        if "%" in right.column.values[0]:
            rate = known(OVER, right, _PERCENT)
        elif all(0 <= value < 1 for value in right.values):
            rate = right
        else:
            continue
        yield from (then(sign, left, known(TIMES, left, rate)) for sign in (PLUS, MINUS))
    for one, other, third in permutations(operands, 3):
        yield then(TIMES, first(MINUS, one, other), third)
        if operands.index(one) < operands.index(other):
            yield from (then(sign, first(TIMES, one, other), third) for sign in (PLUS, MINUS))
            yield then(MINUS, first(PLUS, one, other), third)


def in_two_units(amount: Piece) -> Iterator[Piece]:
    """The whole units in an amount and what is left, as 71 inches are 5 feet and 11 inches."""
    whole = amount.then(Number.WHOLE_UNITS, numbers.round_down, Fraction(1))
    yield whole
    for unit in map(Fraction, [*MIXED_UNITS, 100]):
        yield Piece(Number.PART_OF_A_FORMULA, TIMES, Piece(0, MINUS, amount, whole), unit)
        filled = amount.then(Number.WHOLE_UNITS, numbers.round_down, unit)
        yield Piece(Number.PART_OF_AN_AMOUNT, OVER, filled, unit)
        yield Piece(Number.PART_OF_AN_AMOUNT, MINUS, amount, filled)


def _in_one_unit(column: Piece, sources: Sequence[Piece]) -> Iterator[Piece]:
    """A cell of two or three numbers, each after the first below a unit of the one before."""
    counts = {len(re.findall(r"\d+(?:\.\d+)?", text)) for text in column.values}
    if counts not in ({2}, {3}) or not any(source.source is column for source in sources):
        return
    known = partial(Piece, Number.PART_OF_A_FORMULA)
    parts = [
        column.then(Number.PART_OF_AN_AMOUNT, numbers.read_number, ".", n + 1)
        for n in range(*counts)
    ]
    for unit in map(Fraction, MIXED_UNITS if len(parts) == 2 else MIXED_UNITS[:1]):
        if all(x is not FAIL and 0 <= x < unit for part in parts[1:] for x in part.values):
            smallest, largest = parts[0], parts[-1]
            for later, earlier in zip(parts[1:], parts[-2::-1], strict=True):
                smallest = known(PLUS, known(TIMES, smallest, unit), later)
                largest = known(PLUS, earlier, known(OVER, largest, unit))
            yield from (smallest, largest)
