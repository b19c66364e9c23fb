"""Values that are computed when first needed."""

from collections.abc import Callable
from typing import Any, NoReturn


class Thunk:
    """Only variables and lazy parameters hold one."""

    __slots__ = ("code", "state")

    def __init__(self, code: Callable[[Any], Any], environment: Any) -> None:
        self.code: Callable[[Any], Any] | None = code
        self.state = environment

    def force(self) -> Any:
        if self.code is not None:
            self.state = self.code(self.state)
            self.code = None
        return self.state


def force(value: Any) -> Any:
    return value.force() if value.__class__ is Thunk else value


def postponing_failure(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result of the call, or if that fails a thunk that fails when it is needed."""
    try:
        return function(*arguments)
    except Exception as error:
        return Thunk(_raise, error)


def _raise(error: Exception) -> NoReturn:
    raise error.with_traceback(None)
