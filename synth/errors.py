"""The errors that callers can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_BRIEF = 60
"""Characters of the user's text that a message repeats."""


class InputError(ValueError):
    """Something that the user typed or saved is wrong. Commands print it and exit with 2."""

    def __init__(self, message: str, text: str | None = None, position: int | None = None) -> None:
        super().__init__(message, text, position)
        self.message = message
        self.text = text
        self.position = position

    def __str__(self) -> str:
        if self.text is None or self.position is None:
            return self.message
        start = self.text.rfind("\n", 0, self.position) + 1
        line = self.text[start:].partition("\n")[0]
        column = self.position - start
        left = max(0, column - _BRIEF)
        shown = line[left : column + _BRIEF // 2]
        return f"{self.message} (column {column + 1})\n  {shown}\n  {' ' * (column - left)}^"


class Failure(ArithmeticError):
    """A program is undefined on the arguments that it was called with."""


def brief(text: str) -> str:
    return text[:_BRIEF] + "..." * (len(text) > _BRIEF)


def nearest(name: str, known: Iterable[str]) -> str:
    """A clause that suggests the known name most like `name`, or nothing."""
    spellings = {spelling.lower(): spelling for spelling in known}
    matches = get_close_matches(brief(name).lower(), spellings, n=1)
    return f"; did you mean {spellings[matches[0]]!r}?" if matches else ""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports of optional packages: says how to install the missing one."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f'this needs {error.name}: in the magicsynth folder, run pip install ".[{extra}]"'
        ) from None


@contextmanager
def within(line: str, start: int) -> Iterator[None]:
    """Turns positions in the part of a line from `start` into positions in the line."""
    try:
        yield
    except InputError as error:
        position = None if error.position is None else start + error.position
        raise InputError(error.message, line, position) from None
