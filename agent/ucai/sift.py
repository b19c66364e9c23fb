"""The compiled loops that hold thousands of tables to the history at once."""

from math import inf, log2

import numpy as np
from numpy.typing import NDArray

from synth.enumerator.loops import loop

Values = NDArray[np.uint32]
"""A word for each key and cycle. Equal values have equal words."""

FAILURE = 2**32 - 1
FAILING = 7 / 8
"""Where a key fails, the table gets a fresh entry but keeps only this much of its weight."""
MAX_CYCLES = 512
SCRAMBLE = 0x2545F4914F6CDD1D  # odd, with no pattern in its bits
_SLOTS = 8 * MAX_CYCLES  # a cycle fills at most two
_WELL_PAST = 16  # bits, so that a rising limit does not soon reach the table again
_UNDERFLOW = -900.0  # a float ends at 2 ** -1022


def chance(
    hits: int, visits: int, stock: int, stocked: int, alphabet: int, noisy: bool
) -> tuple[int, int]:
    """The share of a table's weight that predicts a symbol, as a numerator and a denominator.

    The symbol was seen in `hits` of the `visits` to this row, and is `stock` of the table's
    `stocked` entries. Entries come from a Pólya urn, so tables that repeat themselves weigh more.
    """
    drawn, urn = alphabet * stock + 1, alphabet * (stocked + 1)
    if noisy or visits == 0:
        return 2 * hits * urn + drawn, (2 * visits + 1) * urn
    return min(hits, 1), 1


def _scrambled(word: int) -> int:
    """Unsigned, because numba leaves the overflow of a signed product undefined."""
    return int(np.int64(np.uint64(word) * np.uint64(SCRAMBLE)))


def _tally(counts: NDArray[np.int64], owner: int, name: int) -> int:
    """Count `name` once more, and return its earlier count. Other owners' slots are free."""
    slot = (_scrambled(name) >> 40) % _SLOTS
    while counts[slot, 0] == owner and counts[slot, 1] != name:
        slot = (slot + 1) % _SLOTS
    earlier: int = counts[slot, 2] if counts[slot, 0] == owner else 0
    counts[slot, 0], counts[slot, 1], counts[slot, 2] = owner, name, earlier + 1
    return earlier


def scratch(symbols: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The last two arguments of `sift`, which can allocate nothing."""
    return np.full((_SLOTS, 3), -1), np.zeros(symbols.max() + 1, np.int64)


@loop
def sift(
    bits: NDArray[np.float64],
    prior: float,
    limit: float,
    rows: NDArray[np.int64],
    values: Values,
    symbols: NDArray[np.int64],
    alphabet: int,
    noisy: bool,
    work: int,
    counts: NDArray[np.int64],
    urn: NDArray[np.int64],
) -> int:
    """Bring up to date the `bits` that are below `limit`, and return what is left of the `work`.

    Table k is looked up by `rows` and `values[k]` together. Its bits are the negative logarithm
    of its weight, less what all tables pay for a symbol's first appearance. They never fall, so
    a stale figure is a lower bound, and so is one cut short well past the limit.
    """
    negligible = 2.0 ** max(_UNDERFLOW, prior - limit - _WELL_PAST)
    for table in range(len(bits)):
        if work <= 0 or bits[table] >= limit:
            continue
        urn[:] = 0
        likelihood, stocked, distinct = 1.0, 0, 0
        for cycle, symbol in enumerate(symbols):
            visits = hits = 0
            if values[table, cycle] == FAILURE:
                likelihood *= FAILING
            else:
                row = (rows[cycle] << 32 | values[table, cycle]) << 16
                visits = _tally(counts, table, row)
                hits = _tally(counts, table, row + 1 + symbol)
            share, whole = chance(hits, visits, urn[symbol], stocked, alphabet, noisy)
            likelihood *= share / whole
            if urn[symbol] == 0:
                distinct += 1
                likelihood *= alphabet * distinct
            if hits == 0:
                urn[symbol] += 1
                stocked += 1
            work -= 1
            if likelihood < negligible:
                break
        bits[table] = max(bits[table], prior - log2(likelihood)) if likelihood else inf
    return work


def groupings(values: Values) -> NDArray[np.int64]:
    """For each key, a hash of how its values group the columns, and the number of groups."""
    found = np.zeros((len(values), 2), np.int64)
    _group(values, found, np.zeros(values.shape[1], np.uint32))
    return found


@loop
def _group(values: Values, found: NDArray[np.int64], groups: Values) -> int:
    for key in range(len(values)):
        digest = count = 0
        for value in values[key]:
            group, groups[count] = 0, value
            while groups[group] != value:
                group += 1
            count += group == count
            digest = _scrambled(digest + (-1 if value == FAILURE else group + 1))
            digest ^= digest >> 29
        found[key, 0], found[key, 1] = digest, count
    return len(values)
