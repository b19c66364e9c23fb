"""The part of `python -m agent.run` that puts the UCAI agent in a world, with its options."""

import ast
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from synth.cli.ranges import whole

_NEED_ENV = ("cycles", "env_arg", "learning_period")
_FIT_ENV = ("env", "agent", "seed", "json", "report", *_NEED_ENV)
_WORDS = {"true": True, "false": False, "none": None, "null": None}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the ucai agent in a world").add_argument
    add("--env", metavar="NAME", help="a shipped world, or a Gymnasium id")
    add(
        "--env-arg",
        action="append",
        default=[],
        type=_argument,
        metavar="KEY=VALUE",
        help="for gymnasium.make, such as is_slippery=false; may be repeated",
    )
    add("--cycles", type=whole(1), default=200, metavar="N", help="how long to run (200)")
    add("--learning-period", type=whole(0), metavar="N", help="cycles to explore first (96)")


def check_options(parser: ArgumentParser, options: Namespace, given: set[str]) -> None:
    """Exit with a usage error if the `given` options do not go with `--env`, or lack it."""
    if options.env:
        for name in sorted(given.difference(_FIT_ENV)):
            parser.error(f"--env and --{name.replace('_', '-')} do not go together")
        if options.agent not in (None, "ucai"):
            parser.error("only --agent ucai takes --env")
    elif options.agent == "ucai" or given.intersection(_NEED_ENV):
        names = ", ".join(f"--{name.replace('_', '-')}" for name in _NEED_ENV)
        parser.error(f"{names} and --agent ucai need --env NAME")


def run(options: Namespace) -> int:
    from agent.ucai import Life
    from agent.ucai.environment import find
    from agent.views.world import Run, follow, present
    from agent.views.world_report import report
    from synth.files import REPORT, write_text

    period = options.learning_period
    settings = {} if period is None else {"learning_period": period}
    life = Life(find(options.env, **dict(options.env_arg)), options.seed, **settings)
    title = " ".join([options.env, *(f"{key}={value!r}" for key, value in options.env_arg)])
    record = Run(life, title, options.seed, options.cycles)
    try:
        follow(record)
    finally:  # an interrupted run still shows the cycles that it finished
        if record.cycles:
            if options.report:
                write_text(options.report, report(record), REPORT)
            present(record, options.json)
    return 0


def _argument(text: str) -> tuple[str, object]:
    """KEY=VALUE as a pair. The value is a Python literal, true, false or none, or else text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and key.isidentifier()):
        raise ArgumentTypeError(f"expected KEY=VALUE, such as is_slippery=false, not {text!r}")
    if value.lower() in _WORDS:
        return key, _WORDS[value.lower()]
    try:
        return key, ast.literal_eval(value)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        if value.startswith(("[", "(", "{")):
            raise ArgumentTypeError(
                f"{value!r} is no Python literal: quote any text in it"
            ) from None
        return key, value
