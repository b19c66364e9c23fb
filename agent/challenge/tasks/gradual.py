"""A gradual curriculum: each task is a short program of the tasks before it.

Written out in general primitives, the last ones are far too long for a search from scratch.
"""

from collections.abc import Callable
from typing import Any

from agent.challenge.draw import Draw
from agent.challenge.task import Question, Task
from agent.challenge.tasks.commands import independent


def descend(word: str) -> str:
    return "".join(sorted(word, reverse=True))


def weave(word: str) -> str:
    return "".join(map(str.__add__, word, descend(word)))


def thin(word: str) -> str:
    return weave(word)[::3]


def shift(word: str) -> str:
    return "".join(chr(ord(letter) + 1) for letter in word)


def cipher(word: str) -> str:
    return thin(shift(word[::-1]))


def lock(word: str) -> str:
    return "".join(dict.fromkeys(weave(cipher(word))))


def seal(word: str) -> str:
    return thin(lock(word) + word)


def blend(left: str, right: str) -> str:
    return lock(seal(left) + right)


def digitsum(number: int) -> int:
    return sum(map(int, str(number)))


def grow(number: int) -> int:
    return number + digitsum(number)


def leap(number: int) -> int:
    return grow(number * grow(number))


def check(number: int) -> int:
    return digitsum(leap(number + 1))


def stamp(number: int) -> int:
    return grow(number * check(number))


def key(word: str, number: int) -> int:
    return stamp(number + len(seal(word)))


def _text(draw: Draw) -> str:
    return draw.text("abcdefghijklmnopqrstuv", 5, 9)


def _number(draw: Draw) -> int:
    return draw.number(10, 999)


def _command(function: Callable[..., object], *operands: Callable[[Draw], Any]) -> Task:
    def ask(draw: Draw) -> Question:
        values = [operand(draw) for operand in operands]
        text = " ".join(map(str, values))
        return Question(f"{function.__name__}: {text}.", f"{function(*values)}.")

    return independent(function.__name__, ask)


TASKS = (
    *(_command(each, _text) for each in (descend, weave, thin, shift, cipher, lock, seal)),
    _command(blend, _text, _text),
    *(_command(each, _number) for each in (digitsum, grow, leap, check, stamp)),
    _command(key, _text, _number),
)
