"""Tokens without regular expressions: where those of each class start and end, and their words."""

import string
from collections.abc import Iterator

from synth.export.short.meaning import Rows
from synth.export.short.patterns import ALPHANUMERIC, LETTER, LOWER, UPPER, compiled, one_of
from synth.export.short.places import HERE, Windows, ends_of, other_than, starts_of
from synth.export.short.steps.common import (
    DIGITS,
    ODD_SPACES,
    Hazard,
    at_most,
    avoiding,
    guarded,
    length,
    plus,
    replaced,
    seen,
)
from synth.export.short.tree import Tree, concatenation, op

_RUNS: dict[str, list[tuple[str, list[Hazard]]]] = {
    "<digits>": [(r"\d", [])],
    "<letters>": [(LETTER, [])],
    "<alphanumeric>": [(ALPHANUMERIC, [])],
    "<upper>": [(UPPER, [])],
    "<lower>": [(LOWER, [])],
    "<space>": [(r"\s", [])],
    "<name>": [(LETTER, ["['’]", "-"]), (rf"(?:{LETTER}|['’-])", ["['’-] ", " ['’-]", "--"])],
    "<number>": [
        (r"\d", [(r"\.", r"\.\d"), (",", r",\d"), ("-", r"-\d")]),
        (r"[\d.]", [r"\. ", (",", r",\d"), ("-", r"-\d")]),
        (r"[\d.,]", [r"\. ", ", ", ("-", r"-\d")]),
        (r"[\d.,-]", [r"\. ", ", ", "- ", r"\d-"]),
    ],
}
"""Classes as runs of one kind of character, each with what would make that wrong."""


def _joined_runs(item: str, joints: str) -> tuple[Windows, Windows]:
    """The starts and ends of runs that one of `joints` between them makes a single token."""
    outside, apart = other_than(item), other_than(f"{item}|{one_of(joints)}")
    starts = (apart, HERE, item), (outside, one_of(joints), HERE, item)
    return starts, tuple(window[::-1] for window in starts)


_EDGES: dict[str, list[tuple[tuple[Windows, Windows], list[Hazard]]]] = {
    marker: [((starts_of(item), ends_of(item)), hazards) for item, hazards in runs]
    for marker, runs in _RUNS.items()
} | {
    "<word>": [((starts_of(r"\S"), ends_of(r"\S")), [])],
    "<phrase>": [(_joined_runs(LETTER, " '’-"), [r"\. ", "  "])],
}
_EDGES["<tag>"] = [((((HERE, "<"),), ((">", HERE),)), ["< ", "<<", r"<\d"])]
_EDGES["<name>"].append((_joined_runs(LETTER, "'’-"), []))
_EDGES["<number>"].append((_joined_runs(r"\d", ".,"), [("-", r"-\d")]))

_STARTS: dict[str, tuple[Windows, str | int, list[Hazard]]] = {
    "<capitalised>": (((HERE, UPPER, LOWER),), LOWER, []),
    "<acronym>": (((r"\W", HERE, UPPER, UPPER),), UPPER, [UPPER * 2 + LOWER, UPPER * 2 + r"\d"]),
    "<initial>": (((r"[^\w'’]", HERE, ALPHANUMERIC),), 1, []),
    "<hashtag>": (((r"\W", "[#@]", HERE, r"\w"),), r"\w", []),
    **{f"<{n} digits>": (((r"\D", HERE, *[r"\d"] * n, r"\D"),), n, []) for n in range(2, 11)},
}
"""Classes by their start, then the characters that may follow the first, or the token's width."""

_MARKED: dict[str, tuple[Windows, str, list[Hazard]]] = {
    "<email>": (((r"\w", HERE, "@", r"\w"),), r"[\w.+@-]", []),
    "<domain>": (((r"\w", HERE, r"\.", LETTER, LETTER),), r"[\w.-]", ["@", r"\.\."]),
    "<address>": (((r"\d", HERE, r"\.", r"\d"),), r"[\d.]", [r"\.\."]),
    "<code>": (((r"\d", HERE, LETTER), (LETTER, HERE, r"\d")), r"\w", []),
    "<compound>": (((r"\d", HERE, "[-./]", r"\w"), (r"\w", HERE, "[-./]", r"\d")), r"[\w./-]", []),
}
"""Classes by a place that is found only inside them, and the characters that they are made of."""


def place(windows: Windows, occurrence: int, text: Tree, limit: Tree = None) -> Tree:
    return op.place(windows, occurrence, limit, text)


def without_www(text: Tree) -> Tree:
    """With every other character in its place."""
    return op.replace("www.", "    ", text)


def spans(rows: Rows, marker: str, position: int, text: Tree) -> Iterator[tuple[Tree, Tree]]:
    """Where a token starts and ends."""
    for start, end, hazards in _spans(marker, position, text):
        guards = avoiding(rows, text, hazards)
        yield guarded(start, *guards), guarded(end, *guards)


def _spans(marker: str, position: int, text: Tree) -> Iterator[tuple[Tree, Tree, list[Hazard]]]:
    for (starts, ends), hazards in _EDGES.get(marker, []):
        yield place(starts, position, text), place(ends, position, text), hazards
    if marker in _STARTS:
        starts, rest, hazards = _STARTS[marker]
        start = place(starts, position, text)
        if isinstance(rest, int):
            yield start, plus(start, rest), hazards
        else:
            yield start, place(((HERE, other_than(rest)),), 1, text, plus(start, 1)), hazards
    if marker in _MARKED and (abs(position) == 1 or marker == "<email>"):
        marks, item, hazards = _MARKED[marker]
        text = without_www(text) if marker == "<domain>" else text
        inside, outside = place(marks, position, text), other_than(item)
        ends = (HERE, outside), (HERE, "[-./]", r"\W")
        yield place(((outside, HERE),), -1, text, inside), place(ends, 1, text, inside), hazards


def counts(rows: Rows, marker: str, text: Tree, exactly: bool = True) -> Iterator[Tree]:
    """How many tokens there are or, unless `exactly`, any number that is 0 only if none."""
    options = [(starts, hazards) for (starts, _), hazards in _EDGES.get(marker, [])]
    for table in (_STARTS, _MARKED) if marker == "<email>" or not exactly else (_STARTS,):
        options += [(table[marker][0], table[marker][2])] if marker in table else []
    for windows, hazards in options:
        yield guarded(op.count_places(windows, text), *avoiding(rows, text, hazards))


def as_words(rows: Rows, marker: str, text: Tree, most: int) -> Iterator[tuple[Tree, list[Tree]]]:
    """The tokens with one space between, and the guards of that.

    What the rows have besides is blanked, if that is at most so many different characters.
    """
    characters = set("".join(seen(rows, text)))
    if marker == "<word>":
        spaced = replaced(text, [c for c in ODD_SPACES if c in characters], " ")
        yield op.squeeze(spaced), avoiding(rows, text, map(one_of, ODD_SPACES))
    for item, hazards in _RUNS.get(marker, []):
        inside = {c for c in f"{string.ascii_letters}{DIGITS}" if compiled(item).fullmatch(c)}
        inside |= set(filter(compiled(item).fullmatch, characters))
        separators = _with_whole_alphabets(characters) - inside - {" "}
        if len(separators) <= most:
            known = op.only("".join(sorted({" ", *inside, *separators})), text)
            guards = [known, *avoiding(rows, text, hazards)]
            yield op.squeeze(replaced(text, sorted(separators), " ")), guards
    if marker == "<hump>" and most > len(string.ascii_uppercase):
        for words, guards in as_words(rows, "<letters>", text, most // 2):
            for capital in string.ascii_uppercase:
                words = op.replace(capital, f" {capital}", words)
            yield op.squeeze(words), [*guards, *avoiding(rows, text, [UPPER + UPPER])]
    if marker.endswith(" characters>") and all(map(str.isalnum, characters)):
        width, longest = int(marker[1]), 2 * max(map(len, seen(rows, text)), default=1)
        chunks = [op.slice_to(width, op.slice_from(at, text)) for at in range(0, longest, width)]
        guards = [at_most(length(text), longest), op.only(string.ascii_letters + DIGITS, text)]
        yield op.squeeze(concatenation(*[x for chunk in chunks for x in (chunk, " ")])), guards


def _with_whole_alphabets(characters: set[str]) -> set[str]:
    """Rows that hold several small letters, say, will hold the others too."""
    alphabets = map(set, (string.ascii_lowercase, string.ascii_uppercase, DIGITS))
    return characters.union(*[each for each in alphabets if len(each & characters) > len(each) / 3])
