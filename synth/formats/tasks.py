"""Task files: one `{"name", "type", "examples": [[[arguments], output], ...]}` a line."""

from __future__ import annotations

import json
from typing import Any

from attrs import field, frozen

from primitives.values import Just, Nothing
from synth.errors import InputError
from synth.files import StrPath, read_text
from synth.lang.parse import parse_type
from synth.lang.types import TCon, Type, signature

MAX_LINE = 16 * 2**20


@frozen
class Task:
    name: str
    type: str | None
    examples: tuple[tuple[Any, ...], ...] = field(hash=False)
    """Each is the arguments, then the output."""
    line: int = field(default=0, repr=False)


def read_tasks(path: StrPath) -> tuple[list[Task], list[str]]:
    """The good lines' tasks, and a complaint for each bad line."""
    tasks, complaints = [], []
    for number, line in enumerate(read_text(path, 2**30).split("\n"), 1):
        try:
            tasks += [_task(line, number)] if line.strip() else []
        except InputError as error:
            complaints.append(f"{path}, line {number}: {error}")
    return tasks, complaints


def _task(line: str, number: int) -> Task:
    if len(line) > MAX_LINE:
        raise InputError(f"it is over the limit of {MAX_LINE:,} characters")
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", line, error.pos) from None
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply, or has too long a number") from None
    if not isinstance(fields, dict):
        raise InputError('expected one object a line, with "name", "type" and "examples"')
    fields = {key.strip().lower(): value for key, value in fields.items()}
    examples, type = fields.get("examples"), fields.get("type") or None
    if not isinstance(examples, list) or not examples:
        raise InputError('"examples" must be a list of at least one example')
    if not isinstance(type, str | None):
        raise InputError('"type" must be text, such as "[Int] -> Int"')
    rows = [_row(example, index) for index, example in enumerate(examples, 1)]
    if type is not None:
        parameters, result = signature(parse_type(type))
        rows = [_fields(row, (*parameters, result)) for row in rows]
    return Task(str(fields.get("name") or f"line {number}"), type, tuple(rows), number)


def _row(example: object, index: int) -> tuple[Any, ...]:
    match example:
        case [[*arguments], output]:
            return (*arguments, output)
    raise InputError(f"example {index} must have the form [[arguments], output]")


def _fields(values: tuple[Any, ...], types: tuple[Type, ...]) -> tuple[Any, ...]:
    return tuple(map(_value, values, types)) if len(values) == len(types) else values


def _value(value: Any, type: Type) -> Any:
    """Supplies what JSON lacks: tuples and Maybe. The solver names a value of the wrong type."""
    match type, value:
        case TCon("Maybe", (inner,)), _:
            return Nothing if value is None else Just(_value(value, inner))
        case TCon("()", types), list():
            return _fields(tuple(value), types)
        case TCon("[]", (element,)), list():
            return [_value(item, element) for item in value]
    return value
