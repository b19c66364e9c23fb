"""When families are scored: within an allowance of effort, the most promising first."""

from heapq import heappop, heappush
from itertools import count
from math import inf

from agent.ucai.family import Family

YOUTH = 80  # cycles, after which an allowance shrinks with the square of the age
GROWTH = 1.2  # of the history, before a deterministic family is scored again
_SAVINGS = 4  # cycles' worth of effort that may be saved up


class Allowance:
    """So much `effort` for each cycle. `left` may be overspent, and later cycles repay it."""

    def __init__(self, effort: int, shrinks: bool = True) -> None:
        self._effort, self._shrinks = effort, shrinks
        self.left = 0.0

    def advance(self, cycle: int) -> None:
        """Add this cycle's effort."""
        share = min(1, YOUTH / cycle) ** 2 if self._shrinks else 1
        self.left = min(self.left + self._effort * share, _SAVINGS * self._effort)

    def refill(self) -> None:
        self.left = _SAVINGS * self._effort


class Agenda:
    """A priority queue of deterministic families, by their lowest bound, with its own allowance."""

    def __init__(self, effort: int) -> None:
        self.allowance = Allowance(effort)
        self._ready: list[tuple[float, int, Family]] = []
        self._resting: list[tuple[float, int, Family]] = []  # by the cycle when each is due
        self._order = count()

    def add(self, family: Family) -> None:
        if family.least < inf:
            heappush(self._ready, (family.least, next(self._order), family))

    def rest(self, family: Family, cycle: int) -> None:
        """Take back a family that is up to date at this cycle, until the history has grown."""
        if family.least < inf:
            heappush(self._resting, (GROWTH * cycle, next(self._order), family))

    def wake(self, cycle: float) -> None:
        """Make ready the families that are due by this cycle."""
        while self._resting and self._resting[0][0] <= cycle:
            self.add(heappop(self._resting)[-1])

    def take(self, limit: float) -> Family | None:
        """The family with the lowest bound, if that is below the limit and effort is left."""
        if self.allowance.left > 0 and self._ready and self._ready[0][0] < limit:
            return heappop(self._ready)[-1]
        return None
