"""Count-based exploration: a bonus for what models outside the plan might have to show."""

from collections import Counter
from collections.abc import Hashable

from agent.ucai.forecast import Forecast
from agent.ucai.history import History, Window

# The bonus for a new context of each window. Short ones stand for likelier rules.
_WINDOWS = {
    Window(observations=1): 3.0,
    Window(actions=1): 3.0,
    Window(observations=2): 3.0,
    Window(actions=2): 3.0,
    Window(actions=1, observations=1): 1.5,
    Window(actions=2, observations=2): 0.75,
}
_SEQUENCE = 0.75  # for a longer sequence of actions, if all such fit in the learning period
_PERIODS = dict.fromkeys(range(2, 11), 0.75)
# What is left after the learning period: enough to try a new context nearby, and to break a tie.
_LATER_IN_PLAN, _LATER_NOW = 0.05, 0.001
# Posterior standard deviations added to an expected reward, in the learning period and after it.
_OPTIMISM, _LATER_OPTIMISM = 3.0, 1.0
_REPEAT = 0.1  # what a second visit is worth beside a first, where outcomes vary
# The best reward is rare if it has come once in so many cycles. If no model explains it, what led
# to it earns a bonus, until it has failed so many times.
_RARE, _RETRIES, _RETRY_BONUS = 24, 8, 0.5
_RETRIED = Window(actions=1, observations=1)


class Exploration:
    """Its bonuses are in units of the range of the rewards, and fall after `learning_period`."""

    def __init__(self, actions: int, learning_period: int) -> None:
        self._actions = actions
        longer = [n for n in range(3, 8) if actions ** (n + 1) <= learning_period]
        self._windows = _WINDOWS | {Window(actions=n): _SEQUENCE for n in longer}
        self._left = learning_period
        self._visits: Counter[Hashable] = Counter()
        self._tried: set[tuple[int, int]] = set()
        self._rewards: Counter[float] = Counter()
        self._best: tuple[History, int] | None = None  # what last led to the best reward
        self._failures = 0
        self._retry: tuple[History, int] | None = None

    @property
    def learning(self) -> bool:
        """Whether the learning period is still on."""
        return self._left > 0

    @property
    def version(self) -> Hashable:
        """It changes whenever `in_plan` does."""
        return self.learning, len(self._tried), self._retry

    @property
    def window(self) -> Window:
        """How much of the history `in_plan` reads."""
        return _RETRIED if self._retry else Window(observations=1)

    def visit(self, history: History, action: int, reward: float, is_chance: bool) -> None:
        """Record a cycle. `is_chance` says whether the models put rewards down to chance."""
        self._left -= 1
        self._visits.update((action, context) for context in self._contexts(history))
        self._tried.add((history.observations[0], action))
        self._rewards[reward] += 1
        choice, best = (history.within(_RETRIED), action), max(self._rewards)
        if reward == best:
            self._best, self._failures = choice, 0
        elif choice == self._best:
            self._failures += 1
        is_rare = self._rewards[best] * _RARE <= self._rewards.total()
        is_open = is_rare and is_chance and self._failures < _RETRIES
        self._retry = self._best if is_open else None

    def optimistic(self, reward: Forecast) -> float:
        """An upper confidence bound on the expected reward."""
        return reward.mean + reward.error * (_OPTIMISM if self.learning else _LATER_OPTIMISM)

    def unknown(self, forecast: Forecast) -> float:
        """How much of a forecast is worth testing. Later on, only a new context is."""
        return forecast.uncertainty if self.learning else forecast.novelty

    def in_plan(self, history: History, action: int, unknown: float) -> float:
        """The bonus for an action after this history, given how much of it is `unknown`."""
        bonus = unknown + ((history.observations[0], action) not in self._tried)
        bonus *= 1 if self.learning else _LATER_IN_PLAN
        if self._retry and self._retry == (history.within(_RETRIED), action):
            bonus += _RETRY_BONUS
        return bonus

    def now(self, history: History, repeats: bool) -> list[float]:
        """A further bonus for each action in the present cycle. `repeats` values later visits."""
        contexts = self._contexts(history).items()
        again = _REPEAT if repeats and self.learning else 0

        def bonus(action: int) -> float:
            visits = ((self._visits[action, context], worth) for context, worth in contexts)
            return sum(worth * again / count if count else worth for count, worth in visits)

        return [bonus(a) * (1 if self.learning else _LATER_NOW) for a in range(self._actions)]

    def _contexts(self, history: History) -> dict[Hashable, float]:
        return {
            **{(window, history.within(window)): worth for window, worth in self._windows.items()},
            **{(period, history.step % period): worth for period, worth in _PERIODS.items()},
        }
