"""What became of each task, and the file that keeps it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Literal

from attrs import asdict, field, frozen
from attrs.validators import in_, instance_of, optional

from synth.errors import InputError
from synth.files import StrPath, appending, is_stream

VERSION = 2
"""Version 1 ended at `base`."""
_OPENING = b'{"version": '

Status = Literal["solved", "unsolved", "invalid", "crashed"]


@frozen
class Result:
    name: str
    status: Status = field(validator=in_(("solved", "unsolved", "invalid", "crashed")))
    program: str | None = field(validator=optional(instance_of(str)))
    """With its skills expanded, so that it can be read without the library."""
    type: str | None
    cost: int | None
    reason: str | None
    seconds: float = field(validator=instance_of((int, float)))
    round: int = field(validator=instance_of(int))
    timeout: float = field(validator=instance_of((int, float)))
    task: str
    """This and the next two are digests. `base` is the library that the run began with."""
    library: str
    base: str
    confidence: float | None = field(default=None, validator=optional(instance_of((int, float))))
    min_confidence: float | None = None
    """What the search asked for, where that was not the default."""
    with_skills: str | None = field(default=None, validator=optional(instance_of(str)))
    """The program as it was found, if it calls skills."""
    skills: dict[str, str] = field(factory=dict, validator=instance_of(dict), hash=False)
    """The definition of each skill that it needs. A name may mean another in a later round."""

    def reaches(self, least: float) -> bool:
        """False only if it is known to have less confidence than that."""
        return self.confidence is None or self.confidence >= least

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, **asdict(self)})


class Journal:
    """Results so far. With a path, each is on disk as one JSON line before `add` returns."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = path
        self._by_task: dict[str, list[Result]] = {}
        for result in [] if path is None or is_stream(path) else _recover(Path(path)):
            self._by_task.setdefault(result.task, []).append(result)

    def of(self, task: str) -> list[Result]:
        return self._by_task.get(task, [])

    def add(self, result: Result) -> None:
        self._by_task.setdefault(result.task, []).append(result)
        if self.path is not None:
            with appending(self.path) as file:
                file.write(result.to_json().encode() + b"\n")


def _recover(path: Path) -> list[Result]:
    """The file's results. A last line that a crash cut short is removed; nothing else is."""
    with path.open("a+b") as file:
        file.seek(0)
        results = []
        for number, line in enumerate(file.readlines(), 1):
            unfinished = not line.endswith(b"\n")
            try:
                results += [_parse(line)] if line.strip() else []
            except (ValueError, TypeError, RecursionError):
                if not (unfinished and _OPENING.startswith(line[: len(_OPENING)])):
                    raise InputError(
                        f"{path}, line {number}: this is not a version {VERSION} result of"
                        " synth batch; name another file for the results"
                    ) from None
                file.truncate(file.tell() - len(line))
            else:
                file.write(b"\n" if unfinished else b"")
    return results


def _parse(line: bytes) -> Result:
    fields = dict(json.loads(line))
    if fields.pop("version", None) not in (1, VERSION):
        raise ValueError(line)
    return Result(**fields)
