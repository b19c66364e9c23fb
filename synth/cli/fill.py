"""`synth fill`: complete a column of a table from its first few cells, or by a saved rule."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, pairwise
from typing import BinaryIO

from attrs import evolve

from synth.cli.fill_files import check_paths, for_output, lookup_table, table_kind
from synth.cli.fill_summary import Summary, report
from synth.cli.options import (
    add_confidence_option,
    add_library_options,
    add_timeout_option,
    library_from,
)
from synth.cli.ranges import whole
from synth.errors import InputError
from synth.files import RULE, read_text, reading, write_text, writing
from synth.filler import rule_file
from synth.filler.grid import Learner
from synth.filler.kinds import EMPTY
from synth.filler.rule import Filled, Rule, rules_in
from synth.filler.tables import TableSource, fill_table, filled_file
from synth.formats.table import find_column, read_tables
from synth.solver.outcome import NotFound

_STREAMED = 20_000
"""Rows of CSV that a saved rule fills at a time."""
_OVERLAP = 200
"""Rows of the previous batch, against which a batch's rows of totals are recognised."""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    parser.epilog = f"Type {EMPTY} into a cell to show that it should be empty."
    add("table", metavar="TABLE", help="a CSV, TSV or xlsx file, or -")
    add("--column", "-c", action="append", metavar="NAME", help="the one to fill; may be repeated")
    add("--output", "-o", metavar="OUT", help="instead of standard output")
    add("--save-rule", metavar="FILE", help="keep what was learned, for --rule")
    add("--rule", metavar="FILE", help="fill by a saved rule, and add its column if need be")
    add("--lookup", metavar="TABLE", help="a second table, in which the rule looks something up")
    add("--lookup-sheet", metavar="NAME", help="a sheet of that table, or else of TABLE")
    add("--ask", action="store_true", help="ask for the most doubtful row, and learn again")
    add("--formulas", action="store_true", help="write formulas into the workbook, not values")
    add_timeout_option(parser, "learning", 5)
    add("--effort", type=whole(1), metavar="N", help="a limit on candidates, alike on any machine")
    add_confidence_option(parser)
    add("--sheet", metavar="NAME", help="where several have the column")
    add("--encoding", help="of CSV, where the file leaves it open")
    add(
        "--verbatim",
        action="store_true",
        help="for CSV that no spreadsheet will open: no apostrophe before text such as =A1",
    )
    prints = parser.add_mutually_exclusive_group().add_argument
    prints("--python", action="store_true", help="print Python, not the table")
    prints(
        "--sql",
        nargs="?",
        choices=("duckdb", "postgres", "spark"),
        const="duckdb",
        metavar="DIALECT",
        help="print SQL for duckdb (the default), postgres or spark",
    )
    prints("--excel", action="store_true", help="print a formula for the first row")
    prints("--json", action="store_true", help="print a report, not the table")
    add_library_options(parser)


def run(options: Namespace) -> int:
    _check_options(options)
    wanted = _rules(options) if options.rule else options.column
    summaries: list[Summary] = []
    with ExitStack() as stack:
        sources = _sources(stack.enter_context(reading(options.table)), wanted[0], options)
        first = next(sources)
        check_paths(options, first.table, _prints(options))
        out = None
        for source in chain([first], sources):
            try:
                source, results = _fill(source, wanted, options)
            except NotFound as error:
                print(f"not filled: {error}", file=sys.stderr)
                return 1
            if not summaries:
                summaries = [Summary(result.rule, bool(options.rule)) for result in results]
                if options.save_rule:
                    rules = rule_file.write_rules(result.rule for result in results)
                    write_text(options.save_rule, rules, RULE)
                printed = _printed(source, results, options)
            is_written = bool(options.output) or not _prints(options)
            if is_written:
                data = filled_file(source, results, options.formulas)
                data = for_output(data, source.table, options.output)
                out = out or _output(stack, source, options)
                out.write(data)
            for summary, result in zip(summaries, results, strict=True):
                summary.add(source, result, is_written)
    print(printed, end="", flush=True)
    for summary in summaries:
        print(*summary.lines(len(summaries) > 1), sep="\n", file=sys.stderr)
    return 0


def _check_options(options: Namespace) -> None:
    if not options.column and not options.rule:
        raise InputError("name the column to fill with --column, or a saved rule with --rule")
    if options.lookup_sheet and not options.lookup:
        options.lookup = options.table
    for name in ("lookup", "ask") if options.rule else ():
        if getattr(options, name):
            raise InputError(f"--{name} is for learning a rule, so it does not go with --rule")
    if options.ask and not sys.stdin.isatty():
        raise InputError("--ask needs a terminal")


def _prints(options: Namespace) -> bool:
    return bool(options.python or options.sql or options.excel or options.json)


def _rules(options: Namespace) -> list[Rule]:
    """--column chooses among several rules, or names another column for a single one."""
    library = library_from(options) if options.library or options.primitives else None
    rules = rules_in(read_text(options.rule, rule_file.MAX_BYTES), options.rule, library)
    if not options.column:
        return rules
    if len(rules) == 1 == len(options.column):
        return [evolve(rules[0], column=options.column[0])]
    return [rules[find_column([str(each.column) for each in rules], c)] for c in options.column]


def _sources(file: BinaryIO, wanted: str | Rule, options: Namespace) -> Iterator[TableSource]:
    """The whole table, or if nothing needs the whole, a batch of rows at a time."""
    name = wanted if isinstance(wanted, str) else str([*wanted.columns, wanted.column][0])
    rows = _STREAMED if options.rule and not _prints(options) else None
    settings = options.sheet, options.encoding, options.verbatim
    above: list[list[str]] = []
    tables = read_tables(file, options.table, name, *settings, rows)
    for table, following in pairwise(chain(tables, [None])):
        assert table is not None
        yield TableSource(table, above, is_last=following is None)
        above = table.rows[-_OVERLAP:]


def _fill(
    source: TableSource, wanted: Sequence[str | Rule], options: Namespace
) -> tuple[TableSource, list[Filled]]:
    """The source gains the answers to any questions."""
    if options.rule:
        return source, fill_table(source, wanted)
    options.library = options.library or "cells"
    lookup = options.lookup and TableSource(lookup_table(options))
    learner = Learner(
        options.timeout, library_from(options), lookup, options.effort, options.min_confidence
    )
    if options.ask:
        from synth.cli.fill_questions import ask

        return ask(source, lambda typed: fill_table(typed, wanted, learner))
    return source, fill_table(source, wanted, learner)


def _output(stack: ExitStack, source: TableSource, options: Namespace) -> BinaryIO:
    if options.output is None:
        return sys.stdout.buffer
    return stack.enter_context(writing(options.output, table_kind(source.table)))


def _printed(source: TableSource, results: Sequence[Filled], options: Namespace) -> str:
    rules = [result.rule for result in results]
    if options.json:
        return "".join(json.dumps(report(source, result)) + "\n" for result in results)
    if options.excel:
        return "".join(rule.to_excel() + "\n" for rule in rules)
    if options.python:
        names = ["f"] if len(rules) == 1 else [f"f{n}" for n in range(1, len(rules) + 1)]
        return "\n\n".join(map(Rule.to_python, rules, names))
    if options.sql and len(rules) > 1:
        from sqlglot.expressions import to_identifier

        aliases = (to_identifier(rule.column, quoted=True).sql(options.sql) for rule in rules)
        items = (f"{rule.to_sql(options.sql)} AS {next(aliases)}" for rule in rules)
        return ",\n".join(items) + "\n"
    return rules[0].to_sql(options.sql) + "\n" if options.sql else ""
