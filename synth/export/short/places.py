"""Places in a text, told by the characters around them: what a spreadsheet has for patterns.

A window is a pattern for each of some neighbouring characters, with HERE at the place. A place
counts if one of several windows fits there. Beyond the text's ends stand spaces.
"""

import string
from collections.abc import Callable

from attrs import frozen

from synth.export.short.patterns import compiled

Window = tuple[str, ...]
Windows = tuple[Window, ...]

HERE = ""
CASES: dict[str, Callable[[str], bool]] = {
    "": lambda _: False,
    "upper": lambda c: c != c.lower(),
    "lower": lambda c: c != c.upper(),
    "letter": lambda c: c.lower() != c.upper(),
}
_COMMON = string.digits + string.ascii_letters + string.punctuation + " \t\n\xa0"
_UNASSIGNED = "\ue000"


def other_than(item: str) -> str:
    return rf"(?!{item})[\s\S]"


def starts_of(item: str) -> Windows:
    """Of runs of such characters."""
    return ((other_than(item), HERE, item),)


def ends_of(item: str) -> Windows:
    return ((item, HERE, other_than(item)),)


def find(windows: Windows, text: str) -> list[int]:
    margin = " " * max(map(len, windows))
    halves = [(each[: each.index(HERE)], each[each.index(HERE) :]) for each in windows]
    pattern = "|".join(f"(?<={''.join(before)})(?={''.join(after)})" for before, after in halves)
    found = (at.start() - len(margin) for at in compiled(pattern).finditer(margin + text + margin))
    return [at for at in found if 0 <= at <= len(text)]


def nth(windows: Windows, occurrence: int, limit: int | None, text: str) -> int:
    """Counted forwards or backwards, from `limit` if there is one."""
    found = [at for at in find(windows, text) if limit is None or (at - limit) * occurrence >= 0]
    return found[occurrence - (occurrence > 0)]


@frozen
class Alphabet:
    """The letters of a case and the characters listed, or if `negated` all but those."""

    case: str
    listed: str
    negated: bool

    @classmethod
    def of(cls, item: str) -> "Alphabet":
        """From a pattern for one character."""
        negated = bool(compiled(item).fullmatch(_UNASSIGNED))
        inside = {c: bool(compiled(item).fullmatch(c)) != negated for c in f"{_COMMON}{item}Жж"}
        case = ("", "upper", "lower", "letter")[inside["Ж"] + 2 * inside["ж"]]
        return cls(case, "".join(c for c in inside if inside[c] and not CASES[case](c)), negated)
