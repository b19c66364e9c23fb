"""A cell that is a list, where one rule turns each of its items into an item of the typed cell."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from primitives.folds import map_list
from primitives.lists import intercalate
from primitives.primitive import Primitive
from primitives.text import split_on
from primitives.values import FAIL
from synth.enumerator.budget import Budget
from synth.filler.concatenations import Rule, Task, rules
from synth.filler.evidence import SAMPLE, diverse
from synth.filler.piece import Piece
from synth.filler.prices import Loop
from synth.lang.terms import Ref, Term, apply
from synth.lang.types import STRING
from synth.lang.values import term_of

_MOST_ITEMS = 8
_MOST_SPLITS = 2


class _Each(Piece):
    def __init__(self, column: Piece, separator: str, rule: Piece, joint: str) -> None:
        program, _ = rule.program()

        def run(cell: str) -> object:
            items = [program.attempt(item) for item in cell.split(separator)]
            return FAIL if FAIL in items else joint.join(items)

        super().__init__(0, Primitive("each", "String -> String", run), column)
        self.separator, self.body, self.joint = separator, program.term, joint

    def term(self, indices: Mapping[int, int]) -> Term:
        items = apply(Ref(split_on), term_of(self.separator, STRING), self.source.term(indices))
        return apply(
            Ref(intercalate), term_of(self.joint, STRING), apply(Ref(map_list), self.body, items)
        )


def loops(task: Task, bound: float, budget: Budget) -> Iterator[Rule]:
    """Those that may cost less than `bound`."""
    for column, separator, joint in islice(_splits(task), _MOST_SPLITS):
        counts = {cell.count(separator) for cell in column.values}
        cost = Loop.EACH + Loop.FIXED_COUNT * (len(counts) == 1)
        given, wanted = separator.join(column.values), joint.join(task.outputs)
        pairs = dict(zip(given.split(separator), wanted.split(joint), strict=True))
        if cost + Loop.LEAST_RULE >= bound or len(pairs) <= len(task.outputs):
            continue
        items = diverse([(item,) for item in pairs], _MOST_ITEMS)
        others = diverse(
            [(item,) for cell in column.trial for item in cell.split(separator)], SAMPLE
        )
        for rule in rules(Task(items, [pairs[item] for (item,) in items], others), budget)[:1]:
            piece = _Each(column, separator, rule.piece, joint)
            if list(piece.values) == list(task.outputs):
                yield Rule(piece, cost + rule.cost)


def _splits(task: Task) -> Iterator[tuple[Piece, str, str]]:
    """The separators that cut a cell and the one typed beside it into as many items."""
    for column in task.columns():
        for separator, joint in product(_separators(column.values), _separators(task.outputs)):
            pairs = zip(column.values, task.outputs, strict=True)
            if all(cell.count(separator) == output.count(joint) for cell, output in pairs):
                yield column, separator, joint


def _separators(texts: Sequence[str]) -> list[str]:
    found = (each for text in texts for each in re.findall(r"[,;|/.:+&\n-] ?| ", text))
    return sorted(dict.fromkeys(found), key=len, reverse=True)
