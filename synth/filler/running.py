"""Running a learned program on whole columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain

from synth.cost.layouts import form
from synth.filler.blindness import Sight, sight_of
from synth.filler.layouts import Cells
from synth.filler.novelty import unlike_typed
from synth.program import Program

_FEWEST_IN_BULK = 2000
_MOST_ROWS, _MOST_CHARACTERS = 20_000, 2**21
"""At a time."""
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 2**16, 100
_MEASURED = 16
"""The length of a batch is told from one row in so many."""

Columns = Sequence[Sequence[str]]
Outcome = tuple[list[str | None], list[int]]
"""The result on each row, and the rows that look unlike the examples."""


class Runner:
    def __init__(self, program: Program, examples: Mapping[Cells, str]) -> None:
        self._program, self._examples, self._sight = program, examples, sight_of(program.term)
        self._reads_blanks = any(not "".join(row).strip() for row in examples)
        self._gives_blanks = "" in examples.values()

    def __call__(self, row: Cells) -> str | None:
        """None where it fails. A blank row or result is a failure, unless an example has one."""
        if not self._reads_blanks and not "".join(row).strip():
            return None
        result = self._program.attempt(*row)
        return result if isinstance(result, str) and (result or self._gives_blanks) else None

    def results(self, columns: Columns) -> list[str | None]:
        return self.over(columns, judging=False)[0]

    def over(self, columns: Columns, judging: bool = True) -> Outcome:
        results: list[str | None] = []
        unlike: list[int] = []
        for start, batch in _batches(columns, _MOST_ROWS):
            more, doubted = self._batch(batch, judging)
            results += more
            unlike += (start + index for index in doubted)
        return results, unlike

    def _batch(self, columns: Columns, judging: bool) -> Outcome:
        if len(columns[0]) >= _FEWEST_IN_BULK and (judging or self._sight):
            from synth.filler.bulk import ControlCharacter

            with suppress(ControlCharacter):
                return self._in_bulk(columns, judging)
        rows = list(zip(*columns, strict=True))
        results = self._each(rows)
        doubted = {row for row, result in results.items() if judging and self._doubts(row, result)}
        return [results[row] for row in rows], [i for i, row in enumerate(rows) if row in doubted]

    def _in_bulk(self, columns: Columns, judging: bool) -> Outcome:
        """Rows of one layout whose results also have one layout are judged as one."""
        import numpy as np

        from synth.filler.bulk import Layouts, by_layout

        layouts, count = Layouts(columns, self._sight or Sight()), len(columns[0])
        results: list[str | None] = [None] * count
        kinds, rest = np.zeros(count, np.intp), np.arange(count)
        if self._sight is not None:
            results[:], kinds, failed, rest = by_layout(self, layouts)
            for index in failed.tolist():
                results[index] = None
        if indices := rest.tolist():
            rows = list(zip(*([column[i] for i in indices] for column in columns), strict=True))
            others = list(map(self._each(rows).__getitem__, rows))
            for index, result in zip(indices, others, strict=True):
                results[index] = result
            texts = [result or "" for result in others]
            kinds[rest] = -1 - Layouts([texts], Sight(reach=np.inf)).firsts
        if not judging:
            return results, []
        _, firsts, inverse = np.unique(kinds * count + layouts.firsts, True, True)
        doubted = [self._doubts(tuple(c[i] for c in columns), results[i]) for i in firsts.tolist()]
        return results, np.flatnonzero(np.array(doubted)[inverse]).tolist()

    def _each(self, rows: Sequence[Cells]) -> dict[Cells, str | None]:
        distinct = dict.fromkeys(rows)
        are_short = max(map(len, chain.from_iterable(distinct))) <= _LONGEST_REMEMBERED
        run = self._remembering if are_short else self
        return {row: run(row) for row in distinct}

    @cached_property
    def _remembering(self) -> Callable[[Cells], str | None]:
        """Dates and categories recur in every batch."""
        return lru_cache(_MOST_REMEMBERED)(self.__call__)

    def _doubts(self, row: Cells, result: str | None) -> bool:
        return bool(result and self._is_unlike(row, result))

    @cached_property
    def _is_unlike(self) -> Callable[[Cells, str], bool]:
        """No fitted weight excuses a cell that is plainly of another kind."""
        is_doubted = unlike_typed(self._program, self._examples)
        tests = [*map(_is_foreign, zip(*self._examples, strict=True))]
        tests.append(_is_foreign(filter(None, self._examples.values())))
        return lambda row, result: (
            any(test(cell) for test, cell in zip(tests, (*row, result), strict=True))
            or is_doubted(row, result)
        )


def _is_foreign(known: Iterable[str]) -> Callable[[str], bool]:
    """Whether a cell has letters or digits that none of these has, or lacks what all have."""
    signs = [set(form(cell)) for cell in known]
    shared = set.intersection(*signs) if len(signs) > 1 else set()
    absent = set("a9").difference(*signs)
    return lambda cell: not (shared <= (own := set(form(cell))) and absent.isdisjoint(own))


def _batches(columns: Columns, size: int, first: int = 0) -> Iterator[tuple[int, Columns]]:
    """Each with the index of its first row."""
    for start in range(0, len(columns[0]), size):
        batch = [column[start : start + size] for column in columns]
        length = _MEASURED * sum(sum(map(len, column[::_MEASURED])) for column in batch)
        if size > _MEASURED and length > _MOST_CHARACTERS:
            yield from _batches(batch, size // 4, first + start)
        else:
            yield first + start, batch
