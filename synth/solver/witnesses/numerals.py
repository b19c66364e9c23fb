"""The witness of `showNumber`: the numerals in the outputs, their values and their patterns."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from primitives.cells.numbers import (
    ROUNDINGS,
    ordinal,
    round_nearest,
    round_significant,
    show_number,
    with_marks,
)
from primitives.values import FAIL
from synth.solver.witnesses.proposal import Proposal

_MARKS = [",.", ".,", *map("".join, product(" '’\u00a0\u202f", ",.")), "٬٫"]
"""A grouping mark, then a decimal one."""
_LAKHS = "[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}(?![0-9])"
_LONGEST = 28
_LEAST_SIGNIFICANT = 3
_FIRST_FEW = 4
_EXACT = 10**15
"""A ratio whose denominator does not divide this has too many decimals to show them all."""
_ORDINAL_ENDS = ("st", "nd", "rd", "th")


class Numeral:
    """One numeral from each output, all in the same place."""

    def __init__(self, found: Sequence[re.Match[str]], marks: str, among: int) -> None:
        self.found, self.marks, self.among, self.alone = found, marks, among, among == 1
        self.wholes = [re.sub(r"\D", "", each["whole"]) for each in found]
        self.decimals = [each["decimals"] or "" for each in found]
        owed = [bool(each["open"] and each["close"]) for each in found]
        self.bracketed = any(owed) and not all(owed)
        self.values = [
            Fraction(f"0{whole}.{decimals}0")
            * (-1 if _is_negative(each) or (brackets and self.bracketed) else 1)
            for each, whole, decimals, brackets in zip(
                found, self.wholes, self.decimals, owed, strict=True
            )
        ]
        self.unit = Fraction(1, 10 ** max(map(len, self.decimals)))
        pairs = zip(self.wholes, self.decimals, strict=True)
        self.digits = [len((whole + decimals).lstrip("0")) for whole, decimals in pairs]
        """Significant ones."""

    def is_given_by(self, numbers: Sequence[Any]) -> bool:
        return self.is_nearest_to(numbers) or self._has_digits_of(numbers)

    def _has_digits_of(self, numbers: Sequence[Any]) -> bool:
        """Whether they were rounded to so many significant digits, as a calculator shows them."""
        most = max(self.digits)
        return (
            most >= _LEAST_SIGNIFICANT
            and self.unit < 1
            and all(
                x is not FAIL and round_significant(most, x) == y
                for x, y in zip(numbers, self.values, strict=True)
            )
            and list(numbers) != self.values
        )

    def is_nearest_to(self, numbers: Sequence[Any]) -> bool:
        return all(
            x is not FAIL and round_nearest(self.unit, x) == y
            for x, y in zip(numbers, self.values, strict=True)
        )

    def spell(self, number: Proposal) -> Iterator[Proposal]:
        """The ways to write `number` that give these numerals."""
        if self._has_digits_of(number.values):
            yield from self.spell(number.then(round_significant, max(self.digits)))
        if not self.is_nearest_to(number.values):
            return
        if all(each.string.startswith(_ORDINAL_ENDS, each.end()) for each in self.found):
            yield number.then(ordinal)
        binned = any(step.arguments and step.primitive in ROUNDINGS for step in number.steps)
        endless = any(x is not FAIL and _EXACT % x.denominator for x in number.trial)
        for pattern, is_odd in self._patterns(
            list(number.values) != self.values, binned or endless
        ):
            for signed in self._signed(pattern):
                piece = number.then(show_number, signed).having({"against convention": is_odd})
                yield piece if self.marks == ",." else piece.then(with_marks, self.marks)

    def _patterns(self, rounds: bool, bounded: bool) -> Iterator[tuple[str, bool]]:
        """Each with whether it lets the decimals vary, though all the numerals have as many."""
        fewest, most = min(map(len, self.decimals)), max(map(len, self.decimals))
        zeros = any(each.endswith("0") for each in self.decimals)
        if is_fixed := fewest == most:
            yield self._whole + "." * bool(most) + "0" * most, False
        if not (is_fixed and zeros):
            fewest *= zeros
            decimals = "0" * fewest + ("#" * (most - fewest) if rounds or bounded else "#*")
            yield self._whole + "." * bool(decimals) + decimals, is_fixed and most > 0

    @cached_property
    def _whole(self) -> str:
        if any(re.fullmatch(_LAKHS, each["whole"]) for each in self.found):
            return "#,##,##0"
        padded = any(len(whole) > 1 and whole[0] == "0" for whole in self.wholes)
        width = min(map(len, self.wholes)) if padded else int(all(self.wholes))
        grouped = any(self.marks[0] in each["whole"] for each in self.found)
        unseen = all(len(whole) < 4 for whole in self.wholes) and self._currency
        return "#,##0" if grouped or (unseen and not padded) else "0" * width or "#"

    @cached_property
    def _currency(self) -> str:
        return self.found[0]["signs"].strip("+-−")

    def _signed(self, pattern: str) -> Iterator[str]:
        signs = [each["signs"] for each in self.found]
        plain = self._currency + pattern
        if self.bracketed:
            yield f"{plain};({plain})"
        elif any(each["after"] for each in self.found):
            yield f"{plain};{plain}-"
        elif any("−" in sign for sign in signs):
            yield f"{plain};−{plain}"
        elif any("+" in sign for sign in signs):
            yield f"+{plain};-{plain}"
        elif self._currency and any(sign.endswith("-") for sign in signs):
            yield f"{plain};{self._currency}-{pattern}"
        else:
            yield plain
        if pattern.startswith("00"):  # the sign may count towards the width
            yield f"{self._currency}0{pattern};-{plain}"


def _is_negative(found: re.Match[str]) -> bool:
    return bool(found["after"]) or not {"-", "−"}.isdisjoint(found["signs"])


def listed_numerals(outputs: Sequence[str]) -> list[Numeral]:
    """The first few, where a comma only parts one from the next."""
    return _under(",.", "(?!)", "[.]", outputs)[:-1]


def numerals(outputs: Sequence[str]) -> list[Numeral]:
    """The first few and the last of the outputs' numerals, under each reading of their marks."""
    distinct: dict[tuple[str, ...], Numeral] = {}
    shown = {*"".join(outputs)}
    usable = [marks for marks in _MARKS if {*marks} <= {*",."} or shown & {*marks} - {*",."}]
    readings = [(marks, f"[{marks[0]}]", f"[{marks[1]}]") for marks in usable]
    for reading in [*readings, (",.", "(?!)", "(?!)")]:
        for numeral in _under(*reading, outputs):
            distinct.setdefault(tuple(f"{x.start()} {x[0]}" for x in numeral.found), numeral)
    return list(distinct.values())


def _under(marks: str, group: str, point: str, outputs: Sequence[str]) -> list[Numeral]:
    """`group` and `point` are the patterns of the marks."""
    lakhs = _LAKHS if group == "[,]" else "(?!)"
    pattern = re.compile(
        r"(?P<open>\()?(?P<signs>(?:(?<![\w%])[-+−])?(?:[$€£¥₹]-?)?)"
        rf"(?P<whole>{lakhs}|[0-9]{{1,3}}(?:{group}[0-9]{{3}})+(?![0-9])"
        rf"|[0-9]+|(?<!\w)(?={point}[0-9]))"
        rf"(?:{point}(?P<decimals>[0-9]+)(?P<after>-(?= ?[$€£]?$))?)?(?P<close>\))?"
    )
    rows = [list(pattern.finditer(output)) for output in outputs]
    count = min(map(len, rows))
    places = [*range(min(count, _FIRST_FEW)), -1][: 2 * count]
    columns = ([row[place] for row in rows] for place in places)
    return [
        Numeral(found, marks, among=count)
        for found in columns
        if all(len(each[0]) <= _LONGEST for each in found)
    ]
