"""Proposed tests of a text, for programs that have cases."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from operator import ne

from primitives.cells import dates, tokens
from primitives.cells.numbers import read_number
from primitives.lists import length, null
from primitives.logic import equal, less
from primitives.searching import is_prefix_of, is_suffix_of
from primitives.values import FAIL
from synth.cost.layouts import nearest
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Rivals, cheaper
from synth.solver.goal import Goal, roundest_above
from synth.solver.limits import RIVAL_TESTS
from synth.solver.witnesses.pieces import arguments
from synth.solver.witnesses.proposal import Proposal
from synth.solver.witnesses.readings import is_sure, moment_sources, number_sources

_CLASSES = ("<digits>", "<letters>", "<word>", "<name>", "<upper>", "<lower>", "<email>")
_RARE_CLASSES = ("<title>", "<aside>", "<acronym>", "<code>", "<4 digits>", "<5 digits>")
_FEW_WIDTHS = 3
_COMMON = 1 / 6
"""A word in this share of the rows is part of their form."""
_AFFIXES = (1, 2, 3)
_MOST_WORDS = 20


def proposed_tests(context: Context, goal: Goal) -> list[tuple[Derivation, Sequence[bool]]]:
    """For each way to split the goal's columns, its values and its likeliest test, with rivals.

    A test is less likely if it sends unlabelled inputs away from the examples most like them.
    """
    columns = list(goal.allowed)
    examples = [context.inputs[column] for column in columns]
    likes = [nearest(each, examples) for each in context.unlabelled]
    splits: dict[tuple[bool, ...], dict[tuple[bool, ...], Derivation]] = {}
    for text in arguments(context, columns):
        context.meter.spend(len(columns) * 20)
        for test in tests_of(text, for_labels=goal.has_labels):
            strays = sum(map(ne, test.trial, (test.values[like] for like in likes))) / (
                len(likes) or 1
            )
            is_threshold = isinstance(test.arguments[-1], Fraction) and test.arguments[-1]
            traits = {
                "test strays": 1 / 2 if is_threshold else strays
            }  # a layout says nothing of those
            found = Node.of(test.term(), test.total, traits=traits)
            alike = splits.setdefault(test.values, {})
            alike[test.trial] = cheaper(alike.get(test.trial), found) or found
    ranked = {
        split: sorted(each.values(), key=lambda test: test.cost) for split, each in splits.items()
    }
    return [
        (Rivals(best, others[:RIVAL_TESTS]), split) for split, (best, *others) in ranked.items()
    ]


def tests_of(column: Proposal, *, for_labels: bool) -> Iterator[Proposal]:
    """Tests of a text's form, and those of its content for which more than one example speaks.

    Where the cases are mere labels, one example speaks for a threshold.
    """
    yield from (test for test in _of_form(column) if _support(test) >= 1)
    for marker in ("<title>", "<aside>"):
        if (bare := column.then(tokens.drop_tokens, marker)).values != column.values:
            yield from (test for test in _of_marks(bare) if _support(test) >= 2)
    yield from (test for test in _of_content(column) if _support(test) >= 2)
    yield from (test for test in _thresholds(column) if _support(test) >= 2 - for_labels)


def _support(test: Proposal) -> int:
    return 0 if FAIL in test.values else min(sum(test.values), test.values.count(False))


def _of_marks(column: Proposal) -> Iterator[Proposal]:
    for marker in [*_CLASSES, *dict.fromkeys(re.findall(r"[\W_]", "".join(column.values)))]:
        yield column.then(tokens.has_token, marker)
        count = column.then(tokens.count_tokens, marker)
        if marker not in ("<upper>", "<lower>"):
            yield from (count.then(less, n) for n in sorted({*count.values})[:-1])


def _of_form(column: Proposal) -> Iterator[Proposal]:
    yield column.then(null)
    yield from _of_marks(column)
    yield from (column.then(tokens.has_token, marker) for marker in _RARE_CLASSES)
    for number in number_sources(column)[:1]:
        yield Proposal(less, number, Fraction(0))
        yield Proposal(equal, number, Fraction(0))
    size = column.then(length)
    if len({*size.values, *size.trial}) <= _FEW_WIDTHS and column.values[0].isalnum():
        yield from (size.then(equal, n) for n in sorted(set(size.values)))
    words = Counter(word for text in (*column.values, *column.trial) for word in _words(text))
    for word in dict.fromkeys(word for text in column.values for word in _words(text)):
        if words[word] > max(2, _COMMON * len(column.trial)):
            yield column.then(tokens.has_token, word)


def _of_content(column: Proposal) -> Iterator[Proposal]:
    for text in column.values:
        yield column.then(equal, text)
        yield from (column.then(tokens.has_token, word) for word in _words(text))
        for size in _AFFIXES:
            yield column.then(is_prefix_of, text[:size])
            yield column.then(is_suffix_of, text[-size:])
        yield column.then(length).then(less, len(text))


def _thresholds(column: Proposal) -> Iterator[Proposal]:
    """The roundest between two typed values, and as its rivals those at either end."""
    for number in [*number_sources(column)[:2], *_calendar(column)]:
        for low, high in pairwise(sorted(set(number.values))):
            yield Proposal(less, number, roundest_above(low, high))
            for end in (low + Fraction(1, lcm(low.denominator, high.denominator)), high):
                yield Proposal(less, number, end).having({"against convention": 1})


def _calendar(column: Proposal) -> Iterator[Proposal]:
    """The weekday, the month and the hour, as numbers."""
    for moment in filter(is_sure, moment_sources(column)[:1]):
        for code in ("%u", "%m", "%H"):
            number = moment.then(dates.show_date, code).then(read_number, ".", 1)
            if FAIL not in number.values:
                yield number


def _words(text: str) -> Sequence[str]:
    return list(dict.fromkeys(re.findall(r"[^\W\d_]{2,}", text)))[:_MOST_WORDS]
