"""Many tables that differ in one key, with what is known of their weights."""

from math import log2

import numpy as np
from attrs import define
from numpy.typing import NDArray

from agent.ucai.catalogue import Shelf
from agent.ucai.key import Key
from agent.ucai.sift import Values, scratch, sift

_FEW = 32  # more than any search keeps
_OVERHEAD = 2_000  # of a visit to a block, in table rows looked up


@define(eq=False)
class Block:
    """The tables whose keys are `base` and one from `shelf`; without a shelf, `base` alone.

    `bits` holds a lower bound for each, as `sift` defines them, or None while all share `least`.
    """

    base: tuple[Key, ...]
    shelf: Shelf | None
    noisy: bool
    prior: float
    least: float
    bits: NDArray[np.float64] | None = None
    memorises: bool = True
    """The base has the step, and no row has recurred: it predicts nothing, whatever is added."""

    def __len__(self) -> int:
        return 1 if self.shelf is None else len(self.shelf)

    def keys(self, index: int) -> tuple[Key, ...]:
        return self.base if self.shelf is None else (*self.base, self.shelf[index])

    def sift(
        self,
        limit: float,
        rows: NDArray[np.int64],
        values: Values,
        symbols: NDArray[np.int64],
        alphabet: int,
        work: int,
    ) -> int:
        """As the function `sift`, with one row of `values` standing for all if it `memorises`."""
        bits = np.full(len(values), self.least) if self.bits is None else self.bits
        if not self.memorises:
            self.bits = bits
        history = rows, values, symbols, alphabet
        work = sift(bits, self.prior, limit, *history, self.noisy, work, *scratch(symbols))
        self.least = float(bits.min())
        return work - len(bits) // 4 - _OVERHEAD

    def below(self, limit: float) -> list[tuple[float, int]]:
        """The bits and index of its heaviest few tables."""
        if self.bits is None or self.least >= limit:
            return []
        indices = np.flatnonzero(self.bits < limit)
        heaviest = indices[np.argsort(self.bits[indices], kind="stable")[:_FEW]]
        return list(zip(self.bits[heaviest].tolist(), heaviest.tolist(), strict=True))

    def correct(self, index: int, bits: float) -> None:
        """Record a table's bits over the whole history."""
        assert self.bits is not None
        self.bits[index] = bits

    def total(self) -> float:
        """The logarithm of a bound on the weight of all its tables."""
        if self.bits is None:
            return log2(len(self)) - self.least
        return float(np.logaddexp2.reduce(-self.bits))
