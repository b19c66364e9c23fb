"""Cutting text at markers. Each step tries regular expressions, then a spreadsheet's idioms."""

import re
import string
from collections.abc import Callable, Iterator
from typing import Any

from primitives.cells.tokens import CLASSES
from synth.export.short import patterns
from synth.export.short.meaning import CASES, Rows
from synth.export.short.patterns import BOUNDARY, LETTER, LOWER, UPPER, compiled, escape, one_of
from synth.export.short.steps.common import (
    DIGITS,
    ODD_SPACES,
    Hazard,
    Steps,
    at_most,
    avoiding,
    constant,
    equal,
    familiar,
    guarded,
    length,
    less,
    origin,
    plus,
    replaced,
    seen,
    trimmed_safely,
)
from synth.export.short.steps.text import MARK, literal_starts
from synth.export.short.tree import Tree, call, concatenation, op

_Guards = list[Tree]
_NUMBER = r"\d+(?:[.,]\d+)*"
_DOMAIN = r"(?:[\w-]+\.)+[A-Za-z]{2,}"
_NO_DOMAIN = ["@", r"\.[A-Za-z]+[\d_-]"]

_PORTABLE: dict[str, list[tuple[str, list[Hazard]]]] = {
    "<number>": [(f"-?{_NUMBER}", [r"[\w.]-\d"]), (_NUMBER, [r"(?:^|[^\w.])-\d"])],
    "<hump>": [(rf"{UPPER}?{LOWER}+|{UPPER}+|\d+", [UPPER + UPPER + LOWER])],
    "<initial>": [(BOUNDARY + r"[^\W_]", [r"['’]\w"]), (r"['’_]?([^\W_])[\w'’]*", [r"\B['’_]\w"])],
    "<code>": [(rf"\w*(?:\d\w*{LETTER}|{LETTER}\w*\d)\w*", [])],
    "<hashtag>": [(r"(?:^|\W)[#@](\w+)", [])],
    "<domain>": [(_DOMAIN, [r"www\.", *_NO_DOMAIN]), (rf"(?:www\.)?({_DOMAIN})", [*_NO_DOMAIN])],
    "<email>": [(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", [])],
    **{
        f"<{width} digits>": [(rf"{BOUNDARY}\d{{{width}}}{BOUNDARY}", [r"\d[A-Za-z_]|[A-Za-z_]\d"])]
        for width in range(2, 11)
    },
}
"""Classes without lookaround, with what would tell them apart. A group is the token itself."""

_RUNS: dict[str, list[tuple[str, str, list[Hazard]]]] = {
    "<digits>": [("", DIGITS, [])],
    "<letters>": [("letter", "", [])],
    "<alphanumeric>": [("letter", DIGITS, [])],
    "<upper>": [("upper", "", [])],
    "<lower>": [("lower", "", [])],
    "<name>": [("letter", "", ["['’]", "-"]), ("letter", "'’-", ["['’-] ", " ['’-]", "--"])],
    "<number>": [
        ("", DIGITS, [(r"\.", r"\.\d"), (",", r",\d"), ("-", r"-\d")]),
        ("", DIGITS + ".", [r"\. ", (",", r",\d"), ("-", r"-\d")]),
        ("", DIGITS + ".,", [r"\. ", ", ", ("-", r"-\d")]),
        ("", DIGITS + ".,-", [r"\. ", ", ", "- ", r"\d-"]),
    ],
}
"""Classes as runs of characters: those of a case, and others."""
_MOST_SEPARATORS, _MOST_REMOVED = 4, 16


def _any_case(pattern: str) -> str:
    """With brackets for each letter of a group that ignores case. Such a pattern has no other."""
    plain = pattern.replace("(?i:", "(?:")
    both = re.sub(r"(?<!\\)[a-z]", lambda c: f"[{c[0].upper()}{c[0]}]", plain)
    return pattern if plain == pattern else both


def _patterns(
    rows: Rows, marker: str, text: Tree, groups: bool = False
) -> Iterator[tuple[str, _Guards]]:
    """Patterns for a marker, each with the conditions under which it is one."""
    exact = CLASSES.get(marker) or escape(marker)
    yield exact, []
    if patterns.has_cases(exact):
        others = {c for each in seen(rows, origin(text)) for c in each if not c.isascii()}
        upper, lower = ("".join(sorted(filter(is_, others))) for is_ in (str.isupper, str.islower))
        yield (
            patterns.with_alphabets(exact, f"[A-Z{upper}]", f"[a-z{lower}]"),
            [familiar(rows, text)],
        )
    if marker in CLASSES:
        plain = _any_case(exact).replace(r"\b", BOUNDARY)
        for pattern, hazards in _PORTABLE.get(marker, [(plain, [])]):
            if groups or not compiled(pattern).groups:
                edges = [familiar(rows, text)] * (BOUNDARY in pattern)
                yield pattern, [*edges, *avoiding(rows, text, hazards)]


def _lists(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker == "<word>":
        yield op.words(text)
    for pattern, guards in _patterns(rows, marker, text, groups=True):
        yield guarded(op.find_all(pattern, text), *guards)
    if marker == "<hump>":
        apart = op.substitute(f"({UPPER})({UPPER}{LOWER})", r"\1 \2", text)
        yield op.find_all(_PORTABLE[marker][0][0], apart)


def _as_words(rows: Rows, marker: str, text: Tree, most: int) -> Iterator[tuple[Tree, _Guards]]:
    """The marker's tokens with one space between, made by blanking what the rows have besides."""
    characters = set("".join(seen(rows, text)))
    if marker == "<word>":
        spaced = replaced(text, [c for c in ODD_SPACES if c in characters], " ")
        yield op.squeeze(spaced), avoiding(rows, text, map(one_of, ODD_SPACES))
    for case, others, hazards in _RUNS.get(marker, []):
        inside = {c for c in [*string.ascii_letters, *characters] if CASES[case](c)} | {*others}
        separators = sorted(characters - inside - {" "})
        if len(separators) <= most:
            known = op.only("".join(sorted({" ", *inside, *separators})), text)
            guards = [known, *avoiding(rows, text, hazards)]
            yield op.squeeze(replaced(text, separators, " ")), guards


def _word(position: int, words: Tree, text: Tree) -> Tree:
    word = op.window(" ", position, length(origin(text)), words)
    if abs(position) == 1:
        return op.guard(less(0, op.length(words)), word)
    return op.guard(at_most(abs(position) - 1, op.occurrences(" ", words)), word)


def _spans(rows: Rows, marker: str, position: int, text: Tree) -> Iterator[tuple[Tree, Tree]]:
    """Where a token starts and ends."""
    if marker not in CLASSES:
        for start in literal_starts(marker, position, text):
            yield start, plus(start, len(marker))
        return
    index = position - (position > 0)
    for pattern, guards in _patterns(rows, marker, text):
        native = op.token_start(pattern, index, text), op.token_end(pattern, index, text)
        yield guarded(native[0], *guards), guarded(native[1], *guards)
        marked = [op.substitute(f"({pattern})", new, text) for new in (MARK + r"\1", r"\1" + MARK)]
        start, end = (_marked_place(position, each) for each in marked)
        yield guarded(start, *guards), guarded(end, *guards)
    if marker == "<word>":
        tidy = [equal(op.squeeze(text), text), *avoiding(rows, text, map(one_of, ODD_SPACES))]
        starts = literal_starts(" ", position, concatenation(" ", text))
        ends = literal_starts(" ", position, concatenation(text, " "))
        yield guarded([*starts][-1], *tidy), guarded([*ends][-1], *tidy)
    for case, others, hazards in _RUNS.get(marker, []):
        guards = avoiding(rows, text, hazards)
        start, end = (op.run_edge(case, others, is_end, position, text) for is_end in (False, True))
        yield guarded(start, *guards), guarded(end, *guards)


def _marked_place(position: int, marked: Tree) -> Tree:
    parts = op.splitOn(MARK, marked)
    before = op.length(op.join("", call("slice_to[]", position, parts)))
    return op.guard(less(abs(position), call("length[]", parts)), before)


def _at_span(cut: Callable[[Tree, Tree, Tree], Tree]) -> Any:
    return constant(
        2,
        lambda rows, marker, position, text: (
            cut(start, end, text) for start, end in _spans(rows, marker, position, text)
        ),
    )


def _token(rows: Rows, marker: str, position: int, text: Tree) -> Iterator[Tree]:
    for items in _lists(rows, marker, text):
        yield op.item(position - (position > 0), items)
    for words, guards in _as_words(rows, marker, text, _MOST_SEPARATORS):
        yield guarded(_word(position, words, text), *guards)
    if marker in _RUNS:
        for start, end in _spans(rows, marker, position, text):
            yield op.slice_from(start, op.slice_to(end, text))


def _field(rows: Rows, marker: str, position: int, text: Tree) -> Iterator[Tree]:
    index = position - (position > 0)
    if marker in CLASSES:
        for pattern, guards in _patterns(rows, marker, text):
            yield guarded(op.strip(op.item(index, op.split_at(pattern, text))), *guards)
        return
    yield op.strip(op.item(index, op.splitOn(marker, text)))
    exists = [at_most(abs(position) - 1, op.occurrences(marker, text))] * (abs(position) > 1)
    window = op.window(marker, position, length(origin(text)), text)
    yield guarded(window, *exists, *trimmed_safely(rows, text))


def _join_tokens(rows: Rows, marker: str, separator: Tree, text: Tree) -> Iterator[Tree]:
    for items in _lists(rows, marker, text):
        yield op.join(separator, items)
    for words, guards in _as_words(rows, marker, text, _MOST_REMOVED):
        yield guarded(replaced(words, " ", separator), *guards)
    if marker == "<initial>":
        for words, guards in _as_words(rows, "<alphanumeric>", text, _MOST_SEPARATORS):
            most = 2 + max((len(each.split()) for each in seen(rows, words)), default=0)
            windows = [op.window(" ", at + 1, length(origin(text)), words) for at in range(most)]
            initials = [part for each in windows for part in (op.slice_to(1, each), " ")]
            joined = op.replace(" ", separator, op.squeeze(concatenation(*initials[:-1])))
            yield guarded(joined, less(op.occurrences(" ", words), most), *guards)


def _count_tokens(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker not in CLASSES:
        yield op.occurrences(marker, text)
    for items in _lists(rows, marker, text):
        yield call("length[]", items)
    for words, guards in _as_words(rows, marker, text, _MOST_REMOVED):
        count = op.iF(equal(words, ""), 0, plus(op.occurrences(" ", words), 1))
        yield guarded(count, *guards)


def _has_token(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker not in CLASSES:
        yield op.isInfixOf(marker, text)
    for pattern, guards in _patterns(rows, marker, text, groups=True):
        yield guarded(op.search(pattern, text), *guards)
    if marker in ("<digits>", "<number>"):
        yield less(op.first_digit(text), length(text))
    if marker in ("<upper>", "<lower>"):
        yield call("not", equal(text, op.lower(text) if marker == "<upper>" else op.upper(text)))


def _drop_tokens(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker not in CLASSES:
        yield op.strip(op.replace(marker, "", text))
    for pattern, guards in _patterns(rows, marker, text):
        yield guarded(op.strip(op.substitute(pattern, "", text)), *guards)


def _replace_word(rows: Rows, old: str, new: str, text: Tree) -> Iterator[Tree]:
    word, replacement = escape(old), new.replace("\\", r"\\")
    yield op.substitute(f"(?<!{LETTER}){word}(?!{LETTER})", replacement, text)
    yield guarded(
        op.replace(old, new, text), *avoiding(rows, text, [f"{LETTER}{word}|{word}{LETTER}"])
    )


STEPS: Steps = {
    "token": constant(2, _token),
    "field": constant(2, _field),
    "textBefore": _at_span(lambda start, _, text: op.strip(op.slice_to(start, text))),
    "textThrough": _at_span(lambda _, end, text: op.strip_left(op.slice_to(end, text))),
    "textFrom": _at_span(lambda start, _, text: op.strip_right(op.slice_from(start, text))),
    "textAfter": _at_span(lambda _, end, text: op.strip(op.slice_from(end, text))),
    "joinTokens": constant(1, _join_tokens),
    "countTokens": constant(1, _count_tokens),
    "hasToken": constant(1, _has_token),
    "dropTokens": constant(1, _drop_tokens),
    "replaceWord": constant(2, _replace_word),
}
