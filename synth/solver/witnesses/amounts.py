"""Numbers in the outputs: from each numeral, back to a format, a rounding and a scale."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, islice, product
from math import log10

from primitives.cells import numbers, tokens
from primitives.cells.dates import months_between
from primitives.lists import length
from primitives.text import show, split_on
from synth.solver.witnesses.conversions import conversions
from synth.solver.witnesses.cuts import paddings
from synth.solver.witnesses.family import Sources, family
from synth.solver.witnesses.formulas import computed_numbers, functions_of, in_two_units
from synth.solver.witnesses.numerals import Numeral, numerals
from synth.solver.witnesses.proposal import ABS, TIMES, Derive, Proposal, plus
from synth.solver.witnesses.readings import in_units, number_sources
from synth.solver.witnesses.roundings import roundings
from synth.solver.witnesses.units import (
    CONVERSIONS,
    TEMPERATURES,
)

_FEW_NUMERALS = 3
_FIELD_DIGITS = 2
"""A numeral no longer than this, beside a date, is more likely a field of it."""
_SIGNIFICANT = (1, 2, 3, 4)
_SHORT_DENOMINATOR = 100
_NEAR = 1.4
"""A conversion is tried if it is within this factor of what one row needs."""
_MOST_DIGITS = 8
_PLAIN, _KNOWN, _FITTED = range(3)
"""Kinds of scale: a power of ten, a well-known factor, or one read off the examples."""


@family("amounts", numbers.show_number, cue=r"[$€£¥₹] ?\d|\d ?[%€]|\d[,.'’]\d|\b0\d")
def amounts(sources: Sources) -> Iterator[Proposal]:
    is_aligned = len({*map(len, sources.outputs)}) == 1
    for piece in _numerals(sources.texts, sources.moments, sources.outputs):
        sources.spend(1)
        yield piece
        if is_aligned and piece.is_defined:
            yield from paddings(piece, sources.outputs)


def _numerals(
    columns: Sequence[Proposal], moments: Sequence[Proposal], outputs: Sequence[str]
) -> Iterator[Proposal]:
    """The more ways lead to a number, the more do so by accident: so the far-fetched are few."""
    targets = numerals(outputs)
    if not targets:
        return
    sources = [source for column in columns for source in number_sources(column)]
    yield from _respelled(sources, outputs[0])
    for column in columns:
        yield from (count.then(show) for count in _counts(column))
    few = targets[0].among <= _FEW_NUMERALS
    computed = computed_numbers(columns, sources, moments) if few else []
    measured = [each for column in columns for each in in_units(column)]
    if targets[0].among == 2:
        months = [each for each in computed if each.primitive is months_between]
        measured += [part for source in months or sources[:1] for part in in_two_units(source)]
    dated = {moment.argument for moment in moments}
    derive = cache(Proposal)  # both ends of a range must be built on the very same rounding
    for target in targets:
        copies = [source for source in sources if list(source.values) == target.values]
        fixed = len(set(target.values)) == 1 < len(outputs)
        could_be_field = len(target.wholes[0] + target.decimals[0]) <= _FIELD_DIGITS
        for source in copies or (sources[:1] if fixed else sources):
            if copies and target.alone:
                yield from target.spell(source)
            elif copies or not (could_be_field and source.argument in dated):
                yield from _from_source(source, target, derive)
        for source in [*sources, *computed] if target.alone and not copies else ():
            yield from chain.from_iterable(map(target.spell, _line(source, target, derive)))
        converted = [piece for source in measured for piece in target.spell(source)]
        if target.alone and not (copies or fixed):
            for source in sources[:1] if len(outputs) > 1 else ():
                yield from chain.from_iterable(map(target.spell, functions_of(source)))
            converted += [
                piece
                for column in columns
                for source in conversions(column, outputs, converted)
                for piece in target.spell(source)
            ]
            converted = [piece.parsing() for piece in converted]
        yield from converted
        for source in computed if not (copies or fixed) else ():
            yield from _from_computed(source, target, derive)


def _counts(column: Proposal) -> Iterator[Proposal]:
    yield column.then(length)
    yield column.then(tokens.count_tokens, "<word>")
    for mark in dict.fromkeys(re.findall(r"[,;|/]", "".join(column.values))):
        yield column.then(split_on, mark).then(length)


def _respelled(sources: Sequence[Proposal], output: str) -> Iterator[Proposal]:
    """Notations that no pattern gives."""
    scientific = re.findall(r"0(?:\.0+)?[Ee][-+]?0+", re.sub(r"\d", "0", output))
    for source in sources:
        if source.primitive is numbers.read_number:
            yield Proposal(numbers.plain_number, *source.arguments).having(source.traits)
        for pattern in ("0.#", "0.0", "0.##", "0.00", "0"):
            yield source.then(numbers.show_compact, pattern)
        for pattern, sign in product(scientific[:1], ("", "+")):
            yield source.then(numbers.show_scientific, re.sub("[-+]", sign, pattern))


def _from_source(source: Proposal, target: Numeral, derive: Derive) -> Iterator[Proposal]:
    if target.alone:
        rough = (source.then(numbers.round_significant, n) for n in _SIGNIFICANT)
        for number in (*rough, *_temperatures(source)):
            yield from target.spell(number)
    for scaled, oddness in _scaled(source, target, derive):
        yield from target.spell(scaled)
        if scaled.is_defined and oddness == _PLAIN:
            for rounded in roundings(scaled, target, derive):
                yield from target.spell(rounded)


def _from_computed(source: Proposal, target: Numeral, derive: Derive) -> Iterator[Proposal]:
    for scaled, oddness in _scaled(source, target, derive):
        if scaled.is_defined and oddness <= _KNOWN:
            yield from target.spell(scaled)
            yield from target.spell(derive(numbers.round_down, target.unit, scaled))


def _temperatures(source: Proposal) -> Iterator[Proposal]:
    for before, factor, after in TEMPERATURES:
        scaled = Proposal(TIMES, plus(source, before), factor)
        yield plus(scaled, after)


def _line(source: Proposal, target: Numeral, derive: Derive) -> Iterator[Proposal]:
    """A factor and an offset. Any two rows lie on a line, so it takes three and short numbers."""
    points = sorted(set(zip(source.values, target.values, strict=True)))
    (x0, y0), (x1, y1) = points[0], points[-1]
    if len({x for x, _ in points}) > 2 and y0 != y1:
        slope = (y1 - y0) / (x1 - x0)
        offset = y0 - slope * x0
        exact = all(slope * x + offset == y for x, y in points)
        if exact and offset and slope.denominator <= _SHORT_DENOMINATOR:
            scaled = source if slope == 1 else derive(TIMES, source, slope)
            yield plus(scaled, offset, derive)


def _scaled(source: Proposal, target: Numeral, derive: Derive) -> Iterator[tuple[Proposal, int]]:
    """The source in the target's unit, or shifted to meet it; each with its kind of scale."""
    yield source, _PLAIN
    if any(x < 0 <= y for x, y in zip(source.values, target.values, strict=True)):
        yield (source := derive(ABS, source)), _PLAIN
    x, y = max(zip(source.values, target.values, strict=True), key=lambda pair: abs(pair[1]))
    if x == 0 or y == 0:
        return
    ratio, distinct = y / x, len(set(source.values))
    power = Fraction(10) ** round(log10(abs(ratio)))
    factors = {power if ratio > 0 else -power: _PLAIN}
    for factor in (each for unit in CONVERSIONS for each in (unit, 1 / unit)):
        if 1 / _NEAR < factor / ratio < _NEAR:
            factors[factor] = _KNOWN
    factors.pop(Fraction(1), None)
    yield from ((derive(TIMES, source, factor), kind) for factor, kind in factors.items())
    for factor in _fitted(source, target, ratio) if distinct > 1 else ():
        if factor != 1 and factor not in factors:
            yield derive(TIMES, source, factor), _FITTED
    if distinct > 1 and y != x:
        yield plus(source, y - x, derive), _KNOWN if abs(y - x) == 1 else _FITTED


def _fitted(source: Proposal, target: Numeral, ratio: Fraction) -> Iterator[Fraction]:
    """The shortest factor, and the shortest divisor, that give every numeral once rounded.

    One row sets it, so it may have only as many digits as the other rows bear out.
    """
    pairs = [(x, y) for x, y in zip(source.values, target.values, strict=True) if x]
    if any(abs(x * ratio - y) > max(abs(y) / 50, 2 * target.unit) for x, y in pairs):
        return
    low = max(y / x - target.unit / abs(2 * x) for x, y in pairs)
    high = min(y / x + target.unit / abs(2 * x) for x, y in pairs)
    middle = (low + high) / 2 if low <= high and low * high > 0 else ratio
    borne = sum(sorted(dict(zip(source.values, target.digits, strict=True)).values())[:-1])
    for power in (1, -1):
        sizes = range(1, min(borne, _MOST_DIGITS) + 1)
        factors = (numbers.round_significant(size, middle**power) ** power for size in sizes)
        yield from islice(
            (f for f in factors if target.is_given_by([f * x for x in source.values])), 1
        )
