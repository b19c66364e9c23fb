"""Aligning questions on their fixed wording, to find the slots whose content varies.

A *column* holds one piece of text for each question.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from agent.policy.affixes import shared_start

Column = tuple[str, ...]

_TOKEN = re.compile(r"[^\W_]+|.", re.DOTALL)
_NO_COINCIDENCE = 5  # so many different values do not share letters at their ends by chance


def slots(questions: Sequence[str]) -> list[Column]:
    """The stretches between fixed words, their single words, and the parts of those between marks.

    "add 3,4 now." and "add 12,5 now." give ("3,4", "12,5"), ("3", "12") and ("4", "5").
    """
    found: list[Column] = []
    for stretch in _between_anchors(_words(questions), once=False):
        aligned = len(set(map(len, stretch))) == 1
        words = [*zip(*stretch, strict=True)] if aligned else []
        for column in [*words, tuple(map(" ".join, stretch))]:
            found.append(column := _trimmed(column))
            if len(words) < 2 or " " not in column[0]:
                found += _parts(column, once=False)
    return _varying(found, questions)


def sections(questions: Sequence[str]) -> list[Column]:
    """The stretches between the words and marks that every question has exactly once."""
    found: list[Column] = []
    for stretch in _between_anchors(_words(questions), once=True):
        found += _parts(_trimmed(tuple(map(" ".join, stretch))), once=True)
    return _varying(found, questions)


def _varying(columns: Sequence[Column], questions: Sequence[str]) -> list[Column]:
    least = min(2, len(set(questions)))
    return [each for each in dict.fromkeys(columns) if any(each) and len(set(each)) >= least]


def _words(questions: Sequence[str]) -> list[list[str]]:
    """The words of each question, less the character that closes it."""
    sentences = [question.split() or [""] for question in questions]
    ends = {words[-1][-1:] for words in sentences}
    if len(ends) > 1 and any(map(str.isalnum, ends)):
        return sentences
    return [[*words[:-1], words[-1][:-1]] for words in sentences]


def _parts(column: Column, once: bool) -> Iterator[Column]:
    for stretch in _between_anchors([_TOKEN.findall(text) for text in column], once):
        aligned = len(set(map(len, stretch))) == 1 and not any(" " in row for row in stretch)
        if aligned and not once:  # as in "3+4" and "12*7"
            yield from zip(*stretch, strict=True)
        yield _trimmed(tuple(map("".join, stretch)))


def _between_anchors(rows: Sequence[list[str]], once: bool) -> list[list[list[str]]]:
    """For each gap between anchors, what each row has there.

    An anchor is an item that all rows have equally often, or just `once`, and in the same order.
    Where the rows do not differ, only marks are anchors.
    """
    first, *others = map(Counter, rows)
    anchors = {
        item
        for item, count in first.items()
        if (count == 1 or not once) and all(other[item] == count for other in others)
    }
    if all(row == rows[0] for row in rows):
        anchors = {item for item in anchors if len(item) == 1 and not item.isalnum()}
    while len(set(orders := [tuple(x for x in row if x in anchors) for row in rows])) > 1:
        anchors.remove(min((order[shared_start(orders)] for order in orders), key=len))
    gaps: list[list[list[str]]] = [[[] for _ in rows] for _ in range(len(orders[0]) + 1)]
    for number, row in enumerate(rows):
        passed = 0
        for item in row:
            if item in anchors:
                passed += 1
            else:
                gaps[passed][number].append(item)
    return gaps


def _trimmed(column: Column) -> Column:
    """Without the marks that all values share at their ends; given many, the letters too."""
    certain = len(set(column)) >= _NO_COINCIDENCE

    def shared(values: Sequence[str]) -> int:
        common = values[0][: shared_start(values)]
        return len(common if certain else list(takewhile(lambda c: not c.isalnum(), common)))

    room = max(0, min(map(len, column)) - 1)
    end = min(room, shared([value[::-1] for value in column]))
    start = min(room - end, shared(column))
    return tuple(value[start : len(value) - end] for value in column)
