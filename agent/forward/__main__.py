"""`python -m agent.forward`: the glimpse experiment."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from synth.cli import exit_status
from synth.cli.ranges import whole
from synth.cli.training import add_training_options, destination
from synth.errors import InputError, needs_extra


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m agent.forward")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    glimpses = commands.add_parser("glimpses", help="measure and draw the model on held-out digits")
    glimpses.add_argument("--weights", metavar="FILE", help="default: the shipped weights")
    glimpses.add_argument(
        "--figure",
        type=Path,
        default=Path("glimpses.png"),
        metavar="FILE",
        help="a .png, .svg or .pdf file (default glimpses.png)",
    )
    glimpses.add_argument("--seed", type=whole(0), default=0, help="chooses the gazes")
    glimpses.add_argument("--json", action="store_true")
    glimpses.set_defaults(run=_glimpses)
    train = commands.add_parser("train", help="train the model on glimpses of digits")
    add_training_options(train, "glimpses.npz")
    train.set_defaults(run=_train)
    options = parser.parse_args(arguments)
    return exit_status(lambda: options.run(options))


def _glimpses(options: argparse.Namespace) -> int:
    if options.figure.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{options.figure} must end in .png, .svg or .pdf")
    with needs_extra("neural"):
        from agent.forward import figure, glimpses

    model = glimpses.load(options.weights or glimpses.SHIPPED)
    known, held = glimpses.load_digits()
    curves = glimpses.measure(model, known, held, options.seed)
    if options.json:
        print(json.dumps(curves._asdict()))
    else:
        print("glimpses   loss  accuracy")
        for count, (loss, accuracy) in enumerate(zip(*curves, strict=True), 1):
            print(f"{count:8}  {loss:5.1f}  {accuracy:8.1%}")
    figure.draw(model, curves, held, options.figure, options.seed)
    print(f"drew {options.figure}", file=sys.stderr)
    return 0


def _train(options: argparse.Namespace) -> int:
    out = destination(options)
    with needs_extra("neural"):
        from agent.forward import glimpses

    known, _ = glimpses.load_digits()
    glimpses.train_glimpses(known.images, out, options.steps or glimpses.STEPS, options.seed)
    print(out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
