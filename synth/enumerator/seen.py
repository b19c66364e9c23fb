"""The set of behaviours met so far, as fingerprints."""

from collections.abc import Sequence

import numpy as np

from synth.enumerator.native import layout as at
from synth.enumerator.native.machine import run
from synth.enumerator.native.memory import Words, address_of


class Seen:
    """Open addressing, at most half full. Zero marks an empty slot."""

    def __init__(self) -> None:
        self.count = 0
        self.cost = 0
        """Its owner has added the narrower tables' rows up to this cost."""
        self._slots = np.zeros(64, np.int64)

    @property
    def size(self) -> int:
        return self._slots.nbytes

    def add(self, prints: Sequence[Words]) -> None:
        if prints:
            joined = np.concatenate(prints)
            self.admit(np.empty((len(joined), 0), np.int64), joined)

    def admit(self, nodes: Words, prints: Words) -> int:
        """Move the rows with new fingerprints to the front of both arrays, and count them."""
        needed = 2 * (self.count + len(prints))
        if needed > len(self._slots):
            known = self._slots[self._slots != 0]
            larger = np.zeros(2 ** needed.bit_length(), np.int64)
            _admit(larger, np.empty((len(known), 0), np.int64), known)
            self._slots = larger
        kept = _admit(self._slots, nodes, prints)
        self.count += kept
        return kept


def number(words: Words) -> Words:
    """Number the distinct words, in place and in order. Gives the place of the first of each."""
    table, firsts = np.zeros(4 << len(words).bit_length(), np.int64), np.empty_like(words)
    fields = {
        at.TABLE: address_of(table),
        at.TABLE_MASK: len(table) // 2 - 1,
        at.NODES: address_of(firsts),
        at.OUT: address_of(words),
        at.CANDIDATES: len(words),
    }
    return firsts[: run("number", 1, fields)[at.CANDIDATES]]


def _admit(slots: Words, nodes: Words, prints: Words) -> int:
    if not len(prints):
        return 0
    fields = {
        at.TABLE: address_of(slots),
        at.TABLE_MASK: len(slots) - 1,
        at.NODES: address_of(nodes),
        at.WIDTH: nodes.shape[1],
        at.OUT: address_of(prints),
        at.CANDIDATES: len(prints),
    }
    return run("admit", 1, fields)[at.CANDIDATES]
