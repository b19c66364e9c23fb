"""Takes a learner through tasks, one after another, and keeps the score."""

import time
from collections.abc import Callable, Mapping, Sequence

from attrs import Factory, define, frozen

from agent.challenge.draw import Draw, load_words
from agent.challenge.lesson import Lesson, MicroLesson, MiniLesson
from agent.challenge.task import Task
from agent.learner import Insight, Learner, Trial, is_sayable
from synth.errors import InputError

INSTANCES_TO_PASS = 5


@frozen
class Step:
    """The teacher's character, the learner's reply, and the reward that the reply earned."""

    character: str
    reply: str
    reward: int


@define
class Result:
    """The score on one task. `passed` is None for a mini task, which guessing would pass."""

    task: str
    passed: bool | None = False
    steps: int = 0
    instances: int = 0
    instances_failed: int = 0
    instances_in_a_row: int = 0
    marks: list[bool] = Factory(list)
    """Whether each answer was right."""
    judged_at: list[int] = Factory(list)
    """For each answer, the steps made when it was judged."""
    characters: list[str] = Factory(list)
    """The teacher's, one for each step, like `replies` and `rewards`."""
    replies: list[str] = Factory(list)
    rewards: list[int] = Factory(list)
    seconds: float = 0.0
    slowest_reply: float = 0.0
    program: str = ""
    skills_gained: tuple[str, ...] = ()
    skills_used: tuple[str, ...] = ()
    built_from: Mapping[str, tuple[str, ...]] = Factory(dict)
    """For each skill gained, the skills that it calls."""
    trials: tuple[Trial, ...] = ()
    candidates: int = 0

    @property
    def wasted(self) -> int:
        """The number of wrong answers."""
        return self.marks.count(False)

    @property
    def right_once_learned(self) -> float:
        """The share of right answers in the second half of all answers."""
        late = self.marks[len(self.marks) // 2 :]
        return sum(late) / max(1, len(late))

    def credit(self, before: Insight, after: Insight) -> None:
        """Take from a learner's lifelong totals the part that belongs to this task."""
        known = set(before.skills_gained)
        self.program = after.program
        self.skills_gained = tuple(skill for skill in after.skills_gained if skill not in known)
        self.skills_used = after.skills_used
        self.built_from = {skill: after.built_from.get(skill, ()) for skill in self.skills_gained}
        earlier = max((trial.number for trial in before.trials), default=0)
        self.trials = tuple(trial for trial in after.trials if trial.number > earlier)
        self.candidates = after.candidates - before.candidates


@define
class Teacher:
    """`max_steps` limits each task, and a mini task is `mini_questions` long.

    `watch` sees every step, with the score so far. A task's questions depend on the seed and
    its name, not on the tasks before it.
    """

    seed: int = 0
    max_steps: int = 100_000
    mini_questions: int = 200
    words: Sequence[str] = Factory(load_words)
    watch: Callable[[Step, Result], None] = lambda step, result: None
    _reward: int = 0  # the learner hears a task's last reward as the next task begins

    def teach(self, learner: Learner, task: Task) -> Result:
        result = Result(task.name, None if task.mini else False)
        before = learner.insight()
        rules = MiniLesson if task.mini else MicroLesson
        for instance in task.instances(Draw(f"{self.seed}/{task.name}", self.words)):
            self._hold(rules(task, instance), learner, result)
            if not task.mini:
                result.passed = result.instances_in_a_row == INSTANCES_TO_PASS
            finished = result.instances == self.mini_questions if task.mini else result.passed
            if finished or result.steps >= self.max_steps:
                break
        result.credit(before, learner.insight())
        return result

    def _hold(self, lesson: Lesson, learner: Learner, result: Result) -> None:
        result.instances += 1
        while not lesson.over and result.steps < self.max_steps:
            character = lesson.speak()
            started = time.perf_counter()
            reply = learner.step(self._reward, character)
            waited = time.perf_counter() - started
            if not isinstance(reply, str) or len(reply) != 1 or not is_sayable(reply):
                raise InputError(f"a reply must be one character below U+0100, not {reply!r}")
            answers = len(lesson.answered)
            self._reward = lesson.hear(reply)
            result.steps += 1
            result.seconds += waited
            result.slowest_reply = max(result.slowest_reply, waited)
            result.characters.append(character)
            result.replies.append(reply)
            result.rewards.append(self._reward)
            for _, right in lesson.answered[answers:]:
                result.marks.append(right)
                result.judged_at.append(result.steps)
            self.watch(Step(character, reply, self._reward), result)
        if lesson.over:
            result.instances_failed += not lesson.solved
            result.instances_in_a_row = result.instances_in_a_row + 1 if lesson.solved else 0
