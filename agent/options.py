"""The options of `python -m agent.run`, and which of them go together."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from agent import run_world
from agent.modules import split
from agent.views.controls import has_keyboard
from synth.cli.ranges import whole
from synth.errors import InputError
from synth.files import REPORT, SKILLS, FileKind, check_destination, same_file

_AGENTS = ("policy", "forward", "ucai")

# For each option, those that would have no effect beside it, or would undo it.
_LOCAL = ("micro", "mini", "gradual", "task", "words", "max_steps", "questions", "report")
_CONFLICTS = {
    "connect": (*_LOCAL, "wipe_skills", "pace"),
    "human": ("agent", "skills", "wipe_skills", "no_learning", "pace"),
    "skills": ("wipe_skills",),
}


def _agent(text: str) -> str:
    if text not in _AGENTS and not split(text)[1]:
        raise ArgumentTypeError(f"expected {', '.join(_AGENTS)} or MODULE:CLASS, not {text!r}")
    return text


def _writable(kind: FileKind) -> Callable[[str], Path]:
    """Checked at the start, so that a long run is not lost at its end."""

    def checked(text: str) -> Path:
        try:
            check_destination(text, kind)
        except InputError as error:
            raise ArgumentTypeError(str(error)) from None
        return Path(text)

    return checked


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="python -m agent.run",
        description="Run an agent on the General AI Challenge, or in a small world.",
        epilog="Exit status: 0 if every task passed, 1 if one did not, 2 for bad input.",
    )
    add = parser.add_argument_group("what to learn").add_argument
    add("--micro", action="append", default=[], metavar="TASKS", help="7, 7.2, 1-7, 1,4,5.3 or all")
    add(
        "--mini",
        action="append",
        default=[],
        nargs="?",
        const="all",
        metavar="TASKS",
        help="mini tasks, 0 to 5 (default: all)",
    )
    add(
        "--gradual",
        action="append",
        default=[],
        nargs="?",
        const="all",
        metavar="TASKS",
        help="tasks that build on each other, by name: descend-seal (default: all)",
    )
    add(
        "--task",
        action="append",
        default=[],
        metavar="MODULE:NAME",
        help="a task of your own, or all in a module or .py file; may be repeated",
    )
    add("--connect", metavar="ADDRESS", help="an official environment: tcp://HOST:PORT or PORT")
    add("port", nargs="?", help="the same, as the official launcher passes it")

    add = parser.add_argument_group("who learns").add_argument
    add("--agent", type=_agent, metavar="NAME", help=f"{', '.join(_AGENTS)}, or your MODULE:CLASS")
    add("--human", action="store_true", help="play the learner yourself")
    add(
        "--skills",
        type=_writable(SKILLS),
        metavar="FILE",
        help="start from this file, and save to it",
    )
    add("--wipe-skills", action="store_true", help="forget everything between tasks")
    add("--no-learning", action="store_true", help="gain no skills; the rest is unchanged")

    add = parser.add_argument_group("how").add_argument
    add("--seed", type=int, default=0)
    add("--max-steps", type=whole(1), default=100_000, metavar="N", help="for a task (100000)")
    add("--questions", type=whole(1), default=200, metavar="N", help="in a mini task (200)")
    add("--words", metavar="FILE", help="the words that questions use, commonest first")
    add("--disguise", action="store_true", help="permute letters, digits and marks")

    run_world.add_options(parser)

    add = parser.add_argument_group("output").add_argument
    add("--pace", type=whole(0), metavar="N", help="show N steps a second; 0 starts paused")
    add("--json", action="store_true", help="print the results as JSON")
    add(
        "--report", type=_writable(REPORT), metavar="FILE.html", help="write them as a web page too"
    )
    return parser


def parse(arguments: Sequence[str] | None = None) -> Namespace:
    parser = _parser()
    options = parser.parse_args(arguments)
    tasks = options.micro or options.mini or options.gradual or options.task
    if options.port and (options.connect or tasks):
        parser.error(f"unexpected {options.port!r}: a list of tasks is written 1,4,5.3")
    options.connect = options.connect or options.port
    given = {name for name, value in vars(options).items() if value != parser.get_default(name)}
    for name, others in _CONFLICTS.items():
        for other in given.intersection(others) if name in given else ():
            parser.error(f"--{name} and --{other.replace('_', '-')} do not go together")
    run_world.check_options(parser, options, given)
    options.agent = options.agent or ("ucai" if options.env else "policy")
    if given.isdisjoint(["micro", "mini", "gradual", "task", "connect", "env"]):
        parser.error("nothing to learn: try --micro 7")
    for name in given & {"skills", "no_learning"} if options.agent != "policy" else ():
        parser.error(f"only the policy agent has --{name.replace('_', '-')}")
    if options.pace is not None and not (sys.stderr.isatty() and (options.pace or has_keyboard())):
        parser.error("--pace needs a terminal")
    if options.skills and options.report and same_file(options.skills, options.report):
        parser.error("--report would overwrite the file of --skills")
    if options.human and not sys.stdin.isatty():
        parser.error("--human needs a terminal")
    return options
