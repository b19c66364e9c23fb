"""What the tables of steps share: guards, and arithmetic on positions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from primitives.values import FAIL
from synth.export.short.meaning import Rows
from synth.export.short.patterns import compiled, escape, literals, one_of
from synth.export.short.tree import Node, Tree, call, is_a, op

Steps = dict[str, Callable[..., Any]]
Hazard = str | tuple[str, ...]
"""A pattern for what would make a rewrite wrong, or several from the coarsest to the finest."""

DIGITS = "0123456789"
ODD_SPACES = ("\xa0", "\t", "\n")
MARK = "\x01"
"""Stands for a place in a text. No cell is expected to hold it."""
_CUTS = (
    *("field", "token", "textBefore", "textThrough", "textFrom", "textAfter", "mid", "strip"),
    *("take", "drop", "takeEnd", "dropEnd", "before", "after", "beforeLast", "afterLast"),
    *("slice_to", "slice_from"),
)


def constant(count: int, entry: Callable[..., Any]) -> Callable[..., Any]:
    """An entry that applies only if its first `count` arguments are constants."""
    return lambda rows, *arguments: (
        [] if any(isinstance(each, Node) for each in arguments[:count]) else entry(rows, *arguments)
    )


def guarded(value: Tree, *conditions: Tree) -> Tree:
    for condition in reversed(conditions):
        value = op.guard(condition, value)
    return value


def seen(rows: Rows, tree: Tree) -> list[Any]:
    return list(dict.fromkeys(value for value in rows[tree] if value is not FAIL))


def origin(text: Tree) -> Tree:
    """The text that this is a part of: often a whole cell, which is shorter to name."""
    if is_a(text, "item") and is_a(text.arguments[1], "splitOn", "words"):
        return origin(text.arguments[1].arguments[-1])
    return origin(text.arguments[-1]) if is_a(text, *_CUTS) else text


def avoiding(rows: Rows, text: Tree, hazards: Iterable[Hazard]) -> list[Tree]:
    """Conditions against the hazards that no row has. The others are checked on the rows."""
    absent: dict[Tree, list[str]] = {}
    for hazard in hazards:
        options = [
            (source, pattern)
            for pattern in ([hazard] if isinstance(hazard, str) else hazard)
            for source in ([origin(text), text] if literals(pattern) else [text])
            if not any(map(compiled(pattern).search, seen(rows, source)))
        ]
        for source, pattern in options[:1]:
            absent.setdefault(source, []).append(pattern)
    return [op.avoids("|".join(patterns), source) for source, patterns in absent.items()]


def familiar(rows: Rows, text: Tree) -> Tree:
    """That the text has no character beyond ASCII but those of the rows."""
    others = {c for each in seen(rows, origin(text)) for c in each if not c.isascii()}
    if others:
        return op.avoids(rf"[^\t-~{one_of(others)[1:]}", origin(text))
    return op.is_ascii(origin(text))


def trimmed_safely(rows: Rows, text: Tree) -> list[Tree]:
    """That Excel's TRIM does what `strip` does."""
    return avoiding(rows, text, ["  ", *map(one_of, ODD_SPACES)])


def plus(left: Tree, right: Tree) -> Tree:
    if isinstance(right, Node):
        return call("+", left, right)
    if not isinstance(left, Node):
        return left + right
    if is_a(left, "+") and isinstance(left.arguments[1], int):
        return plus(left.arguments[0], left.arguments[1] + right)
    return call("+", left, right) if right > 0 else call("-", left, -right) if right else left


def minus(left: Tree, right: Tree) -> Tree:
    return call("-", left, right) if isinstance(right, Node) else plus(left, -right)


def at_most(left: Tree, right: Tree) -> Tree:
    return call("<=", left, right)


def less(left: Tree, right: Tree) -> Tree:
    return call("<", left, right)


def equal(left: Tree, right: Tree) -> Tree:
    return call("==", left, right)


def length(text: Tree) -> Tree:
    return op.length(text) if isinstance(text, Node) else len(text)


def replaced(text: Tree, olds: Iterable[str], new: str) -> Tree:
    for old in olds:
        text = text if old == new else op.replace(old, new, text)
    return text


def literal_starts(marker: Tree, occurrence: int, text: Tree) -> Iterator[Tree]:
    """Where an occurrence of some text starts."""
    if occurrence == 1:
        yield op.indexOf(marker, text)
    if occurrence == -1:
        yield op.last_index(marker, text)
    if occurrence == -1 and isinstance(marker, Node):
        backwards = op.indexOf(op.reverse(marker), op.reverse(text))
        yield minus(minus(length(text), length(marker)), backwards)
    if isinstance(marker, str):
        yield op.token_start(escape(marker), occurrence - (occurrence > 0), text)
    count, parts = op.occurrences(marker, text), op.splitOn(marker, text)
    before = op.join(marker, call("slice_to[]", occurrence, parts))
    yield op.guard(at_most(abs(occurrence), count), op.length(before))
    nth = occurrence if occurrence > 0 else plus(count, occurrence + 1)
    yield op.indexOf(MARK, op.replace_nth(marker, MARK, nth, text))


def counted(count: Tree, value: Tree) -> Tree:
    """Python counts a negative position from the end, and no primitive does."""
    return op.guard(at_most(0, count), value) if isinstance(count, Node) else value


def from_end(take: bool, suffix: str = "") -> Any:
    """takeEnd or dropEnd."""

    def entry(_: Rows, count: Tree, items: Tree) -> Iterator[Tree]:
        cut = ("slice_from" if take else "slice_to") + suffix
        if isinstance(count, int) and count > 0:
            yield call(cut, -count, items)
        at = op.max(0, minus(call("length" + suffix, items), count))
        yield counted(count, call(cut, at, items))

    return entry
