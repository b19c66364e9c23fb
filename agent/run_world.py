"""The part of `python -m agent.run` that puts the UCAI agent in a world, with its options."""

from argparse import ArgumentParser, Namespace

from synth.cli.ranges import whole

_NEED_ENV = ("cycles",)
_FIT_ENV = ("env", "agent", "seed", "json", *_NEED_ENV)


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the ucai agent in a world").add_argument
    add("--env", metavar="NAME", help="a shipped world, or a Gymnasium id")
    add("--cycles", type=whole(1), default=200, metavar="N", help="how long to run (200)")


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
    from agent.views.world import watch

    watch(Life(options.env, options.seed), options.cycles, options.env, options.json)
    return 0
