"""Tables learned from the examples: a character for each character, or a score for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from primitives import folds, integers, lists, maps, text
from primitives.inverses.fits import as_long
from synth.cost.layouts import SURVEYED
from synth.cost.values import literal_cost
from synth.lang.terms import Lam, Lit, Ref, Term, Var, apply
from synth.lang.types import INT, STRING, list_of
from synth.lang.values import term_of
from synth.solver.context import Context
from synth.solver.derivation import Derivation, Node, Row
from synth.solver.effort import scanned
from synth.solver.goal import Goal
from synth.solver.limits import DEAREST_SOURCE, SOURCES
from synth.solver.literals import literal
from synth.solver.rule import Subproblem, rule, solved
from synth.solver.witness_index import Use
from synth.solver.witness_index import lists as is_listed

LEAST_USES = 2
"""Of an entry, on average. A table whose entries each serve once would fit anything."""
_FRAME = 8
"""The primitives and variables around a table of scores."""


@rule("translations", maps.translate)
def translations(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """Each character of some text is replaced by the same one wherever it stands."""
    if goal.type == STRING and context.setting.literals is not None:
        for use in context.uses(maps.translate, STRING, bound):
            yield Subproblem(partial(_translate, context, use, goal))


def _translate(
    context: Context, use: Use, goal: Goal, effort: float, bound: float
) -> Derivation | None:
    index = context.index(STRING, DEAREST_SOURCE + 1)
    for row in index.select(as_long, goal, scanned(effort), DEAREST_SOURCE + 1)[:SOURCES].tolist():
        context.meter.spend()
        values = index.values(row)
        pairs = Counter(
            pair
            for at, output in goal.exact.items()
            for pair in zip(values[at], output, strict=True)
        )
        changed = sorted((old, new) for old, new in pairs if old != new)
        is_function = len(dict(iter(pairs))) == len(pairs)
        if is_function and 0 < LEAST_USES * len(changed) <= sum(pairs[each] for each in changed):
            sides = (literal("".join(side), STRING) for side in zip(*changed, strict=True))
            found = Node.of(use.head, use.cost, *sides, Row.of(index, row, [*goal.exact]))
            return found if found.cost < bound else None
    return None


@rule("scores", integers.sum_of, outermost=True, on_items=True)
def scores(goal: Goal, context: Context, effort: float, bound: float) -> Iterator[Subproblem]:
    """The output is the sum of a whole number for each character, in either case or as it stands.

    The working set has too few examples to settle so many numbers, so this reads them all.
    """
    setting = context.setting
    if context.arguments != (STRING,) or goal.type != INT or setting.literals is None:
        return
    if "scores" not in setting.kept and is_listed(setting.library, maps.translate):
        examples = setting.examples[:SURVEYED]
        context.meter.spend(len(examples))
        texts, outputs = [each.inputs[0] for each in examples], [each.output for each in examples]
        setting.kept["scores"] = all(type(each) is int for each in outputs) and (
            _scoring([*map(str.upper, texts)], outputs, apply(Ref(text.upper), Var(0)))
            or _scoring(texts, outputs, Var(0))
        )
    if (found := setting.kept.get("scores")) and context.meets(found, goal):
        yield solved(found)


def _scoring(texts: Sequence[str], outputs: Sequence[int], source: Term) -> Derivation | None:
    alphabet = sorted(set("".join(texts)))
    if not alphabet or len(set(texts)) <= len(alphabet):
        return None
    counts = np.array([[each.count(character) for character in alphabet] for each in texts])
    fitted, _, rank, _ = np.linalg.lstsq(counts, np.array(outputs, float))
    weights = [round(each) for each in fitted.tolist()]
    if rank < len(alphabet) or (counts @ np.array(weights, object)).tolist() != list(outputs):
        return None
    table = {character: each for character, each in zip(alphabet, weights, strict=True) if each}
    characters, points = "".join(table), [*table.values()]
    pairs = apply(Ref(lists.zip2), Lit(characters, STRING), term_of(points, list_of(INT)))
    score = apply(
        Ref(maps.find_with_default), Lit(0, INT), Var(0), apply(Ref(maps.from_list), pairs)
    )
    total = apply(Ref(integers.sum_of), apply(Ref(folds.map_list), Lam(score), source))
    return Node.of(total, _FRAME + literal_cost(characters) + literal_cost(points))
