"""Small deterministic worlds, each a state machine that never stops."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from attrs import frozen

Outcome = tuple[Hashable, int, int]
"""The next state, the observation and the reward."""


@frozen(slots=False)
class World:
    """`move(state, action)` gives an Outcome. It begins in `start`, showing `sight`."""

    actions: int
    move: Callable[[Any, int], Outcome]
    start: Hashable = 0
    sight: int = 0

    @cached_property
    def outcomes(self) -> dict[Hashable, list[Outcome]]:
        """What each action does in each reachable state."""
        outcomes: dict[Hashable, list[Outcome]] = {}
        pending = [self.start]
        while pending:
            if (state := pending.pop()) not in outcomes:
                outcomes[state] = [self.move(state, action) for action in range(self.actions)]
                pending += [following for following, _, _ in outcomes[state]]
        return outcomes

    @property
    def observations(self) -> int:
        return 1 + max(self.sight, *(seen for row in self.outcomes.values() for _, seen, _ in row))

    @property
    def rewards(self) -> list[int]:
        return sorted({reward for row in self.outcomes.values() for _, _, reward in row})

    def best_totals(self, steps: int) -> list[dict[Hashable, int]]:
        """For each number of steps up to `steps`, the most that can be earned from each state."""
        totals = [dict.fromkeys(self.outcomes, 0)]
        for _ in range(steps):
            totals.append(
                {
                    state: max(reward + totals[-1][following] for following, _, reward in row)
                    for state, row in self.outcomes.items()
                }
            )
        return totals

    @cached_property
    def optimum(self) -> float:
        """The best average reward, over steps 420 to 840: a whole number of most short cycles."""
        totals = self.best_totals(840)
        return (totals[840][self.start] - totals[420][self.start]) / 420


def _maze(cell: int, action: int) -> Outcome:
    """Five cells, of which only the ends look different. The middle pays, and leads to an end."""
    following = min(4, max(0, cell + (-1, 1)[action]))
    paid = following == 2
    if paid:
        following = 4 if cell == 1 else 0
    return following, {0: 1, 4: 2}.get(following, 0), int(paid)


def _grid(cell: int, action: int) -> Outcome:
    """Four rows of four. The far corner pays, and leads back to the first."""
    down, across = ((-1, 0), (0, 1), (1, 0), (0, -1))[action]
    following = 4 * min(3, max(0, cell // 4 + down)) + min(3, max(0, cell % 4 + across))
    return following % 15, following % 15, int(following == 15)


def _bandit(step: int, arm: int) -> Outcome:
    """Three arms, each good for two steps in turn. There is nothing to see."""
    return (step + 1) % 6, 0, int(arm == step // 2)


def _duel(mine: int, theirs: int) -> tuple[int, int]:
    return theirs, (mine - theirs + 1) % 3 - 1


def _rps_cycle(step: int, mine: int) -> Outcome:
    """The opponent repeats rock, rock, paper, scissors, paper."""
    return (step + 1) % 5, *_duel(mine, (0, 0, 1, 2, 1)[step])


def _rps_counter(last: tuple[int, int], mine: int) -> Outcome:
    """The opponent plays what would have beaten the agent's move before last."""
    return (last[1], mine), *_duel(mine, (last[0] + 1) % 3)


def _recall(bits: int, action: int) -> Outcome:
    """A shift register shows 31 bits over and over. Repeating the third latest pays."""
    fresh = (bits >> 4 ^ bits >> 2) & 1
    return (bits << 1 | fresh) & 31, fresh, int(action == bits >> 2 & 1)


def _t_maze(state: tuple[int, int], action: int) -> Outcome:
    """A cue, 1 or 2, then a blank corridor. At the junction, 3, the cue names the good turn.

    Action 0 goes forward, and any action that meets a wall changes nothing.
    """
    cues, junction = (1, 1, 2, 1, 2, 2, 2), 4
    trial, cell = state
    reward = 0
    if cell == junction and action:
        reward = 1 if action == cues[trial] else -1
        trial, cell = (trial + 1) % len(cues), 0
    elif cell < junction and not action:
        cell += 1
    return (trial, cell), {0: cues[trial], junction: 3}.get(cell, 0), reward


WORLDS = {
    "maze": World(2, _maze, sight=1),
    "grid": World(4, _grid),
    "bandit": World(3, _bandit),
    "rps-cycle": World(3, _rps_cycle),
    "rps-counter": World(3, _rps_counter, start=(0, 0)),
    "recall": World(2, _recall, start=1, sight=1),
    "t-maze": World(3, _t_maze, start=(0, 0), sight=1),
}
