"""The mini tasks: does a string fit a description?"""

from collections.abc import Callable, Iterator
from itertools import count
from string import ascii_uppercase

from agent.challenge.description import Description, fitting, near_miss
from agent.challenge.draw import Draw
from agent.challenge.task import Instance, Question, Task

PRAISE = ("good job.", "bravo.", "congratulations.", "nice work.", "correct.")


def _group(draw: Draw, letters: str = ascii_uppercase) -> str:
    return draw.text(letters, 1, 3)


def _groups(draw: Draw) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_group(draw) for _ in range(draw.number(1, 3))))


def one_group(draw: Draw) -> Description:
    return Description((_group(draw),), "and")


def any_of(draw: Draw) -> Description:
    return Description((), anything=True) if draw.number(1, 20) == 1 else Description(_groups(draw))


def all_of(draw: Draw) -> Description:
    return Description(_groups(draw), "and", anything=draw.coin())


def all_and_none_of(draw: Draw) -> Description:
    """Wanted and forbidden groups are spelt from two alphabets that share no letter."""
    plain = draw.text(ascii_uppercase, 13, 13)
    negated = draw.text("".join(each for each in ascii_uppercase if each not in plain), 13, 13)
    alphabets = [draw.one([plain, negated]) for _ in range(draw.number(1, 3))]
    groups, forbidden = (
        tuple(dict.fromkeys(_group(draw, letters) for _ in range(alphabets.count(letters))))
        for letters in (plain, negated)
    )
    return Description(groups, "and", bool(forbidden) or draw.coin(), forbidden)


def _verify(draw: Draw, description: Description, text: str) -> Instance:
    question = Question(
        f"description: {description.phrase(draw)}; verify: {text}.",
        "true." if description.fits(text) else "false.",
        right=draw.one(PRAISE),
        wrong="Wrong. The right answer is: {}",
    )
    return Instance(iter([question]))


def _capitals(draw: Draw) -> Iterator[Instance]:
    for batch in count():
        width = 1 if batch <= 100 else 2
        description = Description((draw.text(ascii_uppercase, width, width),), "and")
        for _ in range(10):
            length = draw.number(width, 3 * width - 1)
            if draw.coin():
                text = fitting(draw, description, length)
            else:
                while description.fits(text := draw.text(ascii_uppercase, length, length)):
                    pass
            yield _verify(draw, description, text)


def _mini(name: str, *kinds: tuple[Callable[[Draw], Description], int]) -> Task:
    def instance(draw: Draw) -> Instance:
        describe, longest = draw.one(kinds)
        description, write = describe(draw), draw.one([fitting, near_miss])
        return _verify(draw, description, write(draw, description, draw.number(1, longest)))

    return Task(name, lambda draw: (instance(draw) for _ in count()), mini=True)


_KINDS = ((one_group, 10), (any_of, 10), (all_of, 30), (all_and_none_of, 30))
TASKS = (
    Task("mini0", _capitals, mini=True),
    *(_mini(f"mini{number}", kind) for number, kind in enumerate(_KINDS, 1)),
    _mini("mini5", *_KINDS),
)
