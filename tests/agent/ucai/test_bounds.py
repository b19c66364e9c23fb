"""The bounds, on a library so small that every model can be written out."""

from fractions import Fraction
from itertools import combinations, pairwise
from math import prod

import pytest

from agent.ucai import Agent, Bounds, Life, World
from agent.ucai.bounds import certified
from agent.ucai.enumeration import default_library, feature_space
from agent.ucai.history import History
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
    """Each model as its prior weight, features, whether it is stochastic, and counts."""
    basic, models = feature_space(TINY, 2, 1).basic, []
    for size in range(len(basic) + 1):
        for chosen in combinations(basic, size):
            weight = prod(2**-feature.bits for feature in chosen) / 3
            models.append((weight * 15 / 16, chosen, False, {}))
            lasts = [each for each in chosen if each.text == "step"] or chosen
            orders = [(*(each for each in chosen if each != last), last) for last in lasts]
            models += [(weight / 16 / max(1, size), order, True, {}) for order in orders or [()]]
    return models


def conditioned(models, situation, symbol):
    """The models after one more symbol: the manual's definition, for an alphabet of two."""
    kept = []
    for weight, features, stochastic, counts in models:
        context = tuple(feature.value(situation) for feature in features)
        names = [(context, symbol), (context, "all")]
        parents = [("parent", context[:-1], each) for each in (symbol, "all")]
        hits, visits, stock, stocked = (counts.get(name, 0) for name in names + parents)
        chance = (counts.get(symbol, 0) + 1 / 2) / (counts.get("all", 0) + 1)
        added, kinds = dict.fromkeys(names, 1), {}
        if stochastic:
            backoff = (stock + chance / 2) / (stocked + 1 / 2)
            each = (hits / visits if visits else backoff), backoff, (hits + backoff) / (visits + 1)
            priors = counts.get((context, "kinds"), (1 / 2, 1 / 4, 1 / 4))
            joint = [prior * p for prior, p in zip(priors, each, strict=True)]
            chance = sum(joint)
            kinds = {(context, "kinds"): [p / chance for p in joint]}
            added |= dict.fromkeys(parents, joint[1] / chance if hits else 1)
        elif visits:
            chance = min(hits, 1)
        if not (stock if stochastic else visits):
            added |= {symbol: 1, "all": 1}
        if chance:
            counts = counts | kinds | {name: counts.get(name, 0) + n for name, n in added.items()}
            kept.append((weight * chance, features, stochastic, counts))
    return kept


def mass(models):
    return sum(model[0] for model in models)


def brute_force(history, sights, earnings, action, horizon):
    """The weighted return, if nothing is earned beyond the horizon and if everything is."""
    situation = history.situation(action)
    going_on = conditioned(sights, situation, 0)  # the other symbol ends the episode
    low = high = 0
    for reward in (0, 1):
        earners = conditioned(earnings, situation, reward)
        now = reward * mass(sights) * mass(earners)
        later = [(0, mass(going_on) * mass(earners) / (1 - DISCOUNT))]
        if horizon > 1:
            following = history.after(action, 0, reward)
            later = [brute_force(following, going_on, earners, a, horizon - 1) for a in (0, 1)]
        low += now + DISCOUNT * max(each[0] for each in later)
        high += now + DISCOUNT * max(each[1] for each in later)
    return low, high


def experienced(world, actions):
    agent = Agent(2, 1, rewards=[0, 1], library=TINY, discount=DISCOUNT)
    agent.start(0)
    state, history = world.start, History(0, (), (0,), ())
    sights = earnings = every_model()
    for action in map(int, actions):
        state, _, reward = world.move(state, action)
        agent.observe(action, 0, reward)
        if history.step >= 2:
            sights = conditioned(sights, history.situation(action), 0)
            earnings = conditioned(earnings, history.situation(action), reward)
        history = history.after(action, 0, reward)
    return agent, history, sights, earnings


@pytest.mark.parametrize(
    ("name", "actions"),
    [("parity", "01100"), ("parity", "0110001011100101"), ("change", "00110100011101")],
)
def test_bounds_contain_the_value_found_by_brute_force(name, actions):
    agent, history, sights, earnings = experienced(WORLDS[name], actions)
    total = mass(sights) * mass(earnings)
    shallow, deep = agent.bounds(1), agent.bounds(4)  # the first also looks 3 cycles ahead
    for action in (0, 1):
        low, high = (value / total for value in brute_force(history, sights, earnings, action, 3))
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
    space = feature_space(default_library(), 3, 3)
    levels = [space.level(cost, slices=20) for cost in (1, 2, 3, 4)]
    enumerated = sum((2**-level.bits).sum() for level in levels)
    assert enumerated + space.weight_beyond(4) == pytest.approx(1)
