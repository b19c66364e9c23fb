"""The search for heavy tables: lazy, incremental, and as deep as the history demands.

A table's weight only falls as the history grows. So it is looked at again only when its last
known weight could compete with the leader's, and a shelf is enumerated only when its prior could.
"""

from heapq import heappop, heappush
from itertools import combinations, count
from math import expm1, inf, log1p, log2, prod
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from agent.ucai.block import Block
from agent.ucai.catalogue import Catalogue, Shelf
from agent.ucai.evidence import Evidence
from agent.ucai.key import Key
from agent.ucai.memory import variable
from agent.ucai.sift import MAX_CYCLES
from agent.ucai.table import SETS, bits_of, prior

MAX_PRIOR_BITS = 36  # lighter tables are never looked at
LAST_SHELF = 7_000  # keys; shelves grow about sixfold, so the next would be too slow to sift
MAX_COST = 40
_STEP = variable("step")
_NO_KEY = np.zeros((1, MAX_CYCLES), np.uint32)


class Sieve:
    """Its blocks hold every set of the catalogue's roots, with at most one other key.

    Blocks built on a skill repeat some of those tables, so they are left out of `total`.
    """

    def __init__(self, catalogue: Catalogue, evidence: Evidence, alphabet: int) -> None:
        self._catalogue = catalogue
        self._evidence = evidence
        self._alphabet = alphabet
        self._bases: dict[tuple[Key, ...], list[Block]] = {}
        self._shelves: list[Shelf] = []
        self._queue: list[tuple[float, int, Block]] = []
        self._order = count()
        self._steps = catalogue.root_cost
        roots = catalogue.roots
        self._sets = [keys for size in range(len(roots) + 1) for keys in combinations(roots, size)]
        for keys in self._sets:
            self.build_on(keys)

    def build_on(self, base: tuple[Key, ...]) -> None:
        if base not in self._bases:
            self._bases[base] = []
            for shelf in (None, *self._shelves):
                self._open(base, shelf)

    def search(
        self, symbols: NDArray[np.int64], limit: float, margin: float, work: int
    ) -> tuple[list[tuple[float, Block, int]], bool]:
        """The tables within `margin` bits of the best and below `limit`, the heaviest first,
        and whether the `work` was enough to find them all.
        """
        deepened = self._deepen(limit)
        sifted, waiting = [], []
        while work > 0 and self._queue and self._queue[0][0] < limit:
            block = heappop(self._queue)[-1]
            rows = self._rows(block)
            shelf = None if block.memorises else block.shelf
            values = _NO_KEY if shelf is None else self._evidence.values(shelf)
            if values is None:
                waiting.append(block)
                continue
            work = block.sift(limit, rows, values, symbols, self._alphabet, work)
            is_exact = work > 0 and len(self._evidence) <= MAX_CYCLES  # or else only a bound
            if is_exact and not block.memorises:
                limit = min(limit, block.least + margin)
            sifted.append(block)
        for block in sifted + waiting:
            heappush(self._queue, (block.least, next(self._order), block))
        found = [(bits, block, index) for block in sifted for bits, index in block.below(limit)]
        return sorted(found, key=itemgetter(0)), work > 0 and not (deepened or waiting)

    def plainest(self, symbols: NDArray[np.int64], limit: float) -> tuple[Key, ...] | None:
        """The keys of the heaviest table below `limit` that has only roots, and is not noisy."""
        best = None
        for base in self._sets:
            block = self._bases[base][0]
            if block.least < limit:
                rows = self._rows(block)
                block.sift(limit, rows, _NO_KEY, symbols, self._alphabet, len(symbols))
                if block.least < limit and not block.memorises:
                    best, limit = base, block.least
        return best

    def unreached(self) -> float:
        """A bound on the prior weight of the tables that are in no block."""
        single = sum(len(shelf) * float(shelf.weight) for shelf in self._shelves)
        every = sum(len(shelf) * log1p(shelf.weight) for shelf in self._shelves)
        every += self._catalogue.weight_beyond(self._depth)
        roots = prod(1 + key.weight for key in self._catalogue.roots)
        return float(SETS * roots) * max(0, expm1(every) - single)

    def total(self) -> float:
        """The logarithm of a bound on the weight of every table, enumerated or not."""
        parts = [block.total() for base in self._sets for block in self._bases[base]]
        unreached = self.unreached()
        return float(np.logaddexp2.reduce([*parts, log2(unreached) if unreached else -inf]))

    @property
    def _depth(self) -> int:
        return self._shelves[-1].cost if self._shelves else self._catalogue.root_cost

    def _rows(self, block: Block) -> NDArray[np.int64]:
        rows = self._evidence.rows(block.base)
        block.memorises = rows[-1] == len(rows) - 1 and any(key.term == _STEP for key in block.base)
        return rows

    def _deepen(self, limit: float) -> bool:
        """Take a step towards the next shelf, if its keys could compete and could be afforded."""
        if self._depth >= MAX_COST or not self._catalogue.weight_beyond(self._depth):
            return False
        if self._shelves:
            last = self._shelves[-1]
            if bits_of(SETS * last.weight) + 1 >= limit or len(last) > LAST_SHELF:
                return False
        self._steps += 1
        shelf = self._catalogue.shelf(self._depth + 1, self._steps)
        if shelf is not None:
            self._shelves.append(shelf)
            for base in self._bases:
                self._open(base, shelf)
        return True

    def _open(self, base: tuple[Key, ...], shelf: Shelf | None) -> None:
        if shelf is not None and not len(shelf):
            return
        for noisy in (False, True):
            bits = bits_of(prior(base, noisy) * (1 if shelf is None else shelf.weight))
            self._bases[base].append(block := Block(base, shelf, noisy, bits, bits))
            if shelf is None or bits <= MAX_PRIOR_BITS:
                heappush(self._queue, (bits, next(self._order), block))
