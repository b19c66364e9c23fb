"""Exact bounds on each action's value under the whole mixture, enumerated or not."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from operator import or_

from attrs import frozen

from agent.ucai.memory import Arguments, Memory
from agent.ucai.mixture import Mixture
from agent.ucai.plan import ENDED
from agent.ucai.table import Table

Tables = tuple[Table, ...]
Node = tuple[Memory, Tables, Tables]
Stakes = tuple[Fraction, Fraction]
"""Weight times reward: what is surely gained, and what is surely lost."""

_ZERO = Fraction(0)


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


class _TooWide(Exception):
    """The tree has more nodes than the effort allows."""


class Expectimax:
    """Follows the weight whose predictions are known, through at most `effort` nodes.

    It counts what that weight surely gains over the worst reward, and what it surely loses
    against the best. All other weight, such as that of a table at a blank row, counts for neither.
    """

    def __init__(
        self, actions: int, rewards: Sequence[Fraction], discount: Fraction, effort: int
    ) -> None:
        self._actions = range(actions)
        self._rewards = rewards
        self._worst, self._best = min([_ZERO, *rewards]), max([_ZERO, *rewards])
        self._discount = discount
        self._forever = 1 / (1 - discount)
        self._effort = effort
        self._weight = cache(lambda tables: sum(table.weight for table in tables))
        self._reach = cache(lambda tables: reduce(or_, (table.reach for table in tables)))
        self._decided: dict[tuple[Node, int], Stakes] = {}

    def bounds(
        self, memory: Memory, seeing: Mixture, earning: Mixture, horizon: int
    ) -> list[Bounds]:
        """From the furthest horizon, up to this one, that the effort allows."""
        node = memory, seeing.exact(), earning.exact()
        stakes = [(_ZERO, _ZERO) for _ in self._actions]
        with suppress(_TooWide):
            for ahead in sorted({horizon >> halvings for halvings in range(horizon.bit_length())}):
                stakes = [self._choose(node, action, ahead) for action in self._actions]
        total = seeing.total() * earning.total()
        least, most = self._worst * self._forever, self._best * self._forever
        return [Bounds(least + gained / total, most - lost / total) for gained, lost in stakes]

    def _choose(self, node: Node, action: int, ahead: int) -> Stakes:
        memory, sights, earnings = node
        arguments = memory.arguments(action)
        gained = lost = _ZERO
        payments = _split(earnings, arguments)
        for sight, seers in _split(sights, arguments).items():
            for code, earners in payments.items():
                mass = self._weight(seers) * self._weight(earners)
                if sight == ENDED:  # nothing is earned from then on
                    gains, losses = (
                        mass * self._forever * gap for gap in (-self._worst, self._best)
                    )
                else:
                    reach = self._reach(seers) | self._reach(earners)
                    following = memory.after(action, sight, code).within(reach)
                    gains, losses = self._decide((following, seers, earners), ahead - 1)
                gained += mass * (self._rewards[code] - self._worst) + self._discount * gains
                lost += mass * (self._best - self._rewards[code]) + self._discount * losses
        return gained, lost

    def _decide(self, node: Node, ahead: int) -> Stakes:
        if not ahead:
            return _ZERO, _ZERO
        if (node, ahead) not in self._decided:
            if len(self._decided) >= self._effort:
                raise _TooWide
            gains, losses = zip(*(self._choose(node, a, ahead) for a in self._actions), strict=True)
            self._decided[node, ahead] = max(gains), min(losses)
        return self._decided[node, ahead]


def _split(tables: Tables, arguments: Arguments) -> dict[int, Tables]:
    """The tables that predict each symbol."""
    groups: dict[int, Tables] = {}
    for table in tables:
        for symbol in table.rows.get(table.row(arguments), ()):
            groups[symbol] = (*groups.get(symbol, ()), table)
    return groups
