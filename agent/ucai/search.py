"""The search for heavy models, within an allowance of effort for each cycle.

Deterministic models are searched best first: a family is scored again only when its bound could
compete with the leader, and a cost is enumerated only when its prior could. Stochastic models are
never refuted, so they get a local search, repeated each time the history has grown by a quarter.
"""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import combinations
from math import expm1, inf, log2, prod
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agent.ucai.constants import MAX_OCTAVE, periods
from agent.ucai.enumeration import FeatureLevel, FeatureSpace
from agent.ucai.experience import Experience
from agent.ucai.family import Family
from agent.ucai.feature import Feature, FeatureList, Features
from agent.ucai.history import variable
from agent.ucai.model import SETS, STOCHASTIC, kind_bits
from agent.ucai.schedule import Agenda, Allowance

Base = tuple[Feature, ...]

# For each cycle. Long lists of features have their own, or they would starve the short ones.
SHORT_EFFORT, LONG_EFFORT, STOCHASTIC_EFFORT = 80_000, 125_000, 60_000
LONG = 200  # features
MAX_BASE = 3  # basic features that an enumerated one is added to
LAST_LEVEL = 7_000  # features; levels grow about fivefold, so the next would be too slow to score
MAX_STOCHASTIC_LEVEL = 3_000
MAX_PRIOR_BITS = 28  # of a small set with an enumerated feature; lighter ones are not searched
MAX_PERIOD_BITS = 24  # the same for a period: long ones memorise, so are slow to refute
MAX_COST = 40
MAX_CANDIDATES = 8
STOCHASTIC_GROWTH = 1.25


class Candidate(NamedTuple):
    bits: float
    features: Base
    stochastic: bool


class ModelSearch:
    """Covers every set of `basic` features, and small sets of them with one feature more.

    `actions` is their number, if features of the step's periods are to be tried, and else 0.
    """

    def __init__(
        self,
        space: FeatureSpace,
        basic: Sequence[Feature],
        actions: int,
        experience: Experience,
        alphabet: int,
    ) -> None:
        self._space, self.basic, self._actions = space, basic, actions
        self._experience, self._alphabet = experience, alphabet
        self._symbols = np.zeros(0, np.int64)
        self._cost = self._slices = space.basic_cost
        self._octaves = 0
        self._levels: list[FeatureLevel] = []
        self._lists: list[Features] = []  # the levels and the periods
        self._agendas = Agenda(SHORT_EFFORT), Agenda(LONG_EFFORT)
        self._allowance = Allowance(STOCHASTIC_EFFORT, shrinks=False)
        self._neighbours: dict[tuple[Base, Features], Family] = {}
        self._counted: list[Family] = []  # they partition the part of the prior that is searched
        self._plain: list[Family] = []
        self._stochastic: list[Family] = []
        self._deferred: list[Family] = []  # those of the step: in one episode they only memorise
        # A context with the step never recurs in an episode, so nothing is added after it.
        plain = [each for each in basic if each.term != variable("step")]
        self._small_sets = [s for size in range(MAX_BASE + 1) for s in combinations(plain, size)]
        self._bases = dict.fromkeys(self._small_sets, True)  # whether each is counted
        self._plain_list = FeatureList(plain)
        self._add_basic_families(plain, FeatureList([each for each in basic if each not in plain]))

    def advance(self, symbols: NDArray[np.int64]) -> None:
        """Begin a cycle. `symbols` numbers the symbols so far from 0."""
        self._symbols = symbols
        self._allowance.advance(len(symbols))
        for agenda in self._agendas:
            agenda.allowance.advance(len(symbols))
            agenda.wake(len(symbols))
        while self._deferred and self._experience.episodes > 1:
            self._push(self._deferred.pop())
        longest = min(self._experience.longest_episode, 2**MAX_OCTAVE)
        while self._actions and 2**self._octaves <= longest:
            self._add_list(periods(self._octaves, self._actions), counted=False)
            self._octaves += 1

    def extend(self, base: Base) -> None:
        """Search also the deterministic models that add one feature to these."""
        if base not in self._bases:
            self._bases[base] = False
            for features in self._plain_list, *self._lists:
                self._push(self._family(base, features, False))

    def deterministic(self, limit: float, margin: float) -> list[Candidate]:
        """The models below `limit` and within `margin` of the best, among those that are due."""
        self._enumerate(limit)
        scored = []
        for agenda in self._agendas:
            while family := agenda.take(limit):
                if not self._experience.can_search(family.features):
                    continue
                agenda.allowance.left -= self._score(family, limit)
                if family.scored < family.readable(len(self._symbols)):
                    agenda.add(family)
                else:
                    agenda.rest(family, len(self._symbols))
                    scored.append(family)
                    limit = min(limit, family.least + margin)
        return _candidates(scored, limit)

    def stochastic(self, best: Base, limit: float) -> list[Candidate]:
        """The models below `limit` among those that are due: small ones, and those near `best`."""
        cycles, scored = len(self._experience), []
        for family in self._neighbourhood(best):
            if self._allowance.left <= 0:
                break
            is_due = STOCHASTIC_GROWTH * family.scored + 2 < family.readable(cycles)
            if is_due and family.least < limit and self._experience.can_search(family.features):
                self._allowance.left -= self._score(family, limit)
                scored.append(family)
        return _candidates(scored, limit)

    def plainest(self, limit: float) -> Base | None:
        """The best deterministic model below `limit` that has only basic features, but the step."""
        best = None
        for family in self._plain:
            if family.least < limit:
                self._score(family, limit)
                for best in _candidates([family], limit)[:1]:
                    limit = best.bits
        return best.features if best else None

    def tighten(self, limit: float) -> None:
        """Spend beyond the allowance, so that `log_weight` and the next search are more exact."""
        for family in (*self._deferred, *(each for each in self._counted if each.stochastic)):
            if family.least < limit and family.scored < len(self._symbols):
                self._score(family, limit)
        for agenda in self._agendas:
            agenda.allowance.refill()
            agenda.wake(inf)

    def unsearched(self) -> float:
        """An upper bound on the prior weight of the models that are in no counted family."""
        enumerated = sum(2.0**-level.cost for level in self._levels)
        every = prod(1 + 2**-each.bits for each in self.basic)
        every *= expm1(enumerated + self._space.weight_beyond(self._cost))
        bases = sum(2 ** -sum(each.bits for each in base) for base in self._small_sets)
        return float(SETS * (every - bases * enumerated * (1 - STOCHASTIC)))

    def log_weight(self) -> float:
        """log2 of an upper bound on the weight of all models that have features, found or not."""
        rest = log2(unsearched) if (unsearched := self.unsearched()) else -inf
        return float(np.logaddexp2.reduce([rest, *(each.log_weight() for each in self._counted)]))

    def _add_basic_families(self, plain: list[Feature], step: FeatureList) -> None:
        for size in range(len(plain) + 1):
            for places in combinations(range(len(plain)), size):
                base = tuple(plain[place] for place in places)
                earlier = tuple(range(max(places, default=-1) + 1))  # a set is made in one order
                self._plain.append(Family(base, self._plain_list, False, earlier))
                ordered = Family(base, self._plain_list, True, places)
                self._stochastic += [ordered] * (size <= MAX_BASE)
                self._counted += self._plain[-1], ordered
                self._push(self._plain[-1])
                if step.features:
                    self._deferred.append(Family(base, step, False))
                    self._counted += self._deferred[-1], Family(base, step, True)

    def _neighbourhood(self, best: Base) -> Iterator[Family]:
        """The small sets of basic features; then `best`, less at most one feature, plus one."""
        yield from self._stochastic
        bases = [best[:at] + best[at + 1 :] for at in reversed(range(len(best)))]
        bases += [best] * (len(best) <= MAX_BASE + 1)
        for features in self._plain_list, *self._lists:
            for base in bases if len(features.bits) <= MAX_STOCHASTIC_LEVEL else ():
                if (base, features) not in self._neighbours:
                    self._neighbours[base, features] = self._family(base, features, True)
                yield self._neighbours[base, features]

    def _family(self, base: Base, features: Features, stochastic: bool) -> Family:
        """A family that does not add a basic feature to a base which has it."""
        plain = self._plain_list.features if features is self._plain_list else ()
        repeated = tuple(place for place, each in enumerate(plain) if each in base)
        return Family(base, features, stochastic, repeated)

    def _score(self, family: Family, limit: float) -> int:
        return family.score(self._experience, self._symbols, self._alphabet, limit)

    def _enumerate(self, limit: float) -> None:
        """Enumerate a slice of the next cost, if its features could get below the limit."""
        if self._cost >= MAX_COST or not self._space.weight_beyond(self._cost):
            return
        if self._levels:
            bits = self._levels[-1].bits
            if kind_bits(1, False) + bits[0] + 1 >= limit or len(bits) > LAST_LEVEL:
                return
        self._slices += 1
        if (level := self._space.level(self._cost + 1, self._slices)) is not None:
            self._cost += 1
            if len(level.bits):
                self._levels.append(level)
                self._add_list(level, counted=True)

    def _add_list(self, features: Features, counted: bool) -> None:
        self._lists.append(features)
        for base, is_counted in self._bases.items():
            family = Family(base, features, False)
            if family.least <= (MAX_PRIOR_BITS if counted else MAX_PERIOD_BITS) or not is_counted:
                self._push(family)
            self._counted += [family] * (counted and is_counted)

    def _push(self, family: Family) -> None:
        self._agendas[len(family.features.bits) > LONG].add(family)


def _candidates(families: Sequence[Family], limit: float) -> list[Candidate]:
    """The families' best models below the limit, the heaviest first."""
    found = [(bits, place, each) for each in families for bits, place in each.best(limit)]
    return [
        Candidate(bits, (*each.base, each.features[place]), each.stochastic)
        for bits, place, each in nsmallest(MAX_CANDIDATES, found, key=itemgetter(0))
    ]
