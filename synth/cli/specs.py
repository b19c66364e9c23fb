"""The specification on a command line, as `solve` and `check` take it."""

from argparse import ArgumentParser, Namespace

from synth.cli.options import add_library_options
from synth.formats.examples import read_specification
from synth.lang.parse import parse_type
from synth.library import Library
from synth.spec.spec import Spec
from synth.spec.specify import specify

EXAMPLES = """examples:
  {command} 'Ada Lovelace -> A. Lovelace' 'Grace Hopper -> G. Hopper'
  {command} '"abcde", 2 -> "de"' '"xyz", 1 -> "z"'
  {command} 'f [3, 1, 2] == [1, 2, 3] && f [2, 1] == [1, 2]'
  {command} examples.txt
  {command} problem.sl"""


def add_spec_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "spec",
        nargs="+",
        metavar="SPEC",
        help="an example 'INPUTS -> OUTPUT', a predicate over f, a file with one of them on each"
        " line (- is standard input), a .json list of examples, or a SyGuS .sl file",
    )
    parser.add_argument("--type", metavar="T", help="the type of f, if it is not to be inferred")
    add_library_options(parser)


def spec_from(options: Namespace, library: Library) -> Spec:
    type = parse_type(options.type, library.names) if options.type else None
    return specify(read_specification(options.spec, type, library), type, library)
