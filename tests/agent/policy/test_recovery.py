"""The teacher changes its ways without warning."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.challenge import Question, task
from agent.policy import PolicyAgent

CHANGES = {
    "terminator": ("flip {}.", "!", {}),
    "terminator never heard": ("flip {}.", "\n", {}),
    "question mark": ("flip {}?", ".", {}),
    "question ending in a space": ("flip {} = ", ".", {}),
    "question of two sentences": ("i have {}. flip it.", ".", {}),
    "separator": ("flip {}.", ".", {"right": "yes|", "wrong": "no, {}|"}),
    "no separator": ("flip {}.", ".", {"right": "ok.", "wrong": "no. it is {}"}),
    "old separator inside": ("flip {}?", ".", {"right": "ok; on|", "wrong": "no; {}|"}),
    "answer first": ("flip {}.", ".", {"right": "fine;", "wrong": "{} was the answer;"}),
    "no praise": ("flip {}.", ".", {"right": "", "wrong": "{};"}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_new_framing_is_found(teach, word_task, change):
    text, terminator, feedback = CHANGES[change]
    flip = word_task(text, lambda word: word[::-1], terminator, **feedback)
    *_, result = teach(PolicyAgent(), "7.1", flip)
    assert result.passed
    assert result.wasted < 25


@pytest.mark.parametrize("order", [("4", "7.1"), ("5.1", "7.1"), ("7.1", "2")])
def test_single_characters_and_sentences_may_alternate(teach, order):
    _, result = teach(PolicyAgent(), *order)
    assert result.passed
    assert result.steps < 1200


def test_rewards_alone_teach_a_simple_rule(teach, word_task):
    echo = word_task("repeat after me {}.", str, right="", wrong="")
    assert teach(PolicyAgent(), echo)[0].passed


def test_a_task_may_be_broken_off(teach, word_task):
    agent = PolicyAgent()
    teach(agent, "7.2", max_steps=510)
    shout = word_task("shout {}!", str.upper, "!", right="yes|", wrong="no, {}|")
    assert teach(agent, shout)[0].passed


@given(st.lists(st.tuples(st.sampled_from([0, 0, 0, 1, -1]), st.text(min_size=1, max_size=14))))
def test_any_stream_gets_one_latin_character_a_step(bursts):
    agent = PolicyAgent()
    for reward, text in bursts:
        for character in text.replace("0", " " * 13):
            reply = agent.step(reward, character)
            assert len(reply) == 1
            assert reply <= "\xff"
            reward = 0


def test_a_picker_is_synthesised_where_the_correction_does_not_quote_the_answer(teach):
    def shouted(text, function):
        @task(text)
        def definition(draw):
            while True:
                answer = function(word := draw.word())
                yield Question(text.format(word), f"{answer}.", wrong=f"no, {answer.upper()};")

        return definition

    tasks = shouted("say {}.", str), shouted("mix {}.", lambda word: "".join(sorted(word))[1:])
    first, second = teach(PolicyAgent(), *tasks)
    assert (first.passed, second.passed) == (True, True)
