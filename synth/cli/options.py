"""Options that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from synth.formats.python import PythonFile
from synth.library import Library, shipped_names


def add_library_options(parser: ArgumentParser) -> None:
    shipped = ", ".join(shipped_names())
    parser.add_argument("--library", metavar="L", help=f"a library file, or one of: {shipped}")
    add_primitives_option(parser)


def add_primitives_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--primitives",
        metavar="FILE.py",
        action="append",
        default=[],
        help="run this Python file and add its @synth.primitive functions; may be repeated",
    )


def positive(kind: type[int] | type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise ArgumentTypeError(f"must be more than 0, not {text}")
        return value

    return number


def library_from(options: Namespace) -> Library:
    files = [PythonFile.read(path) for path in options.primitives]
    primitives = [each for file in files for each in file.primitives()]
    library = Library.load(options.library or "default", primitives)
    for each in primitives:
        if each not in library.names.get(each.name, ()):  # a file that lists it sets its cost
            library |= each
    return library
