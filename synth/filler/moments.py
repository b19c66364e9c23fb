"""Pieces that are fields of a date or a time: the inverse of `showDate`."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from primitives.cells import dates
from primitives.cells.read_date import read_date
from primitives.positions import take
from primitives.values import FAIL
from synth.filler.piece import Piece, attempt
from synth.filler.prices import Field
from synth.filler.shifts import clock_moves, date_moves
from synth.filler.units import (
    HOUR,
    MINUTE,
)

_LONGEST_DURATION = 10**8
_RUNNER_UP = 1
"""A reading that costs more than this above the best is not moved."""


def moment_pieces(sources: Sequence[Piece], outputs: Sequence[str], deep: bool) -> Iterator[Piece]:
    """Single fields that occur in every output; if `deep`, of rounded and shifted moments too."""
    for source in sources:
        codes = _with_padding(_codes(source, outputs), outputs, source)
        fields = list(_fields(source, codes, outputs))
        yield from fields
        for code, count in product("BA" if "B" in codes else "", (1, 2)):
            yield source.then(0, dates.show_date, f"%{code}").then(Field.FIRST_LETTERS, take, count)
        if (
            not deep
            or source.total > sources[0].total + _RUNNER_UP
            or not re.search(r"\d", outputs[0])
        ):
            continue
        # Moving the clock changes only its fields; the others are those already seen.
        seen = {each.arguments[0][1:] for each in fields}
        for moves, changed in [(clock_moves, "HIMSp"), (date_moves, "YymdBbAa")]:
            likely = {
                code: cost for code, cost in codes.items() if code[-1] in changed or code in seen
            }
            for moved in moves(source, outputs) if changed[0] in codes else ():
                if moved.is_defined:
                    yield from _fields(moved, likely, outputs)


def _codes(source: Piece, outputs: Sequence[str]) -> dict[str, float]:
    """A duration has no calendar, and its first field does not wrap round as a clock's does."""
    readings = [step for step in source.steps if step.arguments and step.primitive is read_date]
    dated = sum(reading.values[0][2] > 0 for reading in readings)
    counted = source.primitive is dates.from_unix_time and dated != 1
    if not counted or max(map(abs, source.source.values)) > _LONGEST_DURATION:
        return Field.DATE | Field.CLOCK
    if re.search(r"[AaPp]\.?[Mm]", outputs[0]):
        return Field.CLOCK
    count = max(len(re.findall(r"\d+(?:[.,]\d+)*", output)) for output in outputs)
    if count < 2:  # one number is a matter of arithmetic, and clock fields would fit it by luck
        return {}
    codes = Field.CLOCK | Field.DURATION
    if readings and not dated:  # from 22:00 to 06:00 is eight hours
        return codes
    coarse = readings or source.source.arguments[-1] in (MINUTE, HOUR)
    return codes | Field.TOTALS | ({"N": Field.TOTAL_MINUTES} if count == 2 and not coarse else {})


def _fields(moment: Piece, codes: dict[str, float], outputs: Sequence[str]) -> Iterator[Piece]:
    for code, cost in codes.items():
        first = attempt(dates.show_date.function, f"%{code}", moment.values[0])
        if first is not FAIL and first in outputs[0]:
            yield moment.then(Field.ANY + cost, dates.show_date, f"%{code}")


def _with_padding(
    codes: dict[str, float], outputs: Sequence[str], source: Piece
) -> dict[str, float]:
    """Where the typed rows fit both 05 and 5, the rest of the format says which is meant."""
    clock = r"\d+(:\d+)+|\d+ ?[AaPp][Mm]"
    typed = re.sub(clock, "", " ".join(outputs))
    given = " ".join(map(str, [*source.source.values, *source.source.trial]))
    if re.search(r"\b\d[-/.]\d\d?[-/.]\d|\d[-/.]\d[-/.]\d", typed):
        padded = False
    elif re.search(r"(?<!\d)0\d(?!\d)|\d{6}", typed):
        padded = True
    elif re.search(r"(?<!\w)\d(?!\d)|[A-Za-z]{3} \d|\d [A-Za-z]{3}", typed):
        padded = False
    else:
        padded = bool(
            re.search(r"\w[-.]\w", typed) or re.search(r"\b0\d\b", re.sub(clock, "", given))
        )
    hours_padded = not re.search(r"(?<![\d:])\d:(?!\d\d ?[AaPp])", given) and ":" in outputs[0]
    wanted = dict.fromkeys("mdjVU", padded) | {"H": hours_padded, "I": False, "M": True, "S": True}
    wanted |= dict.fromkeys("KN", hours_padded)
    if re.search(r"\d ?[AaPp]\.?[Mm]\b", outputs[0]):
        codes = codes | {"H": Field.HOUR_OF_THE_WRONG_CLOCK}
    if "G" in codes and re.search(r"W\d", outputs[0]):
        codes = codes | {"G": Field.YEAR_OF_A_WEEK}
    priced = dict(codes)
    for code in filter(codes.__contains__, wanted):
        priced[code] = codes[code] + Field.OTHER_PADDING * (not wanted[code])
        unpadded = Field.UNPADDED_MINUTES if code in "MS" else Field.OTHER_PADDING
        priced[f"-{code}"] = codes[code] + unpadded * wanted[code]
    return priced
