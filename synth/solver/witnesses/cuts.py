"""The witnesses of `token`, `field`, `take` and the like: cuts that give part of each output."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, islice
from typing import Any

from primitives.cells import tokens
from primitives.lists import reverse
from primitives.positions import drop, drop_end, take, take_end
from primitives.primitive import Primitive
from primitives.text import capitalize, lower, pad_left, pad_right, replace, upper
from primitives.values import FAIL
from synth.cost.layouts import LONGEST
from synth.solver.limits import LEAST_EVIDENCE
from synth.solver.witnesses.family import Sources, family
from synth.solver.witnesses.proposal import FAILURES, Proposal
from synth.solver.witnesses.unlabelled import best_of, score, unlike
from synth.solver.words import TOKEN

Step = tuple[Primitive, *tuple[Any, ...]]
"""A primitive and its constant arguments."""

_CASES = (upper, lower, tokens.proper_case, capitalize)
SIDES = (
    tokens.text_before_marker,
    tokens.text_after_marker,
    tokens.text_from_marker,
    tokens.text_through_marker,
)
MARKERS = [each for each in tokens.CLASSES if not re.search("characters|space|title", each)]
_ONE_CUT = 4.0
"""No piece of two cuts is worth trying beside one that costs less than this."""
_BY_LUCK = 7
"""What a piece may cost beyond half the characters that it explains."""
_CHEAPEST_CUT = 2
_LONGEST_DATE = 36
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


@family("cuts", tokens.token)
def cuts(sources: Sources) -> Iterator[Proposal]:
    for text in sources.texts:
        is_instant = len(text.values[0]) < _LONGEST_DATE and any(
            each.source is text and sources.is_instant(text) for each in sources.moments
        )
        for piece in text_pieces(text, sources.outputs, sources.is_likely(text), sources.spend):
            if is_instant and re.search(r"\d", piece.values[0]):
                continue  # it would drop the offset
            if piece.total < _worth(piece.values):
                piece.piece_traits = {**unlike(piece), "ragged piece": "" in piece.values}
                yield piece


def _worth(values: Sequence[str]) -> float:
    """A piece that costs this much fits by luck."""
    return _BY_LUCK + sum(map(len, values)) / min(len(values), 2)


def text_pieces(
    column: Proposal, outputs: Sequence[str], deep: bool, spend: Callable[[], None]
) -> list[Proposal]:
    """One cut, or two if `deep`, and a change of case or padding, that occur in every output."""
    wanted = [output.casefold() for output in outputs]
    joints = list(dict.fromkeys(["", *re.findall(r"[\W_]+", "a".join(outputs))]))[:_JOINTS]
    first = [column.then(*step) for step in _steps(column.values, wanted[0], joints, _FIRST_REACH)]
    first += [
        column,
        column.then(reverse),
        *_edits(column, outputs),
    ]
    droppings = list(_dropped_labels(column.values, outputs))
    first += [column.then(*step) for step in droppings]
    if any(re.search("[a-z][A-Z]", output) for output in outputs):
        words = column.then(tokens.proper_case)
        first += [
            column.then(tokens.camel_case),
            words.then(tokens.join_tokens, "<alphanumeric>", ""),
        ]
    if not all(text.isascii() for text in column.values):
        first.append(column.then(tokens.drop_accents))
    first = [piece for piece in first if _promising(piece, wanted)]
    found = [piece for piece in first if _occurs(piece.values, wanted)]
    if any(tokens.has_token("<title>", text) for text in (*column.values, *column.trial)):
        first.append(bare := column.then(tokens.drop_tokens, "<title>"))
        found += [bare] if bare.values != column.values and _occurs(bare.values, wanted) else []
    whole = (piece for piece in found if list(piece.values) == list(outputs))
    settled = not deep or any(
        score(piece) < _ONE_CUT * max(1, len(outputs) / LEAST_EVIDENCE) for piece in whole
    )
    parents = [] if settled else best_of(first, tried=8, kept=2, most=_PARENTS)
    for parent in sorted(parents, key=score)[:_PARENTS]:
        spend()
        if parent is column or max(map(len, parent.values)) < 2:
            continue
        for step in chain(_steps(parent.values, wanted[0], joints, _SECOND_REACH), droppings):
            values = _occurring(partial(step[0].function, *step[1:]), parent, wanted)
            if values and parent.total + _CHEAPEST_CUT < (worth := _worth(values)):
                piece = parent.then(*step)
                piece.values = values
                found += [piece] * (piece.total < worth)
    best = [each for piece in best_of(found, tried=30, kept=3) for each in cased(piece, outputs)]
    return [*best, *(each for piece in best for each in paddings(piece, outputs))]


def _occurs(values: Sequence[Any], wanted: Sequence[str]) -> bool:
    pairs = zip(values, wanted, strict=True)
    return FAIL not in values and any(values) and all(v.casefold() in w for v, w in pairs)


def _occurring(
    cut: Callable[[str], Any], parent: Proposal, wanted: Sequence[str]
) -> tuple[str, ...]:
    """The cut's values, or none as soon as one is missing from its output, as most are."""
    values: list[str] = []
    try:
        for text, output in zip(parent.values, wanted, strict=True):
            value = cut(text)
            if not (value or values) or value.casefold() not in output:
                return ()
            values.append(value)
    except FAILURES:
        return ()
    return tuple(values)


def _promising(piece: Proposal, wanted: Sequence[str]) -> bool:
    if FAIL in piece.values or not any(piece.values):
        return False
    pairs = zip(piece.values, wanted, strict=True)
    return all(not value or not set(value.casefold()).isdisjoint(want) for value, want in pairs)


def _steps(texts: Sequence[str], wanted: str, joints: Sequence[str], reach: int) -> Iterator[Step]:
    """Single cuts that suit the texts. `reach` bounds the occurrence that a cut may name."""
    for marker in markers(texts):
        counts = [*map(partial(tokens.count_tokens.function, marker), texts)]
        if not any(counts):
            continue
        is_class = marker in tokens.CLASSES
        for far in range(1, min(min(counts) + (not is_class), reach) + 1):
            for occurrence in (far, -far):
                yield tokens.token if is_class else tokens.field, marker, occurrence
                if far <= min(_SIDE_REACH, *counts):
                    yield from ((side, marker, occurrence) for side in SIDES)
        yield tokens.drop_tokens, marker
        for joint in joints:
            if is_class or joint not in ("", marker):
                yield tokens.join_tokens if is_class else replace, marker, joint
    first, *others = map(len, re.split(r"\W", wanted))
    if (chunk := f"<{first} characters>") in tokens.CLASSES and others[:2] == [first, first]:
        yield tokens.join_tokens, chunk, wanted[first]
    for edge in dict.fromkeys(c for text in texts for c in text[:1] + text[-1:]):
        if edge == "0" or not edge.isalnum():
            yield from [(tokens.trim_start, edge), (tokens.trim_end, edge)]
    yield from _counted(texts[0], wanted)


def markers(texts: Sequence[str]) -> Iterable[str]:
    """Classes of tokens, the marks between them, and words that all the texts share."""
    runs = [run for text in texts for run in re.findall(r"[\W_]+", text)]
    labels = re.findall(r"([^\W\d_]+)([\W_]{0,4})", texts[0])
    spellings = dict.fromkeys(word + marks[:n] for word, marks in labels for n in (2, 4, 0))
    shared = (each for each in spellings if all(each in text for text in texts))
    return dict.fromkeys([*MARKERS, *"".join(runs), *runs, *islice(shared, _LABELS)])


def _counted(text: str, wanted: str) -> Iterator[Step]:
    """Cuts by position, found by looking for stretches of the text in the output."""
    for count in range(1, min(len(text), _WIDEST) + 1):
        if text[:count].casefold() in wanted:
            yield take, count
        if text[-count:].casefold() in wanted:
            yield take_end, count
        if count <= _BLIND_DROPS or text[count:].casefold() in wanted:
            yield drop, count
        if count <= _BLIND_DROPS or text[:-count].casefold() in wanted:
            yield drop_end, count
    for start in range(min(len(text), _WIDEST)) if len(text) < 2 * _WIDEST else ():
        for count in range(1, min(len(text) - start, _WIDEST // 3) + 1):
            if text[start : start + count].casefold() not in wanted:
                break
            yield from [(tokens.mid, start + 1, count), (tokens.mid, start - len(text), count)]


def _edits(column: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """Words swapped for others wherever they stand. An edit seen only once must abbreviate."""
    edits = Counter[tuple[str, str]]()
    for text, output in zip(column.values, outputs, strict=True):
        old, new = (TOKEN.findall(each[:LONGEST]) for each in (text, output))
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
            yield (piece := piece.then(swap, was, now))


def _dropped_labels(texts: Sequence[str], outputs: Sequence[str]) -> Iterator[Step]:
    """A word such as "www." or "Mr ", which several cells have, but not all and no output."""
    labels = (re.findall(r"\b[^\W\d_]{2,}\W ?", text[:LONGEST]) for text in texts)
    for label, count in Counter(chain.from_iterable(map(dict.fromkeys, labels))).items():
        if 1 < count < len(outputs) and not any(label in output for output in outputs):
            yield tokens.drop_tokens, label


def cased(piece: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    for each in [piece, *map(piece.then, _CASES)]:
        changes = each is piece or each.values != piece.values or each.trial != piece.trial
        if all(map(str.__contains__, outputs, each.values)) and changes:
            yield each


def paddings(piece: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """Where the shortest value stands beside a run of one character, that may be padding."""
    value, output = min(zip(piece.values, outputs, strict=True), key=lambda pair: len(pair[0]))
    filler = r"(([0xX\W_])\2*)"
    sides = [(pad_left, filler + "{}"), (pad_right, "{}" + filler)]
    for pad, pattern in sides:
        found = re.search(pattern.format(re.escape(value)), output)
        if not (value and found):
            continue
        if found[2] == "0":
            sizes = {len(each) for each in (*piece.values, *piece.trial) if each is not FAIL}
            is_likely = len(sizes) > 1 or piece is piece.argument
        else:
            is_likely = len(found[1]) > 1 and len({*map(len, piece.values)}) > 1
        if is_likely:
            padded = piece.then(pad, len(found[0]), found[2])
            if all(map(str.__contains__, outputs, padded.values)):
                yield padded
