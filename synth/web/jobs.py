"""What the page may ask for, and the limits on it. Requests are checked here, at the door."""

import json
from typing import Any

from attrs import field, frozen
from attrs.validators import and_, deep_iterable, ge, instance_of, le, max_len

from synth.errors import InputError

MAX_BODY = 2**20
MAX_ANSWERS = 100
MAX_ROWS = 5000
MAX_COLUMNS = 12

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


@frozen(kw_only=True)
class Search:
    """A line as the prompt takes it, or a grid with the output last in each row."""

    text: str = field(default="", validator=instance_of(str))
    rows: list[list[str]] = field(
        factory=list, validator=_list_of(_list_of(instance_of(str), MAX_COLUMNS), MAX_ROWS)
    )
    count: int = field(default=5, validator=[instance_of(int), ge(1), le(MAX_ANSWERS)])


@frozen(kw_only=True)
class Exemplify(Search):
    programs: list[str] = field(validator=_list_of(instance_of(str), MAX_ANSWERS))
    seed: int = field(default=0, validator=[instance_of(int), ge(0), le(2**30)])


@frozen(kw_only=True)
class Try:
    program: str = field(validator=instance_of(str))
    type: str = field(validator=instance_of(str))
    arguments: list[str] = field(validator=_list_of(instance_of(str), 50))


Job = Search | Exemplify | Try


def read_job(kind: type[Job], body: bytes) -> Job:
    try:
        return kind(**json.loads(body))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"this request cannot be read: {str(error.args[0])[:200]}") from None


def failure(reason: str, message: str, **place: Any) -> Event:
    return {"event": "error", "reason": reason, "message": message, **place}


def line_of(event: Event) -> bytes:
    return json.dumps(event).encode() + b"\n"
