"""Task files: one `{"name", "type", "examples": [[[arguments], output], ...]}` a line."""

from __future__ import annotations

import re
from itertools import chain
from typing import Any

from attrs import field, frozen

from synth.errors import InputError
from synth.files import StrPath, read_json, read_text
from synth.lang.parse import read
from synth.lang.python.objects import check_finite
from synth.lang.syntax import pointing_into

MAX_LINE = 16 * 2**20
MAX_FALSE_STARTS = 1000
"""A file that opens with more bad lines is some other kind of file."""
_FORM = 'expected one JSON object a line, with "name", "type" and "examples"'


@frozen
class Task:
    name: str
    type: str | None
    examples: tuple[tuple[Any, ...], ...] = field(hash=False)
    """Each is the arguments, then the output."""
    place: str = field(default="", repr=False)
    """In its file, as in "line 3"."""


def read_tasks(path: StrPath) -> tuple[list[Task], list[str]]:
    """The good lines' tasks, and a complaint for each bad line. One JSON list will do too."""
    text = read_text(path, 2**30)
    is_list = bool(re.match(r"\s*\[\s*\{", text))
    entries = read_json(text, path) if is_list else text.split("\n")
    tasks: list[Task] = []
    complaints = []
    for number, entry in enumerate(entries, 1):
        place = f"{'task' if is_list else 'line'} {number}"
        try:
            if is_list or entry.strip():
                tasks.append(_task(entry if is_list else _decoded(entry), place))
        except InputError as error:
            complaints.append(f"{path}, {place}: {error}")
            if not tasks and len(complaints) > MAX_FALSE_STARTS:
                break
    if not tasks:
        raise InputError("\n".join([*complaints[:3], f"{path} holds no task: {_FORM}"]))
    return tasks, complaints


def _decoded(line: str) -> object:
    if len(line) > MAX_LINE:
        raise InputError(f"it is over the limit of {MAX_LINE:,} characters")
    return read_json(line)


def _task(fields: object, place: str) -> Task:
    if not isinstance(fields, dict):
        raise InputError(_FORM)
    fields = {key.strip().lower(): value for key, value in fields.items()}
    examples, type = fields.get("examples"), fields.get("type") or None
    if not isinstance(examples, list) or not examples:
        raise InputError('"examples" must be a list of at least one example')
    if not isinstance(type, str | None):
        raise InputError('"type" must be text, such as "[Int] -> Int"')
    rows = [_row(example, index) for index, example in enumerate(examples, 1)]
    for value in chain.from_iterable(rows):
        check_finite(value)  # the solver would, but a deep value could not even be sent to a worker
    if type is not None:
        with pointing_into(type):
            read(type, "scheme")  # its names are the library's to judge
    return Task(str(fields.get("name") or place), type, tuple(rows), place)


def _row(example: object, index: int) -> tuple[Any, ...]:
    match example:
        case [[*arguments], output]:
            return (*arguments, output)
    raise InputError(f"example {index} must have the form [[arguments], output]")
