"""Filling a table that was read from a file, and writing the file again."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import compress, count
from operator import ne
from typing import Any

from attrs import evolve

from synth.errors import InputError
from synth.filler.column import NotFilled
from synth.filler.grid import Learner, fill_grid
from synth.filler.kinds import EMPTY, TEXT, text_of
from synth.filler.rule import Filled, Rule
from synth.filler.source import Source
from synth.filler.steps import choosers
from synth.formats.delimited import Delimited
from synth.formats.margins import margins
from synth.formats.number_format import GENERAL, as_general
from synth.formats.sheet import Edit, Place, address
from synth.formats.table import Table
from synth.solver.outcome import NotFound


class TableSource(Source):
    blank = ""

    def __init__(self, table: Table, above: Sequence[list[str]] = (), is_last: bool = True) -> None:
        """If a long file is read as several tables, `above` holds the end of the one before."""
        self.table, self._above, self._is_last = table, above, is_last
        self.names, self.numbers = table.header, table.numbers
        self._unknown = {at: set(numbers) for at, numbers in table.uncalculated().items()}
        self._skipped: dict[int, dict[int, str]] = {}

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.table.rows]

    def texts(self, column: int) -> Sequence[str]:
        texts = super().texts(column)
        return [text.strip() for text in texts] if column in self._indented else texts

    def skipped(self, target: int) -> dict[int, str]:
        if target not in self._skipped:
            rows, above = [*self._above, *self.table.rows], len(self._above)
            found = margins(rows, target, top=not above, bottom=self._is_last)
            reserved = self.table.sheet.reserved(target)
            self._skipped[target] = {i - above: why for i, why in found.items() if i >= above} | {
                index: reserved[number - 1]
                for index, number in enumerate(self.numbers if reserved else ())
                if number - 1 in reserved
            }
        return self._skipped[target]

    def unknown(self, column: int) -> Collection[int]:
        numbers = self._unknown.get(column)
        return [i for i, number in enumerate(self.numbers) if number in numbers] if numbers else ()

    def inputs(self, target: int) -> list[int]:
        """A column that is computed from the empty cells says nothing about them."""
        computed = self.table.sheet.dependants(self._empty(target), surely=True)
        rows = set(self.sheet_rows if computed else ())
        rows -= {self.sheet_rows[index] for index in self.skipped(target)}
        columns = {column for row, column in computed if row in rows}
        return [column for column in super().inputs(target) if column not in columns]

    def indented(self) -> Collection[int]:
        return self._indented

    def reference(self, column: int) -> str:
        skipped = self._skipped.values()
        for index in range(len(self.numbers)):
            if all(index not in each for each in skipped):
                return self.table.sheet.reference(self.sheet_rows[index], column)
        return address(self.table.top + 1, column)

    @cached_property
    def sheet_rows(self) -> list[int]:
        """Where each row stands in the sheet."""
        first = 1 + self.table.start
        return [number - first for number in self.numbers]

    def saved(self, column: int) -> list[str]:
        """The column as the file has it, without what was typed since."""
        rows = map(self.table.sheet.grid.__getitem__, self.sheet_rows)
        return [row[column] if column < len(row) else "" for row in rows]

    def outdate(self, target: int) -> None:
        """Once `target` is filled, the saved results of the formulas that read it are unknown."""
        for row, column in self.table.sheet.dependants(self._empty(target), surely=False):
            self._unknown.setdefault(column, set()).add(row + 1)

    def stored(self, target: int) -> list[int]:
        """The rows of the sheet in which the file has a typed cell."""
        cells, skipped = self.saved(target), self.skipped(target)
        typed = (i for i in compress(count(), cells) if cells[i].strip() not in ("", EMPTY))
        return [self.sheet_rows[index] for index in typed if index not in skipped]

    def _empty(self, target: int) -> Iterator[Place]:
        for index, row in enumerate(self.table.rows):
            if not "".join(row[target : target + 1]).strip() and index not in self.skipped(target):
                yield self.sheet_rows[index], target

    @cached_property
    def _indented(self) -> Collection[int]:
        return self.table.sheet.indented()


def fill_table(
    source: TableSource, wanted: Sequence[str | Rule], learner: Learner | None = None
) -> list[Filled]:
    """A result for each column, which is learned, and for each rule. All values are text."""
    results: list[Filled] = []
    with _doubting_the_encoding(source.table):
        targets = source.targets([each for each in wanted if isinstance(each, str)])
        for each in wanted:
            if results:
                source.outdate(source.position(results[-1].rule.column, or_new=True))
            if isinstance(each, str):
                result = _learned(source, source.position(each), learner or Learner(), targets)
            else:
                result = (each if each.kind == TEXT else evolve(each, kind=TEXT)).fill(source)
            _check_encoding(source, result)
            results.append(_as_stored(source, result))
    return results


def filled_file(source: TableSource, results: Sequence[Filled], as_formulas: bool = False) -> bytes:
    """The file that the table came from, with the results in it."""
    cells = {each.rule.column: changes(source, each) for each in results}
    formulas = {each.rule.column: formulas_of(source, each) for each in results if as_formulas}
    formats = {each.rule.column: each.rule.number_format for each in results}
    return written(source, cells, formulas, formats)


def changes(source: TableSource, result: Filled) -> dict[int, str]:
    """By index, the cells of a result that the file does not have yet."""
    target = source.position(result.rule.column, or_new=True)
    if target == len(source.names):
        return dict(enumerate(result.values))
    return dict(compress(enumerate(result.values), map(ne, result.values, source.saved(target))))


def written(
    source: TableSource,
    columns: Mapping[Any, Mapping[int, str]],
    formulas: Mapping[Any, Mapping[int, str]] | None = None,
    formats: Mapping[Any, str] | None = None,
) -> bytes:
    """The file with new cells, by column name and row index. A column that it lacks is added."""
    table, rows, edits = source.table, source.sheet_rows, []
    added = [name for name in columns if source.position(name, or_new=True) == len(source.names)]
    heading = table.top - table.start
    for name, new in columns.items():
        target = len(source.names) + added.index(name) if name in added else source.position(name)
        cells = {rows[index]: text for index, text in new.items()}
        if heading >= 0 and target >= len(table.sheet.grid[heading]):
            cells[heading] = text_of(name)
        computed = {rows[i]: text for i, text in (formulas or {}).get(name, {}).items()}
        typed = [] if name in added else source.stored(target)
        edits.append(Edit(target, cells, typed, heading, computed, (formats or {}).get(name, "")))
    return table.sheet.edited(edits)


def formulas_of(source: TableSource, result: Filled) -> dict[int, str]:
    """By index, a formula for each filled cell. It is checked against every one of them."""
    positions = list(map(source.position, result.columns))
    rows = list(zip(*map(source.texts, positions), strict=True))
    export = evolve(result.rule, samples=[rows[i] for i in result.filled]).export(len(rows))
    reference = source.table.sheet.reference
    return {
        index: export.to_excel([reference(source.sheet_rows[index], at) for at in positions])[1:]
        for index in result.filled
    }


def _learned(source: TableSource, target: int, learner: Learner, hidden: list[int]) -> Filled:
    """A formula without its result is unknown, not blank, so no typed row may need one."""
    cells, skipped = enumerate(source.values(target)), source.skipped(target)
    typed = {index: cell for index, cell in cells if cell.strip() and index not in skipped}
    unseen = [at for at in source.inputs(target) if not typed.keys().isdisjoint(source.unknown(at))]

    def refusal(at: int) -> InputError:
        index = min(typed.keys() & source.unknown(at))
        return InputError(source.table.ask_to_calculate(at, source.numbers[index]))

    try:
        result = fill_grid(source, target, learner, hidden)
    except (NotFound, InputError):
        if unseen:
            raise refusal(unseen[0]) from None
        raise
    for at in unseen:  # any rule fits one typed value, and cases can list a few
        is_listing = len(set(typed.values())) <= 1 + len(choosers(result.program))
        if source.names[at] in result.columns or is_listing:
            raise refusal(at)
    return result


def _as_stored(source: TableSource, result: Filled) -> Filled:
    """With the number format of the typed cells, and values as they will show in it."""
    target, sheet = source.position(result.rule.column, or_new=True), source.table.sheet
    if not sheet.is_workbook:
        return result
    rule = result.rule
    if typed := source.stored(target):
        rule = evolve(rule, number_format=sheet.number_format(target, typed))
    for index in result.filled if rule.number_format == GENERAL else ():
        result.values[index] = as_general(result.values[index])
    return evolve(result, rule=rule)


def _check_encoding(source: TableSource, result: Filled) -> None:
    """Where two encodings fit the file and its examples, each new cell must be the same bytes."""
    sheet = source.table.sheet
    if not isinstance(sheet, Delimited) or not (rival := sheet.encoding.rival):
        return
    encoding = sheet.encoding

    def differs(row: tuple[str, ...], output: str) -> bool:
        other = tuple(map(encoding.reread, row))
        return other != row and (
            str(result.program.attempt(*other)).encode(rival, "replace")
            != output.encode(encoding.name, "replace")
        )

    rows = list(zip(*(source.texts(source.position(name)) for name in result.columns), strict=True))
    examples = result.rule.examples
    if any(differs(row, examples[row]) for row in examples.keys() & rows):
        return
    for index in result.filled:
        if differs(rows[index], result.values[index]):
            raise InputError(f"what to put in row {source.numbers[index]} depends on the encoding")


@contextmanager
def _doubting_the_encoding(table: Table) -> Iterator[None]:
    """A wrong one may be why a column or a rule is not found."""
    encoding = table.sheet.encoding if isinstance(table.sheet, Delimited) else None
    try:
        yield
    except (InputError, NotFound) as error:
        if encoding is None or encoding.rival is None:
            raise
        message = f"{error}\n{encoding.advice()}"
        if isinstance(error, NotFound):
            nearest, misses = error.nearest, error.misses
            raise NotFilled(error.reason, message, nearest=nearest, misses=misses) from None
        raise InputError(message) from None
