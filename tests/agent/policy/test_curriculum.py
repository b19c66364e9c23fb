import pytest

from agent.challenge import Disguised, Question, Teacher, select, table, task
from agent.challenge.catalogue import MINI
from agent.challenge.lesson import MicroLesson
from agent.policy import PolicyAgent
from synth import parse


def test_tasks_without_a_rule_pass_by_reflex_and_memory(teach):
    results = teach(PolicyAgent(), "1-5.18")
    assert all(result.passed for result in results)
    assert sum(result.steps for result in results) < 24_000
    assert results[0].program == "reflex"
    assert results[-1].program == "recall by the question"


@pytest.mark.parametrize("seed", [27, 30])
def test_framing_needs_no_particular_symbols(teach, seed):
    results = teach(Disguised(PolicyAgent(seed), seed), "1-5.15", seed=seed)
    assert all(result.passed for result in results)
    assert not any(result.instances_failed for result in results[4:])


def test_tables_are_recognised_under_a_teacher_who_wants_a_shorter_streak(teach, monkeypatch):
    monkeypatch.setattr(MicroLesson, "STREAK", 5)
    *_, last = teach(PolicyAgent(), "1-5.3")
    assert (last.passed, last.candidates) == (True, 0)


def test_a_rule_reads_the_question_and_not_the_memory(teach):
    *_, last = teach(PolicyAgent(), "7.1,7.2")
    assert last.passed
    assert parse(last.program)("say: unheard.") == "unheard"


def test_cases_are_told_apart_by_their_words(teach):
    results = teach(PolicyAgent(), "7.2,11,12")  # 11 asks the same things often, yet is no table
    assert results[-1].passed
    assert results[-1].wasted < 16


def test_feedback_may_be_one_right_answer_of_several(teach):
    assert teach(PolicyAgent(), "7.2,10,13.2")[-1].passed


def test_an_old_task_is_not_forgotten(teach):
    first, _, again = teach(PolicyAgent(), "9.2", "14", "9.2")
    assert first.candidates > 0
    assert (again.candidates, again.wasted) == (0, 0)


def test_a_skill_is_gained_and_used_under_other_wording(teach, word_task):
    def scramble(word):
        return "".join(sorted(word, reverse=True)).upper()

    tasks = word_task("mix {}.", scramble), word_task("do {} again please.", scramble)
    first, second = teach(PolicyAgent(), *tasks)
    assert second.passed
    assert set(second.skills_used) & set(first.skills_gained)


def test_a_table_is_recalled_by_its_key_when_the_wording_changes(teach):
    def colours(text):
        @task(text)
        def definition(draw):
            pairs = zip("abcdef", ["red", "tan", "blue", "grey", "pink", "gold"], strict=True)
            return table(draw, [Question(text.format(key), f"{value}.") for key, value in pairs])

        return definition

    first, second = teach(PolicyAgent(), colours("colour {} now."), colours("please tint {} now."))
    assert first.wasted >= 6
    assert second.wasted <= 1


def test_a_code_is_recalled_character_by_character(teach):
    @task("code")
    def code(draw):
        key = str.maketrans("abc", "".join(draw.distinct("uvwxyz", 3)))
        while True:
            word = draw.text("abc", 5, 8)
            yield Question(f"encode {word}.", word.translate(key) + ".")

    _, result = teach(PolicyAgent(), "7.2", code)
    assert result.passed
    assert result.wasted < 20


def test_rewards_that_come_late_are_understood():
    result = Teacher(seed=1, mini_questions=100).teach(PolicyAgent(), *select("0", MINI))
    assert result.right_once_learned >= 0.9
