"""What a spreadsheet shows for a value under a number format (ECMA-376, part 1, 18.8.31).

A format has up to four sections: for positive numbers, negative ones, zero and text. Dates are
not covered, since they are read as ISO text. Colours and alignment are left out.
"""

import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from attrs import frozen

GENERAL, TEXT_FORMAT = "General", "@"

_TOKEN = re.compile(r'(?is)"[^"]*"|\[[^]]*\]|[\\_*].|general|e[-+]|/[1-9]\d*|.')
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) *(-?\d+\.?\d*)\]")
_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<>": operator.ne,
}
_PADDING = {"0": "0", "#": "", "?": " "}
"""By digit placeholder, what it shows where the number has no digit."""
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def general(number: float) -> str:
    rounded = f"{number:.15g}"  # a spreadsheet's precision
    return f"{Decimal(rounded):f}" if "e" in rounded else rounded


def as_general(text: str) -> str:
    """A numeral without the zeros at its end, which a number with no format does not show."""
    return re.sub(r"^(-?(?:0|[1-9]\d*))(?:\.0+|(\.\d*?)0+)$", r"\1\2", text)


def show(value: float | str, code: str) -> str:
    sections = _sections(code)
    if isinstance(value, str):
        if len(sections) < 4 and "@" not in sections[-1].tokens:
            return value
        return "".join(value if t == "@" else _literal(t, "") for t in sections[-1].tokens)
    section, signed = _choose(sections[:3], value)
    text = section.show(abs(value)).strip()
    is_negative = signed and value < 0 and text != section.show(0).strip()
    return "-" * is_negative + text


def read(text: str, code: str) -> float | None:
    """A number that shows as `text`, if there is one."""
    for section in _sections(code)[:3]:
        for size in section.readings(text):
            for number in (size, -size):
                if show(number, code) == text:
                    return number
    return None


@frozen
class _Section:
    tokens: Sequence[str]
    condition: tuple[str, float] | None
    grouped: bool
    power: int
    """Of ten, by which percent signs and trailing commas scale the number."""

    def show(self, size: float) -> str:
        tokens, number = self.tokens, Decimal(f"{size:.15g}").scaleb(self.power)
        if not any(token in _PADDING for token in tokens):
            return "".join(general(size) if t in ("general", "@") else _literal(t) for t in tokens)
        for at, token in enumerate(tokens):
            if token in ("e+", "e-"):
                return _scientific(number, tokens[:at], token, tokens[at + 1 :])
            if token[0] == "/" and at and tokens[at - 1] in _PADDING:
                return _fraction(number, tokens[:at], token, tokens[at + 1 :])
        return _fixed(number, tokens, self.grouped)

    def readings(self, text: str) -> Iterator[float]:
        for token in self.tokens:
            if token not in _PADDING and token[0] not in "./" and token not in ("e+", "e-"):
                text = text.replace(_literal(token).strip(), "", 1)
        with suppress(ValueError, ZeroDivisionError, OverflowError):
            parts = text.replace(",", "").strip("- ").split()
            total = sum(map(Fraction, parts)) if "/" in text else float("".join(parts) or 0)
            if abs(size := float(total) / 10**self.power) < float("inf"):
                yield float(f"{size:.15g}")


@lru_cache(maxsize=256)
def _sections(code: str) -> list[_Section]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token.lower() if token[0] in "GgEe" and token[1:] else token)
    return list(map(_section, sections))


def _section(written: list[str]) -> _Section:
    tokens: list[str] = []
    condition, grouped, power = None, False, 2 * written.count("%")
    for at, token in enumerate(written):
        if found := _CONDITION.fullmatch(token):
            condition = found[1], float(found[2])
        elif token != "," or not tokens or tokens[-1] not in _PADDING:
            tokens.append(token)
        elif "".join(written[at + 1 : at + 2]) in _PADDING:
            grouped = True
        else:
            power -= 3
    return _Section(tokens, condition, grouped, power)


def _choose(sections: Sequence[_Section], number: float) -> tuple[_Section, bool]:
    """The section for a number, and whether a minus goes in front. One for negatives has none."""
    if len(sections) > 1 and "@" in sections[-1].tokens:
        sections = sections[:-1]
    usual = [(">" if len(sections) > 2 else ">=", 0.0), ("<", 0.0)]
    for section, default in zip(sections[:-1], usual, strict=False):
        relation, bound = section.condition or default
        if _RELATIONS[relation](number, bound):
            return section, not (relation in ("<", "<=") and bound <= 0)
    return sections[-1], len(sections) != 2 or sections[0].condition is not None


def _literal(token: str, gap: str = " ") -> str:
    if token[1:] and token[0] in '"\\[_*':
        currency = token[2:-1].partition("-")[0] if token.startswith("[$") else ""
        return {'"': token[1:-1], "\\": token[1:], "[": currency, "_": gap, "*": ""}[token[0]]
    return token


def _fixed(number: Decimal, tokens: Sequence[str], grouped: bool = False) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, _, decimals = f"{_rounded(number, tokens):f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    after = (next(digits, _PADDING[t]) if t in _PADDING else _literal(t) for t in tokens[point:])
    return _whole(whole.lstrip("0"), tokens[:point], grouped) + "".join(after)


def _rounded(number: Decimal, tokens: Sequence[str]) -> Decimal:
    places = _count(tokens[tokens.index(".") :]) if "." in tokens else 0
    return _EXACT.quantize(number, Decimal(1).scaleb(-min(places, 30)))


def _whole(digits: str, tokens: Sequence[str], grouped: bool = False) -> str:
    """Placeholders take digits from the right, and the first takes all that are left."""
    slots = [at for at, token in enumerate(tokens) if token in _PADDING]
    shown = [_PADDING[token] if token in _PADDING else _literal(token) for token in tokens]
    if not slots:
        return "".join(shown) + digits
    digits = digits.rjust(tokens.count("0"), "0")
    marked = [d + "," * (grouped and i > 0 and i % 3 == 0) for i, d in enumerate(digits[::-1])]
    for at, digit in zip(reversed(slots), marked, strict=False):
        shown[at] = digit
    shown[slots[0]] = "".join(reversed(marked[len(slots) :])) + shown[slots[0]]
    return "".join(shown)


def _scientific(number: Decimal, before: Sequence[str], mark: str, after: Sequence[str]) -> str:
    step = _count(before[: before.index(".")] if "." in before else before) or 1
    power = number.adjusted() // step * step if number else 0
    if _rounded(number.scaleb(-power), before) >= 10**step:
        power += step
    sign = "-" if power < 0 else mark[1].strip("-")
    return f"{_fixed(number.scaleb(-power), before)}E{sign}{_whole(str(abs(power)), after)}"


def _fraction(number: Decimal, before: Sequence[str], bar: str, after: Sequence[str]) -> str:
    """The last run of placeholders before the bar is the numerator's."""
    runs = [list(run) for _, run in groupby(before, _PADDING.__contains__)]
    front = before[: -len(runs[-1])]
    if bar[1:]:
        bottom = int(bar[1:])
        top = int(_rounded(number * bottom, ()))
    else:
        most = 10 ** min(_count(after) or 1, 9) - 1
        top, bottom = Fraction(number).limit_denominator(most).as_integer_ratio()
    whole, top = divmod(top, bottom) if _count(front) else (0, top)
    back = "".join(_literal(token) for token in after if token not in _PADDING)
    if _count(front) and not top:
        return _whole(str(whole), front).rstrip() + back
    return f"{_whole(str(whole or ''), front)}{top}/{bottom}{back}"


def _count(tokens: Sequence[str]) -> int:
    return sum(token in _PADDING for token in tokens)
