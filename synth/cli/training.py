"""Options that every training command shares."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from synth.cli.ranges import whole
from synth.errors import InputError
from synth.files import WEIGHTS, check_destination


def add_training_options(parser: ArgumentParser, out: str) -> None:
    parser.epilog = "An interrupted run resumes when the same command is given again."
    parser.add_argument(
        "--out", type=Path, default=Path(out), metavar="FILE", help=f"the weights (default {out})"
    )
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    parser.add_argument("--steps", type=whole(1), help="default: as for the shipped weights")
    parser.add_argument("--seed", type=whole(0), default=0, help="default 0")


def destination(options: Namespace) -> Path:
    out: Path = options.out
    check_destination(out, WEIGHTS)
    if out.exists() and not options.force:
        raise InputError(f"{out} exists: choose another --out, or replace it with --force")
    return out
