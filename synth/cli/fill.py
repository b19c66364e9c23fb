"""`synth fill`: complete a column of a table from its first few cells."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sized
from pathlib import Path

from synth.cli.options import add_library_options, library_from, positive
from synth.errors import InputError
from synth.files import replacing
from synth.formats.table import Table, read_table
from synth.solver.outcome import NotFound
from synth.table.api import Filled, fill_grid

_LISTED = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a CSV, TSV or xlsx file; it is not changed")
    parser.add_argument("--column", "-c", required=True, metavar="NAME", help="the one to fill")
    parser.add_argument("--output", "-o", metavar="OUT", help="instead of standard output")
    parser.add_argument(
        "--timeout", type=positive(float), default=5, metavar="S", help="for learning (default 5)"
    )
    parser.add_argument("--sheet", metavar="NAME", help="where several have the column")
    parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--python", action="store_true", help="print Python, not the table")
    printed.add_argument("--json", action="store_true", help="print a report, not the table")
    add_library_options(parser)
    parser.set_defaults(library="cells")


def run(options: Namespace) -> int:
    table = read_table(
        options.table, options.column, sheet=options.sheet, encoding=options.encoding
    )
    target = table.column(options.column)
    _check_destination(options, table)
    library = library_from(options)
    kept = _silent_formulas(table, target)
    rows = list(table.rows)
    for index in kept:
        rows[index] = [""] * len(table.header)  # an empty row is passed over
    try:
        result = fill_grid(rows, target, table.header, table.numbers, options.timeout, library)
    except NotFound as error:
        print(f"not filled: {error}", file=sys.stderr)
        return 1
    if options.output or not (options.python or options.json):
        _write(table, target, result, options.output)
    if options.python:
        print(result.program.to_python().rstrip())
    if options.json:
        print(json.dumps(_report(table, result)))
    print(*_summary(table, result, kept), sep="\n", file=sys.stderr)
    return 0


def _check_destination(options: Namespace, table: Table) -> None:
    if options.output is None:
        if table.sheet.is_workbook and sys.stdout.isatty() and not (options.python or options.json):
            raise InputError("a workbook cannot be shown on a terminal: add -o OUT.xlsx")
        return
    out = Path(options.output)
    if out.exists() and out.samefile(options.table):
        raise InputError(f"{out} is the table itself, which is never changed: choose another name")
    if any(
        out.resolve() == Path(each).resolve() for each in (options.library, *options.primitives)
    ):
        raise InputError(f"{out} is named as an input too: choose another name")
    if out.suffix and table.sheet.is_workbook != (out.suffix.lower() == ".xlsx"):
        kind = "an .xlsx workbook" if table.sheet.is_workbook else "text, not a workbook"
        raise InputError(f"the table is written as it came, as {kind}: {out} is the wrong name")


def _silent_formulas(table: Table, target: int) -> list[int]:
    """The rows whose cell looks empty, but holds a formula and so is still the user's."""
    formulas = table.sheet.formulas(target)
    return [
        index
        for index, number in enumerate(table.numbers)
        if number - 1 in formulas and not table.rows[index][target].strip()
    ]


def _write(table: Table, target: int, result: Filled, path: str | None) -> None:
    cells = {table.numbers[index] - 1: result.values[index] for index in result.filled}
    pairs = zip(table.numbers, table.rows, strict=True)
    typed = [number - 1 for number, row in pairs if row[target].strip()]
    data = table.sheet.with_cells(target, cells, typed)
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    else:
        with replacing(path) as draft:
            draft.write_bytes(data)


def _report(table: Table, result: Filled) -> dict[str, object]:
    return {
        "program": str(result.program),
        "columns": result.columns,
        "values": result.values,
        "filled": len(result.filled),
        **{
            name: [table.numbers[index] for index in getattr(result, name)]
            for name in ("failed", "doubtful", "odd")
        },
    }


def _summary(table: Table, result: Filled, kept: list[int]) -> Iterator[str]:
    yield f"program: {result.program}"
    yield f"filled {_count(result.filled)} from {', '.join(map(repr, result.columns))}"
    if result.failed:
        yield f"left {_count(result.failed)} empty, where it fails: {_rows(table, result.failed)}"
    if kept:
        yield f"kept the formula in {_count(kept)}, where it shows nothing: {_rows(table, kept)}"
    for index in result.odd:
        yield f"{_rows(table, [index])} is unlike the other typed rows, so it has its own case"
    if result.doubtful:
        yield f"the best programs disagree on {_count(result.doubtful)}; type one to settle it:"
    for index, other in list(result.doubtful.items())[:_LISTED]:
        yield f"  {_rows(table, [index])}: {result.values[index]!r}, or {other!r}"


def _count(rows: Sized) -> str:
    return f"{len(rows):,} row{'s' * (len(rows) != 1)}"


def _rows(table: Table, indices: list[int]) -> str:
    listed = ", ".join(str(table.numbers[index]) for index in indices[:_LISTED])
    return f"row{'s' * (len(indices) > 1)} {listed}{', ...' * (len(indices) > _LISTED)}"
