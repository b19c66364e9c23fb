from itertools import islice
from statistics import fmean

import pytest

from agent.ucai import WORLDS, Agent, Life, World, play
from benchmarks.ucai_worlds import HARD, HIDDEN
from synth.errors import InputError


def lived(world, cycles, **options):
    life = Life(world, **options)
    return [cycle.reward for cycle in islice(life, cycles)], life.agent


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("bandit", "step `div` 2"),
        ("recall", "observations !! 2"),
    ],
)
def test_it_finds_the_rule_and_earns_the_optimum(name, rule):
    rewards, agent = lived(name, 70, learning_period=36)
    assert fmean(rewards[-20:]) == WORLDS[name].optimum
    assert rule in agent.beliefs().reward[0][1]


def test_it_takes_a_period_from_the_history_that_the_library_does_not_list():
    world = World(2, lambda step, action: ((step + 1) % 34, 0, int(action == step // 17)))
    rewards, agent = lived(world, 90, learning_period=40)
    assert sum(rewards[-30:]) == 30
    assert "step `div` 17 `mod` 2" in agent.beliefs().reward[0][1]


def test_it_finds_the_better_of_two_noisy_arms():
    world = World(2, lambda _, arm: {(0, 0, 1): (0.2, 0.8)[arm], (0, 0, 0): (0.8, 0.2)[arm]})
    life = Life(world, learning_period=40)
    assert [cycle.action for cycle in islice(life, 80)][-30:].count(1) >= 28
    assert any(text.startswith("by chance, action ->") for _, text in life.agent.beliefs().reward)


def test_it_loses_on_purpose_to_exploit_a_biased_opponent():
    cycles = list(islice(Life("biased-rps", 103), 250))[-40:]  # no bias shows by cycle 96
    best = [1 if (each.action, each.observation) == (2, 0) else 2 for each in cycles[:-1]]
    assert fmean(each.action == action for each, action in zip(cycles[1:], best, strict=True)) > 0.9


def test_it_keeps_walking_a_corridor_in_which_every_cell_looks_the_same():
    assert sum(play("t-maze", 250, seed=102)[-50:]) >= 9


def test_it_repeats_what_led_to_a_rare_reward_until_it_finds_the_rule():
    assert sum(play(HARD["gate"], 200, seed=1)[-48:]) == 48 * HARD["gate"].optimum


def test_it_tries_every_short_sequence_of_actions():
    assert sum(play(HIDDEN["long lock"], 130, seed=10)[-30:]) == 10


def test_it_plans_past_a_small_reward_to_a_large_one():
    def move(waited, action):
        return (0, 0, 1) if action else ((waited + 1) % 3, (waited + 1) % 3, 9 * (waited == 2))

    assert sum(play(World(2, move), 45, learning_period=20)[-12:]) == 36


def test_it_follows_a_world_that_changes_once():
    world = World(2, lambda t, action: (min(t + 1, 37), 0, int(action == (t == 37))))
    rewards, agent = lived(world, 60, learning_period=10)
    assert sum(rewards[30:]) == 29
    assert "step < 37" in agent.beliefs().reward[0][1]


def test_a_model_that_stood_becomes_a_skill():
    world = World(3, lambda step, action: ((step + 1) % 3, 0, int(action == step)))
    _, agent = lived(world, 35, learning_period=15)
    assert any("mod" in skill.name.lower() for skill in agent.skills().skills)


def test_the_seed_decides_a_life():
    first, again, other = (play("rps-counter", 10, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_it_plays_gymnasium_through_episodes_and_offsets():
    gymnasium = pytest.importorskip("gymnasium")

    class Corridor(gymnasium.Env):
        action_space = gymnasium.spaces.Discrete(3, start=-1)
        observation_space = gymnasium.spaces.MultiDiscrete([4, 2], start=[5, 0])

        def reset(self, seed=None):
            self.cell = 5
            return (self.cell, 1), {}

        def step(self, action):
            self.cell = max(5, self.cell + action)
            return (self.cell, 1), -0.5 + 3 * (self.cell == 8), self.cell == 8, False, {}

    assert sum(play(Corridor(), 50, learning_period=25)[-12:]) == 4 * (2.5 - 0.5 - 0.5)
    with pytest.raises(InputError, match="observations must be Discrete"):
        play("CartPole-v1")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda agent: agent.observe(2, 0, 0), "an action must be"),
        (lambda agent: agent.observe(0, 1, 0), "an observation must be"),
        (lambda agent: agent.observe(0, 0, 5), "among any declared"),
        (lambda agent: (agent.observe(0, None, 0), agent.choose()), "call start"),
        (lambda agent: play("mace"), "did you mean 'maze'"),
        (lambda agent: play("maze", discount=1), "between 0 and 1"),
    ],
)
def test_misuse_is_explained(misuse, message):
    agent = Agent(2, 1, rewards=[0, 1])
    agent.start(0)
    with pytest.raises(InputError, match=message):
        misuse(agent)
