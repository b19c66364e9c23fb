"""Fitting costs to use, and retiring the skills that no longer pay."""

import math
from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from synth.lang.terms import expand
from synth.library.component import Component
from synth.library.file import MAX_COST
from synth.library.tiling import Tiling, eta_cost

ODDS = 4
"""A line that costs one more is expected to be used this many times less."""
SMOOTHING = 8
"""Uses that every line is credited with, so that a few programs move no cost."""
HALF_LIFE = 30
"""Programs after which a use of a skill counts half."""
MIN_WEIGHT = 0.1
BEST_LENGTH = 12
"""The written-out cost past which a skill looks more like one task's answer than a tool."""
COMMON = 6
"""A skill may cost 1 if about one program in `COMMON * ODDS` uses it."""
SEATS = 10
"""Skills at each cost. Branching stays the same, however much is learned."""


def refit(lines: Sequence[Component], uses: Counter[Component]) -> list[Component]:
    """Each a step cheaper or dearer, if it was used much more or less than its cost predicts."""
    shares = [float(ODDS) ** -line.cost for line in lines]
    scale = sum(uses[line] for line in lines) / (sum(shares) or 1)
    fitted = []
    for line, share in zip(lines, shares, strict=True):
        surprise = math.log((uses[line] + SMOOTHING) / (share * scale + SMOOTHING), ODDS)
        step = (surprise < -1) - (surprise > 0.5)  # unsolved tasks might have used it
        fitted.append(
            evolve(line, cost=min(max(1, line.cost + step), MAX_COST), uses=line.uses + uses[line])
        )
    return fitted


def aged(skill: Component, programs: int, uses: int) -> Component:
    weight = (skill.weight or 0) * 0.5 ** (programs / HALF_LIFE) + uses
    return evolve(skill, uses=skill.uses + uses, weight=round(weight, 4))


def written_out(skill: Component, tiling: Tiling) -> int:
    """What a call of it costs without it, the arguments aside."""
    type = skill.scheme.type
    return tiling.cover(expand(skill.term), type).cost - eta_cost(type)


def promise(skill: Component, tiling: Tiling) -> float:
    """A longer skill saves more on each use, but fits fewer tasks."""
    length = max(written_out(skill, tiling), 1)
    return (skill.weight or 0) * math.log(length) * min(1, BEST_LENGTH / length)


def seated(skill: Component, rank: int, programs: int, tiling: Tiling) -> Component | None:
    """At the cost that its rank and rarity earn; None if that is no saving, or it lies idle."""
    if skill.weight is None or skill.weight < MIN_WEIGHT:
        return None
    rarity = math.log(max(1, programs / (COMMON * skill.weight)), ODDS)
    cost = 1 + max(rank // SEATS, int(rarity))
    return evolve(skill, cost=cost) if cost < written_out(skill, tiling) else None
