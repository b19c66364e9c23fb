"""`synth repl`: a prompt for predicates, types and expressions."""

import io
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from platformdirs import user_state_path

from synth.cli.options import add_library_options, add_timeout_option, library_from
from synth.library import shipped_names
from synth.repl.session import Session


def configure(parser: ArgumentParser) -> None:
    add_library_options(parser)
    add_timeout_option(parser, "a search")
    parser.add_argument("--history", type=Path, metavar="FILE", help="keep the typed lines here")


def run(options: Namespace) -> int:
    source = None if options.library in shipped_names() else options.library
    session = Session(library_from(options), options.timeout, source)
    if sys.stdin.isatty():
        from synth.repl.terminal import converse

        converse(session, options.history or user_state_path("magicsynth") / "history")
        return 0
    status = 0
    for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"):
        status = max(status, session.enter(line.rstrip()))
        if session.finished:
            break
    return status
