"""Regular expressions as the core writes them, and their spelling for each engine.

The core's syntax is Python's, with `[:upper:]` and `[:lower:]` as in the token classes. A portable
pattern has no lookaround and no inline flag, but for `BOUNDARY`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

LETTER, ALPHANUMERIC, UPPER, LOWER = r"[^\W\d_]", r"[^\W_]", "[:upper:]", "[:lower:]"
BOUNDARY = r"(?a:\b)"
"""RE2 knows the edges of ASCII words only, so that is all that a portable pattern may rely on."""

_NAMED = "|".join(map(re.escape, (LETTER, ALPHANUMERIC, UPPER, LOWER, BOUNDARY)))
_ITEM = re.compile(rf"{_NAMED}|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?.|.", re.DOTALL)
_CONTROLS = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\xa0": r"\xa0"}


def escape(text: str, special: str = r"\.^$*+?()[]{}|") -> str:
    """Unlike `re.escape`, it leaves spaces and hyphens readable."""
    return "".join("\\" + c if c in special else _CONTROLS.get(c, c) for c in text)


def one_of(characters: Iterable[str]) -> str:
    return f"[{escape(''.join(sorted(set(characters))), special='[]^-&~|' + chr(92))}]"


def with_alphabets(pattern: str, upper: str, lower: str) -> str:
    """The pattern with these bracket expressions for the two cases."""
    return "".join({UPPER: upper, LOWER: lower}.get(item, item) for item in _ITEM.findall(pattern))


@lru_cache(maxsize=1)
def _alphabets() -> list[str]:
    return [one_of(filter(test, map(chr, range(0x2000)))) for test in (str.isupper, str.islower)]


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(with_alphabets(pattern, *_alphabets()) if has_cases(pattern) else pattern)


def has_cases(pattern: str) -> bool:
    return not {UPPER, LOWER}.isdisjoint(_ITEM.findall(pattern))


def spelled(pattern: str, classes: Mapping[str, str]) -> str | None:
    """In an engine's syntax, or None if the pattern is not portable.

    `classes` has what goes between brackets for each class, and the spelling of `BOUNDARY`.
    """
    items = []
    for item in _ITEM.findall(pattern):
        if item == BOUNDARY:
            item = classes[item]
        elif item in classes:
            item = f"[{classes[item]}]"
        elif item in (r"\S", r"\W"):
            item = f"[^{classes[item.lower()]}]"
        elif item in (r"\b", r"\B") or (item.startswith("(?") and item != "(?:"):
            return None
        elif item.startswith("["):
            item = re.sub(r"\\.|(?<!^)\[|(?<=^\[\^)\]", lambda at: _inside(at[0], classes), item)
        elif item == r"\xa0":
            item = f"[{item}]"  # PostgreSQL would take further hexadecimal digits into it
        items.append(item)
    return "".join(items)


def _inside(item: str, classes: Mapping[str, str]) -> str:
    return "\\" + item if item in "[]" else classes.get(item, item)


def literals(pattern: str) -> list[str] | None:
    """Every text that a pattern matches, if it is only characters, `\\d` and plain brackets."""
    texts, items = [""], characters(pattern)
    if items is None:
        return None
    for item in items:
        if item in (UPPER, LOWER) or item.startswith("[^") or re.search(r"\\[wWsSD]", item):
            return None
        candidates = dict.fromkeys([*"0123456789\t\n\r\xa0", *item])
        texts = [text + c for text in texts for c in candidates if re.fullmatch(item, c)]
    return texts


def alternatives(pattern: str) -> list[str]:
    """The parts between the bars that are outside any group."""
    parts, depth = [""], 0
    for item in _ITEM.findall(pattern):
        depth += (item[0] == "(" and item != BOUNDARY) - (item == ")")
        if item == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += item
    return parts


def characters(pattern: str) -> list[str] | None:
    """A pattern for each character of a match, if it has no group, repetition or anchor."""
    items = _ITEM.findall(pattern)
    return (
        None if any(item[0] in ".^$*+?(){|" or item in (r"\b", r"\B") for item in items) else items
    )
