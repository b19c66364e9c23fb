"""Micro tasks 1 to 5.18: single symbols, then tables of digits. Answers end by length."""

from collections.abc import Callable, Collection, Mapping
from itertools import repeat
from string import ascii_letters, ascii_lowercase, digits

from agent.challenge.draw import Draw
from agent.challenge.task import Answered, Clock, Instance, Question, Task, each_answered, task

MARKS = ' !":?.,;'


def hit_or_missed(texts: Collection[str], misses: int) -> Clock:
    """Starts at a right answer to one of `texts`, or at the answer after so many wrong ones."""

    def clock(answered: Answered) -> bool:
        text, right = answered[-1]
        return (right and text in texts) or sum(not mark for _, mark in answered[:-1]) >= misses

    return clock


def each_hit_or_missed(texts: Collection[str], misses: int) -> Clock:
    return lambda answered: all(
        (text, True) in answered or answered.count((text, False)) >= misses for text in texts
    )


def _unexplained(draw: Draw, answers: Mapping[str, str], clock: Clock = bool) -> Instance:
    keys = draw.deal(list(answers), copies=len(answers))
    return Instance((Question(key, answers[key], right="", wrong="") for key in keys), clock)


@task("1", terminator=None)
def constant(draw: Draw) -> Instance:
    symbols = draw.distinct(ascii_letters + digits + " ,.!;?-", 10)
    questions = (
        Question(draw.one(symbols), answer, right="", wrong="")
        for answer in repeat(draw.one(symbols))
    )
    return Instance(questions, hit_or_missed(symbols, 69))


@task("2", terminator=None)
def constant_for_letters(draw: Draw) -> Instance:
    letters = draw.distinct(ascii_lowercase, 4)
    answers = dict.fromkeys(letters, draw.one(letters)) | {mark: mark for mark in MARKS}
    return _unexplained(draw, answers, hit_or_missed(letters, 26))


@task("3", terminator=None)
def permuted_letters(draw: Draw) -> Instance:
    letters = draw.distinct(ascii_lowercase, 4)
    answers = dict(zip([*letters, *MARKS], [*draw.distinct(letters, 4), *MARKS], strict=True))
    return _unexplained(draw, answers, each_hit_or_missed(letters, 25))


@task("4", terminator=None)
def echo(draw: Draw) -> Instance:
    return _unexplained(draw, {key: key for key in draw.distinct(ascii_lowercase + MARKS, 4)})


Column = Callable[[Draw], list[str]]
"""Draws the ten keys, or the ten answers, of a table."""


def every_digit(end: str = "") -> Column:
    return lambda draw: [digit + end for digit in draw.distinct(digits, 10)]


def numerals(least: int, most: int, end: str = ".") -> Column:
    return lambda draw: [draw.digits(least, most) + end for _ in range(10)]


def _table(
    name: str,
    keys: Column,
    answers: Column,
    *,
    end: str = ";",
    noise: tuple[int, int] = (0, 0),
    dot_when_right: bool = True,
) -> Task:
    @task(name, terminator=None)
    def lookup(draw: Draw) -> Instance:
        entries = dict(zip(keys(draw), answers(draw), strict=True))

        def ask(key: str) -> Question:
            feedback = draw.digits(*noise) + entries[key] + end
            praise = feedback if dot_when_right else feedback.replace(".", "")
            return Question(key, entries[key], right=praise, wrong=feedback)

        dealt = draw.deal(list(entries), copies=len(entries))
        return Instance(map(ask, dealt), each_answered(entries))

    return lookup


TASKS = (
    constant,
    constant_for_letters,
    permuted_letters,
    echo,
    _table("5.1", every_digit(), every_digit(), end=""),
    _table("5.2", every_digit(), every_digit()),
    _table("5.3", every_digit("."), every_digit()),
    _table("5.4", every_digit("."), numerals(2, 2, end="")),
    _table("5.5", every_digit("."), numerals(1, 1)),
    _table("5.6", every_digit("."), numerals(1, 1), dot_when_right=False),
    _table("5.7", every_digit("."), numerals(1, 2)),
    _table("5.8", numerals(2, 2), numerals(1, 1)),
    _table("5.9", numerals(1, 2), numerals(1, 1)),
    _table("5.10", every_digit("."), numerals(1, 1), noise=(1, 1)),
    _table("5.11", every_digit("."), numerals(1, 1), noise=(0, 1)),
    _table("5.12", every_digit("."), numerals(3, 5)),
    _table("5.13", numerals(3, 5), numerals(1, 1)),
    _table("5.14", every_digit("."), numerals(1, 1), noise=(2, 4)),
    _table("5.15", every_digit("."), numerals(1, 5)),
    _table("5.16", numerals(1, 5), numerals(1, 1)),
    _table("5.17", numerals(1, 5), numerals(1, 5)),
    _table("5.18", numerals(1, 10), numerals(1, 10)),
)
