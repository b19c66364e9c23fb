"""The `synth` command. Each subcommand is a module with `configure(parser)` and `run(options)`."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from synth.errors import InputError
from synth.interrupts import redeliver_interrupts

COMMANDS = {
    "solve": "find a program from examples, a predicate or a SyGuS file",
    "check": "test your own program against a specification",
    "fill": "complete a column of a table from its first few cells",
    "enumerate": "list the programs of a type, cheapest first",
    "repl": "try predicates, types and expressions at a prompt",
    "serve": "open the synthesizer as a local web page",
    "batch": "solve a file of tasks, and learn from the solutions",
    "library": "show what a library holds",
    "guide": "train a network that steers the search",
    "meta": "train or use the network that fits linear models",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    return exit_status(lambda: _dispatch(words))


def exit_status(command: Callable[[], int]) -> int:
    """Run a command, turning what users can cause into a message and a status."""
    redeliver_interrupts()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return status


def _dispatch(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="synth", description="Turn examples into programs.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if words[:1] == [name]:  # only the chosen command pays for its imports
            import_module(f"synth.cli.{name}").configure(command)
    options = parser.parse_args(words)
    status: int = import_module(f"synth.cli.{options.command}").run(options)
    return status
