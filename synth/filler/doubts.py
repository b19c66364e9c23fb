"""Which filled cells to check: those on which credible programs disagree, and novel ones."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from primitives.values import FAIL
from synth.cost.layouts import varied, widths
from synth.cost.model import MODEL, Features, log_odds
from synth.filler.layouts import Cells
from synth.filler.novelty import Novelty
from synth.filler.steps import choosers, on_its_columns
from synth.program import Program
from synth.solver.confidence import Assessment, agreement

_SCANNED, _COMPARED = 20_000, 3000
"""Of so many different rows from all over the table, so many of varied layouts are weighed."""
_CREDIBLE = 0.15
"""The odds, against the answer, from which a rival's value is a doubt, and is shown."""


class Doubts:
    def __init__(self, assessment: Assessment, typed: Mapping[Cells, str]) -> None:
        """The assessed programs take whole rows."""
        self._confidence, self._rivals = assessment.confidence, assessment.rivals
        program, self._columns = on_its_columns(assessment.leader.program)
        self._novelty = Novelty(program, {self._read(row): each for row, each in typed.items()})

    def of(self, values: Mapping[Cells, str]) -> tuple[dict[Cells, float], dict[Cells, str | None]]:
        """The confidence of each value; and for the doubtful ones, any credible alternative."""
        confidences, doubts = dict.fromkeys(values, self._confidence), {}
        for row in varied([*values][:: 1 + len(values) // _SCANNED], widths, _COMPARED):
            features, alternative = self.weigh(row, values[row])
            confidences[row] = MODEL.of_a_row(features)
            if confidences[row] < MODEL.thresholds["row"] or alternative:
                doubts[row] = alternative
        return confidences, doubts

    def weigh(self, row: Cells, value: str) -> tuple[Features, str | None]:
        """The figures behind a row's confidence, and the likeliest other value, if credible."""
        # Many spellings of one reading are no likelier than its best.
        odds: dict[str, float] = {}
        for program, own in self._rivals:
            if (other := program.attempt(*row)) is not FAIL and other and other != value:
                odds.setdefault(other, own)
        features = {
            "answer": log_odds(self._confidence),
            "dissent": math.sqrt(1 - agreement(value, [*odds.items()])),
            **self._novelty(self._read(row), value),
        }
        return features, next((each for each in odds if odds[each] >= _CREDIBLE), None)

    def _read(self, row: Cells) -> Cells:
        return tuple(row[at] for at in self._columns)


def lone_rows(program: Program, typed: Sequence[Cells]) -> set[Cells]:
    """The typed rows that alone bear out a case or a label, against two or more others."""
    lone = set()
    for chooser in choosers(program):
        values = [chooser.attempt(*row) for row in typed]
        match Counter(values).most_common():
            case [(_, most), (value, 1)] if most > 1:
                lone.add(typed[values.index(value)])
    return lone
