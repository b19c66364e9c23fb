"""What `synth fill` says about a column. Rows are called by their numbers in the file."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice

from attrs import Factory, define

from synth.filler.rule import Filled, Rule
from synth.filler.tables import TableSource
from synth.formats.apostrophes import at_risk
from synth.formats.delimited import Delimited

_LISTED = 5


@define
class _Rows:
    """However many there are, it keeps only the first few."""

    count: int = 0
    first: list[int] = Factory(list)

    def add(self, source: TableSource, indices: Collection[int]) -> None:
        self.count += len(indices)
        self.first += (source.numbers[i] for i in islice(indices, _LISTED - len(self.first)))

    def counted(self) -> str:
        return f"{self.count:,} row{'s' * (self.count != 1)}"

    def listed(self) -> str:
        numbers = ", ".join(map(str, self.first))
        return f"row{'s' * (self.count > 1)} {numbers}{', ...' * (self.count > _LISTED)}"


class Summary:
    """Gathers the results for one column, which come a batch of rows at a time."""

    def __init__(self, rule: Rule, is_saved: bool) -> None:
        self._rule, self._is_saved = rule, is_saved
        self._filled, self._failed, self._doubtful = _Rows(), _Rows(), _Rows()
        self._odd, self._guarded = _Rows(), _Rows()
        self._skipped: dict[str, _Rows] = defaultdict(_Rows)
        self._doubts: list[str] = []
        self._remarks: dict[str, None] = {}

    def add(self, source: TableSource, result: Filled, is_written: bool) -> None:
        table, values = source.table, result.values
        self._filled.add(source, result.filled)
        self._failed.add(source, result.failed)
        self._odd.add(source, result.odd)
        self._doubtful.add(source, result.doubtful)
        for index, reason in result.skipped.items():
            self._skipped[reason].add(source, [index])
        for index in islice(by_doubt(result), _LISTED - len(self._doubts)):
            self._doubts.append(f"  row {source.numbers[index]}: {doubt(result, index)}")
        for column, numbers in table.uncalculated().items():
            self._remarks[f"not read: {table.ask_to_calculate(column, numbers[0])}"] = None
        if isinstance(sheet := table.sheet, Delimited):
            if is_written and not sheet.verbatim:
                risky = at_risk([values[index] for index in result.filled])
                self._guarded.add(source, [result.filled[at] for at in risky])
            if sheet.encoding.rival:
                remark = (
                    f"read as {sheet.encoding.name}; {sheet.encoding.rival} gives the same file"
                )
                self._remarks[remark] = None

    def lines(self, is_one_of_several: bool) -> Iterator[str]:
        rule, odd = self._rule, self._odd
        yield f"program{f' for {rule.column!r}' * is_one_of_several}: {rule.program}"
        confidence = rule.program.confidence
        sure = "" if confidence is None else f", with confidence {confidence:.2f}"
        yield f"filled {self._filled.counted()} from {', '.join(map(repr, rule.columns))}{sure}"
        if self._failed.count:
            yield f"left {self._failed.counted()} empty, where it fails: {self._failed.listed()}"
        for reason, rows in self._skipped.items():
            yield f"passed over {rows.listed()}, {'each of ' * (rows.count > 1)}which {reason}"
        yield from self._remarks
        if odd.count and self._is_saved:
            yield f"kept {odd.counted()} that the rule would fill otherwise: {odd.listed()}"
        for number in () if self._is_saved else odd.first:
            yield f"row {number} is unlike the other typed rows, so it has its own case"
        if self._doubtful.count:
            advice = "" if self._is_saved else "; type one to settle it"
            yield f"unsure of {self._doubtful.counted()}{advice}:"
        yield from self._doubts
        if self._guarded.count:
            yield (
                f"put an apostrophe in front in {self._guarded.counted()}, which a spreadsheet"
                f" would take for a formula (--verbatim leaves it out): {self._guarded.listed()}"
            )


def by_doubt(result: Filled) -> list[int]:
    """The doubtful rows, the least sure first."""
    return sorted(result.doubtful, key=lambda index: result.confidences.get(index, 0))


def doubt(result: Filled, index: int) -> str:
    other = result.doubtful[index]
    reason = "which is unlike the typed cells" if other is None else f"or {other!r}"
    chance = f" (confidence {result.confidences[index]:.2f})" if result.confidences else ""
    return f"{result.values[index]!r}, {reason}{chance}"


def report(source: TableSource, result: Filled) -> dict[str, object]:
    return {
        "column": result.rule.column,
        "program": str(result.program),
        "columns": result.columns,
        "values": result.values,
        "confidence": result.program.confidence,
        "confidences": [result.confidences.get(index) for index in range(len(result.values))],
        "filled": len(result.filled),
        **{
            name: [source.numbers[index] for index in getattr(result, name)]
            for name in ("failed", "doubtful", "odd", "skipped")
        },
    }
