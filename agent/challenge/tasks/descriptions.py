"""The mini tasks: does a string fit a description?"""

from collections.abc import Callable, Iterator
from itertools import count
from string import ascii_uppercase

from attrs import frozen

from agent.challenge.draw import Draw
from agent.challenge.task import Instance, Question, Task

PRAISE = ("good job.", "bravo.", "congratulations.", "nice work.", "correct.")


@frozen
class Description:
    """A string fits if the groups, which may overlap, cover it. `anything` waives that."""

    groups: tuple[str, ...]
    joint: str = "or"
    anything: bool = False
    forbidden: tuple[str, ...] = ()

    def fits(self, text: str) -> bool:
        covered = {
            start + offset
            for group in self.groups
            for start in range(len(text))
            if text.startswith(group, start)
            for offset in range(len(group))
        }
        return (
            bool(text)
            and (self.anything or len(covered) == len(text))
            and (self.joint == "or" or all(group in text for group in self.groups))
            and not any(group in text for group in self.forbidden)
        )

    def phrase(self, draw: Draw) -> str:
        terms = [*self.groups, *(f"not {group}" for group in self.forbidden)]
        terms += ["anything"] * self.anything
        return f" {self.joint} ".join(draw.distinct(terms, len(terms)))


def _groups(draw: Draw, most: int = 3) -> tuple[str, ...]:
    drawn = [draw.text(ascii_uppercase, 1, 3) for _ in range(draw.number(1, most))]
    return tuple(dict.fromkeys(drawn))


def one_group(draw: Draw) -> Description:
    return Description(_groups(draw, most=1))


def any_of(draw: Draw) -> Description:
    return Description((), anything=True) if draw.number(1, 20) == 1 else Description(_groups(draw))


def all_of(draw: Draw) -> Description:
    return Description(_groups(draw), "and", anything=draw.one([False, True]))


def all_and_none_of(draw: Draw) -> Description:
    while True:
        plain = all_of(draw)
        forbidden = tuple(group for group in plain.groups if draw.number(0, 1))
        groups = tuple(group for group in plain.groups if group not in forbidden)
        if set("".join(groups)).isdisjoint("".join(forbidden)):
            return Description(groups, "and", plain.anything or bool(forbidden), forbidden)


def _attempt(draw: Draw, description: Description, longest: int, spoil: bool) -> str:
    """A string that is likely to fit or, if spoilt, to miss narrowly."""
    groups = list(description.groups)
    flaws = ["letter"] if not description.anything else []
    flaws += ["missing"] if groups and description.joint == "and" else []
    flaws += ["forbidden"] if description.forbidden else []
    if spoil and not flaws:
        return ""
    flaw = draw.one(flaws) if spoil else None
    if flaw == "missing":
        groups.remove(draw.one(groups))
    pieces = groups.copy() if description.joint == "and" else []
    length = draw.number(2, longest)
    while len("".join(pieces)) < length:
        free = not groups or (description.anything and draw.number(0, 1))
        pieces.append(draw.one(ascii_uppercase if free else groups))
    if flaw == "forbidden":
        pieces.append(draw.one(description.forbidden))
    text = "".join(draw.distinct(pieces, len(pieces)))
    cut = draw.number(0, len(text))
    return text[:cut] + draw.one(ascii_uppercase) + text[cut:] if flaw == "letter" else text


def _verify(draw: Draw, description: Description, attempt: Callable[[bool], str]) -> Instance:
    truth = draw.one([False, True])
    while description.fits(text := attempt(not truth)) != truth:
        pass
    question = Question(
        f"description: {description.phrase(draw)}; verify: {text}.",
        "true." if truth else "false.",
        right=draw.one(PRAISE),
        wrong="Wrong. The right answer is: {}",
    )
    return Instance(iter([question]))


def _capitals(draw: Draw) -> Iterator[Instance]:
    def repeated(group: str) -> Instance:
        return _verify(
            draw,
            Description((group,)),
            lambda spoil: draw.text(ascii_uppercase, 1, 6) if spoil else group * draw.number(1, 6),
        )

    for batch in count():
        width = 1 if batch <= 100 else 2
        yield from map(repeated, [draw.text(ascii_uppercase, width, width)] * 10)


def _mini(name: str, *kinds: tuple[Callable[[Draw], Description], int]) -> Task:
    def instance(draw: Draw) -> Instance:
        describe, longest = draw.one(kinds)
        description = describe(draw)
        return _verify(draw, description, lambda spoil: _attempt(draw, description, longest, spoil))

    return Task(name, lambda draw: (instance(draw) for _ in count()), mini=True)


_KINDS = ((one_group, 11), (any_of, 12), (all_of, 32), (all_and_none_of, 32))
TASKS = (
    Task("mini0", _capitals, mini=True),
    *(_mini(f"mini{number}", kind) for number, kind in enumerate(_KINDS, 1)),
    _mini("mini5", *_KINDS),
)
