"""What a task is: a way to draw instances, each an endless run of questions."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Protocol

from attrs import Attribute, field, frozen
from attrs.validators import in_, not_

from agent.challenge.draw import Draw
from agent.learner import is_sayable
from synth.errors import InputError


def _text(_: object, attribute: "Attribute[str]", value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"a question's {attribute.name} must be a string, not {value!r}")


def _speech(question: object, attribute: "Attribute[str]", value: str) -> None:
    _text(question, attribute, value)
    if not value:
        raise InputError(f"a question's {attribute.name} must not be empty")


@frozen
class Question:
    """`right` and `wrong` are the feedback, in which `{}` stands for the answer.

    Where several answers are right, `accepts` judges them and `answer` is one example.
    """

    text: str = field(validator=_speech)
    answer: str = field(validator=_speech)
    right: str = field(default="good job! ;", validator=_text)
    wrong: str = field(default="wrong! {};", validator=_text)
    accepts: Callable[[str], bool] | None = None

    def judge(self, answer: str) -> bool:
        return self.accepts(answer) if self.accepts else answer == self.answer

    def feedback(self, right: bool) -> str:
        return (self.right if right else self.wrong).replace("{}", self.answer)


Answered = Sequence[tuple[str, bool]]
"""The text of each question so far, and whether its answer was right."""

Clock = Callable[[Answered], bool]
"""Whether the learner has now seen enough to be held to a deadline."""


@frozen
class Instance:
    """One setting of a task's hidden parameters."""

    questions: Iterator[Question]
    clock: Clock = bool  # at the first answer


@frozen
class Task:
    """An answer is complete at `terminator` or, if that is None, at the right answer's length.

    An instance is given up after `patience` times its deadline. A `mini` task is taught by the
    rules of the mini tasks: one question to an instance, and no pass or fail.
    """

    name: str
    instances: Callable[[Draw], Iterator[Instance]]
    terminator: str | None = field(default=".", validator=not_(in_([""])))
    patience: int = 2
    mini: bool = False

    def vet(self, question: object) -> Question:
        """The question that an instance yielded, provided that a learner could answer it."""
        if question is None:
            raise InputError(f"task {self.name} ran out of questions: yield them in a loop")
        if not isinstance(question, Question):
            raise InputError(f"task {self.name} must yield Question objects, not {question!r}")
        answer, end = question.answer, self.terminator
        if end is not None and answer.partition(end)[1:] != (end, ""):
            raise InputError(
                f"task {self.name}: the answer {answer!r} must end at its first {end!r},"
                " or the task must name another terminator"
            )
        if not is_sayable(answer):
            raise InputError(f"task {self.name}: the answer {answer!r} must stay below U+0100")
        return question


class Definition(Protocol):
    """Draws one instance: usually a generator, whose local variables are the hidden parameters."""

    def __call__(self, draw: Draw, /) -> Instance | Iterator[Question]: ...


def task(
    name: str, *, terminator: str | None = ".", patience: int = 2
) -> Callable[[Definition], Task]:
    """Decorates the definition of one instance to make a task of it."""
    if not isinstance(name, str):
        raise InputError('a task needs its name, as in @task("stutter")')

    def define(definition: Definition) -> Task:
        def instances(draw: Draw) -> Iterator[Instance]:
            while True:
                drawn = definition(draw)
                if not isinstance(drawn, Instance | Iterable):
                    raise InputError(f"task {name} must yield its questions, or return a table")
                yield drawn if isinstance(drawn, Instance) else Instance(iter(drawn))

        return Task(name, instances, terminator, patience)

    return define


def each_answered(texts: Collection[str]) -> Clock:
    return lambda answered: {text for text, _ in answered}.issuperset(texts)


def table(draw: Draw, questions: Sequence[Question]) -> Instance:
    """An instance to be memorised: its deadline waits until every entry has been asked."""
    texts = [question.text for question in questions]
    return Instance(iter(lambda: draw.one(questions), None), each_answered(texts))
