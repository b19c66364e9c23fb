"""Rational bounds on each action's value under the whole prior, searched or not."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from math import floor
from operator import or_

from attrs import frozen

from agent.ucai.history import ENDED, History, Situation
from agent.ucai.mixture import Mixture
from agent.ucai.model import Model

Models = tuple[Model, ...]
Node = tuple[History, Models, Models]
"""A history, with the models of the observation and of the reward that foresaw it."""
Proved = tuple[Fraction, Fraction]
"""Weight times return: what is surely gained over the worst, and surely lost from the best."""

_ZERO = Fraction(0)
_ROUNDING = Fraction(1, 10**9)  # far above the error of weights summed in floating point


@frozen
class Bounds:
    lower: Fraction
    upper: Fraction

    def __and__(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.lower, other.lower), min(self.upper, other.upper))


def certified(bounds: Sequence[Bounds]) -> int | None:
    """The action whose lower bound beats every other upper bound, if there is one."""
    best = max(range(len(bounds)), key=lambda action: bounds[action].lower)
    others = (each.upper for action, each in enumerate(bounds) if action != best)
    return best if all(bounds[best].lower > upper for upper in others) else None


class _TooManyNodes(Exception):
    """The tree has more nodes than the effort allows."""


class Expectimax:
    """Follows deterministic models through the contexts that they know, for `effort` nodes.

    All other weight counts as the worst reward in a lower bound, and the best in an upper bound.
    `rewards` lists every possible reward, beginning with those of the symbols 0, 1, ...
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
        self._weight = cache(lambda models: sum(_power(-m.bits, -_ROUNDING) for m in models))
        self._window = cache(lambda models: reduce(or_, (model.window for model in models)))
        self._values: dict[tuple[Node, int], Proved] = {}

    def bounds(
        self, history: History, observing: Mixture, rewarding: Mixture, horizon: int
    ) -> list[Bounds]:
        """Each action's bounds, from the furthest horizon up to this one that the effort allows."""
        node = history, observing.certain(), rewarding.certain()
        proved = [(_ZERO, _ZERO) for _ in self._actions]
        with suppress(_TooManyNodes):
            for ahead in sorted({horizon >> halvings for halvings in range(horizon.bit_length())}):
                proved = [self._action_value(node, action, ahead) for action in self._actions]
        total = _power(observing.log_weight() + rewarding.log_weight(), _ROUNDING)
        least, most = self._worst * self._forever, self._best * self._forever
        return [Bounds(least + gained / total, most - lost / total) for gained, lost in proved]

    def _action_value(self, node: Node, action: int, ahead: int) -> Proved:
        history, observing, rewarding = node
        gained = lost = _ZERO
        for seen, observers in _by_symbol(observing, history.situation(action)).items():
            for paid, rewarders in _by_symbol(rewarding, history.situation(action, seen)).items():
                mass = self._weight(observers) * self._weight(rewarders)
                if seen == ENDED:  # nothing is earned from then on
                    gains, losses = (mass * self._forever * r for r in (-self._worst, self._best))
                else:
                    window = self._window(observers) | self._window(rewarders)
                    following = history.after(action, seen, paid, window)
                    gains, losses = self._value((following, observers, rewarders), ahead - 1)
                gained += mass * (self._rewards[paid] - self._worst) + self._discount * gains
                lost += mass * (self._best - self._rewards[paid]) + self._discount * losses
        return gained, lost

    def _value(self, node: Node, ahead: int) -> Proved:
        if not ahead:
            return _ZERO, _ZERO
        if (node, ahead) not in self._values:
            if len(self._values) >= self._effort:
                raise _TooManyNodes
            each = [self._action_value(node, action, ahead) for action in self._actions]
            self._values[node, ahead] = max(gain for gain, _ in each), min(loss for _, loss in each)
        return self._values[node, ahead]


def _by_symbol(models: Models, situation: Situation) -> dict[int, Models]:
    """The models that know their context in this situation, grouped by what they predict."""
    groups: dict[int, Models] = {}
    for model in models:
        if counts := model.table.get(model.context(situation)):
            [symbol] = counts.hits
            groups[symbol] = (*groups.get(symbol, ()), model)
    return groups


def _power(exponent: float, rounding: Fraction) -> Fraction:
    """2 ** exponent, moved by a relative amount. It cannot underflow."""
    return Fraction(2 ** (exponent % 1)) * (1 + rounding) * Fraction(2) ** floor(exponent)
