"""Text, lists and conditions."""

from collections.abc import Iterator
from typing import Any

from synth.export.short.meaning import Rows
from synth.export.short.patterns import ALPHANUMERIC, LETTER, escape, literals
from synth.export.short.steps.common import (
    Steps,
    at_most,
    avoiding,
    constant,
    equal,
    guarded,
    length,
    less,
    minus,
    plus,
    seen,
    trimmed_safely,
)
from synth.export.short.tree import Node, Tree, call, concatenation, is_a, nodes, op

MARK = "\x01"
"""Stands for a place in a text. No cell is expected to hold it."""
_WORDS = rf"(?<![^\W_]){LETTER}['’](?=\w\w)|{ALPHANUMERIC}+(?:['’]\w+)*"
_CLASS_OF_TEST = {
    "isDigit": "<digits>",
    "isAlpha": "<letters>",
    "isUpper": "<upper>",
    "isLower": "<lower>",
    "isAlphaNum": "<alphanumeric>",
}


def literal_starts(marker: Tree, occurrence: int, text: Tree) -> Iterator[Tree]:
    """Where an occurrence of some text starts."""
    if occurrence == 1:
        yield op.indexOf(marker, text)
    if occurrence == -1:
        yield op.last_index(marker, text)
    if isinstance(marker, str):
        yield op.token_start(escape(marker), occurrence - (occurrence > 0), text)
    count, parts = op.occurrences(marker, text), op.splitOn(marker, text)
    before = op.join(marker, call("slice_to[]", occurrence, parts))
    yield op.guard(at_most(abs(occurrence), count), op.length(before))
    nth = occurrence if occurrence > 0 else plus(count, occurrence + 1)
    yield op.indexOf(MARK, op.replace_nth(marker, MARK, nth, text))


def _counted(count: Tree, value: Tree) -> Tree:
    """Python counts a negative position from the end, and no primitive does."""
    return op.guard(at_most(0, count), value) if isinstance(count, Node) else value


def _end(take: bool, suffix: str = "") -> Any:
    """takeEnd or dropEnd."""

    def entry(_: Rows, count: Tree, items: Tree) -> Tree:
        cut = ("slice_from" if take else "slice_to") + suffix
        if isinstance(count, int) and count > 0:
            return call(cut, -count, items)
        at = minus(call("length" + suffix, items), count)
        return _counted(at, call(cut, at, items))

    return entry


def _filled(text: Tree, value: Tree) -> Tree:
    return op.guard(less(0, length(text)), value)


def _mid(_: Rows, position: int, count: int, text: Tree) -> Tree:
    start = position - (position > 0)
    part = op.slice_to(count, op.slice_from(start, text) if start else text)
    return op.guard(at_most(start + count if start >= 0 else -start, length(text)), part)


def _around_last(before: bool) -> Any:
    def entry(_: Rows, marker: Tree, text: Tree) -> Iterator[Tree]:
        for at in literal_starts(marker, -1, text):
            cut = op.slice_to(at, text) if before else op.slice_from(plus(at, length(marker)), text)
            yield op.iF(op.isInfixOf(marker, text), cut, "" if before else text)

    return entry


def _first_or_end(marker: Tree, text: Tree) -> Tree:
    if isinstance(marker, str) and marker[0] not in marker[1:]:  # or it could start too early
        return op.indexOf(marker, concatenation(text, marker))
    return op.iF(op.isInfixOf(marker, text), op.indexOf(marker, text), length(text))


def _occurrences(_: Rows, part: Tree, text: Tree) -> Tree:
    removed = minus(length(text), op.length(op.replace(part, "", text)))
    return removed if length(part) == 1 else op.div(removed, length(part))


def _proper_case(rows: Rows, text: Tree) -> Iterator[Tree]:
    hazards = [("['’]", "['’][sdtmlrv]"), (rf"\d{LETTER}",)]
    if not any("'" in each or "’" in each for each in seen(rows, text)):
        yield guarded(op.title(text), *avoiding(rows, text, hazards))
    yield op.capitalize_each(_WORDS, text)
    part = op.variable(-1)
    runs = op.find_all(rf"{ALPHANUMERIC}+|\W|_", text)
    yield guarded(
        op.join("", op.each(part, op.capitalize(part), runs)), *avoiding(rows, text, hazards[:1])
    )
    words = op.find_all(rf"{ALPHANUMERIC}+(?:['’]\w+)*|\W|_", text)
    prefixed = (rf"{LETTER}['’]\w\w",)
    yield guarded(
        op.join("", op.each(part, op.capitalize(part), words)), *avoiding(rows, text, prefixed)
    )
    yield guarded(op.title(text), *avoiding(rows, text, [hazards[0], r"\d[snrt]"]))


def _joined(separator: Tree, items: Tree) -> Tree:
    """SQL leaves out an item that failed."""
    joined = op.join(separator, items)
    can_fail = any(is_a(each, "each") for each in nodes(items))
    return op.guard(op.complete(items), joined) if can_fail else joined


def _item(rows: Rows, index: Tree, items: Tree) -> Iterator[Tree]:
    if isinstance(index, int) and is_a(items, "splitOn", "words"):
        *separator, text = items.arguments
        position = index + (index >= 0)
        if not separator:
            yield op.token("<word>", position, text)
        elif isinstance(separator[0], str):
            spaces = avoiding(
                rows, text, [f"^ | $| {escape(separator[0])}|{escape(separator[0])} "]
            )
            yield guarded(op.field(separator[0], position, text), *spaces)


def _count(_: Rows, items: Tree) -> Iterator[Tree]:
    if is_a(items, "splitOn"):
        yield plus(op.occurrences(*items.arguments), 1)
    if is_a(items, "words"):
        yield op.countTokens("<word>", *items.arguments)


def _avoids(_: Rows, pattern: str, text: Tree) -> Iterator[Tree]:
    yield call("not", op.search(pattern, text))
    parts = [literals(each) for each in pattern.split("|")]
    if all(parts):
        yield op.lacks(tuple(part for each in parts for part in each or ()), text)


def _translate(rows: Rows, old: str, new: str, text: Tree) -> Tree:
    for index, c in enumerate(old):
        text = op.replace(c, chr(index + 1), text)
    for index, c in enumerate(new):
        text = op.replace(chr(index + 1), c, text)
    return text


def _one_end(end: int) -> Any:
    """strip_left or strip_right, where there is nothing to strip."""
    return lambda rows, text: guarded(
        text,
        call("not", equal(op.slice_to(1, text) if end else op.slice_from(-1, text), " ")),
        *trimmed_safely(rows, text),
    )


STEPS: Steps = {
    "++": lambda _, left, right: concatenation(left, right),
    ":": lambda _, first, rest: concatenation(first, rest),
    "snoc": lambda _, rest, last: concatenation(rest, last),
    "singleton": lambda _, character: character,
    "id": lambda _, value: value,
    "null": lambda _, text: equal(text, ""),
    "take": lambda _, count, text: _counted(count, op.slice_to(count, text)),
    "drop": lambda _, count, text: _counted(count, op.slice_from(count, text)),
    "takeEnd": _end(take=True),
    "dropEnd": _end(take=False),
    "slice": lambda _, start, stop, text: op.drop(start, op.take(stop, text)),
    "head": lambda _, text: _filled(text, op.slice_to(1, text)),
    "last": lambda _, text: _filled(text, op.slice_from(-1, text)),
    "tail": lambda _, text: _filled(text, op.slice_from(1, text)),
    "init": lambda _, text: _filled(text, op.slice_to(-1, text)),
    "!!": constant(0, lambda _, text, at: op.head(op.drop(at, text))),
    "mid": constant(2, _mid),
    "before": lambda _, marker, text: op.slice_to(_first_or_end(marker, text), text),
    "after": lambda _, marker, text: op.slice_from(
        plus(_first_or_end(marker, text), length(marker)), text
    ),
    "takeUntilEq": lambda _, marker, text: op.before(marker, text),
    "dropUntilEq": lambda _, marker, text: op.after(marker, text),
    "beforeLast": _around_last(before=True),
    "afterLast": _around_last(before=False),
    "occurrences": _occurrences,
    "count": lambda _, character, text: op.occurrences(character, text),
    "elem": lambda _, character, text: op.isInfixOf(character, text),
    "deleteAll": lambda _, character, text: op.replace(character, "", text),
    "replaceFirst": lambda _, old, new, text: [
        op.replace_nth(old, new, 1, text),
        op.iF(
            op.isInfixOf(old, text),
            concatenation(op.before(old, text), new, op.after(old, text)),
            text,
        ),
    ],
    "isPrefixOf": lambda _, part, text: equal(op.slice_to(length(part), text), part),
    "isSuffixOf": lambda _, part, text: equal(op.takeEnd(length(part), text), part),
    "strip": lambda rows, text: guarded(op.squeeze(text), *trimmed_safely(rows, text)),
    "strip_left": _one_end(1),
    "strip_right": _one_end(0),
    "toUpper": lambda _, character: op.upper(character),
    "toLower": lambda _, character: op.lower(character),
    "map": lambda _, change, text: [call(change.name, text)],
    "capitalize": lambda _, text: concatenation(
        op.upper(op.slice_to(1, text)), op.lower(op.slice_from(1, text))
    ),
    "properCase": _proper_case,
    "translate": _translate,
    "filter": lambda _, test, text: [
        op.joinTokens(marker, "", text)
        for name, marker in _CLASS_OF_TEST.items()
        if name == test.name
    ],
    "sort": lambda _, text: op.join("", call("sort[]", op.characters(text))),
    "nub": lambda _, text: op.join("", call("nub[]", op.characters(text))),
    "characters": lambda _, text: op.find_all(r"[\s\S]", text),
    "words": lambda _, text: op.find_all(r"\S+", text),
    "splitOn": constant(1, lambda _, separator, text: op.split_at(escape(separator), text)),
    "intercalate": lambda _, separator, items: _joined(separator, items),
    "unwords": lambda _, items: _joined(" ", items),
    "concat": lambda _, items: _joined("", items),
    "complete": lambda _, items: True,
    "head[]": lambda _, items: op.item(0, items),
    "last[]": lambda _, items: op.item(-1, items),
    "!![]": lambda _, items, at: _counted(at, op.item(at, items)),
    "item": _item,
    "take[]": lambda _, count, items: _counted(count, call("slice_to[]", count, items)),
    "drop[]": lambda _, count, items: _counted(count, call("slice_from[]", count, items)),
    "takeEnd[]": _end(take=True, suffix="[]"),
    "dropEnd[]": _end(take=False, suffix="[]"),
    "length[]": _count,
    "fromJust": lambda _, found: [
        op.choose(found.arguments[1], found.arguments[0])
        for _ in [found]
        if is_a(found, "lookup") and isinstance(found.arguments[1], tuple)
    ],
    "&&": lambda _, left, right: op.iF(left, right, False),
    "||": lambda _, left, right: op.iF(left, True, right),
    "/=": lambda _, left, right: call("not", equal(left, right)),
    ">": lambda _, left, right: less(right, left),
    ">=": lambda _, left, right: at_most(right, left),
    "avoids": _avoids,
    "is_ascii": lambda _, text: op.avoids(r"[^\t-~]", text),
}
