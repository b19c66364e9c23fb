"""A part of a long cell that takes several cuts to reach, and may be missing from some rows.

This is a beam search. Each cut must keep the wanted text on every row, so few survive.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from math import log1p
from typing import Any

from primitives.cells import tokens
from primitives.logic import choose, less
from primitives.values import FAIL
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.witnesses.cuts import MARKERS, SIDES, Step, cased
from synth.solver.witnesses.family import Sources, family
from synth.solver.witnesses.proposal import Proposal, attempt
from synth.solver.witnesses.unlabelled import best_of, unlike

_DEPTH, _BEAM, _RANKED = 4, 4, 24
_OCCURRENCES = (1, -1, 2, -2, 3, -3)
_MOST_MARKS, _MOST_PARTS = 24, 3
_BORDERS = [r"[\W_]$", r"[\W_]+$", r"\w+[\W_]+$", r"[\W_]\w+[\W_]+$"]
"""What may mark the start of the wanted text. Read backwards, they mark its end."""


@family("narrowing", tokens.token)
def narrowing(sources: Sources) -> Iterator[Proposal]:
    outputs = sources.outputs
    for text in filter(sources.is_likely, sources.texts) if len(outputs) >= LEAST_EVIDENCE else ():
        for wanted in _wanted(text, [output.casefold() for output in outputs]):
            for piece in best_of(_narrowed(text, wanted, sources), tried=12, kept=3):
                for each in cased(piece, outputs):
                    each.piece_traits = unlike(each) if all(wanted) else {}
                    yield each


def _wanted(text: Proposal, outputs: Sequence[str]) -> list[Sequence[str]]:
    """The outputs if the text holds them, or else their parts between some joint."""
    cells = [cell.casefold() for cell in text.values]
    for joint in [None, *dict.fromkeys(re.findall(r"[\W_]+", max(outputs, key=len)))]:
        rows = [output.split(joint) if joint else [output] for output in outputs]
        if len({*map(len, rows)}) == 1 and len(rows[0]) <= _MOST_PARTS:
            held = [x for x in zip(*rows, strict=True) if all(map(str.__contains__, cells, x))]
            if held := [each for each in held if len({*each} - {""}) > 1]:
                return [*held]
    return []


def _narrowed(text: Proposal, wanted: Sequence[str], sources: Sources) -> list[Proposal]:
    beam, seen = [text], {text.values}
    for _ in range(_DEPTH):
        cuts: dict[tuple[Any, ...], list[Proposal]] = {}
        for parent in beam:
            sources.spend(len(wanted))
            for piece in _cuts(parent, wanted):
                if piece.values not in seen:
                    cuts.setdefault(piece.values, []).append(piece)
        seen.update(cuts)
        excess = {values: _excess(values, wanted) for values in cuts}
        exact = (piece for values in cuts if not excess[values] for piece in cuts[values])
        if found := [*filter(None, map(_guarded, exact))]:
            return found
        nearest = sorted(filter(excess.get, cuts), key=excess.__getitem__)[:_RANKED]
        firsts = [min(cuts[values], key=lambda each: each.total) for values in nearest]
        beam = sorted(firsts, key=lambda each: each.total + excess[each.values])[:_BEAM]
        beam += [each for each in firsts[:1] if each not in beam]  # a label is dear, but exact
    return []


def _excess(values: Sequence[Any], wanted: Sequence[str]) -> float:
    """About what the cuts that are still needed will cost. Each side to be trimmed needs one."""
    sides = [
        value.casefold().partition(want)[::2] if want else (value, "")
        for value, want in zip(values, wanted, strict=True)
        if value is not FAIL
    ]
    return (
        sum(log1p(sum(log1p(len(each)) for each in side)) for side in zip(*sides, strict=True)) * 2
    )


def _cuts(parent: Proposal, wanted: Sequence[str]) -> Iterator[Proposal]:
    rows = sorted(zip(parent.values, wanted, strict=True), key=lambda row: not row[1])
    needed = [(value, want) for value, want in rows if want]
    for primitive, *constants in _steps(needed):
        cut = partial(primitive.function, *constants)
        for value, want in needed:
            if (part := attempt(cut, value)) is FAIL or want not in part.casefold():
                break
        else:
            yield parent.then(primitive, *constants)


def _steps(rows: Sequence[tuple[str, str]]) -> Iterator[Step]:
    for marker in [*MARKERS, "<title>", *_marks(rows)]:
        counts = [tokens.count_tokens.function(marker, value) for value, _ in rows]
        if any(counts):
            yield tokens.drop_tokens, marker
            is_class = marker in tokens.CLASSES
            for cut, at in product(
                [tokens.token if is_class else tokens.field, *SIDES], _OCCURRENCES
            ):
                if abs(at) <= min(counts) + (cut is tokens.field):
                    yield cut, marker, at


def _marks(rows: Sequence[tuple[str, str]]) -> list[str]:
    """The text that borders on what is wanted in several rows, and the marks of the cells."""
    borders = Counter[str]()
    for value, want in rows:
        start = value.casefold().find(want)
        before, after = value[:start][-40:], value[start + len(want) :][:40][::-1]
        for pattern in _BORDERS:
            borders.update(re.findall(pattern, before))
            borders.update(each[::-1] for each in re.findall(pattern, after))
    marks = Counter(
        mark for value, _ in rows for mark in dict.fromkeys(re.findall(r"[\W_]", value))
    )
    usable = [
        mark for mark, count in (borders + marks).most_common() if count > 1 or len(mark) == 1
    ]
    return usable[:_MOST_MARKS]


def _guarded(piece: Proposal) -> Proposal | None:
    """Where it fails for want of a marker, it is to be empty: the first such cut gives the test."""
    if piece.is_defined:
        return piece
    step = piece
    while not step.source.is_defined:
        step = step.source
    marker, at, parent = step.arguments
    fewest = abs(at) - (step.primitive is tokens.field)
    count = parent.then(tokens.count_tokens, marker)
    test = parent.then(tokens.has_token, marker) if fewest == 1 else count.then(less, fewest - 1)
    guarded = Proposal(choose, test, piece, "")
    guarded.argument = piece.argument
    return guarded if guarded.is_defined else None
