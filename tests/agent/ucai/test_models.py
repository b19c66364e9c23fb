import subprocess
import sys
from math import inf, log2
from random import Random

import numpy as np
import pytest

from agent.ucai.constants import periods
from agent.ucai.enumeration import default_library, feature_space, partitions
from agent.ucai.experience import Experience
from agent.ucai.exploration import Exploration
from agent.ucai.family import Family
from agent.ucai.forecast import Forecaster
from agent.ucai.history import History
from agent.ucai.likelihood import FAILURE
from agent.ucai.model import DeterministicModel, StochasticModel
from agent.ucai.planner import Plan
from primitives.values import FAIL


@pytest.fixture(scope="module")
def space():
    return feature_space(default_library(), 3, 3)


@pytest.fixture(scope="module")
def past():
    """Two episodes at random, and after each cycle whether the action repeated the observation."""
    random, experience, choices, symbols = Random(1), Experience(), [], []
    for length in (14, 16):
        history = History(0, (), (0,), ())
        for _ in range(length):
            action, observation = random.randrange(3), random.randrange(3)
            experience.add(history, action, observation)
            choices.append((history, action, observation))
            symbols.append(int(action == history.observations[0]))
            history = history.after(action, observation, symbols[-1])
    return experience, choices, symbols


def named(space, text):
    levels = (space.level(cost, slices=20) for cost in (1, 2, 3, 4))
    return next(feature for level in levels for feature in level if feature.text == text)


def fitted(kind, features, experience, symbols):
    model = kind(tuple(features), 2)
    model.update(experience, symbols)
    return model


def test_the_experience_gives_back_each_situation(past):
    experience, choices, _ = past
    assert [*map(experience.situation, range(30))] == [h.situation(a, o) for h, a, o in choices]


@pytest.mark.parametrize("source", ["enumerated", "periods"])
def test_codes_and_the_evaluator_partition_the_history_alike(space, past, source):
    experience = past[0]
    features = space.level(5, slices=20) if source == "enumerated" else periods(2, 3)
    places = np.arange(0, len(features.bits), 1 + len(features.bits) // 100)
    experience.codes(features, places[::2], 10)  # so that some are further behind than others
    codes, _ = experience.codes(features, places, 30)
    for place in places.tolist():
        row = codes[place, :30].tolist()
        values = [features[place].value(experience.situation(cycle)) for cycle in range(30)]
        assert [*map(row.index, row)] == [*map(values.index, values)]
        assert [code == FAILURE for code in row] == [value is FAIL for value in values]


def test_a_feature_reads_nothing_beyond_its_window(space, past):
    for feature in space.level(4, slices=20):
        for history, action, _ in past[1][::7]:
            near = history.within(feature.window)
            assert feature.value(near.situation(action)) == feature.value(history.situation(action))


@pytest.mark.parametrize("kind", [DeterministicModel, StochasticModel])
def test_the_compiled_loop_and_the_models_agree_on_every_weight(space, past, kind):
    experience, _, symbols = past
    level, base = space.level(3, slices=20), (named(space, "a1"),)
    family = Family(base, level, kind.stochastic)
    family.score(experience, np.array(symbols) ^ symbols[0], 2, limit=500)
    bits = [fitted(kind, (*base, feature), experience, symbols).bits for feature in level]
    assert family.log_weight() == pytest.approx(log2(sum(2**-each for each in bits)))
    assert family._bounds().tolist() == pytest.approx(bits)
    assert (inf in bits) != kind.stochastic
    assert level[family.best(500)[0][1]].text == "action == o1"


def test_a_stochastic_models_probabilities_sum_to_one(space, past):
    experience, _, symbols = past
    model = fitted(StochasticModel, [named(space, "a1"), named(space, "o2")], experience, symbols)
    for context in [*model.table, (0, 9), (9, 9)]:
        assert sum(model.predict(context).values()) == pytest.approx(1)


def test_a_stochastic_model_learns_each_contexts_own_frequencies(space):
    random, experience, symbols = Random(0), Experience(), []
    for action in [0, 1, 2] * 200:
        experience.add(History(0, (), (0,), ()), action, 0)
        symbols.append(int(random.random() < (0, 0.3, 0.8)[action]))
    model = fitted(StochasticModel, [named(space, "action")], experience, symbols)
    assert model.predict((0,))[1] < 0.001
    assert [model.predict((a,))[1] for a in (1, 2)] == pytest.approx([0.3, 0.8], abs=0.06)


def test_features_that_differ_only_in_the_names_of_values_partition_alike():
    codes = np.array([[1, 2, 1], [7, 0, 7], [1, 1, 2], [1, FAILURE, 1]], np.uint32)
    digests, classes = partitions(codes).T.tolist()
    assert [*map(digests.index, digests)] == [0, 0, 2, 3]
    assert classes == [2] * 4


def test_a_compiled_loop_refuses_an_array_that_it_would_misread():
    with pytest.raises(ValueError, match="contiguous"):
        partitions(np.zeros((2, 4), np.uint32)[:, ::2])


def test_a_life_runs_on_the_engines_cache_without_importing_numba():
    script = "import sys, agent.ucai as u; u.play('maze', 6); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize(("text", "length"), [("nub actions", 24), ("sum actions", 300)])
def test_a_plan_drops_only_the_history_that_no_feature_reads(space, past, text, length):
    experience, _, symbols = past
    posterior = ((1, fitted(StochasticModel, [named(space, text)], experience, symbols)),)
    history = History(300, (1, 2) * 150, (0,), ())
    plan = Plan(history, posterior, posterior, 3, [0, 1], 0.5, Exploration(3, 0))
    assert len(plan._shortened(history).actions) == length


def test_models_that_disagree_make_the_expected_reward_uncertain():
    experience = Experience()
    experience.add(History(0, (), (0,), ()), 0, 0)
    barren, paying = (fitted(DeterministicModel, (), experience, [symbol]) for symbol in (0, 1))
    for other, expected in (barren, (0, 0)), (paying, (0.5, 0.5)):
        forecast = Forecaster(((1, barren), (1, other)), [0, 1])(experience.situation(0))
        assert (forecast.mean, forecast.error) == expected


def test_a_tree_pays_little_for_a_feature_that_does_not_matter(space, past):
    experience, _, symbols = past
    rule, idle = named(space, "action == o1"), named(space, "a1 + a2")
    small, large = (fitted(StochasticModel, f, experience, symbols) for f in ([rule], [rule, idle]))
    assert large.bits - small.bits <= idle.bits + 1 + len(small.table)  # 1 for the order


def test_a_model_that_has_one_recurring_context_among_many_only_memorises(space):
    experience = Experience()
    for step in range(60):
        experience.add(History(step, (), (0,), ()), step % 2, 0)
    timed, plain = (
        fitted(DeterministicModel, [named(space, text)], experience, [0] * 60)
        for text in ("action * step", "action")
    )
    assert timed.memorises
    assert not plain.memorises
