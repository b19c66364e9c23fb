from itertools import repeat

import pytest
from attrs import evolve

from agent.challenge import Disguised, Instance, Question, Teacher, select, task
from agent.challenge.catalogue import MICRO, MINI, load
from agent.challenge.disguise import SYMBOLS
from agent.challenge.lesson import MicroLesson, MiniLesson
from agent.learner import Insight
from synth.errors import InputError

NEW = load("agent.challenge.tasks.novel") + load("agent.challenge.tasks.held_out")


class Parrot:
    def __init__(self):
        self.heard = []

    def step(self, reward, character):
        self.heard.append((reward, character))
        return character

    def insight(self):
        return Insight(
            "id", tuple(f"s{n}" for n in range(len(self.heard) // 50)), (), len(self.heard)
        )


class Oracle:
    """Is told each question as it is drawn."""

    def __init__(self, task):
        self.script, self.feedback = "", ""
        self.task = evolve(task, instances=lambda draw: map(self.overhear, task.instances(draw)))

    def overhear(self, instance):
        self.feedback = ""
        return evolve(instance, questions=map(self.prepare, instance.questions))

    def prepare(self, question):
        self.script = " " * (len(self.feedback) + len(question.text) - 1) + question.answer
        self.feedback = question.feedback(True)
        return question

    def step(self, reward, character):
        reply, self.script = self.script[:1] or " ", self.script[1:]
        return reply

    def insight(self):
        return Insight()


def test_an_oracle_passes_every_task_in_fifty_answers_and_about_the_official_steps():
    oracles = map(Oracle, [*MICRO, *NEW])
    results = [Teacher(seed=1).teach(oracle, oracle.task) for oracle in oracles]
    assert all(result.passed and result.marks == [True] * 50 for result in results)
    assert sum(result.steps for result in results[:40]) == pytest.approx(44_421, rel=0.04)


def test_a_mini_task_gives_a_share_and_no_pass():
    oracle = Oracle(MINI[5])
    result = Teacher(mini_questions=20).teach(oracle, oracle.task)
    assert (result.passed, result.right_once_learned, sum(result.rewards)) == (None, 1, 20)


def test_a_task_is_given_up_at_the_limit_and_wrong_answers_are_counted():
    result = Teacher(max_steps=500).teach(Parrot(), select("5.3")[0])
    assert (result.passed, result.steps) == (False, 500)
    assert result.wasted == len(result.marks) > 100


def test_the_last_reward_of_a_task_arrives_with_the_next_and_totals_are_split():
    teacher, parrot = Teacher(), Parrot()
    first, second = (teacher.teach(parrot, select("4")[0]) for _ in range(2))
    assert [reward for reward, _ in parrot.heard] == [0] + [1] * 99
    assert (first.skills_gained, second.skills_gained, second.candidates) == (("s0",), ("s1",), 50)


def test_the_seed_decides_the_questions():
    def heard(seed):
        Teacher(seed, max_steps=200).teach(parrot := Parrot(), select("7.2")[0])
        return parrot.heard

    assert heard(1) == heard(1) != heard(2)


def run(lesson, replies):
    rewards = []
    while not lesson.over:
        lesson.speak()
        rewards.append(lesson.hear(replies.get(len(rewards) + 1, " ")))
    return len(rewards), sum(rewards), lesson.solved


@pytest.mark.parametrize(
    ("rules", "replies", "expected"),
    [
        (MicroLesson, {}, (10_000, 0, False)),
        (MicroLesson, {10_000: "."}, (10_000 + len("no" + "q?"), -1, False)),
        (MiniLesson, {}, (3_000 + len("no "), 0, False)),
        (MiniLesson, {2_999: "a", 3_000: "."}, (3_000 + len("no" + "yes "), 1, True)),
    ],
)
def test_timeouts(rules, replies, expected):
    instance = Instance(repeat(Question("q?", "a.", right="yes", wrong="no")))
    assert run(rules(select("7.1")[0], instance), replies) == expected


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        ([], "ran out of questions"),
        (["2+2="], "must yield Question"),
        ([Question("2+2=", "4")], "must end at its first '.'"),
        ([Question("7/2=", "3.5.")], "must end at its first '.'"),
        ([Question("coin?", "€.")], "U\\+0100"),
    ],
)
def test_a_task_that_nobody_could_pass_is_refused(questions, message):
    with pytest.raises(InputError, match=message):
        Teacher().teach(Parrot(), task("mine")(lambda draw: iter(questions)))


def test_a_disguise_changes_every_symbol_but_the_space_and_is_undone_on_the_way_back():
    disguised = Disguised(parrot := Parrot(), seed=3)
    assert "".join(disguised.step(0, symbol) for symbol in SYMBOLS + " ") == SYMBOLS + " "
    *hidden, space = (character for _, character in parrot.heard)
    assert space == " "
    assert sorted(hidden) == sorted(SYMBOLS)
    assert all(map(str.__ne__, hidden, SYMBOLS))
