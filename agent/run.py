"""`python -m agent.run`: puts an agent in front of a teacher, or in a world."""

import json
import math
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from rich.console import Console

from agent import run_world
from agent.challenge import Disguised, Result, Task, Teacher, catalogue
from agent.challenge.draw import load_words
from agent.learner import Learner
from agent.modules import members, split
from agent.options import parse
from agent.views.controls import Controls, keyboard
from agent.views.live import LiveView, showing
from agent.views.report import report
from agent.views.summary import as_json, outcome, print_table
from synth.cli import exit_status
from synth.cores import tune_process
from synth.errors import InputError, nearest, needs_extra
from synth.files import REPORT, write_text


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(parse(arguments)))


def _run(options: Namespace) -> int:
    if options.connect:
        return _attend(options)
    if options.env:
        return run_world.run(options)
    tasks = _tasks(options)
    teacher = Teacher(options.seed, options.max_steps, options.questions, load_words(options.words))
    results: list[Result] = []
    try:
        for result in _teach(teacher, tasks, options):
            results.append(result)
    finally:  # an interrupted run still shows the tasks that it finished
        if results:
            _present(results, options)
    return 1 if any(result.passed is False for result in results) else 0


def _tasks(options: Namespace) -> list[Task]:
    return [
        *(task for names in options.micro for task in catalogue.select(names)),
        *(task for names in options.mini for task in catalogue.select(names, catalogue.MINI)),
        *(task for names in options.gradual for task in catalogue.select(names, catalogue.GRADUAL)),
        *(task for reference in options.task for task in catalogue.load(reference)),
    ]


@contextmanager
def _learner(options: Namespace) -> Iterator[Learner]:
    """The chosen learner. Its skills are saved when the run ends or is interrupted."""
    with ExitStack() as stack:
        learner: Learner
        if options.human:
            from agent.views.human import Human

            learner = Human()
        elif options.agent == "forward":
            with needs_extra("neural"):
                from agent.forward import ForwardAgent

            learner = ForwardAgent(seed=options.seed)
        elif options.agent != "policy":
            learner = _users_learner(options.agent)
        else:
            from agent.policy import PolicyAgent

            learner = PolicyAgent(seed=options.seed, learning=not options.no_learning)
            if options.skills:
                if options.skills.exists():
                    learner.load(options.skills)
                stack.callback(learner.save, options.skills)
        yield Disguised(learner, options.seed) if options.disguise else learner


def _users_learner(reference: str) -> Learner:
    source, name = split(reference)
    kinds = {
        key: kind
        for key, kind in members(source).items()
        if isinstance(kind, type) and issubclass(kind, Learner)
    }
    if name not in kinds:
        hint = nearest(name, kinds)
        raise InputError(f"{source} has no class {name!r} with the methods step and insight{hint}")
    return kinds[name]()


def _teach(teacher: Teacher, tasks: Sequence[Task], options: Namespace) -> Iterator[Result]:
    console = Console(stderr=True)
    lives = [[task] for task in tasks] if options.wipe_skills else [tasks]
    learner: Learner
    with ExitStack() as stack:
        if console.is_terminal and not options.human:
            live = stack.enter_context(showing(console))
            pace = math.inf if options.pace is None else options.pace
            controls = Controls(stack.enter_context(keyboard()), pace)
            teacher.watch = LiveView(live, len(tasks), lambda: learner.insight(), controls).watch
        for life in lives:
            with _learner(options) as learner:
                for task in life:
                    result = teacher.teach(learner, task)
                    if options.human or not console.is_terminal:
                        progress = f"{task.name}: {outcome(result)} after {result.steps:,} steps"
                        print(progress, file=sys.stderr)
                    yield result


def _present(results: Sequence[Result], options: Namespace) -> None:
    if options.report:
        who = "a person" if options.human else f"the {options.agent} agent"
        setting = f"Played by {who}, seed {options.seed}" + ", disguised" * options.disguise
        write_text(options.report, report(results, setting), REPORT)
    if options.json:
        print(json.dumps({"seed": options.seed, **as_json(results)}, indent=1))
    else:
        print_table(results)


def _attend(options: Namespace) -> int:
    from agent.challenge.wire import attend

    with _learner(options) as learner:
        steps = attend(learner, options.connect)
    print(f"the environment closed the connection after {steps:,} steps", file=sys.stderr)
    if options.json:
        print(json.dumps({"seed": options.seed, "steps": steps}))
    return 0


if __name__ == "__main__":
    tune_process()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that skills are saved
    sys.exit(main())
