"""Exact bounds on each action's value under the whole mixture, enumerated or not."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from operator import or_

from attrs import frozen

from agent.ucai.memory import Arguments, Memory, Reach
from agent.ucai.mixture import Mixture
from agent.ucai.plan import ENDED
from agent.ucai.table import Table

Tables = tuple[Table, ...]


@frozen
class Bounds:
    lower: Fraction
    upper: Fraction

    def __and__(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.lower, other.lower), min(self.upper, other.upper))


def certified(bounds: Sequence[Bounds]) -> int | None:
    """The action whose lower bound beats every other upper bound, if there is one."""
    best = max(range(len(bounds)), key=lambda action: bounds[action].lower)
    rivals = (each.upper for action, each in enumerate(bounds) if action != best)
    return best if all(bounds[best].lower > upper for upper in rivals) else None


@frozen
class Expectimax:
    """Follows the weight whose predictions are known, for `horizon` cycles and `effort` nodes.

    It counts what that weight surely gains over the worst reward, and what it surely loses
    against the best. All other weight, such as that of a table at a blank row, counts for neither.
    """

    actions: int
    rewards: Sequence[Fraction]
    discount: Fraction
    horizon: int
    effort: int

    def bounds(self, memory: Memory, seeing: Mixture, earning: Mixture) -> list[Bounds]:
        worst, best = min(0, *self.rewards), max(0, *self.rewards)
        forever = 1 / (1 - self.discount)
        sights, earnings = seeing.exact(), earning.exact()
        reach = reduce(or_, (table.reach for table in sights + earnings), Reach())
        weight = cache(lambda tables: sum(table.weight for table in tables))

        def choose(
            memory: Memory, sights: Tables, earnings: Tables, action: int, left: int
        ) -> tuple[Fraction, Fraction]:
            gained = lost = Fraction(0)
            arguments = memory.arguments(action)
            for sight, seers in _split(sights, arguments).items():
                for reward, earners in _split(earnings, arguments).items():
                    mass = weight(seers) * weight(earners)
                    if sight == ENDED:  # nothing is earned from then on
                        gains, losses = -worst * mass * forever, best * mass * forever
                    else:
                        following = memory.after(action, sight, reward).within(reach)
                        gains, losses = decide(following, seers, earners, left - 1)
                    gained += mass * (self.rewards[reward] - worst) + self.discount * gains
                    lost += mass * (best - self.rewards[reward]) + self.discount * losses
            return gained, lost

        @cache
        def decide(
            memory: Memory, sights: Tables, earnings: Tables, left: int
        ) -> tuple[Fraction, Fraction]:
            if not left or decide.cache_info().misses > self.effort:
                return Fraction(0), Fraction(0)
            choices = [choose(memory, sights, earnings, a, left) for a in range(self.actions)]
            return max(gained for gained, _ in choices), min(lost for _, lost in choices)

        total = seeing.total() * earning.total()
        choices = [choose(memory, sights, earnings, a, self.horizon) for a in range(self.actions)]
        return [
            Bounds(worst * forever + gained / total, best * forever - lost / total)
            for gained, lost in choices
        ]


def _split(tables: Tables, arguments: Arguments) -> dict[int, Tables]:
    """The tables that predict each symbol."""
    groups: dict[int, Tables] = {}
    for table in tables:
        for symbol in table.rows.get(table.row(arguments), ()):
            groups[symbol] = (*groups.get(symbol, ()), table)
    return groups
