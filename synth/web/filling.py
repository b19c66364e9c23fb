"""Filling a column of the page's table: by `synth.fill`, or by `synth.solve` if cells are lists."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import evolve, field, frozen

from primitives.values import FAIL
from synth.cost.model import MODEL
from synth.errors import InputError
from synth.filler.grid import Learner, fill_grid
from synth.filler.kinds import EMPTY, TEXT
from synth.filler.rule import Filled, Rule
from synth.filler.source import Source
from synth.filler.tables import TableSource, fill_table
from synth.formats.apostrophes import guarded
from synth.library import Library
from synth.program import Program
from synth.solver.api import search_for
from synth.solver.confidence import agreement
from synth.solver.outcome import NotFound
from synth.spec.spec import Inputs, Spec
from synth.spec.specify import specify
from synth.web import grid
from synth.web.files import rule_in, source_of, table_of
from synth.web.grid import Rows, Unexplained
from synth.web.jobs import Event, Search

_UNLABELLED = 20
"""Unfilled rows that guide the search for further answers."""
_COMPARED_ROWS = 3000
"""Of a table of values, on which rival programs are run."""


@frozen
class Outcome:
    """Rows and columns are named by their index."""

    program: Program
    spec: Spec
    columns: Mapping[int, str]
    """Those that the program takes, in order, with their titles."""
    unfilled: dict[int, Inputs]
    """The program's arguments on each row that was to be filled."""
    values: dict[int, str]
    write: Callable[[Any], str]
    """From a value of the program's to a cell."""
    doubtful: dict[int, list[str]] = field(factory=dict)
    """The least sure first, with what other credible rules give there, if any does."""
    odd: Sequence[int] = ()
    """Typed rows that needed a case to themselves, or that a saved rule would fill otherwise."""
    skipped: Sequence[int] = ()
    rule: Rule | None = None
    readings: Mapping[int, Sequence[str]] = field(factory=dict)
    """For doubtful rows, what less likely rules give too."""


@frozen
class Filler:
    learner: Learner
    library: Library
    """For a table of values, as is `memory`."""
    memory: int

    def fill(self, job: Search) -> tuple[Outcome, Event]:
        """The event tells the page what to show."""
        header, rows, target = table_of(job)
        typed, exceptions = [row[target] for row in rows], {*job.exceptions} & {*range(len(rows))}
        for index in exceptions:
            rows[index][target] = ""
        if not job.rule and not any(row[target].strip() for row in rows):
            raise InputError(f"type {header[target]!r} for at least one row")
        outcome = self._outcome(job, source_of(job.file, header, rows), rows, target)
        for index in exceptions:
            for cells in outcome.unfilled, outcome.values, outcome.doubtful:
                cells.pop(index, None)
        return outcome, _event(outcome, typed)

    def _outcome(self, job: Search, source: Source, rows: Rows, target: int) -> Outcome:
        may_hold_values = not job.file and not job.rule
        if may_hold_values and grid.holds_structures(rows):
            return self._solved(source, rows, target)
        try:
            return _of_rule(source, self._filled(source, target, job.rule))
        except NotFound as error:
            # What a near fit misses is not to blame, unless it is a lone slip.
            blamed = error.misses if error.reason == "slip" or not error.nearest else ()
            if may_hold_values and not blamed and grid.holds_whole_numbers(rows):
                with suppress(InputError, NotFound):  # search on Ints reaches further than on text
                    return self._solved(source, rows, target)
            cells = [(source.numbers.index(each.number), target) for each in blamed]
            raise Unexplained(error.reason, str(error), *cells) from None

    def _filled(self, source: Source, target: int, saved: str | None) -> Filled:
        title, rule = source.names[target], None
        if saved:
            rule = evolve(rule_in(saved, "the rule", self.learner.library), column=title, kind=TEXT)
        if isinstance(source, TableSource):
            return fill_table(source, [rule or title], self.learner)[0]
        return rule.fill(source) if rule else fill_grid(source, target, self.learner)

    def _solved(self, source: Source, rows: Rows, target: int) -> Outcome:
        spec, unfilled = grid.read_grid(rows, target, self.library)
        search = search_for(spec, None, self.library, self.learner.timeout, memory=self.memory)
        try:
            program = search.best()
        except NotFound as error:
            raise grid.unexplained(error, rows, target) from None
        assert search.ranking.best
        rivals = search.assess(search.ranking.best).rivals
        results = {row: program.attempt(*inputs) for row, inputs in unfilled.items()}
        values = {row: grid.write_cell(each) for row, each in results.items() if each is not FAIL}
        doubtful = {}
        for row in islice(values, _COMPARED_ROWS):
            readings = ((spec.answer(each).attempt(*unfilled[row]), odds) for each, odds in rivals)
            votes = [(grid.write_cell(each), odds) for each, odds in readings if each is not FAIL]
            if agreement(values[row], votes) < MODEL.thresholds["row"]:
                doubtful[row] = [next(other for other, _ in votes if other != values[row])]
        columns = {at: source.names[at] for at in grid.input_columns(rows, target)}
        return Outcome(program, spec, columns, unfilled, values, grid.write_cell, doubtful)


def _of_rule(source: Source, result: Filled) -> Outcome:
    rule = result.rule
    columns = {source.position(name): str(name) for name in rule.columns}
    cells = list(zip(*map(source.texts, columns), strict=True))
    failed = [row for row in result.failed if "".join(cells[row]).strip()]
    examples = [(*inputs, output) for inputs, output in rule.examples.items()]
    unlabelled = [cells[row] for row in result.filled[:_UNLABELLED]]
    doubts = sorted(result.doubtful.items(), key=lambda pair: result.confidences.get(pair[0], 0))
    return Outcome(
        rule.program,
        specify(examples, rule.program.type, unlabelled=unlabelled),
        columns,
        {row: cells[row] for row in sorted([*result.filled, *failed])},
        {row: result.values[row] or "" for row in result.filled},
        str,
        {row: [other] if other else [] for row, other in doubts},
        result.odd,
        list(result.skipped),
        rule,
        result.readings,
    )


def _event(outcome: Outcome, typed: Sequence[str]) -> Event:
    """`copied` holds the cells that go to the clipboard otherwise than they show."""
    column = (outcome.values.get(index, cell) for index, cell in enumerate(typed))
    copies = ((cell, "" if cell.strip() == EMPTY else guarded(cell)) for cell in column)
    return {
        "event": "filled",
        "columns": list(outcome.columns),
        "values": outcome.values,
        "doubtful": outcome.doubtful,
        "failed": [row for row in outcome.unfilled if row not in outcome.values],
        "odd": outcome.odd,
        "skipped": outcome.skipped,
        "copied": {row: copy for row, (cell, copy) in enumerate(copies) if copy != cell},
        "rule": outcome.rule and outcome.rule.dumps(),
    }
