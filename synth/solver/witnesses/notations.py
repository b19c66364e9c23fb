"""Numbers in other notations: bases, Roman numerals, fractions, mixed units and colours."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from primitives import bits, text
from primitives.cells import colours, notations, numbers, tokens
from synth.solver.witnesses.cuts import paddings
from synth.solver.witnesses.family import Sources, family
from synth.solver.witnesses.numerals import listed_numerals
from synth.solver.witnesses.proposal import ABS, TIMES, Proposal
from synth.solver.witnesses.readings import in_units, number_sources
from synth.solver.witnesses.units import MIXED_UNITS

_BASES = (16, 2, 8, 36)
_ROMAN = re.compile(r"(?<!\d )\b(?:[IVXLCDM]+|[ivxlcdm]+)\b")
_FRACTIONS = ("/", "?/?", "??/??")
_NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_COLOUR = re.compile(r"(?:#|0x)?[0-9a-fA-F]{6}|#\w{3}|[a-zA-Z]*\(?(?:[\d.]+[%°]?[,;/ ]*){3,4}\)?")
_PERCENT = Fraction(100)


@family("notations", tokens.token)
def other_notations(sources: Sources) -> Iterator[Proposal]:
    outputs = sources.outputs
    for column in filter(sources.is_likely, sources.texts):
        sources.spend(2)
        amounts = number_sources(column)[:2]
        written = [*_in_bases(column, outputs), *_roman(amounts, outputs)]
        for piece in (each for each in written if each.is_defined):
            for each in (piece, piece.then(text.upper), piece.then(text.lower)):
                is_new = each is piece or (each.values, each.trial) != (piece.values, piece.trial)
                if is_new and all(map(str.__contains__, outputs, each.values)):
                    yield each
                    yield from paddings(each, outputs)
        yield from _fractions(amounts, outputs)
        yield from _mixed(column, amounts, outputs)
        yield from _colours(column, outputs)


def _in_bases(column: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """One digit is the same in most bases, so some numeral must change."""
    if not all(re.fullmatch(r"-?#?[0-9A-Za-z]{1,62}", cell) for cell in column.values):
        return
    digits = column
    if all(re.match("0[xXbBoO]|#", cell) for cell in column.values):
        digits = column.then(tokens.text_after_marker, column.values[0].lstrip("0")[0], 1)
    elif any(cell.startswith(("0x", "#")) for cell in (*column.values, *column.trial)):
        digits = column.then(tokens.drop_tokens, "0x")
    for old, new in product((10, *_BASES), repeat=2):
        number = digits.then(text.read) if old == 10 else digits.then(bits.read_radix, old)
        if old != new and number.is_defined and max(map(abs, number.values)) >= min(old, new):
            yield number.then(text.show) if new == 10 else number.then(bits.show_radix, new)


def _roman(amounts: Sequence[Proposal], outputs: Sequence[str]) -> Iterator[Proposal]:
    if all(map(_ROMAN.search, outputs)):
        yield from (each.then(notations.show_roman) for each in amounts)


def _fractions(amounts: Sequence[Proposal], outputs: Sequence[str]) -> Iterator[Proposal]:
    typed = [found for output in outputs for found in re.findall(r"(?:\d([ -]))?\d+/(\d+)", output)]
    if not typed or any(output.count("/") > 1 for output in outputs):
        return
    joints = {joint for joint, _ in typed if joint}
    step = Fraction(1, max(1, *(int(below[:9]) for _, below in typed)))
    for amount, pattern in product(amounts, _FRACTIONS):
        for whole in [f"#{joint}" for joint in sorted(joints)] or ["", "# "]:
            yield amount.then(notations.show_fraction, whole + pattern)
            if pattern == "/" and step.denominator.bit_count() == 1:  # as on a ruler
                rounded = amount.then(numbers.round_nearest, step)
                yield rounded.then(notations.show_fraction, whole + pattern)


def _mixed(
    column: Proposal, amounts: Sequence[Proposal], outputs: Sequence[str]
) -> Iterator[Proposal]:
    """Two or three numerals, as in 5' 11" or 40° 26' 46", with the same text between them."""
    rows = [[*_NUMERAL.finditer(output)] for output in outputs]
    if {*map(len, rows)} not in ({2}, {3}) or any("." in x[0] for row in rows for x in row[:-1]):
        return
    patterns = [""]
    for at, found in enumerate(zip(*rows, strict=True)):
        between = outputs[0][rows[0][at - 1].end() : found[0].start()] if at else ""
        options = _patterns([each[0] for each in found], between)
        patterns = [pattern + between + each for pattern in patterns for each in options]
    bases = MIXED_UNITS if len(rows[0]) == 2 else MIXED_UNITS[:1]
    for amount in [*amounts, *in_units(column)]:
        signed = [amount.then(ABS)] * any(x < 0 for x in amount.values) + [amount]
        for number, base, pattern in product(signed, bases, patterns):
            yield number.then(notations.show_mixed, base, pattern)


def _patterns(typed: Sequence[str], before: str) -> list[str]:
    """Whether 5 would be 05 may be open, except after a colon."""
    wholes, _, decimals = zip(*(each.partition(".") for each in typed), strict=True)
    fewest, most = min(map(len, decimals)), max(map(len, decimals))
    end = "." * bool(most) + ("0" * most if fewest == most else "#" * most)
    if any(len(whole) > 1 and whole[0] == "0" for whole in wholes):
        return ["0" * min(map(len, wholes)) + end]
    if not before or min(map(len, wholes)) == 1:
        return ["0" + end]
    return ["00" + end] if before == ":" else ["0" + end, "00" + end]


def _colours(column: Proposal, outputs: Sequence[str]) -> Iterator[Proposal]:
    """One side must be a code or three channels. A name alone is no sign of a colour."""
    is_read, is_written = (all(map(_COLOUR.fullmatch, each)) for each in (column.values, outputs))
    is_named = any(
        all(map(str.isalpha, "".join(each).split())) for each in (column.values, outputs)
    )
    has_marks = any(not cell.isdecimal() for cell in column.values)
    if not (has_marks and ((is_read and (is_written or is_named)) or (is_written and is_named))):
        return
    readings = (column.then(colours.read_colour, model) for model in colours.MODELS)
    codes = {each.values: each for each in [*readings][::-1] if each.is_defined}
    for code in codes.values():
        bare, name = code.then(tokens.trim_start, "#"), code.then(colours.colour_name)
        yield from (code, bare, name, name.then(text.capitalize))
        yield from (each.then(text.upper) for each in (code, bare))
        for model, (at, target) in product(colours.MODELS, enumerate(listed_numerals(outputs), 1)):
            channel = code.then(colours.colour_channel, model, at)
            if channel.is_defined:
                yield from target.spell(channel)
                yield from target.spell(Proposal(TIMES, channel, _PERCENT))
