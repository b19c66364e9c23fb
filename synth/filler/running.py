"""Running a learned program on whole columns."""

from collections.abc import Mapping, Sequence

from synth.filler.layouts import Cells
from synth.filler.novelty import unlike_typed
from synth.program import Program

_FEWEST_IN_BULK = 1000
_BATCH = 2**18


class Runner:
    def __init__(self, program: Program, examples: Mapping[Cells, str]) -> None:
        self._program = program
        self._is_unlike = unlike_typed(program, examples)
        self._reads_blanks = any(not "".join(row).strip() for row in examples)
        self._gives_blanks = "" in examples.values()

    def __call__(self, row: Cells) -> str | None:
        """None where it fails. A blank row or result is a failure, unless an example has one."""
        if not self._reads_blanks and not "".join(row).strip():
            return None
        result = self._program.attempt(*row)
        return result if isinstance(result, str) and (result or self._gives_blanks) else None

    def over(
        self, columns: Sequence[Sequence[str]], count: int
    ) -> tuple[list[str | None], list[int]]:
        """The result on each of `count` rows, and the rows that look unlike the examples."""
        results: list[str | None] = []
        unlike: list[int] = []
        for start in range(0, count, _BATCH):
            batch = [column[start : start + _BATCH] for column in columns]
            run = self._in_bulk if count >= _FEWEST_IN_BULK and columns else self._one_by_one
            more, doubted = run(batch, min(_BATCH, count - start))
            results += more
            unlike += (start + index for index in doubted)
        return results, unlike

    def _one_by_one(
        self, columns: Sequence[Sequence[str]], count: int
    ) -> tuple[list[str | None], list[int]]:
        rows: list[Cells] = list(zip(*columns, strict=True)) if columns else [()] * count
        results = {row: self(row) for row in dict.fromkeys(rows)}
        doubted = {row for row, result in results.items() if self._doubts(row, result)}
        return [results[row] for row in rows], [i for i, row in enumerate(rows) if row in doubted]

    def _in_bulk(
        self, columns: Sequence[Sequence[str]], count: int
    ) -> tuple[list[str | None], list[int]]:
        """One row of each layout is compared with the examples, for all of that layout."""
        import numpy as np

        from synth.filler.bulk import by_layout

        results, waiting = np.full(count, None), np.ones(count, bool)
        unlike: list[int] = []
        for members, values in by_layout(self._program.term, self, columns):
            results[members], waiting[members] = values and np.array(values, object), False
            if values and self._doubts(tuple(each[members[0]] for each in columns), values[0]):
                unlike += members.tolist()
        rest = np.flatnonzero(waiting).tolist()
        others, doubted = self._one_by_one([[each[i] for i in rest] for each in columns], len(rest))
        results[waiting] = np.array(others, object)
        return results.tolist(), unlike + [rest[index] for index in doubted]

    def _doubts(self, row: Cells, result: str | None) -> bool:
        return bool(result and self._is_unlike(row, result))
