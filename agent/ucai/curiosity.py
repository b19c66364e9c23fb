"""What the unenumerated models might hide: a bonus for trying what has not been tried."""

from collections import Counter
from collections.abc import Hashable

from agent.ucai.memory import Memory, Reach

# A short context stands for simpler rules than a long one, so it is worth more.
_WINDOWS = {
    Reach(observations=1): 3.0,
    Reach(actions=1): 3.0,
    Reach(observations=2): 3.0,
    Reach(actions=2): 3.0,
    Reach(actions=1, observations=1): 1.5,
    Reach(actions=2, observations=2): 0.75,
    Reach(actions=3): 0.75,
}
_PERIODS = dict.fromkeys(range(2, 11), 0.75)
# What is left after the learning period: enough to fill a blank nearby, and to break a tie.
_LATER_ON_THE_WAY, _LATER_AT_HAND = 0.05, 0.001


class Curiosity:
    """Its bonuses are in units of the span of the rewards."""

    def __init__(self, learning_period: int) -> None:
        self._left = learning_period
        self._visits: Counter[Hashable] = Counter()
        self._tried: set[tuple[int, int]] = set()

    def visit(self, memory: Memory, action: int) -> None:
        self._left -= 1
        self._visits.update(_contexts(memory, action).keys())
        self._tried.add((memory.observations[0], action))

    def on_the_way(self, observation: int, action: int, blanks: float) -> float:
        """For a choice anywhere in a plan, so that the agent travels to what it has not seen."""
        unknown = blanks + ((observation, action) not in self._tried)
        return unknown if self._left > 0 else unknown * _LATER_ON_THE_WAY

    def at_hand(self, memory: Memory, action: int, puzzled: bool) -> float:
        """For the present choice. While the agent is `puzzled`, second visits are of use too."""
        visits = [(self._visits[each], worth) for each, worth in _contexts(memory, action).items()]
        if puzzled and self._left > 0:
            return sum(worth / (1 + count) for count, worth in visits)
        novelty = sum(worth for count, worth in visits if not count)
        return novelty if self._left > 0 else novelty * _LATER_AT_HAND


def _contexts(memory: Memory, action: int) -> dict[Hashable, float]:
    return {
        **{(action, reach, memory.within(reach)): worth for reach, worth in _WINDOWS.items()},
        **{(action, period, memory.step % period): worth for period, worth in _PERIODS.items()},
    }
