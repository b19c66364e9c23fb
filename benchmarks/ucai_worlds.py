"""Worlds that the agent does not ship with, in families: rules, random tables and hidden state."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import NamedTuple

from agent.ucai import World


class Now(NamedTuple):
    """The step, the action being taken, and the two latest actions and observations."""

    t: int
    a: int
    a1: int
    a2: int
    o1: int
    o2: int


Rule = Callable[[Now], int]


def ruled(actions: int, period: int, observe: Rule, pay: Rule) -> World:
    """The rules may read the step only modulo `period`."""

    def move(state, action):
        now = Now(state[0], action, *state[1:])
        seen = int(observe(now))
        return ((now.t + 1) % period, action, now.a1, seen, now.o1), seen, int(pay(now))

    return World(actions, move, start=(0, 0, 0, 0, 0))


def table(seed: str, fields: str, values) -> Rule:
    """An arbitrary function of some fields, for which there is no short program."""
    entry = cache(lambda key: Random(f"{seed}{key}").choice(values))
    return lambda now: entry(tuple(getattr(now, field) for field in fields.split()))


def tabled(seed: int, actions: int, period: int, seen: int, sees: str, pays: str) -> World:
    observe = table(f"o{seed}", sees, range(seen))
    return ruled(actions, period, observe, table(f"r{seed}", pays, (0, 0, 0, 1)))


def machine(seed: int, states: int, actions: int, seen: int) -> World:
    """A random automaton, whose state the observation shows only in part."""
    random = Random(seed)
    moves = [
        [(at + 1) % states, *random.choices(range(states), k=actions - 1)] for at in range(states)
    ]
    pays = [random.choices((0, 0, 1), k=actions) for _ in range(states)]
    return World(actions, lambda at, a: (moves[at][a], moves[at][a] % seen, pays[at][a]))


def blind(now: Now) -> int:
    return 0


def noise(values: int) -> Rule:
    return table("noise", "t", range(values))


RULES = {
    "four arms in turn": ruled(4, 4, blind, lambda n: n.a == n.t % 4),
    "arm changes every 5": ruled(3, 15, blind, lambda n: n.a == n.t // 5),
    "arm changes every 7": ruled(4, 28, blind, lambda n: n.a == n.t // 7),
    "arm changes every 10": ruled(2, 20, blind, lambda n: n.a == n.t // 10),
    "squares": ruled(3, 7, blind, lambda n: n.a == n.t**2 % 7 % 3),
    "two periods": ruled(3, 12, blind, lambda n: n.a == (n.t % 3 + n.t % 4) % 3),
    "fizz buzz": ruled(4, 15, blind, lambda n: n.a == (n.t % 3 == 0) + 2 * (n.t % 5 == 0)),
    "rare jackpot": ruled(3, 10, blind, lambda n: [1, 0, 20 * (n.t == 7)][n.a]),
    "never repeat": ruled(4, 1, blind, lambda n: n.a not in (n.a1, n.a2) and n.a1 != n.a2),
    "lock": ruled(4, 1, blind, lambda n: (n.a2, n.a1, n.a) == (2, 0, 3)),
    "lock or crumbs": ruled(
        3, 1, blind, lambda n: 9 * ((n.a2, n.a1, n.a) == (1, 2, 1)) + (n.a == 0)
    ),
    "late pay": ruled(3, 3, lambda n: n.t, lambda n: n.a2 == n.o1),
    "sum of actions": ruled(5, 1, lambda n: n.a, lambda n: n.a == (n.a1 + n.a2 + 1) % 5),
    "action and step": ruled(4, 4, blind, lambda n: n.a == (n.a1 + n.t) % 4),
    "two actions and step": ruled(3, 3, blind, lambda n: n.a == (n.a1 + n.a2 + n.t) % 3),
    "fibonacci": ruled(5, 1, lambda n: (n.o1 + n.o2 + 1) % 5, lambda n: n.a == (n.o1 + n.o2) % 5),
    "steered sum": ruled(4, 1, lambda n: (n.o1 + n.a + 1) % 4, lambda n: n.a == (n.o1 + n.o2) % 4),
    "dial": ruled(3, 1, lambda n: (n.o1 + n.a * n.a1) % 7, lambda n: n.o1 == 6 and n.a == 1),
    "ring": ruled(2, 1, lambda n: (n.o1 + 2 * n.a - 1) % 9, lambda n: n.o1 == 4 and n.o2 == 3),
    "chase": ruled(3, 5, lambda n: (n.o1 + n.a - 1) % 5, lambda n: n.o1 == n.t),
    "xor of noise": ruled(2, 210, noise(2), lambda n: n.a == n.o1 ^ n.o2),
    "sum of noise": ruled(4, 210, noise(4), lambda n: n.a == (n.o1 + n.o2) % 4),
    "larger of noise": ruled(4, 210, noise(4), lambda n: n.a == max(n.o1, n.o2)),
    "noise and step": ruled(3, 210, noise(3), lambda n: n.a == (n.o1 + n.t) % 3),
    "noise by parity": ruled(3, 210, noise(3), lambda n: n.a == (n.o1 if n.t % 2 else n.o2)),
    "noise and action": ruled(3, 210, noise(3), lambda n: n.a == (n.o2 + n.a1) % 3),
    "graded": ruled(5, 7, lambda n: n.t * 3 % 7 % 5, lambda n: 4 - abs(n.a - n.o2)),
    "all four": ruled(
        3, 1, lambda n: (n.a + n.o2 + 1) % 3, lambda n: n.a == (n.a1 + n.a2 + n.o1 + n.o2) % 3
    ),
    "win and stay": ruled(
        3, 2, lambda n: n.a1 if n.t else (n.o1 + 1) % 3, lambda n: n.a == (n.o1 + n.a2) % 3
    ),
}
HARD = {
    "period 17": ruled(3, 17, blind, lambda n: n.a == n.t * 5 % 17 % 3),
    "six arms by threes": ruled(6, 18, blind, lambda n: n.a == n.t // 3),
    "triangular": ruled(5, 5, blind, lambda n: n.a == n.t * (n.t + 1) // 2 % 5),
    "linear generator": ruled(
        3, 1, lambda n: (2 * n.o1 + n.o2 + n.a) % 5, lambda n: (2 * n.o1 + n.o2 + n.a) % 5 == 4
    ),
    "pays the sight": ruled(
        4, 1, lambda n: (n.o1 * n.a + n.a1 + 1) % 6, lambda n: (n.o1 * n.a + n.a1 + 1) % 6
    ),
    "four of five": ruled(
        5, 1, lambda n: (n.o1 + n.a2 + 2) % 5, lambda n: n.a == (n.a1 + n.a2 + n.o1 + n.o2) % 5
    ),
    "wide parity": ruled(5, 210, noise(5), lambda n: n.a == (n.o1 if n.t % 2 else n.o2)),
    "weighted noise": ruled(4, 210, noise(4), lambda n: n.a == (2 * n.o1 + 3 * n.o2) % 4),
    "same or not": ruled(
        3, 210, noise(4), lambda n: n.a == (0 if n.o1 == n.o2 else 1 + (n.o1 > n.o2))
    ),
    "gate": ruled(
        4, 6, lambda n: n.t % 2, lambda n: 3 * (n.t == 5 and n.a == 2 and n.a1 == 1) - (n.a == 3)
    ),
    "invest": ruled(
        3, 1, blind, lambda n: (n.a == 0) - (n.a == 1) + 9 * (n.a2 == n.a1 == 1 and n.a == 2)
    ),
    "drifting target": ruled(4, 12, lambda n: n.a, lambda n: n.a == (n.o2 + n.t // 3) % 4),
    "wide lock": ruled(4, 1, lambda n: n.a % 2, lambda n: (n.a2, n.a1, n.a) == (3, 3, 1)),
    "long ring": ruled(3, 1, lambda n: (n.o1 + n.a - 1) % 20, lambda n: n.o1 == 11),
    "copy or shift": ruled(
        4,
        3,
        lambda n: (n.a1 + n.t) % 4,
        lambda n: n.a == (n.o1 + 1) % 4 if n.t == 0 else n.a == n.a2,
    ),
}
TABLES = {
    f"table {pays} #{seed}": tabled(seed, *shape, sees, pays)
    for shape, sees, pays in [
        ((3, 1, 6), "a o1", "a o1"),
        ((3, 1, 3), "a o1", "a o1 o2"),
        ((3, 1, 3), "a a1", "a a1 a2"),
        ((3, 1, 3), "a a1 o1", "a a2 o1"),
        ((2, 1, 2), "a a1 o1 o2", "a a1 a2 o1 o2"),
        ((3, 11, 2), "t", "a t"),
        ((2, 4, 3), "a o1 t", "a o1 t"),
        ((3, 1, 3), "a o1 o2", "a a1 o1 o2"),
    ]
    for seed in (1, 2)
}
HIDDEN = {
    "toggle": World(2, lambda on, a: (on ^ a, 0, on and not a)),
    "running sum": World(3, lambda total, a: ((total + a) % 4, 0, int(a and total + a == 4))),
    "target moves on a hit": World(3, lambda at, a: ((at + (a == at)) % 3, 0, int(a == at))),
    "ripening": World(2, lambda age, a: (0 if a else min(age + 1, 4), 0, int(a and age == 4))),
    "long lock": World(2, lambda s, a: ((2 * s + a) % 16, 0, int(2 * s + a == 0b10110))),
    "one switch": World(3, lambda t, a: (min(t + 1, 130), 0, int(a == (2 if t == 130 else 0)))),
    **{f"machine #{seed}": machine(seed, 6, 2, 3) for seed in (1, 2, 3)},
}
FAMILIES = {"rules": RULES, "hard": HARD, "tables": TABLES, "hidden": HIDDEN}
