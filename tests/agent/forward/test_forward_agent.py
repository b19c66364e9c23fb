import numpy as np
import pytest

from agent.challenge import Disguised, Teacher, select
from agent.forward import ForwardAgent
from agent.forward.experience import pretrain
from agent.forward.glimpses import SHIPPED as GLIMPSES
from agent.forward.record import REWARD_OF
from agent.pretrain import record
from synth.errors import InputError


def test_it_passes_the_first_four_tasks_and_then_the_first_again():
    teacher, learner = Teacher(1, max_steps=1500), ForwardAgent(1)
    assert all(teacher.teach(learner, task).passed for task in select("1-4,1"))


def test_the_spelling_of_symbols_does_not_matter():
    assert Teacher(1, max_steps=1500).teach(Disguised(ForwardAgent(), 7), *select("1")).passed


def play(learner, text, answer):
    reward, replies = 0, ""
    for character, wanted in zip(text, answer, strict=True):
        replies += learner.step(reward, character)
        reward = 1 if replies[-1] == wanted else -1
    return replies


def test_it_explores_while_unsure_and_exploits_once_it_knows():
    replies = play(ForwardAgent(), "abcdefbdcafe" * 3, "e" * 36)
    assert len(set(replies[:12])) > 3
    assert "e" * 10 in replies[:20]


def test_it_follows_a_change_of_answer():
    assert "a" * 10 in play(ForwardAgent(), "abcdbdca" * 6, "c" * 12 + "a" * 36)


def test_an_unexpected_reward_marks_a_switch_and_the_past_is_forgotten():
    learner = ForwardAgent()
    Teacher(1, max_steps=62).teach(learner, *select("5.3"))
    learner.step(1, "0")
    switches, symbols = learner.switches, len(learner.forecast().replies)
    learner.step(1, ";")  # silence during feedback has never been rewarded
    assert learner.switches == switches + 1
    assert len(learner.forecast().replies) < symbols


def test_it_never_repeats_a_character_that_the_wire_forbids():
    assert play(ForwardAgent(), "αβγ", "αβγ") == "   "


def test_weights_for_another_use_are_refused():
    with pytest.raises(InputError, match="dialogue model"):
        ForwardAgent(network=GLIMPSES)


def test_the_recorded_outcomes_are_those_that_the_teacher_gave():
    life = record(select("1-4,5.1,5.7"), 6000)
    outcomes = np.where(life.replies == life.wanted, life.if_wanted, life.otherwise)
    assert np.array_equal(REWARD_OF[outcomes], life.rewards)
    assert set(outcomes) == {0, 1, 2, 3}


def test_pretraining_lowers_the_loss():
    losses = pretrain(record(select("4"), 2000), None, steps=15).losses
    assert losses[-1] < 0.7 * losses[0]
