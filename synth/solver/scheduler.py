"""Who gets how much effort: among the rules on one goal, among rounds, and after a first answer."""

import math
from collections.abc import Callable, Collection, Iterator
from functools import cache

from synth.cost.model import MODEL
from synth.solver import rules
from synth.solver.context import Context
from synth.solver.derivation import Derivation
from synth.solver.discovery import declared_in
from synth.solver.effort import CANDIDATES_PER_STEP
from synth.solver.goal import Goal
from synth.solver.rule import Rule

FIRST_ROUND, GROWTH = 30, 2.5
"""The effort of a round. At this growth, the earlier rounds add about two thirds to the last."""
WITNESS_ROUND = 8000
"""Without a bank the rules run out of things to try, so effort is hardly a limit."""
LAST_ROUND = 5000
"""When the bank can grow no more, deduction goes on until its rounds are this large."""
WIDENING_ROUND = 15_000
"""With no credible answer by then, the lines that seemed irrelevant join the search."""
MOST_SHARE = 0.9
"""Of a goal's effort, for one subproblem. A chain of forced steps would otherwise never end."""
SHARE_OF_TIMEOUT = 0.4
"""The most that is spent on bettering a credible answer."""
_STEPS_PER_COST, _MOST_ROOM = 25, 12
_DOUBTED = 20.0


@cache
def all_rules() -> list[Rule]:
    return declared_in(rules, Rule)


def deduce(
    goal: Goal, context: Context, effort: float, bound: Callable[[], float], skip: Collection[str]
) -> Iterator[Derivation]:
    """What the rules not named in `skip` find. The caller may lower the bound as results arrive."""
    ready = [
        rule
        for rule in all_rules()
        if rule.name not in skip and _applies(rule, goal, context, effort)
    ]
    offered = [
        (share * each.promise, each.attempt)
        for rule in ready
        if not rule.fallback
        for each in rule.expand(goal, context, effort, bound())
        if (share := MODEL.share(each.kind or rule.name))
    ]
    total = sum(weight for weight, _ in offered)
    for weight, attempt in sorted(offered, key=lambda pair: -pair[0]):
        if found := attempt(effort * min(weight / total, MOST_SHARE), bound()):
            yield found
    for rule in (each for each in ready if each.fallback):
        own = effort * MODEL.share(rule.name)
        for each in rule.expand(goal, context, own, bound()):
            if found := each.attempt(own, bound()):
                yield found


def _applies(rule: Rule, goal: Goal, context: Context, effort: float) -> bool:
    return (
        effort * (context.step_cost if rule.on_items else 1) >= MODEL.least_effort.get(rule.name, 0)
        and (goal.is_exact or not rule.exact)
        and not (rule.outermost and context.depth)
        and (context.has_bank or not rule.bottom_up)
        and (not rule.needs or any(context.uses(need, goal.type) for need in rule.needs))
    )


def further_effort(first: int, room: float, doubt: float | None) -> float:
    """How many more candidates to try after an answer that took `first`.

    `room` is how far its cost lies above what the bank has tried in full, and `doubt` runs from 0
    for a sure answer to 1. A user who has waited will hardly notice a little more. With no
    `doubt`, any fit will do, and a shorter one is worth only a glance.
    """
    room = min(room, _MOST_ROOM)
    steps = _STEPS_PER_COST * math.pow(_DOUBTED, doubt or 0) * (3 + room)
    effort = steps * CANDIDATES_PER_STEP + first * min(room / 8, 1 / 2)
    return effort / 4 if doubt is None else effort
