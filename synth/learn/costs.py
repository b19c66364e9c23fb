"""Fitting costs to use, and retiring the skills that no longer pay."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import evolve

from synth.component import Component
from synth.lang.terms import expand
from synth.learn.tiling import Tiling, eta_cost

ODDS = 4
"""A line that costs one more is expected to be used this many times less."""
SMOOTHING = 3
"""Uses that every line is credited with, so that a few programs move no cost."""
HALF_LIFE = 30
"""Programs after which a use of a skill counts half."""
MIN_WEIGHT = 0.1
SEATS = 10
"""Skills at each cost. Branching stays the same, however much is learned."""


def refit(lines: Sequence[Component], uses: Counter[Component]) -> list[Component]:
    """Each a step cheaper or dearer, if it was used much more or less than its cost predicts."""
    shares = [float(ODDS) ** -line.cost for line in lines]
    scale = sum(uses[line] for line in lines) / (sum(shares) or 1)
    fitted = []
    for line, share in zip(lines, shares, strict=True):
        surprise = math.log((uses[line] + SMOOTHING) / (share * scale + SMOOTHING), ODDS)
        step = (surprise < -0.5) - (surprise > 0.5)
        fitted.append(evolve(line, cost=max(1, line.cost + step), uses=line.uses + uses[line]))
    return fitted


def aged(skill: Component, programs: int, uses: int) -> Component:
    weight = (skill.weight or 0) * 0.5 ** (programs / HALF_LIFE) + uses
    return evolve(skill, uses=skill.uses + uses, weight=round(weight, 4))


def ranked(skills: Iterable[Component], base: Tiling) -> list[tuple[Component, int]]:
    """The most promising first, each with the cost of writing it out from `base`."""
    priced = [
        (line, base.cover(expand(line.term), line.scheme.type).cost - eta_cost(line.scheme.type))
        for line in skills
    ]
    # A longer skill saves more on each use, but fits fewer tasks.
    return sorted(
        priced, key=lambda each: -(each[0].weight or 0) * math.log(min(max(each[1], 1), 8))
    )


def seated(skill: Component, rank: int, written_out: int) -> Component | None:
    """At the cost that its rank earns, or None if that is no saving or it has long been idle."""
    cost = 1 + rank // SEATS
    pays = cost < written_out and (skill.weight or 0) >= MIN_WEIGHT
    return evolve(skill, cost=cost) if pays else None
