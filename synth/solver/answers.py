"""The stream that `solutions` returns."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import overload

from synth.program import Program


class Answers(Iterator[Program]):
    """An iterator that can also be indexed and sliced, always counting from the first answer."""

    def __init__(self, programs: Iterable[Program]) -> None:
        self._source = iter(programs)
        self._found: list[Program] = []
        self._given = 0

    def __next__(self) -> Program:
        if self._given == len(self._found):
            self._found.append(next(self._source))
        self._given += 1
        return self._found[self._given - 1]

    @overload
    def __getitem__(self, key: int) -> Program: ...
    @overload
    def __getitem__(self, key: slice) -> list[Program]: ...
    def __getitem__(self, key: int | slice) -> Program | list[Program]:
        start, stop = (key.start or 0, key.stop) if isinstance(key, slice) else (key, key + 1)
        backwards = isinstance(key, slice) and (key.step or 1) < 0
        to_the_end = stop is None or min(start, stop) < 0 or backwards
        self._found += islice(self._source, None if to_the_end else max(stop - len(self._found), 0))
        return self._found[key]
