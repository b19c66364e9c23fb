"""What is believed about one half of the percept: the observation, or the reward."""

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, partial
from math import factorial, floor, inf

import numpy as np

from agent.ucai.catalogue import Catalogue
from agent.ucai.evidence import Evidence
from agent.ucai.key import Key
from agent.ucai.memory import variable
from agent.ucai.sieve import Sieve
from agent.ucai.sift import MAX_CYCLES
from agent.ucai.table import Table, bits_of

MARGIN = 4.0  # bits behind the leader within which tables are sought
WIDTH = 8  # tables kept in hand
DOUBT = 14.0  # bits by which the best of many thousand keys can lead by luck
WORK = 1_200_000  # table rows looked up in one search
FULL_SEARCHES = 100  # a world that needs more is beyond the models, so later ones get less work
_LEAST_WORK = WORK // 20
_PRESENT = variable("action"), variable("o1")
_PLANNED = 3  # each further table multiplies the nodes of a plan
_NEAR = 1 / 4  # of the leader's weight, to be planned with
_SAY = 1 / 8  # of the leader's weight: it settles ties, and overrules nothing


class Mixture:
    """`tables` are the heaviest known, in order. The sieve keeps track of all the others."""

    def __init__(self, catalogue: Catalogue, evidence: Evidence, alphabet: int) -> None:
        self.symbols: list[int] = []
        self._fallback = self._rival = Table((), True, alphabet)
        present = (key for key in catalogue.roots if key.term in _PRESENT)
        self._markov = Table(tuple(present), True, alphabet)
        self.tables = [self._fallback]
        self._adopted: deque[Table] = deque(maxlen=4)
        # Tables come and go among the leaders, and a new one has the whole history to read.
        self._recent = lru_cache(64)(partial(Table, alphabet=alphabet))
        self._sieve = Sieve(catalogue, evidence, alphabet)
        self._evidence = evidence
        self._alphabet = alphabet
        self._distinct: dict[int, int] = {}
        self._numbers: list[int] = []
        self._searched = -inf
        self._searches = 0

    @property
    def leader(self) -> Table:
        return self.tables[0]

    def observe(self, symbol: int) -> None:
        """Filter by the symbol that followed the latest situation, and search if that hurt."""
        self.symbols.append(symbol)
        self._numbers.append(self._distinct.setdefault(symbol, len(self._distinct)))
        self._rank([])
        if self._limit(MARGIN) > self._searched or self._rival.refuted:
            self._searches += 1
            work = max(_LEAST_WORK, int(WORK * min(1, (FULL_SEARCHES / self._searches) ** 2)))
            # Each table found has the whole history to read, so a long, vain search grows rarer.
            if (
                work > _LEAST_WORK
                or self._searches % (1 + len(self.symbols) // MAX_CYCLES) ** 2 == 0
            ):
                self.search(work=work)

    def search(self, margin: float = MARGIN, width: int = WIDTH, work: int = WORK) -> None:
        """Look for the `width` heaviest tables within `margin` bits of the best."""
        if not self.symbols:
            return
        numbers = np.array(self._numbers[: self._evidence.sifted], np.int64)
        found, finished = self._sieve.search(numbers, self._limit(margin), margin, work)
        found = found[: width if work > _LEAST_WORK else 1]
        tables = [self._table(block.keys(index), block.noisy) for _, block, index in found]
        plainest = self._sieve.plainest(numbers, self._limit(DOUBT))
        self._rival = self._fallback if plainest is None else self._table(plainest, noisy=False)
        self._rank(tables, width)
        for (bits, block, index), table in zip(found, tables, strict=True):
            actual = table.bits - bits_of(self._common())
            if actual > bits + 1e-6:  # the sieve's figure was only a bound
                block.correct(index, actual)
                finished = False
        self._searched = self._limit(MARGIN) if finished else -inf

    def adopt(self, keys: tuple[Key, ...]) -> None:
        """Keep an eye on a table that the sieve would not find."""
        self._adopted.append(Table(keys, False, self._alphabet))
        self._rank([])

    def build_on(self, bases: Iterable[tuple[Key, ...]]) -> None:
        for base in bases:
            self._sieve.build_on(base)
        self._searched = -inf

    def shares(self) -> list[tuple[float, Table]]:
        """Each of `tables`, with its part of their weight."""
        weights = [2 ** (self.leader.bits - table.bits) for table in self.tables]
        return [(w / sum(weights), table) for w, table in zip(weights, self.tables, strict=True)]

    def leading(self) -> tuple[tuple[float, Table], ...]:
        """The few tables worth planning with.

        A clever table can fit by luck, and then steer the agent away from all that would refute
        it. So the best table of plain variables keeps a say until it is DOUBT bits behind.
        A noisy leader has only correlations, and may miss what an action does. So the table of
        the action and the last observation then has a say too.
        """
        shares, rival = self.shares(), self._rival
        top = shares[0][0]
        heavy = {table: share for share, table in shares[:_PLANNED] if share >= top * _NEAR}
        if not rival.noisy and rival.bits < self.leader.bits + DOUBT:
            heavy.setdefault(rival, top * _SAY)
        if self.leader.noisy:
            heavy.setdefault(self._markov, top * _SAY)
        return tuple((share, table) for table, share in heavy.items())

    def exact(self) -> tuple[Table, ...]:
        """The tables whose weights and predictions are both exactly known."""
        plain = (table for table in self.tables if not table.noisy)
        return tuple(table for table in plain if all(key.enumerated for key in table.keys))

    def doubt(self) -> float:
        """About what share of the weight is unenumerated; all, if no table is exact."""
        common = bits_of(self._common())
        known = sum(2 ** (common - table.bits) for table in self.exact())
        rest = self._sieve.unreached()
        return rest / (known + rest) if known else 1.0

    def total(self) -> Fraction:
        """A bound on the weight of all the models that are consistent with the history."""
        exponent = self._sieve.total()
        rounded_up = Fraction(2 ** (exponent % 1)) * (1 + Fraction(1, 10**9))
        return rounded_up * Fraction(2) ** floor(exponent) * self._common()

    def _table(self, keys: tuple[Key, ...], noisy: bool) -> Table:
        for table in self._known():
            if (set(table.keys), table.noisy) == (set(keys), noisy):
                return table
        return self._recent(keys, noisy)

    def _known(self) -> list[Table]:
        return [*self.tables, *self._adopted, self._rival, self._markov, self._fallback]

    def _rank(self, found: list[Table], width: int = WIDTH) -> None:
        for table in (tables := self._known() + found):
            table.catch_up(self._evidence, self.symbols)
        alive = {(frozenset(t.keys), t.noisy): t for t in reversed(tables) if not t.refuted}
        self.tables = sorted(alive.values(), key=lambda table: table.bits)[:width]

    def _common(self) -> Fraction:
        """The most that any table keeps of its weight after the symbols' first appearances."""
        return Fraction(1, self._alphabet ** len(self._distinct) * factorial(len(self._distinct)))

    def _limit(self, margin: float) -> float:
        return self.leader.bits - bits_of(self._common()) + margin
