"""The account of a search's work. Every decision but the timeout rests on it, not on the clock.

A step is one look-up of a goal. What other work spends is an estimate of its time in steps: a
wrong one slows the search, or moves where it stops, but makes no answer wrong.
"""

from collections import Counter

from attrs import define, evolve, field

from synth.enumerator.bank import Bank
from synth.enumerator.budget import Budget, Stopped
from synth.enumerator.level import Level
from synth.lang.types import Type

CANDIDATES_PER_STEP = 200
"""A step of deduction takes about as long as this many candidates take in the bank."""
CELLS_PER_STEP = 10_000


def scanned(effort: float) -> int:
    """How many rows of a bank a rule may scan with this effort."""
    return int(effort * CANDIDATES_PER_STEP)


@define
class Meter:
    budget: Budget
    effort: int | None = None
    candidates: int = 0
    steps: float = 0
    held: Counter[int] = field(factory=Counter)
    """Bytes in the banks and their tables, for each `holder`, which lets go of its own at once."""
    holder: int = 0

    @property
    def tried(self) -> int:
        return self.candidates + int(self.steps * CANDIDATES_PER_STEP)

    def spend(self, steps: float = 1) -> None:
        self.steps += steps
        self.budget.check_time()
        if self.effort is not None and self.tried >= self.effort:
            raise Stopped("effort")

    def sweep(self, cells: float, steps: float = 1) -> None:
        """Some calls of numpy, worth `steps` however small, that pass over `cells` numbers."""
        self.spend(steps + cells / CELLS_PER_STEP)

    def hold(self, size: int) -> None:
        self.held[self.holder] += size
        self.budget.check_memory(self.held.total())

    def fill(self, bank: Bank, type: Type, cost: int, allowance: int) -> Level | None:
        """The level, if `allowance` candidates suffice to finish it. The work is kept if not."""
        self.spend(0)
        if self.effort is not None:
            allowance = min(allowance, self.effort - self.tried)
        before, size = bank.tried, bank.memo.size
        bank.budget = evolve(self.budget, effort=before + allowance)
        try:
            return bank.level(type, cost)
        except Stopped as stop:
            if stop.reason != "effort":
                raise
            return None
        finally:
            self.candidates += bank.tried - before
            self.held[self.holder] += bank.memo.size - size
