import pytest

from agent.challenge import Question, Teacher, select, task


@pytest.fixture
def teach():
    """Takes a learner through micro tasks (by name) and tasks; gives the results."""

    def run(learner, *tasks, seed=1, max_steps=6000):
        teacher = Teacher(seed=seed, max_steps=max_steps)
        chosen = [
            each for one in tasks for each in (select(one) if isinstance(one, str) else [one])
        ]
        return [teacher.teach(learner, each) for each in chosen]

    return run


@pytest.fixture
def word_task():
    """A task about one word, which `{}` stands for in `text`."""

    def make(text, function, terminator=".", **feedback):
        @task(text, terminator=terminator)
        def definition(draw):
            while True:
                word = draw.word()
                yield Question(text.format(word), function(word) + terminator, **feedback)

        return definition

    return make
