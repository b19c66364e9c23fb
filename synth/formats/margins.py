"""Rows of a table that hold no record: units under the header, totals, and notes at the foot."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import isclose

from synth.formats.numeric import decimal_mark, number_in
from synth.formats.sheet import TOTALS

_SAMPLED = 200
_MOST_NOTES = 5
_FEWEST_SUMMED = 4
"""Records above a row of totals that has no label. One fewer will do if it also has a gap."""
_TOTAL_WORDS = (
    "total totals totale totaal totaux totalt sum summe summa suma somme soma gesamt insgesamt"
    " razem celkem toplam итого всего 合計 合计 总计 합계 average mean"
).replace(" ", "|")
_TOTAL_WORD = rf"\b(?:(?:grand|sub|gesamt|zwischen|sous)[ -]?)?(?:{_TOTAL_WORDS})\b"
_TOTAL = re.compile(rf"\W*{_TOTAL_WORD}\W*", re.IGNORECASE)
_NAMES_TOTAL = re.compile(_TOTAL_WORD, re.IGNORECASE)
_STATISTIC = re.compile(r"(?i)\W*(?:min|max|m..imum|median|avg|count|std?\.? ?(?:dev)?)\W*")
_NOTE = re.compile(
    r"(?i)[*†©#]|(?:sources?|notes?|quelle|fuente)\s*:|page \d|end of\b"
    r"|\(?[\d,]+ (?:rows|records)\b"
    r"|(?:report )?(?:generated|exported|printed|created|prepared|(?:last )?updated)\b"
)
_MISSING = re.compile(
    r"(?i)[\W_]*(?:n[./]?a|nan|null|nil|none|unknown|missing|pending|tb[acd])?[\W_]*"
)
_UNIT = re.compile(r"[(\[].{1,20}[)\]]|\D{1,12}[23]?")
_CHANCE_DIGITS = 2
"""A number with so few significant digits may be the sum of those above it by chance."""

Rows = Sequence[Sequence[str]]


def is_missing(cell: str) -> bool:
    """Whether it is blank, or a stand-in such as n/a."""
    return _MISSING.fullmatch(cell) is not None and cell.strip() not in ("%", "$", "€", "£")


def margins(
    rows: Rows, target: int | None = None, *, top: bool = True, bottom: bool = True
) -> dict[int, str]:
    """By index, what each such row does. The `target` column is only partly filled.

    `top` and `bottom` say whether the rows reach the header and the end of the table.
    """
    if len(rows) < 3:
        return {}
    table = _Columns(rows, target)
    found = {0: "gives units"} if top and table.gives_units(rows[0]) else {}
    end = len(rows)
    while bottom and end > max(2, len(rows) - _MOST_NOTES) and table.is_note(rows[end - 1]):
        end -= 1
        found[end] = "is a note"
    totals: list[int] = []
    labels = [row[table.label] for row in rows[:end]] if table.is_wide else []
    candidates = _naming_totals(labels) - {0, 1}
    for index in sorted(candidates | ({end - 1} if bottom else set())):
        is_at_foot = bottom and candidates.issuperset(
            range(index + 1, min(end, index + 1 + _MOST_NOTES))
        )
        if table.holds_totals(index, totals, is_at_foot):
            totals.append(index)
    for index in range(max(1, end - _MOST_NOTES), end if bottom else 0):
        if index - 1 in totals and table.goes_with_totals(rows[index]):
            totals.append(index)
    return dict(sorted((found | dict.fromkeys(totals, TOTALS)).items()))


def _naming_totals(labels: Sequence[str]) -> set[int]:
    """Plain search first, which is many times as quick as the pattern."""
    lowered = list(map(str.lower, labels))
    words = filter("\n".join(lowered).__contains__, _TOTAL_WORDS.split("|"))
    found = {index for word in words for index, label in enumerate(lowered) if word in label}
    return {index for index in found if _NAMES_TOTAL.search(labels[index])}


class _Columns:
    """What the columns usually hold, and the rows that depart from it."""

    def __init__(self, rows: Rows, target: int | None) -> None:
        self._rows = rows
        sample, columns = rows[: min(_SAMPLED, len(rows) - 1)], range(len(rows[0]))
        cells = [[row[at] for row in sample if row[at].strip()] for at in columns]
        self._marks = {at: mark for at in columns if (mark := decimal_mark(cells[at]))}
        inputs = [at for at in columns if at != target]
        self.is_wide = len(inputs) > 1
        self._numeric = [at for at in inputs if at in self._marks]
        self._usual = [at for at in inputs if 5 * len(cells[at]) >= 3 * len(sample)]
        self.label = next((at for at in self._usual if at not in self._marks), 0)
        """The column that says what each row is about."""
        if _TOTAL.fullmatch(rows[-1][0]):
            self.label = 0
        self._firsts = [row[0] for row in sample]
        self._totalled = dict.fromkeys(self._numeric, 0.0)
        """The part of each column's running sum that rows of totals make up."""

    def gives_units(self, row: Sequence[str]) -> bool:
        units = [row[at].strip() for at in self._marks if row[at].strip()]
        if not self._numeric or not units or not all(map(_is_unit, units)):
            return False
        return len(units) > 1 or self._has_gap(row) or units[0][0] in "(["

    def is_note(self, row: Sequence[str]) -> bool:
        words = len(row[0].split())
        if "".join(row[1:]).strip():
            return False
        if words < 2:
            return row[0].strip() == "```"  # the end of a table that was copied from Markdown
        if _NOTE.match(row[0]):
            return not any(map(_NOTE.match, self._firsts[: 1 + len(self._firsts) // 2]))
        usual = sorted(len(cell.split()) for cell in self._firsts)[len(self._firsts) // 2]
        return len(self._usual) > 1 and words > 2 * usual + 1

    def holds_totals(self, index: int, earlier: Sequence[int], is_at_foot: bool) -> bool:
        """A label alone is not enough in the body of a table: Total is also a company."""
        row = self._rows[index]
        numbers = {at: n for at in self._numeric if (n := self._number(row, at)) is not None}
        label = row[self.label]
        if _TOTAL.fullmatch(label) and (self._has_gap(row) or (is_at_foot and self._numeric)):
            is_total = True
        elif _NAMES_TOTAL.search(label):
            is_total = any(self._sums(index, at, earlier) for at in numbers if numbers[at])
        else:
            digits = sum(len(re.sub(r"\D", "", row[at]).strip("0")) for at in numbers)
            is_telling = digits > _CHANCE_DIGITS or len(numbers) > 1
            is_total = (
                index - len(earlier) >= (_FEWEST_SUMMED - self._has_gap(row))
                and is_telling
                and any(numbers.values())
                and all(self._may_sum(index, at, numbers[at]) for at in numbers)
                and all(self._sums(index, at, earlier) for at in numbers)
            )
        for at in numbers if is_total else ():
            self._totalled[at] += numbers[at]
        return is_total

    def goes_with_totals(self, row: Sequence[str]) -> bool:
        """As a maximum or an invoice's tax does, if it follows them at the foot."""
        label = row[self.label]
        return bool(_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label) or self._has_gap(row))

    def _has_gap(self, row: Sequence[str]) -> bool:
        return any(not row[at].strip() for at in self._usual)

    def _number(self, row: Sequence[str], at: int) -> float | None:
        return number_in(row[at], self._marks[at])

    def _may_sum(self, index: int, at: int, number: float) -> bool:
        """A quick test, so that most long tables are never added up."""
        near = [self._number(row, at) or 0 for row in self._rows[max(0, index - _SAMPLED) : index]]
        return index <= _SAMPLED or min(near) < 0 or sum(near) <= 2 * number

    def _sums(self, index: int, at: int, earlier: Sequence[int]) -> bool:
        """Whether the cell adds up all the records above it, or those since the last total."""
        running = self._running[at]
        since = running[index] - running[earlier[-1] + 1 if earlier else 0]
        number = running[index + 1] - running[index]
        return any(
            isclose(number, total, rel_tol=1e-4)
            for total in (since, running[index] - self._totalled[at])
        )

    @cached_property
    def _running(self) -> dict[int, list[float]]:
        return {
            at: [*accumulate((self._number(row, at) or 0 for row in self._rows), initial=0.0)]
            for at in self._numeric
        }


def _is_unit(cell: str) -> bool:
    return _UNIT.fullmatch(cell) is not None and not is_missing(cell)
