"""The bounds, on a library so small that every model can be written out."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise
from math import prod

import pytest

from agent.ucai import Agent, Bounds, Life, World
from agent.ucai.bounds import certified
from agent.ucai.catalogue import catalogue_of, default_library
from agent.ucai.memory import Memory
from synth.errors import InputError
from synth.library import Library
from synth.library.file import read_library

TINY = Library(read_library("0 (`mod` 2)", "tiny"))
DISCOUNT = Fraction(1, 2)
WORLDS = {
    "parity": World(2, lambda step, action: (1 - step, 0, int(action == step))),
    "change": World(2, lambda last, action: (action, 0, int(action != last))),
}


def every_model():
    """Each set of keys, plain and noisy, with its prior, an empty table and an empty urn."""
    keys = catalogue_of(TINY, 2, 1).roots
    return [
        (prod(float(key.weight) for key in chosen) / 3 * share, chosen, noisy, Counter())
        for size in range(len(keys) + 1)
        for chosen in combinations(keys, size)
        for noisy, share in [(False, 4095 / 4096), (True, 1 / 4096)]
    ]


def conditioned(models, arguments, symbol):
    """The definition in the manual, for an alphabet of two."""
    kept = []
    for weight, keys, noisy, counts in models:
        row = tuple(key.value(arguments) for key in keys)
        hits, visits = counts.get((row, symbol), 0), counts.get((row, "any"), 0)
        drawn = (counts.get(symbol, 0) + 1 / 2) / (counts.get("urn", 0) + 1)
        chance = (hits + drawn / 2) / (visits + 1 / 2) if noisy or not visits else min(hits, 1)
        if chance:
            changed = [(row, symbol), (row, "any"), *([] if hits else [symbol, "urn"])]
            counts = {**counts, **{name: counts.get(name, 0) + 1 for name in changed}}
            kept.append((weight * chance, keys, noisy, counts))
    return kept


def mass(models):
    return sum(model[0] for model in models)


def brute_force(memory, sights, earnings, action, horizon):
    """The weighted return, if nothing is earned beyond the horizon and if everything is."""
    arguments = memory.arguments(action)
    going_on = conditioned(sights, arguments, 0)  # the other symbol ends the episode
    low = high = 0
    for reward in (0, 1):
        earners = conditioned(earnings, arguments, reward)
        now = reward * mass(sights) * mass(earners)
        later = [(0, mass(going_on) * mass(earners) / (1 - DISCOUNT))]
        if horizon > 1:
            following = memory.after(action, 0, reward)
            later = [brute_force(following, going_on, earners, a, horizon - 1) for a in (0, 1)]
        low += now + DISCOUNT * max(each[0] for each in later)
        high += now + DISCOUNT * max(each[1] for each in later)
    return low, high


def experienced(world, actions):
    agent = Agent(2, 1, rewards=[0, 1], library=TINY, discount=DISCOUNT)
    agent.start(0)
    state, memory = world.start, Memory(0, (), (0,), ())
    sights = earnings = every_model()
    for action in map(int, actions):
        state, _, reward = world.move(state, action)
        agent.observe(action, 0, reward)
        if memory.step >= 2:
            sights = conditioned(sights, memory.arguments(action), 0)
            earnings = conditioned(earnings, memory.arguments(action), reward)
        memory = memory.after(action, 0, reward)
    return agent, memory, sights, earnings


@pytest.mark.parametrize(
    ("name", "actions"),
    [("parity", "01100"), ("parity", "0110001011100101"), ("change", "00110100011101")],
)
def test_bounds_contain_the_value_found_by_brute_force(name, actions):
    agent, memory, sights, earnings = experienced(WORLDS[name], actions)
    total = mass(sights) * mass(earnings)
    shallow, deep = agent.bounds(1), agent.bounds(4)  # the first also looks 3 cycles ahead
    for action in (0, 1):
        low, high = (value / total for value in brute_force(memory, sights, earnings, action, 3))
        assert shallow[action].lower <= low <= high <= shallow[action].upper
        assert deep[action].lower <= high
        assert low <= deep[action].upper
        assert isinstance(deep[action].lower, Fraction)
        if len(actions) > 10:
            assert deep[action].upper - deep[action].lower < 1  # of a possible 2


def test_bounds_narrow_as_the_search_deepens():
    # A fresh agent for each depth, since one agent never gives up bounds that it has proved.
    runs = [experienced(WORLDS["parity"], "0110001011100101")[0].bounds(d) for d in (1, 2, 3)]
    for wider, narrower in pairwise(runs):
        for old, new in zip(wider, narrower, strict=True):
            assert old.lower < new.lower <= new.upper <= old.upper


def test_bounds_narrow_as_an_endless_library_is_enumerated():
    life = Life(World(2, lambda _, action: (0, 0, action)), discount=DISCOUNT)
    for _ in range(12):
        next(life)
    widths = [each.upper - each.lower for each in (life.agent.bounds(d)[1] for d in (1, 3, 5))]
    assert widths[0] > widths[1] > widths[2] > 0


@pytest.mark.parametrize("name", WORLDS)
def test_a_certified_choice_is_right_and_never_changes_with_more_search(name):
    life = Life(WORLDS[name], library=TINY, discount=DISCOUNT)
    proofs = 0
    for _ in range(18):
        choice = life.agent.choose()
        if choice.certified:
            proofs += 1
            assert certified(life.agent.bounds(5)) == choice.action
        assert next(life).reward == 1 or not choice.certified
    assert proofs >= 3


def test_equal_values_are_never_certified():
    assert certified([Bounds(Fraction(1), Fraction(1))] * 2) is None
    life = Life(World(2, lambda _, action: (0, 0, 1)), library=TINY, discount=DISCOUNT)
    assert not any(next(life).certified for _ in range(12))


def test_nothing_is_proved_about_rewards_that_were_not_declared():
    life = Life(WORLDS["parity"], library=TINY, discount=DISCOUNT, rewards=None)
    assert not any(next(life).certified for _ in range(22))
    with pytest.raises(InputError, match="pass rewards="):
        life.agent.bounds()


def test_the_prior_sums_to_at_most_one():
    assert mass(every_model()) < 1
    catalogue = catalogue_of(default_library(), 3, 3)
    shelves = [catalogue.shelf(cost, steps=20) for cost in (1, 2, 3, 4)]
    assert sum(len(shelf) * shelf.weight for shelf in shelves) + catalogue.weight_beyond(4) == 1
