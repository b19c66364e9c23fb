"""The rules by which one instance of a micro task is taught, a character at a time."""

from abc import ABC, abstractmethod
from collections import deque

from agent.challenge.task import Instance, Task
from agent.learner import SILENCE


class Lesson(ABC):
    """Call `speak` and `hear` in turn until it is `over`."""

    def __init__(self, task: Task, instance: Instance) -> None:
        self.task = task
        self.instance = instance
        self.solved: bool | None = None
        self.over = False
        self.answered: list[tuple[str, bool]] = []
        self._queue: deque[str] = deque()
        self._sent = 0
        self._heard = ""
        self._ask()

    def speak(self) -> str:
        self._sent += 1
        return self._queue.popleft() if self._queue else SILENCE

    @abstractmethod
    def hear(self, reply: str) -> int:
        """The reward for a reply."""

    def _ask(self) -> None:
        self.question = self.task.vet(next(self.instance.questions, None))
        self._queue += self.question.text


class MicroLesson(Lesson):
    STREAK = 10
    GRACE = 50
    TIMEOUT = 10_000

    def __init__(self, task: Task, instance: Instance) -> None:
        super().__init__(task, instance)
        self._streak = 0
        self._deadline: int | None = None

    def hear(self, reply: str) -> int:
        if self._queue:
            return self._hear_while_talking(reply)
        reward = 0
        if self.solved is None:
            if self._sent >= self.TIMEOUT:
                self.solved = False
            reward = self._listen(reply)
        self.over = self.solved is not None and not self._queue
        return reward

    def _hear_while_talking(self, reply: str) -> int:
        if reply == SILENCE:
            return 0
        self._streak = 0
        return -1

    def _listen(self, reply: str) -> int:
        self._heard += reply
        if self.task.terminator is None:
            complete = len(self._heard) == len(self.question.answer)
        else:
            complete = self._heard.endswith(self.task.terminator)
        if not complete:
            return 0
        right = bool(self.question.judge(self._heard))
        self._heard = ""
        self._streak = self._streak + 1 if right else 0
        self.answered.append((self.question.text, right))
        self._queue += self.question.feedback(right)
        verdict = self._apply_limits()
        if verdict is None:
            self._ask()  # even at the timeout, where the question is then abandoned
        else:
            self.solved = verdict
        return 1 if right else -1

    def _apply_limits(self) -> bool | None:
        count = len(self.answered)
        if self._streak >= self.STREAK:
            return self._deadline is None or count <= self._deadline
        if self._deadline is None and self.instance.clock(self.answered):
            self._deadline = count + self.GRACE
        if self._deadline is not None and count > self.task.patience * (self._deadline + 1):
            return False
        return None


class MiniLesson(Lesson):
    """One question. Talking is free, a full stop is judged at once, and the reward comes last."""

    TIMEOUT = 3_000

    def __init__(self, task: Task, instance: Instance) -> None:
        super().__init__(task, instance)
        self._closing = False

    def hear(self, reply: str) -> int:
        if self._closing:  # the reply to the space after the feedback
            self.over = True
            self.answered.append((self.question.text, bool(self.solved)))
            return int(bool(self.solved))
        if self.solved is not None and not self._queue:
            self._closing = True
            return 0
        if self.solved is None and not self._queue and self._sent >= self.TIMEOUT:
            self._conclude(False)
            if reply == "." and (self._heard + reply).endswith(self.question.answer):
                self._conclude(True)
        elif reply != ".":
            self._heard += SILENCE if self._queue else reply
        elif self.solved is None:
            self._conclude((self._heard + reply).endswith(self.question.answer))
        elif self.solved:
            self._conclude(False)
        return 0

    def _conclude(self, right: bool) -> None:
        self.solved = right
        self._queue += self.question.feedback(right)
