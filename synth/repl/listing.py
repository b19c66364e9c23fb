"""The numbered programs that a query has given so far."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from synth.errors import InputError
from synth.program import Program


class Listing:
    def __init__(self, source: Callable[[], Iterable[Program]], page: int) -> None:
        self.page = page
        self.programs: list[Program] = []
        self._source = source
        self._rest: Iterator[Program] | None = None

    def more(self, count: int) -> Iterator[Program]:
        """Up to `count` programs that have not been listed."""
        # An interrupted iterator is spent, so it is kept only when the page is complete.
        rest, self._rest = self._rest or self._unlisted(), None
        wanted = len(self.programs) + count
        for program in islice(rest, count):
            self.programs.append(program)
            yield program
        if len(self.programs) == wanted:
            self._rest = rest

    def pick(self, number: int) -> Program:
        if not self.programs:
            raise InputError("there is no program yet: type a predicate, a type or an expression")
        if number > len(self.programs):
            raise InputError(f"there is no program {number}: the last is {len(self.programs)}")
        return self.programs[number - 1]

    def _unlisted(self) -> Iterator[Program]:
        listed = set(self.programs)
        return (program for program in self._source() if program not in listed)
