"""The shipped worlds. The last four follow Veness et al. 2011, A Monte-Carlo AIXI Approximation."""

from collections import defaultdict
from itertools import permutations

from agent.ucai.world import Outcome, World

Chances = dict[Outcome, float]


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
    """The observation and the reward of a round. Rock is 0, paper 1 and scissors 2."""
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


def _tiger(door: int | None, action: int) -> Chances:
    """Action 0 listens, and hears the tiger's door, 1 or 2, rightly 85% of the time.

    Actions 1 and 2 open a door, and the game starts again. None is a door that is not yet drawn.
    """
    chances: Chances = {}
    for tiger, prior in ({door: 1.0} if door else {1: 0.5, 2: 0.5}).items():
        if action:
            chances[None, 0, -100 if action == tiger else 10] = prior
        else:
            chances |= {(tiger, tiger, -1): 0.85 * prior, (tiger, 3 - tiger, -1): 0.15 * prior}
    return chances


_CHEESE = (2, 2)
_FLOOR = [(row, column) for row in range(3) for column in range(5) if not row or column % 2 == 0]
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # left, down, right, up


def _walls(cell: tuple[int, int]) -> int:
    """A bit for each of the four directions that is blocked."""
    beside = [(cell[0] + down, cell[1] + across) for down, across in _STEPS]
    return sum(1 << bit for bit, each in enumerate(beside) if each not in _FLOOR)


def _cheese_maze(cell: tuple[int, int], action: int) -> Outcome | Chances:
    """A corridor with three dead ends, and cheese in the middle one. The mouse sees only walls."""
    following = cell[0] + _STEPS[action][0], cell[1] + _STEPS[action][1]
    if following == _CHEESE:
        return {
            (each, _walls(each), 10): 1 / (len(_FLOOR) - 1) for each in _FLOOR if each != _CHEESE
        }
    return (following, _walls(following), -1) if following in _FLOOR else (cell, _walls(cell), -10)


def _biased_rps(won_with_rock: bool, mine: int) -> Chances:
    """The opponent plays rock again after winning with it, and otherwise at random."""
    moves = [0] if won_with_rock else [0, 1, 2]
    return {((theirs, mine) == (0, 2), *_duel(mine, theirs)): 1 / len(moves) for theirs in moves}


# A Nash strategy of the first player: the chance of betting, and of calling, with each card.
_BETS, _CALLS = (0.7 / 3, 0, 0.7), (0, 1.7 / 3, 1)


def _deals() -> dict[tuple[int, int], float]:
    """The probability of each observation together with each card of the opponent."""
    return {
        (2 * mine + bet, theirs): (_BETS[theirs] if bet else 1 - _BETS[theirs]) / 6
        for mine, theirs in permutations(range(3), 2)
        for bet in (0, 1)
    }


def _kuhn_poker(observation: int, bet: int) -> Chances:
    """The agent sees twice its card (jack 0, queen 1, king 2), plus 1 if the opponent has bet.

    It passes (0) or bets (1). The reward is its net gain of chips, and then the next hand is dealt.
    """
    mine, has_bet = divmod(observation, 2)
    hidden = {theirs: p for (seen, theirs), p in _deals().items() if seen == observation}
    chances: Chances = defaultdict(float)
    for theirs, weight in hidden.items():
        showdown, calls = 1 if mine > theirs else -1, 1 if has_bet else _CALLS[theirs]
        gains = {2 * showdown: calls, 1: 1 - calls} if bet else {-1 if has_bet else showdown: 1}
        for gain, chance in gains.items():
            for (seen, _), dealt in _deals().items():
                chances[seen, seen, gain] += weight / sum(hidden.values()) * chance * dealt
    return chances


WORLDS = {
    "maze": World(2, _maze, first_observation=1),
    "grid": World(4, _grid),
    "bandit": World(3, _bandit),
    "rps-cycle": World(3, _rps_cycle),
    "rps-counter": World(3, _rps_counter, start=(0, 0)),
    "recall": World(2, _recall, start=1, first_observation=1),
    "t-maze": World(3, _t_maze, start=(0, 0), first_observation=1),
    "tiger": World(3, _tiger, start=None),
    "cheese-maze": World(4, _cheese_maze, start=(0, 0), first_observation=_walls((0, 0))),
    "biased-rps": World(3, _biased_rps, start=False),
    "kuhn-poker": World(2, _kuhn_poker),
}
