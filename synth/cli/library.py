"""`synth library`: the lines of a library, and what each primitive means."""

import json
import sys
from argparse import ArgumentParser, Namespace

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from synth.cli.options import add_primitives_option, library_from
from synth.lang.names import BUILTIN_NAMES
from synth.lang.show import show_term
from synth.lang.types import show_scheme
from synth.library import Library, shipped_names
from synth.library.component import Component
from synth.library.file import show_expression
from synth.library.reference import describe, manual


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    show = actions.add_parser("show", help="list primitives and skills with type, cost and use")
    shipped = ", ".join(shipped_names())
    show.add_argument("library", nargs="?", metavar="L", help=f"a file, or one of: {shipped}")
    add_primitives_option(show)
    show.add_argument("--skills", action="store_true", help="only the skills, with examples")
    show.add_argument("--json", action="store_true", help="print one JSON object a line")
    doc = actions.add_parser("doc", help="explain a primitive, or all of them in Markdown")
    doc.add_argument("name", nargs="?", metavar="NAME")


def run(options: Namespace) -> int:
    if options.action == "doc":
        print(
            "\n".join(describe(options.name, BUILTIN_NAMES)) if options.name else manual().strip()
        )
        return 0
    library = library_from(options)
    if options.skills:
        _show_skills(library, options.json)
        return 0
    rows = [_row(line) for line in library.components]
    if options.json:
        print(*map(json.dumps, rows), sep="\n")
        return 0
    headings = ["name", "type", "cost", "uses"]
    if any(row["definition"] for row in rows):
        headings.append("definition")
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if row[key] is None else str(row[key])) for key in headings))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)
    return 0


def _show_skills(library: Library, as_json: bool) -> None:
    from synth.learn.examples import examples_of  # sampling needs numpy

    if not library.skills:
        print("the library has no skills: `synth batch --learn --save` makes some", file=sys.stderr)
    for line in library.components:
        if line.skill:
            row, examples = _row(line), examples_of(line.skill, library)
            if as_json:
                print(json.dumps({**row, "examples": examples}))
            else:
                print(f"{row['name']} :: {row['type']}  -- cost {line.cost}, uses {line.uses}")
                print(f"{row['name']} = {row['definition']}", *examples, sep="\n  -- ", end="\n\n")


def _row(line: Component) -> dict[str, str | int | None]:
    return {
        "name": show_expression(line.term),
        "type": show_scheme(line.scheme),
        "cost": line.cost,
        "uses": line.uses,
        "definition": show_term(line.skill.term, line.scheme.type) if line.skill else None,
    }
