"""How long a search goes on looking for a better answer than the one that it has."""

import math

from attrs import frozen

from synth.solver.meter import CANDIDATES_PER_STEP

SHARE_OF_TIMEOUT = 0.4
"""The look never takes more."""
LEAST_ROOM = 0.5
"""The bank has tried every cheaper program. Only so far above that can a better one still be."""

_PER_UNIT = 25 * CANDIDATES_PER_STEP
"""For each unit of room, when the examples leave no doubt."""
_FREE_UNITS, _MOST_UNITS = 3, 12
_DOUBTED = 20.0
"""An answer that costs as much as listing the outputs gets this many times the patience."""
_FEW = 1.5
"""So many examples leave full doubt, however long their outputs."""
_SUSPECT = 3
"""And so does a penalty this large."""
_IMPLAUSIBLE = 12
"""One that costs this much more gets its square root again."""
_WITHOUT_LITERALS = 0.25
"""Constants must then be computed, which inflates every score."""
_MORE_PER_UNIT, _MOST_MORE = 0.125, 0.5
"""Shares of what the first answer took, which a user who has waited will hardly notice."""


@frozen
class Patience:
    first: int
    """The effort that the first answer took."""
    support: float
    """About what it would cost to list the outputs."""
    examples: int
    has_literals: bool

    def extra(self, score: float, penalty: float, room: float) -> float:
        """Effort: the more, the more `room` there is below the answer and the less supports it."""
        doubt = min(1, score / self.support)
        if self.has_literals:
            doubt = min(1, max(doubt, _FEW / self.examples) + penalty / _SUSPECT)
            factor = math.pow(_DOUBTED, doubt + (score > self.support + _IMPLAUSIBLE) / 2)
        else:
            factor = math.pow(_DOUBTED, doubt) * _WITHOUT_LITERALS
        own = _PER_UNIT * factor * (_FREE_UNITS + min(room, _MOST_UNITS))
        return own + self.first * min(_MORE_PER_UNIT * room, _MOST_MORE)
