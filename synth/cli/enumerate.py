"""`synth enumerate`: list the programs of a type."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice

from synth.cli.options import add_library_options, library_from
from synth.cli.ranges import whole
from synth.enumerator import stream
from synth.enumerator.budget import Stopped
from synth.errors import InputError
from synth.lang.templates import Templates

_ENDINGS = {
    "exhausted": "there are no more programs of this type",
    "barren": "gave up after a long search found no new behaviour; --max-cost searches further",
    "too_deep": "the next programs are nested too deeply to be read back",
}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("type", metavar="TYPE", help="such as 'String -> String' or '[a] -> [a]'")
    add("-n", type=whole(1), help="how many programs (default: 20, or all with --max-cost)")
    add("--max-cost", type=whole(0), metavar="C", help="stop after the programs of this cost")
    add_library_options(parser)
    add("--seed", type=int, default=0, help="chooses the test inputs")
    add("--memory", type=whole(1), metavar="MB", help="memory budget (default: half of RAM)")
    add("--count", action="store_true", help="print how many programs each cost has instead")
    add("--json", action="store_true", help="print a JSON object on each line")


def run(options: Namespace) -> int:
    memory = None if options.memory is None else options.memory * 2**20
    library = library_from(options)
    programs = stream.enumerate(
        options.type, library, options.max_cost, options.seed, memory=memory
    )
    if options.count:
        if options.max_cost is None:
            raise InputError("--count needs --max-cost")
        records: Iterator[dict[str, object]] = (
            {"cost": cost, "programs": count} for cost, count in programs.counts()
        )
    else:
        show = Templates(programs.type).show
        records = ({"cost": each.cost, "program": show(each.term)} for each in programs)
    most = options.n or (20 if options.max_cost is None else None)
    shown = 0
    try:
        for record in islice(records, most):
            line = json.dumps(record) if options.json else "{:>3}  {}".format(*record.values())
            sys.stdout.write(line + "\n")
            shown += 1
    except Stopped as stop:
        print(f"error: {stop}", file=sys.stderr)
        return 1
    if not shown:
        print(f"found no program of type {programs.type}", file=sys.stderr)
    if programs.ending in _ENDINGS:
        print(_ENDINGS[programs.ending], file=sys.stderr)
    return 0 if shown else 1
