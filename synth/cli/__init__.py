"""The `synth` command. Each subcommand is a module with `configure(parser)` and `run(options)`."""

import io
import os
import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from synth.errors import InputError, nearest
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
_HELP = """usage: synth COMMAND [OPTIONS]

Turn examples into programs, as in: synth solve 'abc -> cba' 'hello -> olleh'

commands:
{}

`synth COMMAND --help` lists a command's options, and `synth --version` gives the release."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n`{self.prog} --help` lists the options")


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
        print(end="", flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 0
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    finally:
        _drop_unwritable_output()
    return status


def _drop_unwritable_output() -> None:
    """Or Python would try it again on leaving, and complain."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(words: list[str]) -> int:
    match words:
        case [name, *rest] if name in COMMANDS:
            return _run(name, rest)
        case ["help", name] if name in COMMANDS:
            return _run(name, ["--help"])
        case [] | ["help" | "-h" | "--help", *_]:
            listed = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
            print(_HELP.format(listed), file=sys.stdout if words else sys.stderr)
            return 0 if words else 2
        case ["--version" | "-V"]:
            from importlib.metadata import version

            print("magicsynth", version("magicsynth"))
            return 0
    hint = nearest(words[0], COMMANDS) or "; `synth --help` lists them"
    raise InputError(f"there is no command {words[0]!r}{hint}")


def _run(name: str, words: list[str]) -> int:
    command = import_module(f"synth.cli.{name}")  # only the chosen one pays for its imports
    summary = f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
    parser = _Parser(f"synth {name}", None, summary, formatter_class=RawDescriptionHelpFormatter)
    command.configure(parser)
    if name in ("solve", "check"):  # examples may stand among the options, and start with a minus
        words = [re.sub(r"^(?=-[^-].*->)", " ", word) for word in words]
        options = parser.parse_intermixed_args(words)
    else:
        options = parser.parse_args(words)
    status: int = command.run(options)
    return status
