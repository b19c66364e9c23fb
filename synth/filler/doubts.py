"""Which filled cells to check: those on which credible programs disagree, and novel ones."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from primitives.values import FAIL
from synth.cost.layouts import SCANNED, spread, varied, widths
from synth.cost.model import MODEL, Features, log_odds
from synth.filler.conventions import under_other_conventions
from synth.filler.kinds import EMPTY
from synth.filler.layouts import Cells
from synth.filler.novelty import Novelty
from synth.filler.running import Runner
from synth.filler.steps import choosers, on_its_columns
from synth.program import Program
from synth.solver.confidence import Assessment, agreement

WEIGHED = 1000
"""So many rows, of varied layouts, are weighed one by one. The others are judged in bulk."""
_CREDIBLE = 0.15
"""A rival with at least these odds against the answer makes a row doubtful where it differs."""


class Doubts:
    def __init__(self, assessment: Assessment, typed: Mapping[Cells, str]) -> None:
        """The assessed programs take every cell of a row, also those that they do not read."""
        variants = under_other_conventions(assessment.leader.program, typed)
        self._rivals = [*((each, 1.0) for each in variants), *assessment.rivals]
        self._confidence, self._typed = assessment.confidence, typed
        self._has_blanks = "" in typed.values()
        program, self._columns = on_its_columns(assessment.leader.program)
        self._novelty = Novelty(program, {self._read(row): each for row, each in typed.items()})

    def of(
        self, values: Mapping[Cells, str], unlike: Iterable[Cells]
    ) -> tuple[dict[Cells, float], dict[Cells, str | None]]:
        """The confidence of each value; and for the doubtful ones, any credible alternative.

        `unlike` are the rows whose layouts were found to be unlike the typed ones'.
        """
        least, weighed = MODEL.thresholds["row"], {}
        doubts: dict[Cells, str | None] = {}
        for row in varied(spread([*values], SCANNED), widths, WEIGHED):
            features, alternative = self.weigh(row, values[row])
            weighed[row] = MODEL.of_a_row(features)
            if weighed[row] < least or alternative:
                doubts[row] = alternative
        if len(weighed) == len(values):
            return weighed, doubts
        usual = median([weighed[row] for row in weighed.keys() - doubts.keys()] or weighed.values())
        suspects = values if len(doubts) == len(weighed) else unlike
        others = {**dict.fromkeys(suspects), **self._disputed(values, doubts)}
        doubted = {row: each for row, each in others.items() if row not in weighed}
        unsure = median([weighed[row] for row in doubts] or [least])
        confidences = dict.fromkeys(values, usual) | dict.fromkeys(doubted, unsure)
        return confidences | weighed, doubts | doubted

    def readings(self, row: Cells, value: str) -> list[str]:
        """The other values worth offering to someone who checks the row, the likeliest first."""
        rivals = (program for program, odds in self._rivals if odds >= _CREDIBLE / 10)
        others = dict.fromkeys(self._offer(program, row) for program in rivals)
        return [other for other in others if other and other != (value or EMPTY)]

    def _disputed(
        self, values: Mapping[Cells, str], doubts: Mapping[Cells, str | None]
    ) -> dict[Cells, str]:
        """Runs each rival that disputed a weighed row on all rows, and gives what differs."""
        disputed: dict[Cells, str] = {}
        left = {row: other for row, other in doubts.items() if other}
        for rival, _ in self._rivals:
            unexplained = {row: it for row, it in left.items() if self._offer(rival, row) != it}
            if len(unexplained) < len(left):
                results = Runner(rival, self._typed).results([*zip(*values, strict=True)])
                pairs = zip(values, results, strict=True)
                own = {row: it or EMPTY for row, it in pairs if it not in (None, values[row])}
                disputed, left = own | disputed, unexplained
        return disputed

    def weigh(self, row: Cells, value: str) -> tuple[Features, str | None]:
        """The figures behind a row's confidence, and the likeliest other value, if credible."""
        # Many spellings of one reading are no likelier than its best.
        odds: dict[str, float] = {}
        for program, own in self._rivals:
            if (other := self._offer(program, row)) and other != (value or EMPTY):
                odds.setdefault(other, own)
        features = {
            "answer": log_odds(self._confidence),
            "dissent": math.sqrt(1 - agreement(value, [*odds.items()])),
            **self._novelty(self._read(row), value),
        }
        return features, next((each for each in odds if odds[each] >= _CREDIBLE), None)

    def _offer(self, rival: Program, row: Cells) -> str | None:
        """Its value as a person would type it. A blank counts only if a typed row has one."""
        value = rival.attempt(*row)
        return None if value is FAIL else value or (EMPTY if self._has_blanks else None)

    def _read(self, row: Cells) -> Cells:
        return tuple(row[at] for at in self._columns)


def lone_rows(program: Program, typed: Sequence[Cells]) -> set[Cells]:
    """The typed rows that alone bear out a case or a label, against two or more others."""
    lone = set()
    for chooser in choosers(program):
        values = [chooser.attempt(*row) for row in typed]
        counts = Counter(values)
        singles = [value for value, count in counts.items() if count == 1]
        if len(singles) == 1 and len(counts) > 1:
            lone.add(typed[values.index(singles[0])])
    return lone
