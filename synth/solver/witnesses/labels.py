"""Fixed text that depends on an input's category: "Mr." or "Ms.", "CR" or "DR", a plural's s."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, islice, product

from primitives.cells import tokens
from primitives.cells.dates import show_date
from primitives.cells.numbers import read_number
from primitives.lists import null
from primitives.logic import choose, equal, less
from primitives.positions import take
from primitives.records import from_just
from primitives.searching import lookup
from primitives.text import lower, strip
from synth.solver.limits import SOURCES
from synth.solver.witnesses.proposal import Proposal
from synth.solver.witnesses.readings import is_sure, moment_sources, number_sources
from synth.solver.words import TOKEN, Place, shared_at

_MOST_TOKENS = 3
_STEM = re.compile(r"\b[^\W\d_]{4}")
_SATURDAY = Fraction(6)


def categories(columns: Sequence[Proposal]) -> list[Proposal]:
    """Keys whose few values recur, on the examples and on the unlabelled inputs."""
    if len(columns[0].values) < 3:  # two categories, and one of them twice
        return []
    keys = [key for column in columns for key in _keys(column)]
    amounts = [number for column in columns for number in number_sources(column)[:1]]
    keys += [Proposal(less, *pair) for pair in combinations(amounts[:SOURCES], 2)]
    found: dict[tuple[int, ...], Proposal] = {}
    for key in sorted(keys, key=lambda key: key.total):
        known = sum(value in key.values for value in key.trial)
        recurs = 1 < len({*key.values}) < len(key.values) and known > len(key.trial) / 2
        if key.is_defined and recurs:
            found.setdefault(tuple(map(key.values.index, key.values)), key)
    return list(found.values())[:SOURCES]


def _keys(column: Proposal) -> Iterator[Proposal]:
    yield column.then(null)
    yield column.then(strip).then(lower)
    if not any(cell[:1].isalnum() for cell in column.values):
        yield column.then(take, 1)
    for moment in filter(is_sure, moment_sources(column)[:1]):
        yield moment.then(show_date, "%p")
        weekday = moment.then(show_date, "%u").then(read_number, ".", 1)
        yield Proposal(less, weekday, _SATURDAY)
    for occurrence in (1, -1):
        yield column.then(tokens.token, "<letters>", occurrence)
    for number in number_sources(column)[:2]:
        yield Proposal(less, number, Fraction(0))
        yield Proposal(equal, number, Fraction(1))


def labels(
    key: Proposal, texts: Sequence[Proposal], outputs: Sequence[str], place: Place
) -> Iterator[Proposal]:
    """A few tokens of what the rows of each category have next, if they differ at once."""
    joints = [output[at - 1 : at + 1] for output, at in zip(outputs, place, strict=True)]
    if key.primitive is not equal and any(len(each) == 2 and each.isalpha() for each in joints):
        return  # only a plural adds to a word: anything else there is a slip
    options = {}
    for value in key.values:
        rows = [row for row, each in enumerate(key.values) if each == value]
        shared = shared_at([outputs[row] for row in rows], tuple(place[row] for row in rows))
        # A number is computed, not looked up, and a word much like one in the row is copied.
        cells = "\n".join(column.values[rows[0]] for column in texts).lower()
        copies = [word for word in re.findall(_STEM, shared) if word.lower() in cells]
        fixed = TOKEN.findall(re.split("|".join([r"\d", *copies]), shared)[0])
        options[value] = ["", *islice(accumulate(fixed), _MOST_TOKENS)]
    is_test = isinstance(key.values[0], bool)
    for words in (
        product(*options.values()) if len(options) == 2 else zip(*options.values(), strict=False)
    ):
        if len({"".join(TOKEN.findall(text)[:1]) for text in words}) == 1:
            continue
        entries = dict(zip(options, words, strict=True))
        yield (
            Proposal(choose, key, entries[True], entries[False])
            if is_test
            else looked_up(key, entries)
        )


def looked_up(key: Proposal, entries: Mapping[str, str]) -> Proposal:
    """It fails on a key that it was not shown."""
    return Proposal(lookup, key, tuple(entries.items())).then(from_just)
