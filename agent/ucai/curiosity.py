"""What the unenumerated models might hide: a bonus for actions in contexts not yet tried."""

from collections import Counter
from collections.abc import Hashable

from agent.ucai.memory import Memory, Reach

# A short context stands for simpler rules than a long one, so it is worth more.
_WINDOWS = {
    Reach(observations=1): 2,
    Reach(actions=1): 2,
    Reach(observations=2): 2,
    Reach(actions=2): 2,
    Reach(actions=1, observations=1): 1,
    Reach(actions=2, observations=2): 0.5,
    Reach(actions=3): 0.5,
}
_PERIOD_WORTH = 0.5
_PERIODS = range(2, 11)


class Curiosity:
    def __init__(self) -> None:
        self._visits: Counter[Hashable] = Counter()
        self.tried: set[tuple[int, int]] = set()
        """Each (observation, action) so far."""

    def visit(self, memory: Memory, action: int) -> None:
        self._visits.update(_contexts(memory, action).keys())
        self.tried.add((memory.observations[0], action))

    def novelty(self, memory: Memory, action: int) -> float:
        contexts = _contexts(memory, action)
        return sum(worth for context, worth in contexts.items() if context not in self._visits)

    def rarity(self, memory: Memory, action: int) -> float:
        contexts = _contexts(memory, action)
        return sum(worth / (1 + self._visits[context]) for context, worth in contexts.items())


def _contexts(memory: Memory, action: int) -> dict[Hashable, float]:
    return {
        **{(action, reach, memory.within(reach)): worth for reach, worth in _WINDOWS.items()},
        **{(action, period, memory.step % period): _PERIOD_WORTH for period in _PERIODS},
    }
