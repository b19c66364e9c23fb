"""Options that several commands share."""

from argparse import ArgumentParser, Namespace

from synth.cli.ranges import probability, seconds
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


def add_timeout_option(parser: ArgumentParser, what: str, default: float = 10) -> None:
    help = f"seconds for {what} (default %(default)s)"
    parser.add_argument("--timeout", type=seconds, default=default, metavar="S", help=help)


def add_confidence_option(parser: ArgumentParser) -> None:
    help = "refuse answers of less confidence; 0 gives the best fit, even a coincidence"
    parser.add_argument("--min-confidence", type=probability, metavar="P", help=help)


def library_from(options: Namespace) -> Library:
    files = [PythonFile.read(path) for path in options.primitives]
    primitives = [each for file in files for each in file.primitives()]
    library = Library.load(options.library or "default", primitives)
    for each in primitives:
        if each not in library.names.get(each.name, ()):  # a file that lists it sets its cost
            library |= each
    return library
