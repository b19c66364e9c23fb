"""The probability that a model gives the history, for thousands of models in one compiled loop.

The plain functions define the predictions, here and in `model`. Every model gives the n-th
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
LEAF = 1 / 2
"""The prior that a context is a leaf of its tree: that the features after it do not matter."""
CONSTANT = 1 / 2
"""The prior that a leaf has one fixed symbol."""
CONCENTRATION = 3.0
"""How many counts the Dirichlet prior of any other leaf is worth."""

SCRAMBLE = 0x2545F4914F6CDD1D  # odd, with no pattern in its bits
_OVERSHOOT = 16  # bits scored past the limit, so that a rising limit does not soon return to it
_TINY = 2.0**-64


def urn(count: float, total: float, prior: float, strength: float = 1.0) -> float:
    """A Pólya urn: the probability of a symbol that has `count` of `total` balls.

    `prior` is its probability in an empty urn, and is worth `strength` balls.
    """
    return (count + strength * prior) / (total + strength)


def weigh(weight: float, first: float, second: float) -> tuple[float, float]:
    """Bayes' rule for two hypotheses, which give a symbol the probabilities `first` and `second`.

    `weight` is that of the first. Returns the symbol's probability, and the weight if it comes.
    """
    total = weight * first + (1 - weight) * second + _TINY
    return total, weight * first / total


def at_leaf(
    hits: float, visits: float, constant: float, overall: float, parent: float
) -> tuple[float, float]:
    """The probability of a symbol that came in `hits` of a leaf's `visits`; then `constant` anew.

    The leaf has one fixed symbol with probability `constant`, and otherwise a distribution. Its
    prior lies halfway between the symbol's `overall` probability and that at the `parent`.
    """
    prior = (overall + parent) / 2
    fixed = hits / visits if visits else prior
    return weigh(constant, fixed, urn(hits, visits, prior, CONCENTRATION))


def scrambled(word: int) -> int:
    """A hash of a word. It is unsigned, because numba leaves signed overflow undefined."""
    return int(np.int64(np.uint64(word) * np.uint64(SCRAMBLE)))


def score(
    bits: NDArray[np.float64],
    priors: NDArray[np.float64],
    limit: float,
    stochastic: bool,
    paths: NDArray[np.int64],
    codes: Codes,
    symbols: NDArray[np.int64],
    alphabet: int,
) -> int:
    """Update in place the `bits` that are below `limit`. Returns the number of cycles scored.

    Model k has `priors[k]` bits before any data. On cycle t its context is `paths[-1, t]` together
    with `codes[k, t]`, and `symbols[t]` follows. A stochastic model also needs the ancestors of
    that context, a row for each from the root on. Contexts and symbols are numbered in order of
    appearance, below 2**14. Scoring stops well past the limit, which leaves a lower bound.
    """
    slots = (4 if stochastic else 2) << len(symbols).bit_length()  # twice what the cycles can fill
    data = bits, priors, float(limit), paths, codes, symbols, alphabet
    table = np.full((slots, 2), -1), np.empty((slots, 2))
    if stochastic:
        return _score_stochastic(*data, *table, *np.empty((2, len(paths) + 1, len(symbols))))
    return _score_deterministic(*data, *table, np.empty(len(symbols)))


def _slot(keys: NDArray[np.int64], counts: NDArray[np.float64], model: int, key: int) -> int:
    """The key's place in a hash table, with zero counts if new. Other models' slots are free."""
    mask = len(keys) - 1
    slot = scrambled(key) >> 40 & mask
    while keys[slot, 0] == model:
        if keys[slot, 1] == key:
            return slot
        slot = slot + 1 & mask
    keys[slot, 0], keys[slot, 1] = model, key
    counts[slot, 0], counts[slot, 1] = 0, CONSTANT
    return slot


@loop
def _score_deterministic(
    bits: NDArray[np.float64],
    priors: NDArray[np.float64],
    limit: float,
    paths: NDArray[np.int64],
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
        spent, likelihood, total, distinct = priors[model], 1.0, 0, 0
        for cycle, symbol in enumerate(symbols):
            scored += 1
            if codes[model, cycle] == FAILURE:
                likelihood *= FAILING
            else:
                slot = _slot(keys, entries, model, paths[-1, cycle] << 32 | codes[model, cycle])
                if entries[slot, 0] == symbol + 1:
                    continue
                if entries[slot, 0]:
                    spent = inf
                    break
                entries[slot, 0] = symbol + 1
            if symbol == distinct:
                balls[symbol], distinct = 0, distinct + 1
                likelihood *= alphabet * distinct
            likelihood *= urn(balls[symbol], total, 1 / alphabet, 1.0)
            balls[symbol] += 1
            total += 1
            if likelihood < 2.0**-_OVERSHOOT:
                spent, likelihood = spent - log2(likelihood), 1.0
                if spent > limit + _OVERSHOOT:
                    break
        bits[model] = max(bits[model], spent - log2(likelihood))
    return scored


def _visit(
    keys: NDArray[np.int64],
    counts: NDArray[np.float64],
    model: int,
    context: int,
    symbol: int,
    overall: float,
    parent: float,
) -> float:
    """Count the symbol at a leaf, and return the probability that it had there."""
    leaf = _slot(keys, counts, model, context << 15)
    seen = _slot(keys, counts, model, context << 15 | symbol + 1)
    chance, counts[leaf, 1] = at_leaf(
        counts[seen, 0], counts[leaf, 0], counts[leaf, 1], overall, parent
    )
    counts[seen, 0] += 1
    counts[leaf, 0] += 1
    return chance


@loop
def _score_stochastic(
    bits: NDArray[np.float64],
    priors: NDArray[np.float64],
    limit: float,
    paths: NDArray[np.int64],
    codes: Codes,
    symbols: NDArray[np.int64],
    alphabet: int,
    keys: NDArray[np.int64],
    counts: NDArray[np.float64],
    chances: NDArray[np.float64],
    leaves: NDArray[np.float64],
) -> int:
    # Every model shares `chances`: overall in row 0, then a row for each ancestor as a leaf.
    distinct = 0
    for cycle, symbol in enumerate(symbols):
        chances[0, cycle] = urn(symbol < distinct, distinct, 1 / alphabet, 1.0)
        distinct += symbol == distinct
    for depth, path in enumerate(paths):
        for cycle, symbol in enumerate(symbols):
            overall, parent = chances[0, cycle], chances[depth, cycle]
            chances[depth + 1, cycle] = _visit(
                keys, counts, len(bits) + depth, path[cycle], symbol, overall, parent
            )
    scored = paths.size
    for model in range(len(bits)):
        if bits[model] >= limit:
            continue
        leaves[:] = LEAF
        spent, likelihood, distinct = priors[model], 1.0, 0
        for cycle, symbol in enumerate(symbols):
            scored += 1
            context = paths[-1, cycle] << 32 | codes[model, cycle]
            overall, parent = chances[0, cycle], chances[-1, cycle]
            chance = _visit(keys, counts, model, context, symbol, overall, parent)
            for depth in range(len(paths) - 1, -1, -1):
                node = paths[depth, cycle]
                chance, leaves[depth, node] = weigh(
                    leaves[depth, node], chances[depth + 1, cycle], chance
                )
            likelihood *= chance
            if symbol == distinct:
                distinct += 1
                likelihood *= alphabet * distinct
            if likelihood < 2.0**-_OVERSHOOT:
                spent, likelihood = spent - log2(likelihood), 1.0
                if spent > limit + _OVERSHOOT:
                    break
        bits[model] = max(bits[model], spent - log2(likelihood))
    return scored
