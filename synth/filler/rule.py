"""`synth.Rule`, a learned way to fill a column, and the result of filling one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress, count, filterfalse
from operator import not_
from typing import TYPE_CHECKING, Any

from attrs import asdict, evolve, field, frozen

from primitives import SHIPPED
from primitives.primitive import Primitive
from synth.cost.layouts import SCANNED, spread
from synth.errors import InputError
from synth.files import RULE, StrPath, read_text, write_text
from synth.filler import display
from synth.filler.compose import unindenting
from synth.filler.kinds import EMPTY, TEXT, reader
from synth.filler.layouts import Zipped, representatives
from synth.filler.mappings import spelled_out
from synth.filler.rows import is_from, source_of
from synth.filler.rule_file import MAX_BYTES, Fields, read_rules, write_rules
from synth.filler.running import Runner
from synth.filler.source import Source
from synth.library import Library, LibraryLike
from synth.program import Program

if TYPE_CHECKING:
    from synth.export.short import Export

_CHECKED = 2000
"""Rows on which an export is compared with the program."""


@frozen(repr=False)
class Rule(Fields):
    """A program with the columns that it reads and fills, and the examples that it came from."""

    @staticmethod
    def load(path: StrPath, column: str | None = None, *, library: LibraryLike = None) -> Rule:
        """`column` chooses among several in one file. `library` supplies your own primitives."""
        return _chosen(rules_in(read_text(path, MAX_BYTES), path, library), column, path)

    @staticmethod
    def loads(text: str, column: str | None = None, *, library: LibraryLike = None) -> Rule:
        """As `load`, from the text of the file."""
        return _chosen(rules_in(text, "the text", library), column, "the text")

    def save(self, path: StrPath) -> None:
        write_text(path, self.dumps(), RULE)

    def dumps(self) -> str:
        """The text that `save` writes."""
        return write_rules([self])

    def apply(self, table: Any) -> Filled:
        """Fill the empty cells of the rule's column, which is added if the table lacks it.

        The table is of any kind that `synth.fill` takes, and is not changed. The result's `rule`
        checks its exports on this table's rows, and refers to its cells.
        """
        if is_from(table, "dask"):
            from synth.filler.partitions import Partitioned

            return Partitioned(self, table)  # type: ignore[return-value]
        source = source_of(table, isinstance(self.column, str))
        return with_rows(source, [self.fill(source)])[0]

    def fill(self, source: Source) -> Filled:
        """As `apply`, but the result has no `rows`."""
        target = source.position(self.column, or_new=True)
        positions = list(map(source.position, self.columns))
        if target in positions:
            raise InputError(f"the rule reads {self.column!r}, so it cannot fill it")
        columns, skipped = [*map(source.texts, positions)], source.skipped(target)
        results, unlike = self._runner.over(columns)
        indented = [at in source.indented() for at in positions]
        rule = evolve(
            self,
            program=unindenting(self.program, indented, self.examples),
            column=self.column if target == len(source.names) else source.names[target],
            references=[*map(source.reference, positions)],
            samples=Zipped([spread(each, SCANNED) for each in columns]),
        )
        return placed(rule, source, results, dict.fromkeys(unlike), skipped)

    def to_python(self, name: str = "f") -> str:
        """A module that defines a function of the columns, with the examples as a doctest."""
        return self.export().to_python(name)

    def to_sql(self, dialect: str = "duckdb") -> str:
        """One expression over the columns' names, for duckdb, postgres or spark."""
        return self.export().to_sql(dialect)

    def to_excel(self) -> str:
        """A formula for the first row of data."""
        return self.export().to_excel(self.references or None)

    def export(self, checked: int = _CHECKED) -> Export:
        """What prints the rule in other languages, in a form that agrees on so many samples."""
        from synth.export.short import Export

        return Export(
            spelled_out(self.program.term),
            self.program.type,
            [*map(str, self.columns)],
            list(self.examples.items()),
            representatives(self.samples, checked),
        )

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self.program, self.examples)

    def __repr__(self) -> str:
        return f"<Rule {self.column!r} from {', '.join(map(repr, self.columns))}: {self.program}>"

    def _repr_html_(self) -> str:
        return display.rule_html(self)


@frozen(repr=False)
class Filled:
    """Rows are named by their index in `values`."""

    values: list[Any]
    """The whole column. What was typed is unchanged, and so is a cell that could not be filled."""
    rule: Rule
    filled: list[int]
    failed: list[int]
    """Rows on which the program is undefined."""
    doubtful: dict[int, str | None]
    """Rows to type next: with what a nearly as good program gives there, or with None where the
    row merely looks unlike the typed ones."""
    odd: list[int]
    """Typed rows that needed a case to themselves, or that a saved rule would fill otherwise."""
    skipped: dict[int, str]
    """Rows that are no records, such as totals, each with the reason."""
    confidences: dict[int, float] = field(factory=dict)
    """For each filled row, the chance that it is right. A saved rule has no rivals to weigh against
    it, and so gives none."""
    readings: dict[int, list[str]] = field(factory=dict)
    """For up to 1,000 different doubtful rows, what less likely rivals give too."""
    rows: Any = field(default=(), eq=False)
    """A copy of the table as it was given, with the column filled."""

    @property
    def program(self) -> Program:
        return self.rule.program

    @property
    def columns(self) -> list[Any]:
        """The columns that the program takes, in order."""
        return list(self.rule.columns)

    def __repr__(self) -> str:
        return f"<Filled {self.rule.column!r} by {self.program}: {self._counts()}>"

    def _repr_html_(self) -> str:
        notes = {
            **dict.fromkeys(self.odd, "unlike the other typed rows"),
            **dict.fromkeys(self.failed[: display.ROWS], "the rule fails"),
            **{index: f"skipped: {reason}" for index, reason in self.skipped.items()},
            **{index: display.doubt(other) for index, other in self.doubtful.items()},
        }
        return display.result_html(self.rule, self._counts(), self.values, self.filled, notes)

    def _counts(self) -> str:
        names = ("filled", "failed", "doubtful", "odd", "skipped")
        counts = {name: len(getattr(self, name)) for name in names}
        return ", ".join(f"{n:,} {name}" for name, n in counts.items() if n or name == "filled")


def rules_in(text: str, source: object, library: LibraryLike = None) -> list[Rule]:
    """From the text of a rule file, which messages call `source`. `write_rules` is the inverse."""
    known = Library.of(library).definitions if library is not None else ()
    own = [each for each in known if isinstance(each, Primitive) and each not in SHIPPED]
    return [Rule(**asdict(each, recurse=False)) for each in read_rules(text, source, own)]


def _chosen(rules: Sequence[Rule], column: str | None, source: object) -> Rule:
    named = [rule for rule in rules if column in (None, rule.column)]
    if len(named) != 1:
        listed = ", ".join(repr(rule.column) for rule in rules)
        raise InputError(f"{source} has rules for {listed}: name one of these columns")
    return named[0]


def placed(
    rule: Rule,
    source: Source,
    results: list[str | None],
    doubts: Mapping[int, str | None],
    skipped: dict[int, str],
) -> Filled:
    """Puts `results`, one for each row or None where the rule fails, into the empty cells."""
    for column in rule.columns:
        for index in source.unknown(source.position(column)):
            results[index] = None
    target = source.position(rule.column, or_new=True)
    is_new = target == len(source.names)
    old = [source.blank] * len(results) if is_new else source.values(target)
    texts = () if is_new else source.texts(target)
    typed = {i: text for i in compress(count(), texts) if (text := texts[i].strip())}
    values: list[Any] = list(results)
    if rule.kind != TEXT:
        value_of = reader(rule.kind)
        values = [result and value_of(result) for result in results]
    # In a long table nearly every row is filled, so the loop visits only those that may not be.
    failed, odd, unfilled = [], [], {*typed, *skipped}
    for index in sorted({*unfilled, *compress(count(), map(not_, values))}):
        result, value = results[index], values[index]
        if index in skipped:
            values[index] = old[index]
        elif index in typed:
            text, values[index] = typed[index], old[index]
            if text == EMPTY:
                text, values[index] = "", source.blank
            if result is not None and text != result.strip() and values[index] != value:
                odd.append(index)
        elif value is None:
            failed.append(index)
            values[index] = old[index]
        elif result == "":
            values[index] = source.blank
    unfilled.update(failed)
    rows = range(len(values))
    filled = list(filterfalse(unfilled.__contains__, rows) if unfilled else rows)
    doubtful = {index: other for index, other in sorted(doubts.items()) if index not in unfilled}
    return Filled(values, rule, filled, failed, doubtful, odd, skipped)


def with_rows(source: Source, results: Sequence[Filled]) -> list[Filled]:
    """Each gets the table with all their columns filled."""
    rows = source.with_columns(
        {each.rule.column: (each.values, each.rule.kind) for each in results}
    )
    return [evolve(each, rows=rows) for each in results]
