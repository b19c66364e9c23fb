"""Text and conditions."""

import re
from collections.abc import Iterator
from typing import Any

from primitives.cells.tokens import drop_accents
from synth.export.short.meaning import Rows
from synth.export.short.patterns import (
    ALPHANUMERIC,
    LETTER,
    LOWER,
    UPPER,
    alternatives,
    characters,
    literals,
    one_of,
)
from synth.export.short.places import HERE, Window, other_than
from synth.export.short.steps.common import (
    Steps,
    at_most,
    avoiding,
    constant,
    counted,
    equal,
    familiar,
    from_end,
    guarded,
    length,
    less,
    literal_starts,
    minus,
    plus,
    replaced,
    seen,
    trimmed_safely,
)
from synth.export.short.tree import Tree, call, concatenation, op

_WORDS = rf"(?<![^\W_]){LETTER}['’](?=\w\w)|{ALPHANUMERIC}+(?:['’]\w+)*"
_SUFFIXES = r"\d[A-Z]|['’][A-Z](?![a-z])"
_MOST_LITERALS = 12
_CLASS_OF_TEST = {
    "isDigit": "<digits>",
    "isAlpha": "<letters>",
    "isUpper": "<upper>",
    "isLower": "<lower>",
    "isAlphaNum": "<alphanumeric>",
}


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
    # PROPER capitalises a letter after a digit or an apostrophe too, as in 1St and Ann'S.
    mended = op.title(text)
    for wrong in sorted({x for each in seen(rows, mended) for x in re.findall(_SUFFIXES, each)}):
        mended = op.replace(wrong, wrong.lower(), mended)
    yield guarded(mended, *avoiding(rows, mended, [rf"\d{UPPER}", rf"['’]{UPPER}\W"]))


def _avoids(_: Rows, pattern: str, text: Tree) -> Iterator[Tree]:
    yield call("not", op.search(pattern, text))
    texts, windows = list[str](), list[Window]()
    for part in alternatives(pattern):
        spelled_out, items = literals(part), characters(part)
        if spelled_out and len(spelled_out) <= _MOST_LITERALS:
            texts += spelled_out
        elif items:
            windows.append((HERE, *items))
        else:
            return
    tests = [op.lacks(tuple(texts), text)] if texts else []
    tests += [equal(op.count_places(tuple(windows), text), 0)] if windows else []
    yield guarded(True, *tests)


def _strip(rows: Rows, text: Tree) -> Iterator[Tree]:
    """Excel's TRIM also shortens runs of spaces inside, and knows no other kind of space."""
    guards = trimmed_safely(rows, text)
    if any("  " in each for each in seen(rows, text)):
        guards.append(op.isInfixOf(op.squeeze(text), text))
    yield guarded(op.squeeze(text), *guards)
    start, end = (
        op.place(((HERE, r"\S"),), 1, None, text),
        op.place(((r"\S", HERE),), -1, None, text),
    )
    stripped = op.slice_from(start, op.slice_to(end, text))
    yield op.otherwise(stripped, op.slice_to(0, text))


def _trim(at_start: bool) -> Any:
    def entry(_: Rows, unwanted: str, text: Tree) -> Tree:
        kept = other_than(one_of(unwanted))
        if at_start:
            return op.slice_from(op.place(((HERE, kept),), 1, None, text), text)
        return op.slice_to(op.place(((kept, HERE),), -1, None, text), text)

    return entry


def _camel_case(rows: Rows, text: Tree) -> Iterator[Tree]:
    for marker, hazards in [("<hump>", []), ("<letters>", [r"\d", LOWER + UPPER])]:
        words = op.joinTokens(marker, " ", text)
        others = op.replace(" ", "", op.properCase(op.after(" ", words)))
        value = concatenation(op.lower(op.before(" ", words)), others)
        yield guarded(_filled(words, value), *avoiding(rows, text, hazards))


def _drop_accents(rows: Rows, text: Tree) -> Tree:
    """For the letters that the rows have."""
    plain = text
    for letter in sorted({c for each in seen(rows, text) for c in each}):
        plain = replaced(plain, letter, drop_accents(letter))
    return op.guard(familiar(rows, text), plain)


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
    "take": lambda _, count, text: counted(count, op.slice_to(count, text)),
    "drop": lambda _, count, text: counted(count, op.slice_from(count, text)),
    "takeEnd": from_end(take=True),
    "dropEnd": from_end(take=False),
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
    "strip": _strip,
    "trimStart": constant(1, _trim(at_start=True)),
    "trimEnd": constant(1, _trim(at_start=False)),
    "camelCase": _camel_case,
    "only": lambda _, allowed, text: op.fits(f"{one_of(allowed)}+", text),
    "dropAccents": _drop_accents,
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
    "&&": lambda _, left, right: op.iF(left, right, False),
    "||": lambda _, left, right: op.iF(left, True, right),
    "/=": lambda _, left, right: call("not", equal(left, right)),
    ">": lambda _, left, right: less(right, left),
    ">=": lambda _, left, right: at_most(right, left),
    "avoids": _avoids,
    "is_ascii": lambda _, text: op.avoids(r"[^\t-~]", text),
    "replicate": lambda _, count, character: op.padLeft(count, character, ""),
}
