"""The apostrophe that keeps a spreadsheet from taking a cell of a CSV file for a formula.

It is dropped on reading, so a filled table can be filled again and no text is lost.
"""

import re
from collections.abc import Sequence

_OPERATOR = r"\s*[-+=@]"
_FORMULA, _GUARD = re.compile(f"'*{_OPERATOR}"), re.compile(f"'{_OPERATOR}")
_FORMULA_LINE = re.compile(r"\n'*+[^\S\n]*+[-+=@]")
_CURRENCY = "[$€£¥₹]"
_DIGITS = r"(?:\d{1,3}(?:(?:,\d\d)*[.,' \u00a0\u202f]\d{3})+|\d*)(?:[.,]\d+)?(?<=\d)"
_HARMLESS = re.compile(
    rf"'*\s*(?:-|[-+] ?{_CURRENCY}? ?{_DIGITS}(?:[eE][-+]?\d+)?"
    rf"(?: ?(?:[^\W\d]{{1,3}}|%|{_CURRENCY}))?)\s*"
)
"""A dash or a signed amount. +1-555-0100 is neither: a spreadsheet would show -654."""


def guarded(cell: str) -> str:
    return "'" + cell if _is_at_risk(cell) else cell


def at_risk(cells: Sequence[str]) -> list[int]:
    """The positions of the cells that `guarded` would change."""
    if not _FORMULA_LINE.search("\n" + "\n".join(cells)):
        return []
    return [at for at, cell in enumerate(cells) if _is_at_risk(cell)]


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_at_risk(cell) else cell


def may_be_in(text: str) -> bool:
    return _GUARD.search(text) is not None


def _is_at_risk(cell: str) -> bool:
    return _FORMULA.match(cell) is not None and not _HARMLESS.fullmatch(cell)
