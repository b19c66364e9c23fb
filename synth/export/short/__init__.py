"""A column's program as short Python, SQL or an Excel formula.

The program becomes a tree (`tree.py`). `specialise.py` rewrites each step that the target cannot
print, by the tables in `steps/`, into simpler ones that do the same on the column's rows. A rewrite
that holds only for cells of some form carries a guard, which fails on any other. The result is
checked against the program on every row, and printed from the templates in `targets/`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from primitives.values import FAIL
from synth.errors import InputError, brief
from synth.export.python import to_python
from synth.export.short.meaning import Arithmetic, Rows
from synth.export.short.specialise import specialise
from synth.export.short.targets import Templates, excel, in_doubles, python, python_templates
from synth.export.short.tree import Tree, Unsupported, translate
from synth.lang.convert import total
from synth.lang.evaluate import Limits, compile_term
from synth.lang.terms import Term
from synth.lang.types import Type

Cells = tuple[str, ...]
_Run = Callable[[Sequence[Cells]], Iterable[Any]]

DIALECTS = ("duckdb", "postgres", "spark")
_BATCH = 2000
_FIRST_ROWS = 100
_ROUNDS = 20
"""Rewrites are chosen on the first rows, joined by those that refute them, at most so often."""


class Export:
    """A function of the cells of `columns`, with the rows on which an export must agree with it.

    Where the function fails, an export must fail or give empty text.
    """

    def __init__(
        self,
        term: Term,
        type: Type,
        columns: Sequence[Any],
        examples: Sequence[tuple[Sequence[str], str]],
        rows: Iterable[Sequence[str]] = (),
    ) -> None:
        self._term, self._type = term, type
        self._columns = [*map(str, columns)]
        self._examples = [(tuple(cells), output) for cells, output in examples]
        # `fill` passes over blank rows, unless one was typed.
        filled = (tuple(cells) for cells in rows if "".join(cells).strip())
        self._rows = list(dict.fromkeys([*(cells for cells, _ in self._examples), *filled]))

    def to_python(self, name: str = "f") -> str:
        """A module that defines `name`, with the examples as its doctest."""
        python.check_name(name)

        def source(tree: Tree) -> str:
            return python.module(tree, name, self._columns, self._examples)

        def runner(tree: Tree) -> _Run:
            function = total(python_templates.defined(source(tree), name))
            return lambda rows: [function(*cells) for cells in rows]

        try:
            return source(self._specialised(python_templates.TEMPLATES, runner))
        except Unsupported:
            general = to_python(self._term, self._type, name)
            return python.around(general, name, self._columns, self._examples)

    def to_sql(self, dialect: str = "duckdb") -> str:
        """One expression over the columns' names."""
        if dialect not in DIALECTS:
            raise InputError(f"the dialect is one of {', '.join(DIALECTS)}, not {dialect!r}")
        from synth.export.short.targets import sql, sql_templates  # sqlglot takes 0.2 s to load

        arithmetic = None if dialect == "postgres" else in_doubles
        tree = self._for("SQL", sql_templates.TEMPLATES[dialect], arithmetic)
        return sql.expression(tree, dialect, self._columns, self._rows)

    def to_excel(self, cells: Sequence[str] | None = None) -> str:
        """A formula over `cells`, one for each column: by default A2, B2 and so on."""
        return excel.formula(self._excel_tree, cells or excel.first_row(len(self._columns)))

    @cached_property
    def _excel_tree(self) -> Tree:
        for templates in (excel.TEMPLATES, excel.TIGHT_TEMPLATES):
            tree = excel.with_checks(self._for("Excel", templates, excel.arithmetic), self._rows)
            with suppress(InputError):  # too long
                excel.formula(tree, excel.first_row(len(self._columns)))
                break
        return tree

    @cached_property
    def _outputs(self) -> list[Any]:
        function = total(compile_term(self._term, self._type, Limits()))
        return [function(*cells) for cells in self._rows]

    def _for(self, target: str, templates: Templates, arithmetic: Arithmetic | None) -> Tree:
        try:
            return self._specialised(
                templates, lambda tree: lambda rows: Rows.of_cells(rows, arithmetic)[tree]
            )
        except Unsupported as error:
            raise InputError(f"cannot export this rule to {target}: {_reason(error)}") from None

    def _specialised(self, templates: Templates, runner: Callable[[Tree], _Run]) -> Tree:
        program, working = translate(self._term, self._type), self._rows[:_FIRST_ROWS]
        refuting: list[Cells] = []
        for _ in range(_ROUNDS):
            try:
                tree = specialise(program, Rows.of_cells(working), templates)
            except Unsupported as error:
                raise _Refuted(refuting[0], *error.args) if refuting else error from None
            refuting = list(islice(self._refuting(runner(tree)), _FIRST_ROWS))
            if not refuting:
                return tree
            if refuting[0] in working:
                break
            working += refuting
        raise _Refuted(refuting[0])

    def _refuting(self, run: _Run) -> Iterator[Cells]:
        for start in range(0, len(self._rows), _BATCH):
            rows, outputs = (each[start : start + _BATCH] for each in (self._rows, self._outputs))
            for cells, wanted, found in zip(rows, outputs, run(rows), strict=True):
                if found != wanted and not (wanted in (FAIL, "") and found in (FAIL, "")):
                    yield cells


class _Refuted(Unsupported):
    """There was a short form, until it was tried on `row`."""

    def __init__(self, row: Cells, *step: str) -> None:
        super().__init__(*step)
        self.row = row


def _reason(error: Unsupported) -> str:
    step = f"the step `{brief(error.args[0])}`" if error.args else "one of its steps"
    reason = f"{step} has no form there that agrees on these rows"
    if isinstance(error, _Refuted):
        return f"{reason}, such as {', '.join(repr(brief(cell)) for cell in error.row)}"
    return reason
