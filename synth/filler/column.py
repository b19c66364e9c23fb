"""Learning one column's program from its typed rows, and running it on the others."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import compress, islice
from typing import NamedTuple

from attrs import evolve, field, frozen

from primitives.values import FAIL
from synth.cost.layouts import spread, varied, widths
from synth.cost.model import MODEL
from synth.enumerator.budget import Budget
from synth.filler.doubts import WEIGHED, Doubts, lone_rows
from synth.filler.layouts import Cells
from synth.filler.running import Runner
from synth.filler.steps import on_its_columns
from synth.lang.types import STRING, arrow
from synth.library import Library, LibraryLike
from synth.program import Program
from synth.solver.confidence import Assessment
from synth.solver.features import JUDGED
from synth.solver.outcome import NotFound
from synth.solver.search import Search
from synth.spec.spec import Example, Spec

__all__ = ["Cells", "Column", "NotFilled", "Typed", "explained", "fill_column"]

_DIGIT = re.compile(r"\d")
_WITNESS_LINE = 9
"""The cost of the lines of `cells` that only bring in witnesses."""


class NotFilled(NotFound):
    def __str__(self) -> str:
        return self.detail


@frozen
class Typed:
    inputs: Cells
    output: str
    number: int

    @property
    def example(self) -> Example:
        return Example(self.inputs, self.output, number=self.number)


@frozen
class Column:
    program: Program
    """A function of Strings, with its confidence."""
    columns: Sequence[int]
    """The positions, within a row, of the cells that the program takes."""
    values: dict[Cells, str]
    """For each unfilled row, except those on which the program fails."""
    confidences: dict[Cells, float]
    """For each of those, the chance that its value is right."""
    doubts: dict[Cells, str | None]
    """What a credible rival gives, or None where the row merely looks unlike the typed ones."""
    odd: Sequence[int]
    """The numbers of the typed rows that needed a case to themselves."""
    readings: dict[Cells, list[str]] = field(factory=dict)
    """For the doubtful rows that were weighed, what less likely rivals give too."""


def fill_column(
    typed: Mapping[Cells, Typed],
    unfilled: Sequence[Cells],
    library: LibraryLike,
    timeout: float,
    effort: int | None = None,
    min_confidence: float | None = None,
) -> Column:
    """A program that gives every typed row, and its results on the others. Raises NotFilled."""
    budget, searched = Budget(timeout), _with_witnesses(library)
    spec = specification(typed, unfilled)
    assessment = _solve(spec, searched, timeout, effort, min_confidence)
    spare, (values, unlike) = budget.remaining(), _run(assessment.leader.program, unfilled, typed)
    # The solver saw a sample of the unfilled rows. Others that it fails on get a second try.
    failed = _sample(_readable([row for row in unfilled if row not in values], typed), JUDGED // 4)
    if fresh := [row for row in failed if row not in spec.unlabelled]:
        with suppress(NotFound):
            wider = evolve(spec, unlabelled=(*fresh, *spec.unlabelled)[:JUDGED])
            second = _solve(wider, searched, spare, effort, min_confidence)
            program = second.leader.program
            if _run(program, fresh, typed).values:
                more = _run(program, unfilled, typed)
                if len(more.values) > len(values):
                    assessment, (values, unlike) = second, more
    whole = assessment.leader.program
    program, columns = on_its_columns(whole, assessment.confidence)
    outputs = {row: each.output for row, each in typed.items()}
    doubting = Doubts(assessment, outputs)
    confidences, doubts = doubting.of(values, unlike)
    readings = {row: doubting.readings(row, values[row]) for row in islice(doubts, WEIGHED)}
    odd = sorted(typed[row].number for row in lone_rows(whole, list(typed)))
    return Column(program, columns, values, confidences, doubts, odd, readings)


def specification(typed: Mapping[Cells, Typed], unfilled: Sequence[Cells]) -> Spec:
    """A column is an ordinary problem, with a sample of its unfilled rows as unlabelled inputs."""
    examples = tuple(each.example for each in typed.values())
    type = arrow(*[STRING] * (len(examples[0].inputs) + 1))
    scanned = spread(unfilled)
    unlabelled = _sample(_readable(scanned, typed) or scanned, JUDGED)
    return Spec(type, examples, unlabelled=tuple(unlabelled))


def _with_witnesses(library: LibraryLike) -> Library:
    cells = Library.of("cells")
    if library is None:
        return cells
    needed = [each for each in cells.components if each.cost >= _WITNESS_LINE or each.cost == 1]
    return Library(needed) | Library.of(library)


def _solve(
    spec: Spec, library: Library, seconds: float, effort: int | None, least: float | None
) -> Assessment:
    if least is None:
        least = min(MODEL.thresholds["column"], MODEL.least_confidence(len(spec.examples)))
    search = Search(spec, library, timeout=seconds, effort=effort, min_confidence=least)
    try:
        search.best()
    except NotFound as failure:
        detail, nearest = explained(failure), failure.nearest
        raise NotFilled(failure.reason, detail, nearest=nearest, misses=failure.misses) from None
    assert search.ranking.best is not None
    return search.assess(search.ranking.best)


def explained(failure: NotFound) -> str:
    """For someone who typed cells. The number of an example is that of its row."""
    if failure.reason == "slip" and failure.nearest:
        [odd] = failure.misses
        implied = failure.nearest.run(*odd.inputs)
        return (
            f"row {odd.number} is at odds with the other typed rows: it has {odd.output!r}, but"
            f" their rule gives {'nothing' if implied is FAIL else repr(implied)}."
            " Correct it, or type another row like it"
        )
    if failure.reason == "coincidence":
        return "no rule was found: the typed cells fit one only by luck. Check them, or type more"
    if failure.reason == "effort":
        return "no rule was found with the effort allowed: allow more, or check the typed cells"
    return "no rule was found that gives all the typed cells: check them, or type more"


class _Results(NamedTuple):
    values: dict[Cells, str]
    """For each row on which the program has one."""
    unlike: list[Cells]
    """Of a table too long to weigh row by row, those that are unlike the typed ones."""


def _run(whole: Program, rows: Sequence[Cells], typed: Mapping[Cells, Typed]) -> _Results:
    program, columns = on_its_columns(whole)
    examples = {tuple(row[at] for at in columns): each.output for row, each in typed.items()}
    cells = [[row[at] for row in rows] for at in columns]
    results, unlike = Runner(program, examples).over(cells, judging=len(rows) > WEIGHED)
    values = {row: value for row, value in zip(rows, results, strict=True) if value is not None}
    return _Results(values, [rows[at] for at in unlike])


def _sample(rows: Sequence[Cells], count: int) -> list[Cells]:
    """As many layouts as there are."""
    return varied(spread(rows), widths, count)


def _readable(rows: Iterable[Cells], typed: Iterable[Cells]) -> list[Cells]:
    """Less rows such as N/A among numbers, which would count against reading a number."""
    numeric = [all(map(_DIGIT.search, cells)) for cells in zip(*typed, strict=True)]
    return [row for row in rows if all(map(_DIGIT.search, compress(row, numeric)))]
