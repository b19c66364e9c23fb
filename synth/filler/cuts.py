"""Pieces of text: the ways in which part of each typed cell could be cut from another cell."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, islice
from math import log2
from typing import Any

from primitives.cells import tokens
from primitives.lists import reverse
from primitives.positions import drop, drop_end, take, take_end
from primitives.primitive import Primitive
from primitives.text import capitalize, lower, pad_left, pad_right, replace, upper
from primitives.values import FAIL
from synth.enumerator.budget import Budget
from synth.filler.evidence import best_of, score
from synth.filler.piece import Piece, attempt
from synth.filler.prices import Cut
from synth.solver.words import TOKEN

Step = tuple[float, Primitive, *tuple[Any, ...]]

_CASES = [
    *((Cut.CASE, case) for case in (upper, lower, tokens.proper_case)),
    (Cut.SENTENCE_CASE, capitalize),
]
_ONE_CUT = 3.0
"""No piece of two cuts is worth trying beside one that costs less than this."""
_PARENTS = 60
"""How many first cuts are cut again."""
_WIDEST = 40
"""Nobody counts further than this many characters into a cell."""
_FIRST_REACH, _SECOND_REACH, _SIDE_REACH = 12, 2, 4
"""The furthest occurrence of a marker that a cut names."""
_BLIND_DROPS = 4
"""So many characters may be dropped with no sign of the rest in the output, for a second cut."""
_JOINTS = 5
_LABELS = 30
_EDITS = 6
_EDITED_LENGTH = 500


def text_pieces(column: Piece, outputs: Sequence[str], deep: bool, budget: Budget) -> list[Piece]:
    """One cut, or two if `deep`, and a change of case or padding, that occur in every output."""
    wanted = [output.casefold() for output in outputs]
    joints = list(dict.fromkeys(["", *re.findall(r"[\W_]+", "a".join(outputs))]))[:_JOINTS]
    first = [column.then(*step) for step in _steps(column.values, wanted[0], joints, _FIRST_REACH)]
    first += [column, column.then(Cut.REVERSE, reverse), *_edits(column, outputs)]
    droppings = list(_dropped_labels(column.values, outputs))
    first += [column.then(*step) for step in droppings]
    if not all(text.isascii() for text in column.values):
        first.append(column.then(Cut.DROP_ACCENTS, tokens.drop_accents))
    first = [piece for piece in first if _promising(piece, wanted)]
    found = [piece for piece in first if _occurs(piece.values, wanted)]
    if any(tokens.has_token("<title>", text) for text in (*column.values, *column.trial)):
        first.append(bare := column.then(Cut.DROP_TITLES, tokens.drop_tokens, "<title>"))
        found += [bare] if bare.values != column.values and _occurs(bare.values, wanted) else []
    whole = (piece for piece in found if list(piece.values) == list(outputs))
    settled = not deep or any(score(piece) < _ONE_CUT for piece in whole)
    for parent in () if settled else sorted(best_of(first, tried=8, kept=2), key=score)[:_PARENTS]:
        budget.check_time()
        if parent is column or max(map(len, parent.values)) < 2:
            continue
        steps = chain(_steps(parent.values, wanted[0], joints, _SECOND_REACH), droppings)
        for cost, primitive, *constants in steps:
            if values := _occurring(partial(primitive.function, *constants), parent, wanted):
                found.append(parent.then(cost + Cut.SECOND, primitive, *constants))
                found[-1].values = values
    cased = [each for piece in best_of(found, tried=30, kept=3) for each in _cased(piece, outputs)]
    return [*cased, *(each for piece in cased for each in paddings(piece, outputs))]


def _occurs(values: Sequence[Any], wanted: Sequence[str]) -> bool:
    pairs = zip(values, wanted, strict=True)
    return FAIL not in values and any(values) and all(v.casefold() in w for v, w in pairs)


def _occurring(cut: Callable[[str], Any], parent: Piece, wanted: Sequence[str]) -> tuple[str, ...]:
    """The cut's values, or none as soon as one is missing from its output, as most are."""
    values: list[str] = []
    for text, output in zip(parent.values, wanted, strict=True):
        value = attempt(cut, text)
        if value is FAIL or not (value or values) or value.casefold() not in output:
            return ()
        values.append(value)
    return tuple(values)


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
            cost = Cut.TOKEN + price + far
            yield cost, tokens.token if is_class else tokens.field, marker, occurrence
            if abs(occurrence) <= min(_SIDE_REACH, *counts):
                side = Cut.SIDE_OF_A_CLASS if is_class else Cut.SIDE
                yield cost + side, tokens.text_before_marker, marker, occurrence
                yield cost + side, tokens.text_after_marker, marker, occurrence
                yield cost + Cut.SIDE_WITH_MARKER, tokens.text_from_marker, marker, occurrence
                yield cost + Cut.SIDE_WITH_MARKER, tokens.text_through_marker, marker, occurrence
        yield Cut.EVERY_TOKEN + price, tokens.drop_tokens, marker
        for joint in joints:
            if (marker, joint) == ("<digits>", ""):
                yield Cut.ALL_DIGITS, tokens.join_tokens, marker, joint
            elif is_class:
                cost = Cut.EVERY_TOKEN + Cut.JOINED_CLASSES.get(marker, price)
                yield cost, tokens.join_tokens, marker, joint
            elif joint not in ("", marker):
                yield Cut.REPLACE + price, replace, marker, joint
    first, *others = map(len, re.split(r"\W", wanted))
    if (chunk := f"<{first} characters>") in tokens.CLASSES and others[:2] == [first, first]:
        yield Cut.CHUNKS, tokens.join_tokens, chunk, wanted[first]
    for edge in dict.fromkeys(c for text in texts for c in text[:1] + text[-1:]):
        if edge == "0" or not edge.isalnum():
            yield Cut.EVERY_TOKEN, tokens.trim_start, edge
            yield Cut.EVERY_TOKEN, tokens.trim_end, edge
    amounts = all(re.fullmatch(r"-?[\d.,]+", text) for text in texts)
    toll = Cut.INTO_A_NUMBER * (amounts and (len(texts) == 1 or len(set(map(len, texts))) > 1))
    for cost, primitive, *constants in _counted(texts[0], wanted):
        yield cost + toll, primitive, *constants


def _markers(texts: Sequence[str]) -> dict[str, float]:
    """Classes of tokens, the marks between them, and words that all the texts share."""
    markers = dict(Cut.CLASSES)
    for text in texts:
        for run in re.findall(r"[\W_]+", text):
            markers |= {run: Cut.RUN_OF_MARKS} | {mark: Cut.SPACE * (mark == " ") for mark in run}
    labels = re.findall(r"([^\W\d_]+)([\W_]{0,4})", texts[0])
    spellings = dict.fromkeys(word + marks[:n] for word, marks in labels for n in (2, 4, 0))
    shared = (each for each in spellings if all(each in text for text in texts))
    price = Cut.LABEL if len(texts) > 1 else Cut.LABEL_SEEN_ONCE
    for marker in islice(shared, _LABELS):
        markers[marker] = price + Cut.BARE_LABEL * marker.isalpha()
    return markers


def _occurrences(count: int, reach: int) -> Iterator[tuple[int, float]]:
    for occurrence in range(1, min(count, reach) + 1):
        price = Cut.OCCURRENCE * log2(occurrence)
        yield occurrence, price
        yield -occurrence, price + Cut.FROM_THE_END


def _counted(text: str, wanted: str) -> Iterator[Step]:
    """Cuts by position, found by looking for stretches of the text in the output."""
    for count in range(1, min(len(text), _WIDEST) + 1):
        price = Cut.POSITION * log2(count)
        if text[:count].casefold() in wanted:
            yield (Cut.INITIAL if count == 1 else Cut.TAKE) + price, take, count
        if text[-count:].casefold() in wanted:
            yield Cut.TAKE + Cut.FROM_THE_END + price, take_end, count
        if count <= _BLIND_DROPS or text[count:].casefold() in wanted:
            yield Cut.DROP + price, drop, count
        if count <= _BLIND_DROPS or text[:-count].casefold() in wanted:
            yield Cut.DROP + price, drop_end, count
    for start in range(min(len(text), _WIDEST)) if len(text) < 2 * _WIDEST else ():
        for count in range(1, min(len(text) - start, _WIDEST // 3) + 1):
            if text[start : start + count].casefold() not in wanted:
                break
            cost = Cut.MIDDLE if count > 1 else Cut.MIDDLE_CHARACTER
            cost += Cut.POSITION * log2(start + 1)
            yield cost, tokens.mid, start + 1, count
            yield cost + Cut.MIDDLE_FROM_THE_END, tokens.mid, start - len(text), count


def _edits(column: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Words swapped for others wherever they stand. An edit seen only once must abbreviate."""
    edits = Counter[tuple[str, str]]()
    for text, output in zip(column.values, outputs, strict=True):
        old, new = (TOKEN.findall(each[:_EDITED_LENGTH]) for each in (text, output))
        matcher = SequenceMatcher(None, old, new, autojunk=False)
        if matcher.ratio() < 0.5:
            return
        for kind, start, end, low, high in matcher.get_opcodes():
            if kind in ("replace", "delete"):
                edits["".join(old[start:end]), "".join(new[low:high])] += 1
    piece = column
    for (was, now), count in edits.most_common(_EDITS):
        abbreviates = now[:1].isalpha() and now[0] == was[0] and len(now) < len(was) - 1
        if count > 1 or abbreviates or not any(map(str.isalnum, was + now)):
            swap = tokens.replace_word if was[0].isalpha() and was[-1].isalpha() else replace
            yield (piece := piece.then(Cut.EDIT, swap, was, now))


def _dropped_labels(texts: Sequence[str], outputs: Sequence[str]) -> Iterator[Step]:
    """A word such as "www." or "Mr ", which several cells have, but not all and no output."""
    labels = (re.findall(r"\b[^\W\d_]{2,}\W ?", text[:_EDITED_LENGTH]) for text in texts)
    for label, count in Counter(chain.from_iterable(map(dict.fromkeys, labels))).items():
        if 1 < count < len(outputs) and not any(label in output for output in outputs):
            yield Cut.EVERY_TOKEN, tokens.drop_tokens, label


def _cased(piece: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    for each in [piece, *(piece.then(cost, case) for cost, case in _CASES)]:
        changes = each is piece or each.values != piece.values or each.trial != piece.trial
        if all(map(str.__contains__, outputs, each.values)) and changes:
            yield each


def paddings(piece: Piece, outputs: Sequence[str]) -> Iterator[Piece]:
    """Where the shortest value stands beside a run of one character, that may be padding."""
    value, output = min(zip(piece.values, outputs, strict=True), key=lambda pair: len(pair[0]))
    filler = r"(([0xX\W_])\2*)"
    sides = [(Cut.PAD_LEFT, pad_left, filler + "{}"), (Cut.PAD_RIGHT, pad_right, "{}" + filler)]
    for price, pad, pattern in sides:
        found = re.search(pattern.format(re.escape(value)), output)
        if not (value and found):
            continue
        if found[2] == "0":
            sizes = {len(each) for each in (*piece.values, *piece.trial) if each is not FAIL}
            is_likely = len(sizes) > 1 or piece is piece.column
        else:
            is_likely = len(found[1]) > 1 and len({*map(len, piece.values)}) > 1
        if is_likely:
            padded = piece.then(price, pad, len(found[0]), found[2])
            if all(map(str.__contains__, outputs, padded.values)):
                yield padded
