"""Tasks that chain or nest commands, to a depth that changes from question to question."""

from collections.abc import Callable, Iterator, Mapping
from operator import add, mul, sub
from typing import TypeVar

from agent.challenge import Draw, Question, task

T = TypeVar("T")
Operators = Mapping[str, Callable[[int, int], int]]


def chain(
    draw: Draw, commands: Mapping[str, Callable[[T], T]], value: T, least: int = 1, most: int = 4
) -> tuple[list[str], T]:
    """Some commands in the order in which they are applied to `value`, and the result."""
    names = [draw.one(list(commands)) for _ in range(draw.number(least, most))]
    for name in names:
        value = commands[name](value)
    return names, value


def expression(draw: Draw, operators: Operators, layout: str, size: int) -> tuple[str, int]:
    """A tree of `size` operators and its value. `layout` places operator, left and right."""
    if not size:
        return str(number := draw.number(1, 20)), number
    name, on_the_left = draw.one(list(operators)), draw.number(0, size - 1)
    left, a = expression(draw, operators, layout, on_the_left)
    right, b = expression(draw, operators, layout, size - 1 - on_the_left)
    return layout.format(name, left, right), operators[name](a, b)


def flip(word: str) -> str:
    return word[::-1]


@task("prefixes")
def prefixes(draw: Draw) -> Iterator[Question]:
    commands = {"flip": flip, "loud": str.upper, "twice": lambda word: word * 2}
    while True:
        names, answer = chain(draw, commands, word := draw.word(), most=3)
        yield Question("".join(f"{name}: " for name in names[::-1]) + f"{word}.", f"{answer}.")


@task("calls")
def calls(draw: Draw) -> Iterator[Question]:
    commands = {"rev": flip, "order": lambda w: "".join(sorted(w)), "roll": lambda w: w[1:] + w[0]}
    while True:
        names, answer = chain(draw, commands, word := draw.word(), most=5)
        text = "".join(f"{name}(" for name in names[::-1]) + word + ")" * len(names)
        yield Question(f"{text}?", f"{answer}.")


@task("pipeline")
def pipeline(draw: Draw) -> Iterator[Question]:
    commands: dict[str, Callable[[int], int]] = {
        "double": lambda n: 2 * n,
        "increase": lambda n: n + 1,
        "negate": lambda n: -n,
    }
    while True:
        names, answer = chain(draw, commands, start := draw.number(1, 50), most=5)
        yield Question(f"take {start} and {' then '.join(names)}.", f"{answer}.")


@task("recipe")
def recipe(draw: Draw) -> Iterator[Question]:
    """No command ever comes alone."""
    commands = {"mirror": flip, "behead": lambda word: word[1:], "capitals": str.upper}
    while True:
        names, answer = chain(draw, commands, word := draw.word() + draw.word(), least=2, most=3)
        yield Question(f"{', '.join(names)}: {word}.", f"{answer}.")


@task("formula")
def formula(draw: Draw) -> Iterator[Question]:
    operators: Operators = {"add": add, "mul": mul, "max": max}
    while True:
        text, value = expression(draw, operators, "{}({},{})", draw.number(1, 3))
        yield Question(f"{text}=", f"{value}.")


@task("brackets")
def brackets(draw: Draw) -> Iterator[Question]:
    while True:
        size = draw.number(1, 4)
        text, value = expression(draw, {"+": add, "-": sub, "*": mul}, "({1} {0} {2})", size)
        yield Question(f"compute {text}.", f"{value}.")


@task("old commands")
def old_commands(draw: Draw) -> Iterator[Question]:
    """Micro tasks 7.2 and 14 teach these words, one at a time."""
    commands: dict[str, Callable[[str], str]] = {"say:": str, "after": lambda c: chr(ord(c) + 1)}
    while True:
        names, answer = chain(draw, commands, letter := draw.one("abcdefghijklmnopqrst"), 2, 5)
        yield Question(f"{' '.join(names[::-1])} {letter}.", f"{answer}.")
