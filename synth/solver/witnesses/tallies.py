"""Outputs that count something in a cell or in one of its fields: items, words, marks."""

import re
from collections.abc import Iterator
from itertools import product

from primitives import integers
from primitives.cells import tokens
from primitives.text import show
from synth.solver.witnesses.cuts import markers
from synth.solver.witnesses.family import Sources, family
from synth.solver.witnesses.proposal import Proposal
from synth.solver.witnesses.unlabelled import best_of

_LEAST_ROWS = 3
_FURTHEST = 4
"""A count may be off by so many, as where the first items of a list are of another kind."""


@family("tallies", tokens.token)
def tallies(sources: Sources) -> Iterator[Proposal]:
    outputs = sources.outputs
    if len(outputs) < _LEAST_ROWS or not all(re.fullmatch("[0-9]{1,2}", each) for each in outputs):
        return
    wanted, found = [*map(int, outputs)], []
    for text in filter(sources.is_likely, sources.texts) if len({*wanted}) > 1 else ():
        for part in _parts(text):
            sources.spend(2)
            for marker in markers(part.values):
                count = part.then(tokens.count_tokens, marker)
                offset, *others = {y - x for x, y in zip(count.values, wanted, strict=True)}
                if not others and abs(offset) <= _FURTHEST:
                    move = integers.add if offset > 0 else integers.minus
                    found.append(Proposal(move, count, abs(offset)) if offset else count)
    yield from best_of((count.then(show) for count in found), tried=12, kept=3)


def _parts(text: Proposal) -> Iterator[Proposal]:
    yield text
    marks = dict.fromkeys(re.findall(r"[,;:|/(]", "".join(text.values)))
    parts = [text.then(tokens.field, *each) for each in product(marks, (1, 2, 3, -1, -2))]
    parts += [text.then(tokens.drop_tokens, each) for each in ("<aside>", "<title>")]
    yield from (part for part in parts if part.is_defined and part.values != text.values)
