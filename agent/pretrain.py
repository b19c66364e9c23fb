"""`python -m agent.pretrain`: pre-trains the forward agent's model on the built-in tasks.

This is the only place where that learner and the challenge meet. Simulated pupils play the
tasks, and the model learns to predict the teacher's responses.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from agent.challenge import Draw, Question, Task, select
from agent.challenge.draw import load_words
from agent.challenge.lesson import MicroLesson
from agent.forward.record import Experience, Outcome
from agent.learner import SILENCE
from synth.cli import exit_status
from synth.cli.training import add_training_options, destination
from synth.errors import needs_extra

TASKS = "1-4,2-3,5.1-5.11,5.1-5.3"


class OpenLesson(MicroLesson):
    """A lesson that tells what each reply would bring. Its answers must end by length."""

    def prospects(self) -> tuple[str, Outcome, Outcome]:
        """The wanted reply, its outcome, and the outcome of any other."""
        if self._queue:
            return SILENCE, Outcome.ON_COURSE, Outcome.PUNISHED
        if self.solved is not None:  # the reply is dropped
            return SILENCE, Outcome.ON_COURSE, Outcome.ON_COURSE
        rest = self.question.answer[len(self._heard) :]
        good = Outcome.REWARDED if len(rest) == 1 else Outcome.ON_COURSE
        bad = Outcome.PUNISHED if len(rest) == 1 else Outcome.SPOILED
        return rest[0], good if self.question.answer.startswith(self._heard) else bad, bad


def record(tasks: Sequence[Task], steps: int, seed: int = 0) -> Experience:
    life = _life(tasks, Draw(f"pretraining/{seed}", load_words()))
    return Experience(*np.fromiter(life, np.dtype((np.int32, len(Experience._fields))), steps).T)


def _life(tasks: Sequence[Task], draw: Draw) -> Iterator[tuple[int, ...]]:
    """Every entry of `tasks` gets an equal share of the steps."""
    spent = [0] * len(tasks)
    while True:
        turn = spent.index(min(spent))
        instances = tasks[turn].instances(draw)
        for _ in range(draw.number(1, 6)):
            for step in _play(OpenLesson(tasks[turn], next(instances)), Pupil(draw.random)):
                spent[turn] += 1
                yield step


def _play(lesson: OpenLesson, pupil: "Pupil") -> Iterator[tuple[int, ...]]:
    while not lesson.over:
        character = lesson.speak()
        wanted, if_wanted, otherwise = lesson.prospects()
        answering = wanted != SILENCE or if_wanted == Outcome.REWARDED
        question = lesson.question if answering else None
        reply = pupil.reply(character, wanted, question)
        reward = lesson.hear(reply)
        pupil.learn(reply, reward, question)
        yield ord(character), ord(reply), reward, ord(wanted), if_wanted, otherwise


class Pupil:
    """Guesses at a question until it hits the answer or is told it. Each has its own faults.

    A pupil who was always lucky would teach the model to copy its own replies, not to search.
    """

    def __init__(self, random: Random) -> None:
        self._random = random
        self._habits = [weight * random.random() ** 3 for weight in (3, 1, 1.5, 2)]
        self._echoes_first = random.random() < 0.6
        self._luck = random.choice([0, 0, 0.5 * random.random()])
        self._carelessness = 0.1 * random.random() ** 3
        self._lost_for = random.choice([0, random.randrange(40), random.randrange(200)])
        self._babbles_while_lost = random.choice([0, 0, random.random() ** 2])
        self._heard: list[str] = []
        self._asked: set[str] = set()
        self._known: set[str] = set()
        self._praised = SILENCE

    def reply(self, character: str, wanted: str, question: Question | None) -> str:
        """`question` is None while the teacher is talking."""
        self._heard.append(character)
        chance = self._random.random
        # Where there is no feedback, there is no rhythm to lose.
        lost = len(self._heard) <= self._lost_for and (question is None or bool(question.wrong))
        if question is None:
            guessing = lost and chance() < self._babbles_while_lost
        else:
            guessing = lost or (question.text not in self._known and chance() >= self._luck)
            if guessing and not lost and self._echoes_first and question.text not in self._asked:
                return character
        if not guessing and chance() >= self._carelessness:
            return wanted
        guesses = [character, self._praised, SILENCE, self._random.choice(self._heard[-40:])]
        return self._random.choices(guesses, self._habits)[0]

    def learn(self, reply: str, reward: int, question: Question | None) -> None:
        if reward > 0:
            self._praised = reply
        if reward and question:
            self._asked.add(question.text)
            if reward > 0 or question.wrong:
                self._known.add(question.text)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m agent.pretrain", description=__doc__)
    add_training_options(parser, "dialogue.npz")
    options = parser.parse_args(arguments)
    return exit_status(lambda: _pretrain(options))


def _pretrain(options: argparse.Namespace) -> int:
    out = destination(options)
    with needs_extra("neural"):
        from agent.forward.experience import STEPS, pretrain

    steps = options.steps or STEPS
    recorded = record(select(TASKS), min(2_000_000, 1000 + 200 * steps), options.seed)
    pretrain(recorded, out, steps, options.seed)
    print(out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
