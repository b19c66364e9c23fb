"""Filling one column of a table: learn from the typed rows, then run on the others."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from attrs import evolve, frozen

from synth.cost.model import MODEL
from synth.enumerator.budget import Budget
from synth.errors import InputError
from synth.filler.column import Cells, Column, NotFilled, Typed, fill_column
from synth.filler.compose import unindenting
from synth.filler.kinds import EMPTY, examples_of, kind_of
from synth.filler.lookups import fill_by_lookup
from synth.filler.rule import Filled, Rule, placed
from synth.filler.source import Source
from synth.filler.steps import choosers
from synth.formats.margins import is_missing
from synth.library import LibraryLike
from synth.ranges import positive, probability
from synth.solver.outcome import NotFound, Reason

_BARE = "is typed, but is blank elsewhere"


@frozen
class Learner:
    """The settings of the search."""

    timeout: float = 5
    library: LibraryLike = None
    lookup: Source | None = None
    """A second table, in which the rule looks something up."""
    effort: int | None = None
    min_confidence: float | None = None

    def __attrs_post_init__(self) -> None:
        positive(self.timeout, name="timeout")
        if self.effort is not None:
            positive(self.effort, name="effort")
        if self.min_confidence is not None:
            probability(self.min_confidence, name="min_confidence")

    def learn(self, typed: Mapping[Cells, Typed], unfilled: Sequence[Cells]) -> Column:
        budget = Budget(self.timeout)

        def attempt(typed: Mapping[Cells, Typed], unfilled: Sequence[Cells]) -> Column:
            """A lookup takes several, so each leaves time for the next."""
            seconds = self.timeout if self.lookup is None else budget.remaining() / 2
            return fill_column(
                typed, unfilled, self.library, seconds, self.effort, self.min_confidence
            )

        try:
            if self.lookup is not None:
                return fill_by_lookup(self.lookup, attempt, typed, unfilled)
            column = attempt(typed, unfilled)
        except NotFound as error:
            if error.reason not in ("contradiction", "slip"):
                _refuse_a_missing_cell(error.reason, typed, range(len(next(iter(typed)))))
            raise
        # A doubtful rule that reads a missing number as it does the others fits that row by luck.
        is_doubtful = (column.program.confidence or 0) < MODEL.thresholds["plain"]
        if is_doubtful and self.min_confidence is None and not choosers(column.program):
            numeric = [at for at in column.columns if _have_digits(row[at] for row in typed)]
            _refuse_a_missing_cell("coincidence", typed, numeric)
        return column


def fill_grid(
    source: Source, target: int, learner: Learner, hidden: Collection[int] = ()
) -> Filled:
    """The rule reads no `hidden` column. The result has no `rows`."""
    name, others = source.names[target], [at for at in source.inputs(target) if at not in hidden]
    if not others:
        raise InputError(f"there is no column but {name!r} to fill it from")
    inputs: list[Cells] = list(zip(*map(source.texts, others), strict=True))
    values, outputs, skipped = source.values(target), source.texts(target), source.skipped(target)
    given = [i for i, output in enumerate(outputs) if output.strip() and i not in skipped]
    if not given:
        raise InputError(f"{name!r} is empty: type its first few cells")
    skipped = skipped | {i: _BARE for i in given if not "".join(inputs[i]).strip()}
    kind = kind_of(values[index] for index in given if outputs[index].strip() != EMPTY)
    examples = zip(given, examples_of([values[index] for index in given], kind), strict=True)
    typed = _typed([Typed(inputs[i], output, source.numbers[i]) for i, output in examples])
    empty = [
        i
        for i, output in enumerate(outputs)
        if not output.strip() and i not in skipped and "".join(inputs[i]).strip()
    ]
    unfilled = list(dict.fromkeys(inputs[index] for index in empty))
    column = learner.learn(typed, unfilled)
    positions = [others[at] for at in column.columns]

    def taken(row: Cells) -> Cells:
        return tuple([row[at] for at in column.columns])

    shown = {taken(row): each.output for row, each in typed.items()}
    rule = Rule(
        unindenting(column.program, [at in source.indented() for at in positions], shown),
        [source.names[at] for at in positions],
        name,
        shown,
        kind,
        [source.reference(at) for at in positions],
        list(map(taken, column.values)),
    )
    doubts = {i: column.doubts[inputs[i]] for i in empty if inputs[i] in column.doubts}
    result = placed(rule, source, list(map(column.values.get, inputs)), doubts, skipped)
    return evolve(
        result,
        failed=[index for index in result.failed if "".join(inputs[index]).strip()],
        confidences={index: column.confidences[inputs[index]] for index in result.filled},
        readings={i: column.readings[inputs[i]] for i in doubts if inputs[i] in column.readings},
        odd=[source.numbers.index(number) for number in column.odd],
    )


def _typed(rows: Sequence[Typed]) -> dict[Cells, Typed]:
    outputs = [row.output for row in rows if row.output.strip() != EMPTY]
    # Spaces around a cell are a slip unless they are on all, or pad all to one width.
    aligned = len(set(map(len, outputs))) == 1 < len(outputs) - 1
    spaced = aligned or all(output != output.strip() for output in outputs)
    typed: dict[Cells, Typed] = {}
    for row in rows:
        bare = row.output.strip()
        row = evolve(row, output="" if bare == EMPTY else row.output if spaced else bare)
        if "".join(row.inputs).strip() and typed.setdefault(row.inputs, row).output != row.output:
            first = typed[row.inputs]
            raise NotFilled(
                "contradiction",
                f"rows {first.number} and {row.number} are alike, but one has {first.output!r}"
                f" and the other {row.output!r}",
                misses=[first.example, row.example],
            )
    if not typed:
        raise InputError(f"row {rows[0].number} {_BARE}: type another row")
    return typed


def _have_digits(cells: Iterable[str]) -> bool:
    return all(is_missing(cell) or any(map(str.isdigit, cell)) for cell in cells)


def _refuse_a_missing_cell(
    reason: Reason, typed: Mapping[Cells, Typed], columns: Iterable[int]
) -> None:
    """Raises NotFilled if a typed row lacks a cell that most others have in those columns."""
    for at in columns:
        lacking = [row for row in typed.values() if is_missing(row.inputs[at])]
        if lacking and (2 * len(lacking) <= len(typed) or len(lacking[0].inputs) == 1):
            row, cell = lacking[0], lacking[0].inputs[at]
            message = (
                f"no likely rule gives all the typed cells, and row {row.number} has {row.output!r}"
                f" though one of its other cells is {repr(cell) if cell.strip() else 'blank'}."
                " Clear what is typed there, or type another row like it"
            )
            raise NotFilled(reason, message, misses=[row.example]) from None
