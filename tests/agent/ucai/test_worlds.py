import pytest

from agent.ucai import WORLDS, World, play
from synth.errors import InputError


@pytest.mark.parametrize(
    ("name", "optimum", "chance"),
    [
        ("maze", 1 / 2, 1 / 6),
        ("bandit", 1, 1 / 3),
        ("rps-cycle", 1, 0),
        ("rps-counter", 1, 0),
        ("recall", 1, 1 / 2),
        ("t-maze", 1 / 5, 0),
        ("biased-rps", 1 / 4, 0),  # lose to rock a third of the time, then beat it
        ("kuhn-poker", 1 / 18, -2 / 15),  # the value of the game, against a Nash strategy
    ],
)
def test_best_play_and_random_play(name, optimum, chance):
    solution = WORLDS[name].solution
    assert (solution.optimum, solution.chance) == pytest.approx((optimum, chance))


def test_the_tiger_is_best_met_by_listening_for_a_lead_of_two():
    both_right, both_wrong = 0.85**2, 0.15**2
    listens = 2 / (both_right + both_wrong)
    prize = (10 * both_right - 100 * both_wrong) / (both_right + both_wrong)
    assert WORLDS["tiger"].optimum == pytest.approx((prize - listens) / (listens + 1))


def test_the_cheese_maze_has_ten_cells_that_show_six_observations():
    outcomes = WORLDS["cheese-maze"].outcomes
    seen = {cell: seen for row in outcomes.values() for each in row for cell, seen, _ in each}
    assert [seen[cell] for cell in sorted(seen)] == [9, 10, 8, 10, 12, 5, 5, 5, 7, 7]
    assert WORLDS["cheese-maze"].rewards == [-10, -1, 10]


def test_the_optimum_does_not_see_hidden_state():
    guess = World(2, lambda coin, action: {(new, 0, action == coin): 0.5 for new in (0, 1)})
    assert guess.optimum == pytest.approx(1 / 2)
    assert guess.solution.regret[0].tolist() == pytest.approx([0, 1])  # the first coin is known


def test_outcomes_are_drawn_with_their_probabilities_and_by_the_seed():
    coin = World(1, lambda *_: {(0, 0, 1): 0.9, (0, 0, 0): 0.1})
    assert 45 <= sum(play(coin, 60, seed=1)) < 60
    assert play(coin, 30, seed=1) == play(coin, 30, seed=1) != play(coin, 30, seed=2)


def test_a_faulty_world_is_refused(monkeypatch):
    with pytest.raises(InputError, match="sum to 1"):
        play(World(1, lambda *_: {(0, 0, 1): 0.5}))
    monkeypatch.setattr("agent.ucai.world.MAX_STATES", 100)
    with pytest.raises(InputError, match="at most 100 states"):
        play(World(1, lambda step, _: (step + 1, 0, 0)))
