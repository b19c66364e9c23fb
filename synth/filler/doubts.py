"""Which filled cells to check: those on which credible programs disagree, and novel ones."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from primitives.logic import choose
from primitives.searching import lookup
from primitives.values import FAIL
from synth.cost.layouts import varied, widths
from synth.cost.model import MODEL, Features, chance
from synth.filler.novelty import Cells, novelty
from synth.lang.terms import App, Lam, Ref, Term, abstract, spine
from synth.lang.types import BOOL, STRING, Type, arrow, signature
from synth.program import Program
from synth.solver.confidence import Assessment, agreement

_SCANNED, _COMPARED = 20_000, 3000
"""Of so many different rows from all over the table, so many of varied layouts are weighed."""
_LEAST_SHOWN = 0.15
"""The odds, against the answer, from which a rival's value is worth showing."""


class Doubts:
    def __init__(
        self, assessment: Assessment, typed: Mapping[Cells, str], columns: Sequence[int]
    ) -> None:
        """The assessed programs take whole rows. The leader reads only `columns`."""
        self._columns, self._confidence = columns, assessment.confidence
        self._rivals = assessment.others
        self._novelty = novelty({self._read(row): output for row, output in typed.items()})

    def of(self, values: Mapping[Cells, str]) -> tuple[dict[Cells, float], dict[Cells, str | None]]:
        """The confidence of each value; and for the doubtful ones, any credible alternative."""
        confidences, doubts = dict.fromkeys(values, self._confidence), {}
        for row in varied([*values][:: 1 + len(values) // _SCANNED], widths, _COMPARED):
            features, alternative = self.weigh(row, values[row])
            confidences[row] = chance(MODEL.row_confidence, features)
            if confidences[row] < MODEL.thresholds["row"]:
                doubts[row] = alternative
        return confidences, doubts

    def weigh(self, row: Cells, value: str) -> tuple[Features, str | None]:
        """The figures behind a row's confidence, and the likeliest other value, if credible."""
        # Many spellings of one reading are no likelier than its best.
        odds: dict[str, float] = {}
        for program, own in self._rivals:
            if (other := program.attempt(*row)) is not FAIL and other and other != value:
                odds.setdefault(other, own)
        sure = min(max(self._confidence, 1e-3), 1 - 1e-3)
        features = {
            "answer": math.log(sure / (1 - sure)),
            "dissent": math.sqrt(1 - agreement(value, [*odds.items()])),
            **self._novelty(self._read(row), value),
        }
        return features, next((other for other in odds if odds[other] >= _LEAST_SHOWN), None)

    def _read(self, row: Cells) -> Cells:
        return tuple(row[at] for at in self._columns)


def lone_rows(program: Program, typed: Sequence[Cells]) -> set[Cells]:
    """The typed rows that alone bear out a case or a label, against two or more others."""
    body, width = program.term, len(signature(program.type)[0])
    while isinstance(body, Lam):
        body = body.body
    lone = set()
    for key, type in _keys(body):
        chooser = Program(abstract(key, width), arrow(*[STRING] * width, type), 0)
        values = [chooser.attempt(*row) for row in typed]
        match Counter(values).most_common():
            case [(_, most), (value, 1)] if most > 1:
                lone.add(typed[values.index(value)])
    return lone


def _keys(term: Term) -> Iterator[tuple[Term, Type]]:
    """The tests of conditionals and the keys of lookups, outside any lambda."""
    if isinstance(term, App):
        head, arguments = spine(term)
        if head in (Ref(choose), Ref(lookup)):
            yield arguments[0], BOOL if head == Ref(choose) else STRING
        for argument in arguments:
            yield from _keys(argument)
