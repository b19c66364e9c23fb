"""Helpers that are copied into a module which calls a user's primitive with lazy parameters."""

from collections.abc import Callable
from typing import Any

from primitives.values import FAIL


def attempt(compute: Callable[[], Any]) -> Any:
    try:
        return compute()
    except Exception:
        return FAIL


def defined(value: Any) -> Any:
    if value is FAIL:
        raise ValueError("undefined")
    return value
