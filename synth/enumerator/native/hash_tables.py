"""Finding repeats among many words at once."""

import numpy as np

from synth.enumerator.native.layout import TableJob
from synth.enumerator.native.machine import run
from synth.enumerator.native.memory import Words, address_of
from synth.enumerator.native.structs import Array

_LEAST_SLOTS = 256


class FingerprintSet:
    """Open addressing, at most half full. Zero marks an empty slot, and is never a member."""

    def __init__(self) -> None:
        self._count = 0
        self._slots = np.zeros(_LEAST_SLOTS, np.int64)

    @property
    def nbytes(self) -> int:
        return self._slots.nbytes

    def add(self, fingerprints: Words) -> None:
        job = TableJob.new(keys=address_of(fingerprints), length=len(fingerprints))
        self.extend("admit", job, len(fingerprints))

    def extend(self, kernel: str, job: TableJob, most: int) -> int:
        """Run a kernel that adds at most so many members, and give the number that it `found`."""
        if (needed := 2 * (self._count + most)) > len(self._slots):
            smaller, self._slots = self._slots, np.zeros(2 ** needed.bit_length(), np.int64)
            if self._count:
                self._count = 0
                self.add(smaller[smaller != 0])
        job.table, job.mask = Array(address_of(self._slots)), len(self._slots) - 1
        run(kernel, job)
        self._count += (found := job.found)
        return found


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
