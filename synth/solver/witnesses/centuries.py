"""Which century a year of two digits lies in."""

import re
from collections.abc import Sequence
from statistics import mean

from primitives.cells.read_date import FIRST_YEAR, read_date, split_order
from primitives.cells.zones import read_utc
from synth.solver.witnesses.proposal import Proposal

READERS = (read_date, read_utc)
CONVENTIONS = (FIRST_YEAR, 1930, 1900, 2000)
"""First years of the hundred, as software has them: ours, Excel's, and one whole century."""


def in_typed_century(reading: Proposal, outputs: Sequence[str]) -> Proposal:
    """The reading with the hundred years that best surround those typed, if that changes a row."""
    if reading.primitive not in READERS:
        return reading
    years = [
        int(year)
        for moment, output in zip(reading.values, outputs, strict=True)
        for year in re.findall(rf"(?:1[89]|2[01]){moment[0] % 100:02}", output)[:1]
        if moment[0] > 0
    ]
    if len(years) < len(outputs):
        return reading
    holding = [first for first in CONVENTIONS if first <= min(years) and max(years) < first + 100]
    first = min(
        holding, key=lambda each: abs(each + 50 - mean(years)), default=min(years) // 10 * 10
    )
    order, text = reading.arguments
    other = text.then(reading.primitive, starting(order, first)).having(reading.traits)
    is_same = (other.values, other.trial) == (reading.values, reading.trial)
    return reading if is_same or not other.is_defined else other


def starting(order: str, first: int) -> str:
    return split_order(order)[0] + f" from {first}" * (first != FIRST_YEAR)
