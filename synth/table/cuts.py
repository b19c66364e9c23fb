"""Pieces of text: the ways in which part of each typed cell could be cut from another cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from math import log2
from typing import Any

from primitives.cells import tokens
from primitives.lists import reverse
from primitives.positions import drop, drop_end, take, take_end
from primitives.primitive import Primitive
from primitives.text import capitalize, lower, pad_left, pad_right, replace, upper
from primitives.values import FAIL
from synth.search.budget import Budget
from synth.table.evidence import best_of, score
from synth.table.piece import Piece, attempt

Step = tuple[float, Primitive, *tuple[Any, ...]]

_CLASS_COSTS = {
    "<word>": 0.1,
    "<number>": 0.25,
    "<name>": 0.25,
    "<digits>": 0.3,
    "<email>": 0.1,
    "<address>": 0.1,
    "<alphanumeric>": 0.4,
    "<letters>": 0.45,
    "<phrase>": 0.5,
    "<acronym>": 0.55,
    "<capitalised>": 0.7,
    "<code>": 0.7,
    "<upper>": 0.9,
    "<hump>": 1.0,
    "<lower>": 1.1,
    "<initial>": 1.2,
    **{f"<{width} digits>": 0.5 for width in range(2, 11)},
}
_CASES = [(0.8, upper), (0.8, lower), (0.8, tokens.proper_case), (0.9, capitalize)]
_ONE_CUT = 3.0
"""No piece of two cuts is worth trying beside one that costs less than this."""
_PARENTS = 60
"""How many first cuts are cut again."""
_WIDEST = 40
"""Nobody counts further than this many characters into a cell."""


def text_pieces(column: Piece, outputs: Sequence[str], deep: bool, budget: Budget) -> list[Piece]:
    """One cut, or two if `deep`, and a change of case or padding, that occur in every output."""
    wanted = [output.casefold() for output in outputs]
    joints = list(dict.fromkeys(["", *re.findall(r"[\W_]+", "a".join(outputs))]))[:5]
    first = [column.then(*step) for step in _steps(column.values, wanted[0], joints, reach=12)]
    first += [column, column.then(4, reverse), *_edits(column, outputs)]
    if not all(text.isascii() for text in column.values):
        first.append(column.then(1.5, tokens.drop_accents))
    first = [piece for piece in first if _promising(piece, wanted)]
    found = [piece for piece in first if _occurs(piece.values, wanted)]
    whole = (piece for piece in found if list(piece.values) == list(outputs))
    settled = not deep or any(score(piece) < _ONE_CUT for piece in whole)
    for parent in () if settled else sorted(best_of(first, tried=8, kept=2), key=score)[:_PARENTS]:
        budget.check_time()
        text = parent.values[0]
        if parent is column or max(map(len, parent.values)) < 2:
            continue
        for cost, primitive, *constants in _steps(parent.values, wanted[0], joints, reach=2):
            value = attempt(primitive.function, *constants, text)
            if value is not FAIL and value and value.casefold() in wanted[0]:
                piece = parent.then(cost - 0.5, primitive, *constants)
                found += [piece] if _occurs(piece.values, wanted) else []
    cased = [each for piece in best_of(found, 30, 3) for each in _cased(piece, outputs)]
    return [*cased, *(each for piece in cased for each in _padded(piece, outputs))]


def _occurs(values: Sequence[Any], wanted: Sequence[str]) -> bool:
    pairs = zip(values, wanted, strict=True)
    return FAIL not in values and any(values) and all(v.casefold() in w for v, w in pairs)


def _promising(piece: Piece, wanted: Sequence[str]) -> bool:
    if FAIL in piece.values or not any(piece.values):
        return False
    pairs = zip(piece.values, wanted, strict=True)
    return all(not value or not set(value.casefold()).isdisjoint(want) for value, want in pairs)


def _steps(texts: Sequence[str], wanted: str, joints: Sequence[str], reach: int) -> Iterator[Step]:
    """Single cuts that suit the texts. `reach` bounds the occurrence that a cut may name."""
    for marker, price in _markers(texts).items():
        counts = [tokens.count_tokens.function(marker, text) for text in texts]
        if not any(counts):
            continue
        is_class = marker in tokens.CLASSES
        for occurrence, far in _occurrences(min(counts) + (not is_class), reach):
            cost = 2 + price + far
            yield cost, tokens.token if is_class else tokens.field, marker, occurrence
            if abs(occurrence) <= min(4, *counts):
                yield cost + 0.3 + is_class * 0.2, tokens.text_before_marker, marker, occurrence
                yield cost + 0.3 + is_class * 0.2, tokens.text_after_marker, marker, occurrence
                yield cost + 0.7, tokens.text_from_marker, marker, occurrence
                yield cost + 0.7, tokens.text_through_marker, marker, occurrence
        yield 3 + price, tokens.drop_tokens, marker
        for joint in joints:
            if is_class:
                usual = (marker, joint) == ("<digits>", "")
                yield 2.5 if usual else 3 + min(price, 0.6), tokens.join_tokens, marker, joint
            elif joint not in ("", marker):
                yield 3.1 + price, replace, marker, joint
    for edge in dict.fromkeys(c for text in texts for c in text[:1] + text[-1:]):
        if edge == "0" or not edge.isalnum():
            yield 3.0, tokens.trim_start, edge
            yield 3.0, tokens.trim_end, edge
    # To cut into a number is seldom meant, unless all have one length, as codes do.
    amounts = all(re.fullmatch(r"-?[\d.,]+", text) for text in texts)
    toll = 1.5 * (amounts and (len(texts) == 1 or len(set(map(len, texts))) > 1))
    for cost, primitive, *constants in _counted(texts[0], wanted):
        yield cost + toll, primitive, *constants


def _markers(texts: Sequence[str]) -> dict[str, float]:
    """Classes of tokens, the marks between them, and words that all the texts share."""
    markers = dict(_CLASS_COSTS)
    for text in texts:
        for run in re.findall(r"[\W_]+", text):
            markers |= {run: 0.15} | {mark: 0.3 if mark == " " else 0.0 for mark in run}
    labels = re.findall(r"[^\W\d_]+[\W_]{0,2}", texts[0])
    spellings = dict.fromkeys(
        each for label in labels for each in (label, re.sub(r"[\W_]", "", label))
    )
    for marker in islice((each for each in spellings if all(each in text for text in texts)), 30):
        markers[marker] = (0.45 if len(texts) > 1 else 1.5) + 0.3 * marker.isalpha()
    return markers


def _occurrences(count: int, reach: int) -> Iterator[tuple[int, float]]:
    for occurrence in range(1, min(count, reach) + 1):
        yield occurrence, 0.4 * log2(occurrence)
        yield -occurrence, 0.4 * log2(occurrence) + 0.05


def _counted(text: str, wanted: str) -> Iterator[Step]:
    """Cuts by position, found by looking for stretches of the text in the output."""
    for count in range(1, min(len(text), _WIDEST) + 1):
        price = 0.15 * log2(count)
        if text[:count].casefold() in wanted:
            yield (1.6 if count == 1 else 2.8) + price, take, count
        if text[-count:].casefold() in wanted:
            yield 2.85 + price, take_end, count
        if count <= 4 or text[count:].casefold() in wanted:
            yield 2.9 + price, drop, count
        if count <= 4 or text[:-count].casefold() in wanted:
            yield 2.9 + price, drop_end, count
    for start in range(min(len(text), _WIDEST)) if len(text) < 2 * _WIDEST else ():
        for count in range(1, min(len(text) - start, _WIDEST // 3) + 1):
            if text[start : start + count].casefold() not in wanted:
                break
            cost = 3.5 + 0.15 * log2(start + 1) + 0.8 * (count == 1)
            yield cost, tokens.mid, start + 1, count
            yield cost + 0.2, tokens.mid, start - len(text), count


def _edits(column: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Words swapped for others wherever they stand. An edit seen only once must abbreviate."""
    edits = Counter[tuple[str, str]]()
    for text, output in zip(column.values, outputs, strict=True):
        old, new = (re.findall(r"[^\W\d_]+|\d+|.", each[:500]) for each in (text, output))
        matcher = SequenceMatcher(None, old, new, autojunk=False)
        if matcher.ratio() < 0.5:
            return
        for kind, start, end, low, high in matcher.get_opcodes():
            if kind in ("replace", "delete"):
                edits["".join(old[start:end]), "".join(new[low:high])] += 1
    piece = column
    for (was, now), count in edits.most_common(6):
        abbreviates = now[:1].isalpha() and now[0] == was[0] and len(now) < len(was) - 1
        if count > 1 or abbreviates or not any(map(str.isalnum, was + now)):
            yield (piece := piece.then(3.5, replace, was, now))


def _cased(piece: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    for each in [piece, *(piece.then(cost, case) for cost, case in _CASES)]:
        changes = each is piece or each.values != piece.values or each.trial != piece.trial
        if all(map(str.__contains__, outputs, each.values)) and changes:
            yield each


def _padded(piece: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Where the shortest value stands beside a run of one character, that may be padding."""
    value, output = min(zip(piece.values, outputs, strict=True), key=lambda pair: len(pair[0]))
    filler = r"(([0xX\W_])\2*)"
    for pad, pattern in [(pad_left, filler + "{}"), (pad_right, "{}" + filler)]:
        found = re.search(pattern.format(re.escape(value)), output)
        varies = len({len(each) for each in (*piece.values, *piece.trial) if each is not FAIL}) > 1
        if (
            value
            and found
            and (varies or piece is piece.column)
            and (found[2] == "0" or len(found[1]) > 1)
        ):
            padded = piece.then(0.9 if pad is pad_left else 2.5, pad, len(found[0]), found[2])
            if all(map(str.__contains__, outputs, padded.values)):
                yield padded
