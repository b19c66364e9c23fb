"""Fixed text that depends on a row's category: "Mr." or "Ms.", "CR" or "DR", the s of a plural."""

import re
from collections.abc import Iterator, Sequence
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
from synth.filler.constants import Prices
from synth.filler.piece import Constant, Piece
from synth.filler.prices import Label
from synth.filler.readings import is_sure, moment_sources, number_sources
from synth.solver.words import TOKEN, Place, shared_at

_MOST_TOKENS = 3
_MOST_KEYS = 4
_STEM = re.compile(r"\b[^\W\d_]{4}")
_SATURDAY = Fraction(6)


class _Label(Piece):
    """Its first argument is the category."""


def categories(columns: Sequence[Piece]) -> list[Piece]:
    """Pieces whose few values recur, on the typed rows and on the others."""
    if len(columns[0].values) < 3:  # two categories, and one of them twice
        return []
    keys = [key for column in columns for key in _keys(column)]
    amounts = [number for column in columns for number in number_sources(column)[:1]]
    keys += [Piece(Label.FORM, less, *pair) for pair in combinations(amounts[:_MOST_KEYS], 2)]
    found: dict[tuple[int, ...], Piece] = {}
    for key in sorted(keys, key=lambda key: key.total):
        known = sum(value in key.values for value in key.trial)
        recurs = 1 < len({*key.values}) < len(key.values) and known > len(key.trial) / 2
        if key.is_defined and recurs:
            found.setdefault(tuple(map(key.values.index, key.values)), key)
    return list(found.values())[:_MOST_KEYS]


def lone_rows(rule: Piece) -> set[int]:
    """The typed rows that alone bear out a label, against all the others."""
    keys = [step.arguments[0].values for step in rule.steps if isinstance(step, _Label)]
    return {
        key.index(each) for key in keys for each in key if key.count(each) == 1 == len({*key}) - 1
    }


def _keys(column: Piece) -> Iterator[Piece]:
    yield column.then(Label.FORM, null)
    yield column.then(0, strip).then(Label.CELL, lower)
    if not any(cell[:1].isalnum() for cell in column.values):
        yield column.then(Label.TOKEN, take, 1)
    for moment in filter(is_sure, moment_sources(column)[:1]):
        yield moment.then(0, show_date, "%p")
        weekday = moment.then(0, show_date, "%u").then(0, read_number, ".", 1)
        yield Piece(Label.FORM, less, weekday, _SATURDAY)
    for occurrence in (1, -1):
        yield column.then(Label.TOKEN, tokens.token, "<letters>", occurrence)
    for number in number_sources(column)[:2]:
        yield Piece(Label.FORM, less, number, Fraction(0))
        yield Piece(Label.FORM, equal, number, Fraction(1))


def labels(key: Piece, prices: Prices, outputs: Sequence[str], place: Place) -> Iterator[Piece]:
    """A few tokens of what the rows of each category have next, if they differ at once."""
    joints = [output[at - 1 : at + 1] for output, at in zip(outputs, place, strict=True)]
    if key.primitive is not equal and any(len(each) == 2 and each.isalpha() for each in joints):
        return  # only a plural adds to a word: anything else there is a slip
    options = {}
    for value in key.values:
        rows = [row for row, each in enumerate(key.values) if each == value]
        shared = shared_at([outputs[row] for row in rows], tuple(place[row] for row in rows))
        # A number is computed, not looked up, and a word much like one in the row is copied.
        cells = "\n".join(column.values[rows[0]] for column in prices.columns).lower()
        copies = [word for word in re.findall(_STEM, shared) if word.lower() in cells]
        words = TOKEN.findall(re.split("|".join([r"\d", *copies]), shared)[0])
        options[value] = ["", *islice(accumulate(words), _MOST_TOKENS)]
    is_test = isinstance(key.values[0], bool)
    for texts in (
        product(*options.values()) if len(options) == 2 else zip(*options.values(), strict=False)
    ):
        if len({"".join(TOKEN.findall(text)[:1]) for text in texts}) == 1:
            continue
        entries = dict(zip(options, texts, strict=True))
        cost = Label.CHOICE + sum(prices[word] for text in texts for word in TOKEN.findall(text))
        if is_test:
            yield _Label(
                cost, choose, key, *(Constant(0, entries[it], key) for it in (True, False))
            )
        else:
            yield _Label(cost, lookup, key, list(entries.items())).then(0, from_just)
