"""Running the families of witnesses on a goal."""

import re
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

from primitives.cells.dates import is_moment, show_date
from primitives.cells.tokens import token
from primitives.values import FAIL
from synth.cost.layouts import nearest
from synth.cost.model import MODEL
from synth.lang.types import STRING, signature
from synth.library import Library
from synth.solver import witnesses
from synth.solver.context import Context
from synth.solver.discovery import declared_in
from synth.solver.goal import Goal
from synth.solver.witness_index import lists
from synth.solver.witnesses.family import Family, Sources
from synth.solver.witnesses.proposal import Argument, Proposal
from synth.solver.witnesses.unlabelled import unlike
from synth.solver.witnesses.variables import as_text
from synth.spec.spec import Spec

_SURVEYED = 20
_STEPS_PER_EXAMPLE = 40
"""For each argument, beside what the families account for themselves."""


@cache
def all_families() -> list[Family]:
    return declared_in(witnesses, Family)


def families_of(library: Library, spec: Spec) -> list[str]:
    """Those that the library lists. Unless it is for columns, the examples must call for them."""
    if signature(spec.type)[1] != STRING or not spec.examples:
        return []
    values = (
        each for example in spec.examples[:_SURVEYED] for each in (*example.inputs, example.output)
    )
    texts = (show_date("%Y-%m-%d", each) if is_moment(each) else each for each in values)
    shown = "\n".join(each for each in texts if isinstance(each, str))
    return [
        each.name
        for each in all_families()
        if lists(library, each.needs) and (lists(library, token) or re.search(each.cue, shown))
    ]


def arguments(context: Context, columns: Sequence[int]) -> list[Proposal]:
    """The variables that are text, numbers or dates, as text, with their values on these columns.

    For some of the columns, only the unlabelled inputs that are most like those are evidence.
    """
    others = context.unlabelled
    if len(columns) < len(context.inputs) and not context.has_bank:
        others = [each for each in others if nearest(each, context.inputs) in columns]
    found = []
    for at, type in enumerate(context.arguments):
        values, trial = [context.inputs[c][at] for c in columns], [each[at] for each in others]
        found.append(as_text(Argument(len(context.arguments) - 1 - at, values, trial), type))
    return [each for each in found if each]


def pieces(context: Context, goal: Goal, *, afresh: bool) -> tuple[list[Proposal], list[Proposal]]:
    """The arguments, and the proposals whose values stand in each of the goal's outputs.

    They are dear to find, so they are kept; unless `afresh`, only what was kept is given.
    """
    outputs = list(goal.exact.values())
    key = "pieces", context.arguments, repr([context.inputs[each] for each in goal.exact]), *outputs
    if key not in context.setting.kept:
        if not afresh or not (given := arguments(context, list(goal.exact))):
            return [], []
        context.meter.spend(_STEPS_PER_EXAMPLE * len(given) * len(outputs) ** 0.5)
        sources = Sources(given, outputs, context.meter)
        active = [each for each in all_families() if each.name in context.setting.witnesses]
        proposed = dict.fromkeys([*given, *(p for each in active for p in each.propose(sources))])
        standing = [each for each in proposed if _stands_in(each.values, outputs)]
        found = _distinct(_without_lucky(standing))
        for whole in set(given).intersection(found):
            whole.piece_traits = unlike(whole)
        context.setting.kept[key] = given, found
    kept: tuple[list[Proposal], list[Proposal]] = context.setting.kept[key]
    return kept


def _without_lucky(found: Sequence[Proposal]) -> list[Proposal]:
    """Less those that give by other means what a parser gives."""
    parsed = {each for each in found if any(step.is_parsed for step in each.steps)}
    explained = {each.values for each in parsed}
    return [each for each in found if each in parsed or each.values not in explained]


def _distinct(found: Sequence[Proposal]) -> list[Proposal]:
    """The first of those with one term and one cost. Copies would crowd rival paths out."""
    firsts: dict[Hashable, Proposal] = {}
    for each in found:
        firsts.setdefault((each.term(), each.total, MODEL.cost(each.piece_traits)), each)
    return [*firsts.values()]


def _stands_in(values: Sequence[Any], outputs: Sequence[str]) -> bool:
    return FAIL not in values and any(values) and all(map(str.__contains__, outputs, values))
