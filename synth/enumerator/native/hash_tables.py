"""Finding repeats among many words at once."""

import numpy as np

from synth.enumerator.native.layout import TableJob
from synth.enumerator.native.machine import run
from synth.enumerator.native.memory import Words, address_of


class FingerprintSet:
    """Open addressing, at most half full. Zero marks an empty slot, and is never a member."""

    def __init__(self) -> None:
        self._count = 0
        self._slots = np.zeros(64, np.int64)

    @property
    def nbytes(self) -> int:
        return self._slots.nbytes

    def admit(self, fingerprints: Words, nodes: Words | None = None) -> int:
        """Add them. Move the new ones to the front, and their nodes too, and count them."""
        needed = 2 * (self._count + len(fingerprints))
        if needed > len(self._slots):
            larger = np.zeros(2 ** needed.bit_length(), np.int64)
            if self._count:
                _admit(larger, self._slots[self._slots != 0], None)
            self._slots = larger
        found = _admit(self._slots, fingerprints, nodes)
        self._count += found
        return found


def _admit(slots: Words, keys: Words, nodes: Words | None) -> int:
    job = TableJob.new(
        table=address_of(slots), mask=len(slots) - 1, keys=address_of(keys), length=len(keys)
    )
    if nodes is not None:
        job.nodes, job.width = address_of(nodes), nodes.shape[1]
    run("admit", job)
    return job.found


def number(words: Words) -> Words:
    """Number the distinct words, in place and in order. Gives the place of the first of each."""
    table, firsts = np.zeros(4 << len(words).bit_length(), np.int64), np.empty_like(words)
    job = TableJob.new(
        table=address_of(table),
        mask=len(table) // 2 - 1,
        keys=address_of(words),
        length=len(words),
        firsts=address_of(firsts),
    )
    run("number", job)
    return firsts[: job.found]
