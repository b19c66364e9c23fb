"""`synth fill`: complete a column of a table from its first few cells."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sized
from pathlib import Path

from attrs import evolve

from synth.cli.options import add_library_options, add_timeout_option, library_from
from synth.errors import InputError
from synth.files import replacing
from synth.filler.grid import Filled, fill_grid
from synth.formats.apostrophes import guarded
from synth.formats.table import Table, read_table
from synth.library import Library
from synth.solver.outcome import NotFound

_LISTED = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a CSV, TSV or xlsx file, or -")
    parser.add_argument("--column", "-c", required=True, metavar="NAME", help="the one to fill")
    parser.add_argument("--output", "-o", metavar="OUT", help="instead of standard output")
    add_timeout_option(parser, "learning", 5)
    parser.add_argument("--sheet", metavar="NAME", help="where several have the column")
    parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
    parser.add_argument(
        "--verbatim",
        action="store_true",
        help="for CSV that no spreadsheet will open: no apostrophe before text such as =A1",
    )
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--python", action="store_true", help="print Python, not the table")
    printed.add_argument("--json", action="store_true", help="print a report, not the table")
    add_library_options(parser)
    parser.set_defaults(library="cells")


def run(options: Namespace) -> int:
    table = read_table(
        options.table,
        options.column,
        sheet=options.sheet,
        encoding=options.encoding,
        verbatim=options.verbatim,
    )
    target = table.column(options.column)
    _check_destination(options, table)
    kept = _silent_formulas(table, target)
    try:
        result = _fill(table, target, kept, options.timeout, library_from(options))
    except NotFound as error:
        print(f"not filled: {error}", file=sys.stderr)
        return 1
    notes = list(_summary(table, result, kept))
    if options.output or not (options.python or options.json):
        spell = str if options.verbatim or table.sheet.is_workbook else guarded
        cells = {index: spell(result.values[index]) for index in result.filled}
        _write(table, target, cells, options.output)
        if marked := [index for index, cell in cells.items() if cell != result.values[index]]:
            notes.append(
                f"put an apostrophe in front in {_count(marked)}, which a spreadsheet would take"
                f" for a formula (--verbatim leaves it out): {_rows(table, marked)}"
            )
    if options.python:
        print(result.program.to_python().rstrip())
    if options.json:
        print(json.dumps(_report(table, result)))
    print(*notes, sep="\n", file=sys.stderr)
    return 0


def _fill(table: Table, target: int, kept: list[int], timeout: float, library: Library) -> Filled:
    """A formula saved without its result is unknown, not blank, so nothing may rest on it."""
    rows = list(table.rows)
    for index in kept:
        rows[index] = [""] * len(table.header)  # an empty row is passed over
    unknown = {at: set(numbers) for at, numbers in table.uncalculated().items() if at != target}
    typed = _typed(table, target)
    unseen = [at for at, numbers in unknown.items() if not numbers.isdisjoint(typed)]
    try:
        result = fill_grid(rows, target, table.header, table.numbers, timeout, library)
    except (NotFound, InputError):
        if unseen:
            raise InputError(table.ask_to_calculate(unseen[0])) from None
        raise
    read = [at for at in unknown if table.header[at] in result.columns]
    for at in unseen:
        if at in read or len(set(typed.values())) == 1:  # any rule fits one typed value
            raise InputError(table.ask_to_calculate(at))
    blind = {i for at in read for i in result.filled if table.numbers[i] in unknown[at]}
    if not blind:
        return result
    return evolve(
        result,
        values=["" if index in blind else value for index, value in enumerate(result.values)],
        filled=[index for index in result.filled if index not in blind],
        failed=sorted([*result.failed, *blind]),
        doubtful={index: other for index, other in result.doubtful.items() if index not in blind},
    )


def _check_destination(options: Namespace, table: Table) -> None:
    if options.output is None:
        if table.sheet.is_workbook and sys.stdout.isatty() and not (options.python or options.json):
            raise InputError("a workbook cannot be shown on a terminal: add -o OUT.xlsx")
        return
    out = Path(options.output)
    table_file = "/dev/stdin" if options.table == "-" else options.table
    if out.exists() and Path(table_file).exists() and out.samefile(table_file):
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
    formulas = table.sheet.formulas
    return [
        index
        for index, number in enumerate(table.numbers if formulas else ())
        if (number - 1, target) in formulas and not table.rows[index][target].strip()
    ]


def _typed(table: Table, target: int) -> dict[int, str]:
    """By the row's number."""
    pairs = zip(table.numbers, table.rows, strict=True)
    return {number: row[target] for number, row in pairs if row[target].strip()}


def _write(table: Table, target: int, cells: Mapping[int, str], path: str | None) -> None:
    placed = {table.numbers[index] - 1: cell for index, cell in cells.items()}
    data = table.sheet.with_cells(target, placed, [number - 1 for number in _typed(table, target)])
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
    for column in table.uncalculated():
        yield f"not read: {table.ask_to_calculate(column)}"
    for index in result.odd:
        yield f"{_rows(table, [index])} is unlike the other typed rows, so it has its own case"
    if result.doubtful:
        yield f"unsure of {_count(result.doubtful)}; type one to settle it:"
    for index, other in list(result.doubtful.items())[:_LISTED]:
        doubt = f"or {other!r}" if other else "which is unlike the typed cells"
        yield f"  {_rows(table, [index])}: {result.values[index]!r}, {doubt}"


def _count(rows: Sized) -> str:
    return f"{len(rows):,} row{'s' * (len(rows) != 1)}"


def _rows(table: Table, indices: list[int]) -> str:
    listed = ", ".join(str(table.numbers[index]) for index in indices[:_LISTED])
    return f"row{'s' * (len(indices) > 1)} {listed}{', ...' * (len(indices) > _LISTED)}"
