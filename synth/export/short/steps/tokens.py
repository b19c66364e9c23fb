"""Cutting text at markers. Each step tries regular expressions, then a spreadsheet's idioms."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from primitives.cells.tokens import CLASSES
from synth.export.short import patterns
from synth.export.short.meaning import Rows
from synth.export.short.patterns import BOUNDARY, LETTER, LOWER, UPPER, compiled, escape, one_of
from synth.export.short.steps import classes
from synth.export.short.steps.common import (
    DIGITS,
    MARK,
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
    literal_starts,
    minus,
    origin,
    plus,
    replaced,
    seen,
    trimmed_safely,
)
from synth.export.short.steps.lists import unrolled
from synth.export.short.tree import Tree, call, concatenation, op

_Guards = list[Tree]
_NUMBER = r"\d+(?:[.,]\d+)*"
_DOMAIN = r"(?:[\w-]+\.)+[A-Za-z]{2,}"
_NO_DOMAIN = ["@", r"\.[A-Za-z]{2,}[\d_-][\w-]*(?:$|[^\w.-])"]

_PORTABLE: dict[str, list[tuple[str, list[Hazard]]]] = {
    "<number>": [(f"-?{_NUMBER}", [r"[\w.]-\d"]), (_NUMBER, [r"(?:^|[^\w.])-\d"])],
    "<hump>": [(rf"{UPPER}?{LOWER}+|{UPPER}+|\d+", [UPPER + UPPER + LOWER])],
    "<initial>": [(BOUNDARY + r"[^\W_]", [r"['’]\w"]), (r"['’_]?([^\W_])[\w'’]*", [r"\B['’_]\w"])],
    "<code>": [(rf"\w*(?:\d\w*{LETTER}|{LETTER}\w*\d)\w*", [])],
    "<title>": [(CLASSES["<title>"].replace(r"(?=\.)", ""), [r"^(?:[Ss][Rr][Aa]?|[HhFf][Rr]) "])],
    "<hashtag>": [(r"(?:^|\W)[#@](\w+)", [])],
    "<domain>": [(_DOMAIN, [r"www\.", *_NO_DOMAIN])],
    "<compound>": [(r"(?:\w+[-./])*(?:\w*\d\w*(?:[-./]\w+)+|\w+[-./]\w*\d\w*(?:[-./]\w+)*)", [])],
    "<email>": [(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", [])],
    **{
        f"<{width} digits>": [(rf"{BOUNDARY}\d{{{width}}}{BOUNDARY}", [r"\d[A-Za-z_]|[A-Za-z_]\d"])]
        for width in range(2, 11)
    },
}
"""Classes without lookaround, with what would tell them apart. A group is the token itself."""

_TITLES = "mr mrs ms mx miss dr prof sir rev mme mlle herr frau jr sr ii iii iv esq ph phd"
_SIGNS_OF = {"<tag>": ("<",), "<title>": tuple(f" {each} " for each in _TITLES.split())}
"""Classes with few tokens in any one column, and the texts that show that another is left."""
_MOST_SEPARATORS, _MOST_REMOVED, _MOST_TOKENS = 4, 44, 16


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
        for portable, hazards in _PORTABLE.get(marker, [(exact, [])]):
            pattern = _any_case(portable).replace(BOUNDARY, r"\b").replace(r"\b", BOUNDARY)
            if groups or not compiled(pattern).groups:
                edges = [familiar(rows, text)] * (BOUNDARY in pattern)
                yield pattern, [*edges, *avoiding(rows, text, hazards)]


def _lists(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker == "<word>":
        yield op.words(text)
    for pattern, guards in _patterns(rows, marker, text, groups=True):
        yield guarded(op.find_all(pattern, text), *guards)
    if marker == "<domain>":
        found = op.find_all(_DOMAIN, classes.without_www(text))
        yield guarded(found, *avoiding(rows, text, _NO_DOMAIN))
    if marker == "<hump>":
        apart = op.substitute(f"({UPPER})({UPPER}{LOWER})", r"\1 \2", text)
        yield op.find_all(_PORTABLE[marker][0][0], apart)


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
        if abs(position) == 1:
            start, end = _outermost_span(pattern, index, text)
            yield guarded(start, *guards), guarded(end, *guards)
        marked = [op.substitute(f"({pattern})", new, text) for new in (MARK + r"\1", r"\1" + MARK)]
        start, end = (_marked_place(position, each) for each in marked)
        yield guarded(start, *guards), guarded(end, *guards)
    if marker == "<word>":
        tidy = [equal(op.squeeze(text), text), *avoiding(rows, text, map(one_of, ODD_SPACES))]
        starts = literal_starts(" ", position, concatenation(" ", text))
        ends = literal_starts(" ", position, concatenation(text, " "))
        yield guarded([*starts][-1], *tidy), guarded([*ends][-1], *tidy)
    yield from classes.spans(rows, marker, position, text)


def _outermost_span(pattern: str, index: int, text: Tree) -> tuple[Tree, Tree]:
    """Of the first token or the last, from the length of the text beside it."""
    beside = op.guard(
        op.search(pattern, text), op.length(op.item(index, op.split_at(pattern, text)))
    )
    width = op.length(op.item(index, op.find_all(pattern, text)))
    end = minus(length(text), beside)
    return (beside, plus(beside, width)) if index == 0 else (minus(end, width), end)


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
    for words, guards in classes.as_words(rows, marker, text, _MOST_SEPARATORS):
        yield guarded(_word(position, words, text), *guards)
    for start, end in classes.spans(rows, marker, position, text):
        yield op.slice_from(start, op.slice_to(end, text))


def _field(rows: Rows, marker: str, position: int, text: Tree) -> Iterator[Tree]:
    index = position - (position > 0)
    if marker in CLASSES:
        for pattern, guards in _patterns(rows, marker, text):
            yield guarded(op.strip(op.item(index, op.split_at(pattern, text))), *guards)
        if abs(position) == 1:
            beside = (op.textBefore if position > 0 else op.textAfter)(marker, position, text)
            yield beside
            yield op.iF(op.hasToken(marker, text), beside, op.strip(text))
        return
    exists = [at_most(abs(position) - 1, op.occurrences(marker, text))] * (abs(position) > 1)
    window = op.window(marker, position, length(origin(text)), text)
    yield guarded(window, *exists, *trimmed_safely(rows, text))
    yield op.strip(op.item(index, op.splitOn(marker, text)))


def _join_tokens(rows: Rows, marker: str, separator: Tree, text: Tree) -> Iterator[Tree]:
    for items in _lists(rows, marker, text):
        yield op.join(separator, items)
    for words, guards in classes.as_words(rows, marker, text, _MOST_REMOVED):
        yield guarded(replaced(words, " ", separator), *guards)
    if marker == "<initial>":
        for words, guards in classes.as_words(rows, "<alphanumeric>", text, _MOST_SEPARATORS):
            most = 2 + max((len(each.split()) for each in seen(rows, words)), default=0)
            windows = [op.window(" ", at + 1, length(origin(text)), words) for at in range(most)]
            initials = [part for each in windows for part in (op.slice_to(1, each), " ")]
            joined = op.replace(" ", separator, op.squeeze(concatenation(*initials[:-1])))
            yield guarded(joined, less(op.occurrences(" ", words), most), *guards)
    count = op.countTokens(marker, text)
    yield from unrolled(rows, separator, count, lambda at: op.token(marker, at + 1, text))


def _count_tokens(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker not in CLASSES:
        yield op.occurrences(marker, text)
    for items in _lists(rows, marker, text):
        yield call("length[]", items)
    for words, guards in classes.as_words(rows, marker, text, 0):
        yield guarded(op.iF(equal(words, ""), 0, plus(op.occurrences(" ", words), 1)), *guards)
    yield from classes.counts(rows, marker, text)


def _has_token(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker not in CLASSES:
        yield op.isInfixOf(marker, text)
    for pattern, guards in _patterns(rows, marker, text, groups=True):
        yield guarded(op.search(pattern, text), *guards)
    if marker in ("<digits>", "<number>"):
        yield less(op.first_digit(text), length(text))
    if marker in ("<upper>", "<lower>"):
        yield call("not", equal(text, op.lower(text) if marker == "<upper>" else op.upper(text)))
    yield from (less(0, count) for count in classes.counts(rows, marker, text, exactly=False))


def _drop_tokens(rows: Rows, marker: str, text: Tree) -> Iterator[Tree]:
    if marker not in CLASSES:
        yield op.strip(op.replace(marker, "", text))
    for pattern, guards in _patterns(rows, marker, text):
        yield guarded(op.strip(op.substitute(pattern, "", text)), *guards)
    if marker in ("<digits>", "<number>"):
        marks: list[Hazard] = [r"[-.,]\d"] if marker == "<number>" else []
        yield guarded(op.strip(replaced(text, DIGITS, "")), *avoiding(rows, text, marks))
    if marker in _SIGNS_OF:
        tokens = {x for each in seen(rows, text) for x in compiled(CLASSES[marker]).findall(each)}
        rest = replaced(text, sorted(tokens, key=lambda each: (-len(each), each)), "")
        if len(tokens) <= _MOST_TOKENS:
            yield guarded(op.strip(rest), _lacks_signs(marker, rest))
    if marker == "<aside>":
        rest = text
        for _ in range(min(2, max(seen(rows, op.occurrences("(", text)), default=1))):
            rest = concatenation(op.squeeze(op.before("(", rest)), op.after(")", rest))
        yield guarded(op.squeeze(rest), op.lacks(("(", "["), rest), *trimmed_safely(rows, text))
    if marker == "<space>":
        yield replaced(text, [" ", *ODD_SPACES], "")


def _lacks_signs(marker: str, text: Tree) -> Tree:
    if marker == "<title>":
        text = concatenation(" ", op.lower(replaced(text, ".,", " ")), " ")
    return op.lacks(_SIGNS_OF[marker], text)


def _replace_word(rows: Rows, old: str, new: str, text: Tree) -> Iterator[Tree]:
    word, replacement = escape(old), new.replace("\\", r"\\")
    yield op.substitute(f"(?<!{LETTER}){word}(?!{LETTER})", replacement, text)
    yield guarded(
        op.replace(old, new, text), *avoiding(rows, text, [f"{LETTER}{word}|{word}{LETTER}"])
    )
    edge = r"\W|\d|_"
    once = op.substitute(f"(^|{edge}){word}($|{edge})", rf"\1{replacement}\2", text)
    yield guarded(once, *avoiding(rows, text, [f"{word}.{word}"]))
    spaced = op.replace(f" {old} ", f" {new} ", concatenation(" ", text, " "))
    others = [rf"{word}[-.,;:/)\d]", rf"[-./(\d]{word}", f"{word} {word}"]
    yield guarded(op.slice_to(-1, op.slice_from(1, spaced)), *avoiding(rows, text, others))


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
