"""The probability that a model gives the history, for thousands of models in one compiled loop.

`urn` and `mix` define the models' predictions, here and in `model`. Every model gives the n-th
distinct symbol at most 1 / (n * alphabet) when it first appears, so bits leave that factor out.
"""

from math import inf, log2

import numpy as np
from numpy.typing import NDArray

from synth.enumerator.loops import loop

Codes = NDArray[np.uint32]
"""A number for each feature and cycle. Within a row, equal values have equal numbers."""
FAILURE = 2**32 - 1
"""The code of a feature that fails."""

FAILING = 7 / 8
"""The share of its weight that a deterministic model keeps when one of its features fails."""
CONSTANT, SHARED = 1 / 2, 1 / 4
"""The prior that a context has one fixed symbol, and that it has its parent's distribution."""
PARENT_STRENGTH = 1 / 2
"""How many counts the distribution of all symbols is worth to a parent context."""

SCRAMBLE = 0x2545F4914F6CDD1D  # odd, with no pattern in its bits
_OVERSHOOT = 16  # bits scored past the limit, so that a rising limit does not soon return to it
_TINY = 2.0**-64


def urn(count: float, total: float, prior: float, strength: float) -> float:
    """A Pólya urn: the probability of a symbol that has `count` of `total` balls.

    `prior` is its probability in an empty urn, and is worth `strength` balls.
    """
    return (count + strength * prior) / (total + strength)


def mix(
    hits: float, visits: float, constant: float, shared: float, backoff: float
) -> tuple[float, float, float]:
    """A symbol's probability in a stochastic context; then `constant` and `shared` if it comes.

    It came in `hits` of the context's `visits`, and the parent context gives it `backoff`. The
    context has one fixed symbol with probability `constant`, the parent's distribution with
    probability `shared`, and otherwise its own, under a Dirichlet prior centred on the parent's.
    """
    own = max(0.0, 1 - constant - shared) * urn(hits, visits, backoff, 1.0)
    constant *= hits / visits if visits else backoff
    shared *= backoff
    total = constant + shared + own + _TINY
    return total, constant / total, shared / total


def scrambled(word: int) -> int:
    """A hash of a word. It is unsigned, because numba leaves signed overflow undefined."""
    return int(np.int64(np.uint64(word) * np.uint64(SCRAMBLE)))


def score(
    bits: NDArray[np.float64],
    priors: NDArray[np.float64],
    limit: float,
    stochastic: bool,
    parents: NDArray[np.int64],
    codes: Codes,
    symbols: NDArray[np.int64],
    alphabet: int,
) -> int:
    """Update in place the `bits` that are below `limit`. Returns the number of cycles scored.

    Model k has `priors[k]` bits before any data. On cycle t its context is `parents[t]` together
    with `codes[k, t]`, and `symbols[t]` follows. Parents and symbols are numbered from 0, and
    number under 2**14. Scoring stops well past the limit, which leaves a lower bound.
    """
    slots = (8 if stochastic else 2) << len(symbols).bit_length()  # twice what the cycles can fill
    tables = np.full((slots, 2), -1), np.empty((slots, 3)), np.zeros(symbols.max() + 1)
    kernel = _score_stochastic if stochastic else _score_deterministic
    return kernel(bits, priors, float(limit), parents, codes, symbols, alphabet, *tables)


def _slot(keys: NDArray[np.int64], counts: NDArray[np.float64], model: int, key: int) -> int:
    """The key's place in a hash table, with zero counts if new. Other models' slots are free."""
    mask = len(keys) - 1
    slot = scrambled(key) >> 40 & mask
    while keys[slot, 0] == model:
        if keys[slot, 1] == key:
            return slot
        slot = slot + 1 & mask
    keys[slot, 0], keys[slot, 1] = model, key
    counts[slot, 0], counts[slot, 1], counts[slot, 2] = 0, CONSTANT, SHARED
    return slot


@loop
def _score_deterministic(
    bits: NDArray[np.float64],
    priors: NDArray[np.float64],
    limit: float,
    parents: NDArray[np.int64],
    codes: Codes,
    symbols: NDArray[np.int64],
    alphabet: int,
    keys: NDArray[np.int64],
    entries: NDArray[np.float64],
    balls: NDArray[np.float64],
) -> int:
    scored = 0
    for model in range(len(bits)):
        if bits[model] >= limit:
            continue
        balls[:] = 0
        spent, likelihood, total, distinct = priors[model], 1.0, 0, 0
        for cycle, symbol in enumerate(symbols):
            scored += 1
            if codes[model, cycle] == FAILURE:
                likelihood *= FAILING
            else:
                slot = _slot(keys, entries, model, parents[cycle] << 32 | codes[model, cycle])
                if entries[slot, 0] == symbol + 1:
                    continue
                if entries[slot, 0]:
                    spent = inf
                    break
                entries[slot, 0] = symbol + 1
            likelihood *= urn(balls[symbol], total, 1 / alphabet, 1.0)
            if not balls[symbol]:
                distinct += 1
                likelihood *= alphabet * distinct
            balls[symbol] += 1
            total += 1
            if likelihood < 2.0**-_OVERSHOOT:
                spent, likelihood = spent - log2(likelihood), 1.0
                if spent > limit + _OVERSHOOT:
                    break
        bits[model] = max(bits[model], spent - log2(likelihood))
    return scored


@loop
def _score_stochastic(
    bits: NDArray[np.float64],
    priors: NDArray[np.float64],
    limit: float,
    parents: NDArray[np.int64],
    codes: Codes,
    symbols: NDArray[np.int64],
    alphabet: int,
    keys: NDArray[np.int64],
    counts: NDArray[np.float64],
    balls: NDArray[np.float64],
) -> int:
    scored = 0
    for model in range(len(bits)):
        if bits[model] >= limit:
            continue
        balls[:] = 0
        spent, likelihood, total, distinct = priors[model], 1.0, 0, 0
        for cycle, symbol in enumerate(symbols):
            scored += 1
            # A key packs the parent, whether a code follows, the code, and the symbol plus one.
            outer = parents[cycle] << 48
            inner = outer | 1 << 47 | np.int64(codes[model, cycle]) << 15
            parent = _slot(keys, counts, model, outer)
            stock = _slot(keys, counts, model, outer + symbol + 1)
            context = _slot(keys, counts, model, inner)
            seen = _slot(keys, counts, model, inner + symbol + 1)
            overall = urn(balls[symbol], total, 1 / alphabet, 1.0)
            backoff = urn(counts[stock, 0], counts[parent, 0], overall, PARENT_STRENGTH)
            hits, visits = counts[seen, 0], counts[context, 0]
            chance, constant, shared = mix(
                hits, visits, counts[context, 1], counts[context, 2], backoff
            )
            likelihood *= chance
            if not balls[symbol]:
                distinct += 1
                likelihood *= alphabet * distinct
            if not counts[stock, 0]:
                balls[symbol] += 1
                total += 1
            counts[stock, 0] += shared if hits else 1
            counts[parent, 0] += shared if hits else 1
            counts[seen, 0] += 1
            counts[context, 0] += 1
            counts[context, 1], counts[context, 2] = constant, shared
            if likelihood < 2.0**-_OVERSHOOT:
                spent, likelihood = spent - log2(likelihood), 1.0
                if spent > limit + _OVERSHOOT:
                    break
        bits[model] = max(bits[model], spent - log2(likelihood))
    return scored
