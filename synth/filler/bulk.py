"""Running a program on many rows, a layout at a time.

A program that only cuts, joins and changes case does the same to all rows of one layout (see
`layouts`). So it is run once, on a tracer: a row of that layout in which no two letters or digits
are alike. The result shows where each of its characters came from, and numpy then copies those for
every row. No primitive is written a second time.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from primitives import SHIPPED
from synth.filler.layouts import Cells, stand_ins
from synth.lang.terms import Lam, Lit, Ref, Term, spine

_BLIND = frozenset(
    """++ concat take drop takeEnd dropEnd mid reverse length head last tail init null words unwords
    intercalate chunksOf padLeft padRight strip upper lower capitalize properCase dropAccents
    map filter isAlpha isDigit isUpper isLower isAlphaNum isSpace iF not && || + - negate . id : []
    """.split()  # noqa: SIM905
)
"""Primitives that tell characters apart only by class: capital, small letter, digit or other."""
_SEEKING = frozenset(
    """token field textBefore textThrough textFrom textAfter joinTokens dropTokens countTokens
    hasToken replace replaceWord trimStart trimEnd before after beforeLast afterLast splitOn
    """.split()  # noqa: SIM905
)
"""The same, except that they also look for their first argument."""
_BLIND_CLASS = re.compile(
    r"<(digits|number|letters|name|phrase|alphanumeric|word|space|upper|lower|capitalised|hump"
    r"|acronym|initial|code|hashtag|compound|sentence|email|address|aside|\d+ (digits|characters))>"
)
_FEWEST_ALIKE = 12
"""Fewer rows of one layout are quicker run one by one."""
_CELL_END, _ROW_END = "\1", "\0"
_RECASED = np.array(
    [[*recase(bytes(range(256)))] for recase in (bytes, bytes.upper, bytes.lower)], np.uint8
)
_AS_IT_IS, _UPPER, _LOWER = range(3)

Run = Callable[[Cells], str | None]


def by_layout(
    term: Term, run: Run, columns: Sequence[Sequence[str]]
) -> Iterator[tuple[NDArray[np.intp], list[str] | None]]:
    """Groups of rows of one layout, by index, with their results, or None if `run` fails on them.

    The rows of no group are left to the caller: all, if the term is not of this simple kind.
    """
    if (sought := _sought(term)) is None or not columns:
        return
    rows = columns[0] if len(columns) == 1 else map(_CELL_END.join, zip(*columns, strict=True))
    text = (_ROW_END.join(rows) + _ROW_END).encode(errors="surrogatepass")
    total = len(columns[0])
    if (text.count(0), text.count(1)) != (total, total * (len(columns) - 1)):
        return
    kept = set(sought.upper() + sought.lower())
    layouts = text.translate(stand_ins(kept)).split(b"\0")[:-1]
    first_of: dict[bytes, int] = {}
    firsts = np.fromiter(map(first_of.setdefault, layouts, count()), np.intp, total)
    data = np.frombuffer(text, np.uint8)
    starts = np.concatenate([[0], np.flatnonzero(data == 0) + 1])
    order = np.argsort(firsts)
    sizes = np.bincount(firsts)
    ends = np.cumsum(sizes)
    for first in np.flatnonzero(sizes >= _FEWEST_ALIKE).tolist():
        members = order[ends[first] - sizes[first] : ends[first]]
        row = tuple(column[first] for column in columns)
        if (traced := _trace(run, row, kept)) is None:
            continue
        copy, expected = traced
        if copy is None:
            if expected is None:
                yield members, None
        elif copy(data, starts[first : first + 1]) == [expected]:
            yield members, copy(data, starts[members])


def _sought(term: Term) -> str | None:
    """All the characters that the term looks for. None if it may tell others apart too."""
    head, arguments = spine(term)
    own: str | None = ""
    if isinstance(head, Lam):
        own = _sought(head.body)
    elif isinstance(head, Ref):
        name, marker = head.definition.name, arguments[0] if arguments else None
        if head.definition not in SHIPPED:
            return None
        if name in _SEEKING and isinstance(marker, Lit):
            own = str(marker.value)
            if re.fullmatch("<.+>", own) and name not in ("trimStart", "trimEnd"):
                own = "" if _BLIND_CLASS.fullmatch(own) and not _takes_no_class(name) else None
        elif name not in _BLIND:
            return None
    parts = [own, *map(_sought, arguments)]
    return None if None in parts else "".join(filter(None, parts))


def _takes_no_class(name: str) -> bool:
    return name.startswith(("replace", "before", "after", "split"))


_Copy = Callable[[NDArray[np.uint8], NDArray[np.intp]], list[str]]


def _trace(run: Run, row: Cells, kept: set[str]) -> tuple[_Copy | None, str | None] | None:
    """What copies the result for rows of this row's layout, and the row's own result.

    There is nothing to copy if the tracer fails. None means that the row cannot be traced.
    """
    text, expected = _CELL_END.join(row), run(row)
    capitals, numerals, every = _alphabets()
    if not every.isdisjoint(text + (expected or "")):
        return None
    letters, figures = iter(capitals), iter(numerals)
    origins: dict[str, tuple[int, int]] = {}
    tracer, offset = [], 0
    for character in text:
        mark: str | None = character
        if character.isascii() and character.isalnum() and character not in kept:
            if (mark := next(figures if character.isdigit() else letters, None)) is None:
                return None
            origins |= {mark: (offset, _UPPER), mark.lower(): (offset, _LOWER)}
            mark = mark.lower() if character.islower() else mark
            origins[mark] = (offset, _AS_IT_IS)
        tracer.append(mark or "")
        offset += len(character.encode(errors="surrogatepass"))
    result = run(tuple("".join(tracer).split(_CELL_END)))
    if result is None or _ROW_END in result:
        return (None, expected) if result is None else None
    return _copier(result, origins), expected


def _copier(result: str, origins: dict[str, tuple[int, int]]) -> _Copy:
    template = bytearray()
    places: list[Any] = []
    for character in result + _ROW_END:
        if character in origins:
            places.append((len(template), *origins[character]))
        template += b"?" if character in origins else character.encode(errors="surrogatepass")
    targets, offsets, cases = np.array(places, np.intp).reshape(-1, 3).T
    recased = np.flatnonzero(cases)

    def copy(data: NDArray[np.uint8], starts: NDArray[np.intp]) -> list[str]:
        taken = data[starts[:, None] + offsets]
        taken[:, recased] = _RECASED[cases[recased], taken[:, recased]]
        block = np.tile(np.frombuffer(template, np.uint8), (len(starts), 1))
        block[:, targets] = taken
        return block.tobytes().decode(errors="surrogatepass").split(_ROW_END)[:-1]

    return copy


@cache
def _alphabets() -> tuple[list[str], list[str], frozenset[str]]:
    """Rare capitals that each have one small form and no accent; digits of other scripts; all."""
    capitals = [
        letter
        for letter in map(chr, [*range(0x460, 0x530), *range(0x180, 0x1C4), *range(0x220, 0x250)])
        if letter.isupper() and letter.lower() < "\u0530" and not unicodedata.decomposition(letter)
    ]
    numerals = list(filter(str.isdecimal, map(chr, range(0x9E6, 0x1C60))))
    return capitals, numerals, frozenset([*capitals, *map(str.lower, capitals), *numerals])
