"""Why a search ended without an answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from synth.program import Program
    from synth.spec.spec import Example

Reason = Literal["timeout", "effort", "memory", "exhausted", "contradiction"]

_HEADLINES: dict[Reason, str] = {
    "timeout": "no program found before the timeout",
    "effort": "no program found with the effort allowed",
    "memory": "no program found within the memory budget",
    "exhausted": "the library holds no such program: the search is exhausted",
    "contradiction": "contradiction",
}


class NotFound(Exception):
    """`reach` is the cost up to which every program was tried; `nearest` fails on `misses`."""

    def __init__(
        self,
        reason: Reason,
        detail: str = "",
        *,
        tried: int = 0,
        reach: int = 0,
        nearest: Program | None = None,
        misses: Sequence[Example] = (),
    ) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
        self.tried = tried
        self.reach = reach
        self.nearest = nearest
        self.misses = tuple(misses)

    def __str__(self) -> str:
        headline = _HEADLINES[self.reason]
        if self.reason == "contradiction":
            return f"{headline}: {self.detail}"
        progress = f"{self.tried:,} candidates tried, enumerated up to cost {self.reach}"
        return f"{headline} ({progress})\n{self.detail}".rstrip()
