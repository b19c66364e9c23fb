"""`synth guide train`."""

from argparse import ArgumentParser, Namespace

from synth.cli.options import add_library_options, library_from
from synth.cli.training import add_training_options, destination
from synth.errors import needs_extra


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    train = actions.add_parser("train", help="train a guide for a library, for `solve --guide`")
    add_library_options(train)
    train.add_argument(
        "--type",
        action="append",
        metavar="T",
        help="a type of task to guide; may be repeated (default: common list and text types)",
    )
    add_training_options(train, "guide.npz")


def run(options: Namespace) -> int:
    with needs_extra("neural"):
        from synth.neural.guide_training import STEPS, TYPES, train_guide

    out, library = destination(options), library_from(options)
    train_guide(library, out, options.type or TYPES, options.steps or STEPS, options.seed)
    print(out)
    return 0
