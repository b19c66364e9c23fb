"""Pieces that are numbers: from each typed numeral, back to a format and a rounding."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import combinations, permutations, product
from math import gcd, log10
from typing import Any

from primitives.cells import dates, numbers, tokens
from primitives.lists import length
from primitives.logic import larger, smaller
from primitives.primitive import Primitive
from primitives.text import show
from primitives.values import FAIL
from synth.table.evidence import undefined
from synth.table.numerals import Numeral, numerals
from synth.table.piece import Piece, on_ratios

PLUS, MINUS, TIMES, OVER, ABS = map(on_ratios, ["+", "-", "*", "/", "abs"])
_PERCENT = Fraction(100)

Derive = Callable[..., Piece]
"""Makes a Piece, or gives the one that it made before from the same arguments."""

_CONVERSIONS = [2, 7, 12, 24, 60, 1024, 3600, 86400, 1024**2, 1024**3]
_MIXED_UNITS = [60, 12, 16, 24]
"""How many of the second unit make one of the first, as in 3:25 or 5'11"."""
_MOST_OPERANDS = 8
SERIAL_DAY_OF_1970 = Fraction(25569)


def number_sources(column: Piece) -> list[Piece]:
    """The numbers in a column's cells, under each reading of the decimal mark."""
    texts = " ".join([*column.values, *column.trial])
    count = min(len(re.findall(r"\d+", text)) for text in column.values)
    alone = all(re.fullmatch(r"[^\d]{0,6}[\d.,' ]+[^\d]{0,12}", text) for text in column.values)
    base = 0.9 if alone else 1.5
    readers = [(0.0, numbers.read_number)]
    if re.search(r"\d ?([kmb]n?|thousand|[mb]illion)\b", texts, re.IGNORECASE):
        readers.append((0.5, numbers.read_compact))
    found: dict[Any, Piece] = {}
    for extra, reader in readers:
        for point in ".," if "," in texts else ".":
            for occurrence in [1, -1, *range(2, min(count, 6) + 1)][: 2 * count]:
                cost = base + extra + 0.3 * (point == ",") + 0.05 * abs(3 * occurrence - 3)
                piece = column.then(cost, reader, point, occurrence)
                if _is_defined(piece):
                    piece.cost += undefined(piece)
                    found.setdefault((piece.values, piece.trial), piece)
    return list(found.values())


def number_pieces(
    columns: Sequence[Piece], moments: Sequence[Piece], outputs: Sequence[str]
) -> Iterator[Piece]:
    """The more ways lead to a number, the more do so by accident: so the far-fetched are few."""
    targets = numerals(outputs)
    if not targets:
        return
    sources = [source for column in columns for source in number_sources(column)]
    yield from _respelled(sources, outputs[0])
    for column in columns:
        yield column.then(5, length).then(0.5, show)
        yield column.then(5, tokens.count_tokens, "<word>").then(0.5, show)
    few = len(targets) <= 4
    computed = list(_computed(columns, sources, moments)) if few or targets[0].alone else []
    dated = {moment.column for moment in moments}
    derive = cache(Piece)  # both ends of a range must be built on the very same rounding
    for target in targets:
        copies = [source for source in sources if list(source.values) == target.values]
        fixed = len(set(target.values)) == 1 < len(outputs)
        could_be_field = len(target.wholes[0] + target.decimals[0]) <= 2
        for source in copies or (sources[:1] if fixed else sources):
            if copies and target.alone:
                yield from target.spell(source)
            elif copies or not (could_be_field and source.column in dated):
                yield from _from_source(source, target, derive)
        for source in computed if (few or target.alone) and not (copies or fixed) else ():
            yield from _from_computed(source, target, derive)


def _respelled(sources: Sequence[Piece], output: str) -> Iterator[Piece]:
    """Notations that no pattern gives."""
    scientific = re.findall(r"0(?:\.0+)?[Ee][-+]?0+", re.sub(r"\d", "0", output))
    for source in sources:
        if source.primitive is numbers.read_number:
            yield Piece(source.cost + 1.1, numbers.plain_number, *source.arguments)
        yield source.then(2, numbers.ordinal)
        for pattern in ("0.#", "0.0", "0.##", "0.00", "0"):
            yield source.then(3, numbers.show_compact, pattern)
        for pattern, sign in product(scientific[:1], ("", "+")):
            yield source.then(2, numbers.show_scientific, re.sub("[-+]", sign, pattern))


def _from_source(source: Piece, target: Numeral, derive: Derive) -> Iterator[Piece]:
    for digits in (1, 2, 3, 4) if target.alone else ():
        yield from target.spell(source.then(3.5, numbers.round_significant, digits))
    for line in _line(source, target, derive) if target.alone else ():
        yield from target.spell(line)
    for scaled in filter(_is_defined, _scaled(source, target, derive)):
        yield from target.spell(scaled)
        for rounded in _rounded(scaled, target, derive) if scaled.total < source.total + 2 else ():
            yield from target.spell(rounded)


def _from_computed(source: Piece, target: Numeral, derive: Derive) -> Iterator[Piece]:
    for scaled in filter(_is_defined, _scaled(source, target, derive)):
        if scaled.total < source.total + 3.5:
            yield from target.spell(scaled)
            yield from target.spell(derive(2.5, numbers.round_down, target.unit, scaled))


def _is_defined(piece: Piece) -> bool:
    return FAIL not in piece.values


def _computed(
    columns: Sequence[Piece], sources: Sequence[Piece], moments: Sequence[Piece]
) -> Iterator[Piece]:
    times = [moment.then(2, dates.unix_time) for moment in moments][:4]
    pieces = [*times, *(Piece(0, MINUS, *pair) for pair in permutations(times, 2))]
    for time in times:
        pieces.append(Piece(0.5, PLUS, Piece(0, OVER, time, Fraction(86400)), SERIAL_DAY_OF_1970))
    pieces += [Piece(3, dates.months_between, *pair) for pair in permutations(moments[:4], 2)]
    pieces += [total for column in columns for total in _in_smallest_unit(column, sources)]
    if len(columns) > 1:  # then each column gives its first number
        sources = list({source.column: source for source in reversed(sources)}.values())[::-1]
    for left, right in permutations(sources[: _MOST_OPERANDS if len(columns) > 1 else 3], 2):
        both_ways = [PLUS, TIMES] if sources.index(left) < sources.index(right) else []
        pieces += [Piece(3, operator, left, right) for operator in [*both_ways, MINUS, OVER]]
    if len(columns) > 1:
        pieces += _across(sources[:_MOST_OPERANDS])
    return filter(_is_defined, pieces)


def _across(sources: Sequence[Piece]) -> Iterator[Piece]:
    """Totals and extremes of neighbouring columns; relative change; a percentage on or off."""
    for start, end in combinations(range(len(sources)), 2):
        for operator in (PLUS, larger, smaller)[end - start == 1 :]:
            yield reduce(partial(Piece, 2, operator), sources[start : end + 1])
    for left, right in permutations(sources[:4], 2):
        yield Piece(2, OVER, Piece(3, MINUS, right, left), left)
        if "%" in right.column.values[0]:
            part = Piece(1, TIMES, left, Piece(1, OVER, right, _PERCENT))
            yield from (Piece(2, operator, left, part) for operator in (PLUS, MINUS))


def _in_smallest_unit(column: Piece, sources: Sequence[Piece]) -> Iterator[Piece]:
    """A cell of two or three whole numbers, each after the first below a unit of the one before."""
    counts = {len(re.findall(r"\d+", text)) for text in column.values}
    if counts in ({2}, {3}) and any(source.source is column for source in sources):
        first, *rest = (column.then(0.5, numbers.read_number, ".", n + 1) for n in range(*counts))
        for unit in _MIXED_UNITS if len(rest) == 1 else _MIXED_UNITS[:1]:
            if all(x is not FAIL and 0 <= x < unit for part in rest for x in part.values):
                total = first
                for part in rest:
                    total = Piece(1, PLUS, Piece(1, TIMES, total, Fraction(unit)), part)
                yield total


def _line(source: Piece, target: Numeral, derive: Derive) -> Iterator[Piece]:
    """A factor and an offset. Any two rows lie on a line, so it takes three and short numbers."""
    points = sorted(set(zip(source.values, target.values, strict=True)))
    (x0, y0), (x1, y1) = points[0], points[-1]
    if len({x for x, _ in points}) > 2 and y0 != y1:
        slope = (y1 - y0) / (x1 - x0)
        offset = y0 - slope * x0
        exact = all(slope * x + offset == y for x, y in points)
        if exact and offset and slope != 1 and slope.denominator <= 100:
            yield _plus(derive(4.0, TIMES, source, slope), offset, 4.0, derive)


def _scaled(source: Piece, target: Numeral, derive: Derive) -> Iterator[Piece]:
    """The source in the target's unit, or shifted to meet it."""
    yield source
    if any(x < 0 <= y for x, y in zip(source.values, target.values, strict=True)):
        yield (source := derive(1.5, ABS, source))
    x, y = max(zip(source.values, target.values, strict=True), key=lambda pair: abs(pair[1]))
    if x == 0 or y == 0:
        return
    ratio, witnesses = y / x, len(set(source.values))
    factors = {Fraction(10) ** round(log10(abs(ratio))) * (1 if ratio > 0 else -1): 1.5}
    for unit in _CONVERSIONS:
        factors |= {
            each: 3.0 for each in (Fraction(unit), Fraction(1, unit)) if 0.7 < each / ratio < 1.4
        }
    for digits in range(1, 2 * min(witnesses, 4) - 1):
        factors.setdefault(Fraction(f"{float(ratio):.{digits}g}"), 4.0 + digits)
    factors.pop(Fraction(1), None)
    for factor, cost in factors.items():
        scaled = derive(cost, TIMES, source, factor)
        if cost <= 3 or target.is_nearest_to(scaled.values):
            yield scaled
    if witnesses > 1 and y != x:
        yield _plus(source, y - x, 2.5 if abs(y - x) == 1 else 4.5, derive)


def _rounded(source: Piece, target: Numeral, derive: Derive) -> Iterator[Piece]:
    """Each rounding that, with one constant added, gives all the target's values."""
    gaps = [y - x for x, y in zip(source.values, target.values, strict=True)]
    for step, price in _steps(target, max(map(abs, gaps)), max(gaps) - min(gaps)):
        for origin in sorted(
            {Fraction(0), target.values[0] % step * (len(set(target.values)) > 2)}
        ):
            moved = _plus(source, -origin, 2.0, derive)
            for mode, cost in _modes(step):
                rounded = derive(price + cost, mode, step, moved)
                if not _is_defined(rounded):
                    continue
                shift = target.values[0] - rounded.values[0]
                pairs = zip(rounded.values, target.values, strict=True)
                if abs(shift - origin) <= step and all(x + shift == y for x, y in pairs):
                    shift_cost = _shift_cost(shift, step, target.unit, mode)
                    if not shift or shift_cost < 2 or len(set(target.values)) > 2:
                        yield _plus(rounded, shift, shift_cost, derive)


def _steps(
    target: Numeral, farthest: Fraction, spread: Fraction
) -> Iterator[tuple[Fraction, float]]:
    """Steps divide every difference of targets. A coarse one that fits is the less likely luck."""
    units = gcd(*(int((y - target.values[0]) / target.unit) for y in target.values))
    top = max(1, *(int(abs(y) / target.unit) for y in target.values))
    counts = {
        count: price
        for power in range(len(str(top)) + 1)
        for lead, price in [(1, 0.0), (5, 0.1), (25, 0.4), (2, 0.5), (15, 0.9), (3, 1.0), (4, 1.2)]
        if units % (count := lead * 10**power) == 0
    }
    if len(set(target.values)) > 2:
        counts.setdefault(units, 2.0)
    for count, price in counts.items():
        step = count * target.unit
        if spread < 2 * step and farthest < 2 * step:
            luck = 0.5 * min(log10(count), 3) * min(len(set(target.values)) - 1.2, 2) / 2
            yield step, round(2.2 + price - luck, 3)


def _modes(step: Fraction) -> list[tuple[Primitive, float]]:
    """To drop decimals is to round inward; a bin of whole numbers starts below its members."""
    down = 0.25 if step <= 1 else 0.1
    return list(zip(numbers.ROUNDINGS, (0.0, down, 0.35 - down, 0.15, 0.3), strict=True))


def _shift_cost(shift: Fraction, step: Fraction, unit: Fraction, mode: Primitive) -> float:
    if mode is numbers.round_nearest:
        return 1.5 if abs(shift) == step / 2 else 3.5
    into_bin = (shift > 0) == (mode in (numbers.round_down, numbers.round_inward))
    cost = 3.5 if not into_bin else 0.8 if abs(shift) in (step, step - unit, unit) else 2.5
    return cost + 0.3 * (mode is not numbers.round_down)  # most bins hold their lower end


def _plus(source: Piece, amount: Fraction, cost: float, derive: Derive) -> Piece:
    return derive(cost, PLUS if amount > 0 else MINUS, source, abs(amount)) if amount else source
