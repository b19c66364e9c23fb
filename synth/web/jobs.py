"""What the page may ask for, and the limits on it. Requests are checked here, at the door."""

import json
from base64 import b64decode
from itertools import chain
from typing import Any

from attrs import field, frozen
from attrs.validators import and_, deep_iterable, ge, instance_of, le, max_len, optional

from synth.errors import InputError

MAX_BODY = 2**26
MAX_ANSWERS = 100
MAX_ROWS = 100_000
MAX_COLUMNS = 500
SECONDS_PER_BYTE = 20 / 2**20
"""Reading, filling and writing a table take what its size needs, beyond the time for a search."""

Event = dict[str, Any]
"""One line of a reply. Its "event" says which kind it is; "done" or "error" is the last."""
READY, BEGUN = b"ready\n", b"begun\n"
"""What a worker tells the server when it is free for a job, and when it takes one up."""


@frozen
class Limits:
    seconds: float = 10
    """For a search."""
    memory: int = 2**30
    """Bytes, for one worker."""
    queue: int = 16
    """Requests that may wait for a worker."""
    quick_seconds: float = 5
    """For running programs."""


def _list_of(item: Any, most: int) -> Any:
    return deep_iterable(item, and_(instance_of(list), max_len(most)))


def _check_rows(_job: object, _field: object, rows: Any) -> None:
    """As `_list_of` would, but quickly enough for millions of cells."""
    if type(rows) is not list or {*map(type, rows)} - {list} or {*map(type, chain(*rows))} - {str}:
        raise TypeError("'rows' must be a list of lists of strings")
    if len(rows) > MAX_ROWS or max(map(len, rows), default=0) > MAX_COLUMNS:
        raise ValueError(f"a table may have {MAX_ROWS:,} rows and {MAX_COLUMNS} columns")


def _by_position(edits: Any) -> dict[int, dict[int, str]]:
    """JSON's keys are text."""
    return {
        int(column): {int(row): str(text) for row, text in dict(cells).items()}
        for column, cells in dict(edits).items()
    }


@frozen(kw_only=True)
class File:
    name: str = field(validator=instance_of(str))
    data: bytes = field(converter=b64decode)
    sheet: str | None = field(default=None, validator=optional(instance_of(str)))
    encoding: str | None = field(default=None, validator=optional(instance_of(str)))


def _file(fields: Any) -> File | None:
    return None if fields is None else File(**fields)


@frozen(kw_only=True)
class Open:
    file: File | None = field(default=None, converter=_file)


@frozen(kw_only=True)
class Download(Open):
    """A table: `rows`, or those of `file`, under `edits`, which are by column and then by row."""

    rows: list[list[str]] = field(factory=list, validator=_check_rows)
    header: list[str] = field(factory=list, validator=_list_of(instance_of(str), MAX_COLUMNS + 50))
    """It may name new columns, after the file's own."""
    edits: dict[int, dict[int, str]] = field(factory=dict, converter=_by_position)
    column: int = field(default=-1, validator=instance_of(int))
    """The one to fill."""
    exceptions: list[int] = field(factory=list, validator=_list_of(instance_of(int), MAX_ROWS))
    """Rows whose typed cell in that column is no example."""
    rule: str | None = field(default=None, validator=optional(instance_of(str)))
    """The text of a saved rule, to apply instead of learning one."""


@frozen(kw_only=True)
class Search(Download):
    """A line as the prompt takes it, or a table."""

    text: str = field(default="", validator=instance_of(str))
    count: int = field(default=5, validator=[instance_of(int), ge(1), le(MAX_ANSWERS)])

    @property
    def is_table(self) -> bool:
        return bool(self.rows or self.file or self.header)


@frozen(kw_only=True)
class Exemplify(Search):
    programs: list[str] = field(validator=_list_of(instance_of(str), MAX_ANSWERS))
    seed: int = field(default=0, validator=[instance_of(int), ge(0), le(2**30)])


@frozen(kw_only=True)
class Try:
    program: str = field(validator=instance_of(str))
    type: str = field(validator=instance_of(str))
    arguments: list[str] = field(validator=_list_of(instance_of(str), 50))
    declarations: list[str] = field(factory=list, validator=_list_of(instance_of(str), 100))
    """Of the data types within `type`, which examples of dicts bring with them."""


Job = Open | Download | Search | Exemplify | Try


def read_job(kind: type[Job], body: bytes) -> Job:
    try:
        return kind(**json.loads(body))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"this request cannot be read: {str(error.args[0])[:200]}") from None


def failure(reason: str, message: str, **place: Any) -> Event:
    return {"event": "error", "reason": reason, "message": message, **place}


def line_of(event: Event) -> bytes:
    return json.dumps(event).encode() + b"\n"
