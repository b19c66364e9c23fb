"""Finds tasks by name: shipped ones by number, and users' own by module."""

from collections.abc import Sequence

from agent.challenge.task import Task
from agent.challenge.tasks import commands, descriptions, gradual, mixtures, symbols
from agent.modules import members, split
from synth.errors import InputError, nearest

MICRO = symbols.TASKS + commands.TASKS + mixtures.TASKS
MINI = descriptions.TASKS
GRADUAL = gradual.TASKS


def select(selection: str, among: Sequence[Task] = MICRO) -> list[Task]:
    """The tasks named by `7.2`, a family `7`, a range `1-7`, a list `1,4,5.3`, or `all`."""
    names = [task.name.removeprefix("mini") for task in among]

    def places(name: str) -> list[int]:
        wanted = name.strip().removeprefix("micro").removeprefix("mini")
        found = [at for at, own in enumerate(names) if wanted in ("all", own, own.split(".")[0])]
        if not found:
            raise InputError(f"no task is called {name.strip()!r}; there are {', '.join(names)}")
        return found

    chosen: list[Task] = []
    for part in selection.lower().split(","):
        first, dash, last = part.partition("-")
        span = among[places(first)[0] : places(last if dash else first)[-1] + 1]
        if not span:
            raise InputError(f"the range {part.strip()!r} runs backwards")
        chosen += span
    return chosen


def load(reference: str) -> list[Task]:
    """The task `module:name` or `file.py:name`. Without a name, all that the module holds."""
    source, name = split(reference)
    tasks = {key: value for key, value in members(source).items() if isinstance(value, Task)}
    if not tasks:
        raise InputError(f'{source} defines no task: decorate a generator with @task("name")')
    if not name:
        return list(tasks.values())
    tasks |= {task.name: task for task in tasks.values()}
    if name not in tasks:
        raise InputError(f"{source} has no task {name!r}{nearest(name, tasks)}")
    return [tasks[name]]
