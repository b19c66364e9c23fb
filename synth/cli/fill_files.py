"""The other files of `synth fill`. Where it may write is checked before the work starts."""

import re
import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path

from synth.errors import InputError
from synth.files import RULE, FileKind, check_destination, is_stream, read_bytes, same_file
from synth.formats.delimited import Delimited
from synth.formats.sheet import MAX_BYTES
from synth.formats.table import Table, parse_table

_WORKBOOKS = (".xlsx", ".xlsm")


def check_paths(options: Namespace, table: Table, prints: bool) -> None:
    """`prints` says whether standard output gets something other than the table."""
    is_workbook = table.sheet.is_workbook
    if options.formulas and not is_workbook:
        raise InputError("--formulas needs a workbook: save the table as .xlsx, or use --excel")
    if options.output is None and is_workbook and not prints and sys.stdout.isatty():
        raise InputError("a workbook cannot be shown on a terminal: add -o OUT.xlsx")
    read = [options.rule, options.lookup, options.library, *options.primitives]
    for path, kind in [(options.output, table_kind(table)), (options.save_rule, RULE)]:
        if path is None or (is_stream(path) and not Path(path).is_file()):
            continue
        if same_file(path, "/dev/stdin" if options.table == "-" else options.table):
            raise InputError(
                f"{path} is the table itself, which is never changed: choose another name"
            )
        if any(each and same_file(path, each) for each in read):
            raise InputError(f"{path} is named twice: choose another name")
        suffix = Path(path).suffix.lower()
        if kind != RULE and suffix and is_workbook != (suffix in _WORKBOOKS):
            form = "an .xlsx workbook" if is_workbook else "text, not a workbook"
            raise InputError(
                f"the table is written as it came, as {form}: {path} is the wrong name"
            )
        check_destination(path, kind)
        read.append(path)


def lookup_table(options: Namespace) -> Table:
    """It may be in UTF-8 though --encoding is given for the first table."""
    data = read_bytes(options.lookup, MAX_BYTES)
    parse = partial(parse_table, data, options.lookup, sheet=options.lookup_sheet)
    with suppress(InputError):
        return parse(encoding="utf-8")
    table = parse(encoding=options.encoding)
    sheet = table.sheet
    if isinstance(sheet, Delimited) and any(sheet.encoding.reread(r) != r for r in sheet.records):
        raise InputError(f"{options.lookup}: {sheet.encoding.advice()}")
    return table


def table_kind(table: Table) -> FileKind:
    """Whatever its name, text is an earlier copy of the table if it has the same header."""
    sheet = table.sheet
    if not isinstance(sheet, Delimited):
        return FileKind("workbook", rb"PK\x03\x04[\s\S]*xl/", _WORKBOOKS)
    header = sheet.records[table.top].rstrip().encode(sheet.encoding.name)
    return FileKind("table", rb"[\s\S]*" + re.escape(header[:200]), (".csv", ".tsv", ".tab"))


def for_output(data: bytes, table: Table, path: str | None) -> bytes:
    if not table.sheet.is_workbook or path is None:
        return data
    from synth.formats.xlsx_parts import Parts

    return Parts(data).saved_as(Path(path).suffix.lower())
