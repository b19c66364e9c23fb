"""A family: the models that add one feature of a list to a fixed base, scored together."""

import numpy as np
from numpy.typing import NDArray

from agent.ucai.experience import Experience
from agent.ucai.feature import Feature, Features
from agent.ucai.likelihood import score
from agent.ucai.model import kind_bits

FEW, MANY = 8, 1000  # features
# The unit of effort is one cycle scored by one deterministic model: about 20 nanoseconds.
_CALL_EFFORT, _STOCHASTIC_EFFORT = 6_000, 3
_FIRST_CYCLES = 24  # enough to refute most deterministic models
_BEST = 8


class Family:
    """It holds a lower bound on each model's bits. Bits never fall, so old bounds stay true.

    `least` is the lowest of them, and `scored` the number of cycles that they were last scored on.
    `skipped` lists the places in `features` that make no model with this base.
    """

    def __init__(
        self,
        base: tuple[Feature, ...],
        features: Features,
        stochastic: bool,
        skipped: tuple[int, ...] = (),
    ) -> None:
        self.base, self.features, self.stochastic = base, features, stochastic
        self._base_bits = kind_bits(len(base) + 1, stochastic) + sum(each.bits for each in base)
        self._skipped = list(skipped)
        self._bits: NDArray[np.float64] | None = None  # most families are never scored
        self.least = float(self._bounds().min())
        self.scored = 0

    def readable(self, cycles: int) -> int:
        """How many of these cycles it reads: all, or for a longer list of features at least 7/8.

        Families then stop at the same cycles, and share each call that evaluates their features.
        """
        stride = 1 << max(0, cycles.bit_length() - 4) if len(self.features.bits) > FEW else 1
        return cycles - cycles % stride

    def score(
        self, experience: Experience, symbols: NDArray[np.int64], alphabet: int, limit: float
    ) -> int:
        """Raise the bounds that are below `limit` by reading more cycles. Returns the effort.

        `symbols` numbers the symbols from 0. A large deterministic family reads twice as many
        cycles at each call, so that features are not evaluated long after they are refuted.
        """
        self._bits, cycles = self._bounds(), self.readable(len(symbols))
        if not self.stochastic and len(self._bits) > MANY:
            cycles = min(cycles, max(_FIRST_CYCLES, 2 * self.scored))
        self.scored = cycles
        codes, effort = experience.codes(self.features, np.flatnonzero(self._bits < limit), cycles)
        depths = range(0 if self.stochastic else len(self.base), len(self.base) + 1)
        paths = np.array([experience.numbered_contexts(self.base[:d], cycles) for d in depths])
        data = paths, codes, symbols[:cycles], alphabet
        priors = self._base_bits + self.features.bits
        steps = score(self._bits, priors, limit, self.stochastic, *data)
        self.least = float(self._bits.min())
        steps *= _STOCHASTIC_EFFORT if self.stochastic else 1
        return _CALL_EFFORT + len(priors) + steps + effort

    def best(self, limit: float) -> list[tuple[float, int]]:
        """The bound and the place of its heaviest few models that are below `limit`."""
        if self.least >= limit:
            return []
        bits = self._bounds()
        places = np.flatnonzero(bits < limit)
        places = places[np.argsort(bits[places], kind="stable")[:_BEST]]
        return list(zip(bits[places].tolist(), places.tolist(), strict=True))

    def log_weight(self) -> float:
        """log2 of an upper bound on the total weight of its models."""
        return float(np.logaddexp2.reduce(-self._bounds()))

    def _bounds(self) -> NDArray[np.float64]:
        if self._bits is not None:
            return self._bits
        bits = self._base_bits + self.features.bits
        bits[self._skipped] = np.inf
        return bits
