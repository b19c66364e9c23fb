"""Running a blind program (see `blindness`) on many rows, a layout at a time.

A row's layout has a sign for each capital, small letter and digit, and one sign for all the middle
of a run that the program cannot reach into. The program is run once for each layout, on a tracer: a
row of that layout in which no two letters or digits are alike. The result shows where each of its
characters came from, and numpy copies those for every row. No primitive is written a second time.
"""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synth.filler.blindness import Sight
from synth.filler.layouts import Cells

Indices = NDArray[np.intp]
Codes = NDArray[Any]
"""Code points: of one byte each if all are ASCII, and otherwise of four."""

_ROW_END, _CELL_END, _CAPITAL, _SMALL, _DIGIT = "\0\1\2\3\4"
_CLASSIFIED = 0x460
"""Latin, Greek and Cyrillic letters come before this code point."""
_FEWEST_ALIKE = 8
"""Fewer rows of one layout are quicker run one by one."""
_LONGEST_REACH = 16
_LITERAL, _AS_IT_IS, _UPPER, _LOWER = range(4)

_Piece = tuple[int, int, int]
"""How it is copied, its start and its end: in the layout, or among the literals."""


class ControlCharacter(Exception):
    """A cell holds a character that layouts use as a sign."""


class Layouts:
    """Some rows, and the layout of each."""

    def __init__(self, columns: Sequence[Sequence[str]], sight: Sight) -> None:
        rows = columns[0] if len(columns) == 1 else map(_CELL_END.join, zip(*columns, strict=True))
        self.columns, total = columns, len(columns[0])
        self.codes = _codes(_ROW_END.join(rows) + _ROW_END)
        if np.count_nonzero(self.codes <= ord(_DIGIT)) != total * len(columns):
            raise ControlCharacter
        signs = _translated(self.codes, _signs(sight.sought))
        self.offsets = np.flatnonzero(~_out_of_reach(signs, sight.reach))
        """In `codes`, where each sign of each row starts."""
        signs = signs.take(self.offsets)
        self.starts = np.concatenate([[0], np.flatnonzero(signs == 0)[:-1] + 1])
        """In `offsets`, where each row starts."""
        self.first_rows: dict[str, int] = {}
        layouts = _text(signs).split(_ROW_END)
        self.firsts = np.fromiter(map(self.first_rows.setdefault, layouts, count()), np.intp, total)
        """For each row, the first that has its layout."""

    @cached_property
    def recased(self) -> list[Codes]:
        return [self.codes, *(_translated(self.codes, table) for table in _cases())]


def by_layout(
    run: Callable[[Cells], str | None], layouts: Layouts
) -> tuple[list[str], Indices, Indices, Indices]:
    """Each row's result, and its length; the rows on which `run` gives None; the rows not done."""
    sizes = np.bincount(layouts.firsts, minlength=len(layouts.firsts))
    literals, plans, failing = [_ROW_END], {}, np.zeros(len(sizes), bool)
    for layout, first in layouts.first_rows.items():
        if sizes[first] >= _FEWEST_ALIKE and (traced := _tracer(layout)):
            tracer, origins = traced
            if (result := run(tracer)) is None:
                failing[first] = True
            elif _ROW_END not in result:
                plans[first] = _pieces(result, origins, literals)
    results, lengths = _copied(layouts, plans, "".join(literals))
    # A real row confirms each tracer.
    is_done = np.zeros(len(sizes), bool)
    for first in [*plans, *np.flatnonzero(failing).tolist()]:
        real = run(tuple(column[first] for column in layouts.columns))
        is_done[first] = real == (None if failing[first] else results[first])
    failed, rest = (failing & is_done)[layouts.firsts], ~is_done[layouts.firsts]
    return results, lengths, np.flatnonzero(failed), np.flatnonzero(rest)


def _out_of_reach(signs: Codes, reach: float) -> NDArray[np.bool_]:
    """The characters for which the one before them stands."""
    hidden = np.zeros(len(signs), bool)
    if reach <= _LONGEST_REACH and (room := len(signs) - 1 - 2 * (far := int(reach))) > 0:
        repeats = (signs[1:] == signs[:-1]) & (signs[1:] >= ord(_CAPITAL))
        repeats &= signs[1:] <= ord(_DIGIT)
        middles = hidden[far + 1 : far + 1 + room]
        middles[:] = True
        for shift in range(2 * far + 1):
            middles &= repeats[shift : shift + room]
    return hidden


def _tracer(layout: str) -> tuple[Cells, dict[str, tuple[int, int]]] | None:
    """With, for each of its letters and digits in either case, the place and how it was copied."""
    capitals, numerals, every = _alphabets()
    if not every.isdisjoint(layout):
        return None
    letters, figures = iter(capitals), iter(numerals)
    origins: dict[str, tuple[int, int]] = {}
    tracer = list(layout)
    for at, sign in enumerate(layout):
        if sign in (_CAPITAL, _SMALL, _DIGIT):
            if (mark := next(figures if sign == _DIGIT else letters, None)) is None:
                return None
            tracer[at] = mark.lower() if sign == _SMALL else mark
            origins |= {mark: (_UPPER, at), mark.lower(): (_LOWER, at)}
            origins[tracer[at]] = (_AS_IT_IS, at)
    return tuple("".join(tracer).split(_CELL_END)), origins


def _pieces(result: str, origins: dict[str, tuple[int, int]], literals: list[str]) -> list[_Piece]:
    """The result's other characters are added to `literals`."""
    pieces: list[_Piece] = []
    for character in result:
        how, at = origins.get(character, (_LITERAL, len(literals)))
        if how == _LITERAL:
            literals.append(character)
        if pieces and (pieces[-1][0], pieces[-1][2]) == (how, at):
            pieces[-1] = (how, pieces[-1][1], at + 1)
        else:
            pieces.append((how, at, at + 1))
    return pieces


def _copied(
    layouts: Layouts, plans: dict[int, list[_Piece]], literals: str
) -> tuple[list[str], Indices]:
    """`plans` is by first row. A row without one gets empty text."""
    ended = [[*pieces, (_LITERAL, 0, 1)] for pieces in [[], *plans.values()]]
    hows, lefts, rights = np.array([piece for pieces in ended for piece in pieces]).T
    plan_of = np.zeros(len(layouts.firsts), np.intp)
    plan_of[list(plans)] = range(1, len(ended))
    plan_of = plan_of[layouts.firsts]
    counts = np.array([*map(len, ended)])
    per_row = counts[plan_of]
    pieces = _ranges((np.cumsum(counts) - counts)[plan_of], per_row)

    recased = layouts.recased if hows.max() > _AS_IT_IS else [layouts.codes]
    source = np.concatenate([_codes(literals), *recased])
    bases = np.where(hows == _LITERAL, 0, len(literals) + (hows - 1) * len(layouts.codes))
    # The literals' own positions go in front, so that one look-up serves every piece.
    offsets = np.concatenate([np.arange(len(literals) + 1), layouts.offsets])
    rows = np.repeat(layouts.starts + len(literals) + 1, per_row) * (hows != _LITERAL)[pieces]
    starts = offsets[rows + lefts[pieces]]
    lengths = offsets[rows + rights[pieces]] - starts
    copied = source.take(_ranges(starts + bases[pieces], lengths))
    ends = np.flatnonzero(copied == 0)
    return _text(copied).split(_ROW_END)[:-1], np.diff(ends, prepend=-1) - 1


def _ranges(starts: Indices, lengths: Indices) -> Indices:
    """Each range(start, start + length), end to end. None is empty."""
    ends = np.cumsum(lengths)
    steps = np.ones(ends[-1], np.intp)
    steps[0], steps[ends[:-1]] = starts[0], starts[1:] - (starts + lengths - 1)[:-1]
    return np.cumsum(steps, out=steps)


def _codes(text: str) -> Codes:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _text(codes: Codes) -> str:
    return codes.tobytes().decode("ascii" if codes.itemsize == 1 else "utf-32-le", "surrogatepass")


def _translated(codes: Codes, table: NDArray[np.uint32]) -> Codes:
    if codes.itemsize == 1:
        return np.frombuffer(codes.tobytes().translate(bytes(table[:256].astype("B"))), np.uint8)
    return np.where(codes < len(table), table.take(codes, mode="clip"), codes)


@cache
def _pairs() -> list[tuple[str, str]]:
    """Each capital and small letter that turn into one another, whatever stands around them."""
    return [
        (capital, small)
        for capital in map(chr, range(_CLASSIFIED))
        if capital.isupper() and (small := capital.lower()) != capital and capital != "Σ"
        if small.upper() == small.title() == capital and ord(small) < _CLASSIFIED
    ]


@cache
def _signs(sought: frozenset[str]) -> NDArray[np.uint32]:
    signs = dict.fromkeys("0123456789", _DIGIT)
    for capital, small in _pairs():
        signs |= {capital: _CAPITAL, small: _SMALL}
    return _table({each: sign for each, sign in signs.items() if each not in sought})


@cache
def _cases() -> list[NDArray[np.uint32]]:
    return [_table({small: capital for capital, small in _pairs()}), _table(dict(_pairs()))]


def _table(changes: dict[str, str]) -> NDArray[np.uint32]:
    table = np.arange(_CLASSIFIED, dtype=np.uint32)
    table[[*map(ord, changes)]] = [*map(ord, changes.values())]
    return table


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
