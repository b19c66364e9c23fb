"""Micro tasks 6 to 15: commands in words. Answers end at a full stop."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from string import ascii_lowercase

from agent.challenge.draw import Draw
from agent.challenge.task import Instance, Question, Task, table, task

Ask = Callable[[Draw], Question]

confirmed = partial(Question, right="correct! {};", wrong="false! {};")
praised = partial(Question, right="good job! {};")

SEQUENCES = (
    "zero one two three four five six seven eight nine",
    "first second third fourth fifth sixth seventh eighth ninth",
    "ten twenty thirty forty fifty sixty seventy eighty ninety",
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
)


def endless(ask: Ask, draw: Draw) -> Iterator[Question]:
    while True:
        yield ask(draw)


def independent(name: str, ask: Ask) -> Task:
    """A task with no hidden parameters."""
    return task(name)(partial(endless, ask))


@task("6", patience=3)
def random_map(draw: Draw) -> Instance:
    common = draw.words[:200]
    pairs = zip(draw.distinct(common, 8), draw.distinct(common, 8), strict=True)
    return table(draw, [Question(f"random_map: {key}.", f"{value}.") for key, value in pairs])


def say(text: str) -> Question:
    return confirmed(f"say: {text}.", f"{text}.")


def say_without_padding(draw: Draw) -> Question:
    padded = "".join(draw.text(" ", 0, 6) + part for part in (draw.letter(), draw.letter(), "."))
    return confirmed(f"say: {padded}", re.sub(" +", " ", padded.lstrip()))


def spell(word: str) -> Question:
    return praised(f"spell: {word}.", " ".join(word + "."))


def spell_word(draw: Draw) -> Question:
    return spell(draw.word())


def interleave(draw: Draw) -> Question:
    word, joint = draw.word(), draw.one("-#,")
    return praised(f"interleave: {word} by {joint}.", joint.join(word) + ".")


def say_each(draw: Draw) -> Question:
    words = [draw.word() for _ in range(draw.number(2, 3))]
    return Question(" ".join(f"say: {word}" for word in words) + ".", " ".join(words) + ".")


def _operate(draw: Draw, left: str, right: str, **results: str) -> Question:
    operation = draw.one(list(results))
    return Question(f"say: {left} say: {right} {operation}:.", results[operation] + ".")


def combine(draw: Draw) -> Question:
    left, right = (draw.one(["ab", "ac", "ad", "bc", "bd", "cd"]) for _ in range(2))
    woven = left[0] + right[0] + left[1] + right[1]
    return _operate(
        draw, left, right, reverse=f"{right} {left}", concatenate=left + right, interleave=woven
    )


def edit_set(draw: Draw) -> Question:
    members, item = draw.one(["abc", "acd", "adc", "bcd", "bda", "cdb"]), draw.one("abcd")
    united = members if item in members else members + item
    return _operate(draw, members, item, union=united, exclude=members.replace(item, ""))


def _open_ended(text: str, example: str, accepts: Callable[[str], bool]) -> Question:
    """Its feedback shows one right answer, without the full stop."""
    return Question(text, example + ".", wrong=f"wrong! {example};", accepts=accepts)


def _either(x: str, y: str) -> set[str]:
    return {f"{x}.", f"{y}.", f"{x}{y}.", f"{y}{x}."}


def logic_on_letters(draw: Draw) -> Question:
    x, y = draw.one("abcde"), draw.one("abcde")
    others = "abcde".replace(x, "")
    match draw.number(1, 4):
        case 1:  # the original also accepts every suffix of the answer
            return Question(f" say: {x} and {y}.", f"{x}{y}.", accepts=f"{x}{y}.".endswith)
        case 2:
            example = draw.one([x, y]) + "."
            return Question(f" say: {x} or {y}.", example, accepts=_either(x, y).__contains__)
        case 3:
            return _open_ended(
                f" say: anything and not {x}.",
                draw.one(others),
                lambda answer: len(answer) >= 2 and x not in answer,
            )
    y, third = draw.distinct(others, 2)
    z = draw.one([x, y, third])
    return _open_ended(
        f" say: {x} or {y} but not {z}.",
        draw.one((x + y).replace(z, "")),
        lambda answer: answer in _either(x, y) and z not in answer,
    )


def logic_on_strings(draw: Draw) -> Question:
    parts = [
        "".join(draw.distinct(ascii_lowercase, draw.number(1, 3))) for _ in range(draw.number(2, 4))
    ]
    if draw.number(0, 1):
        return Question(f"say: {' and '.join(parts)}.", "".join(parts) + ".")
    return _open_ended(
        f"say: {' or '.join(parts)}.",
        draw.one(parts),
        lambda answer: any(part in answer for part in parts),
    )


def next_letter(draw: Draw) -> Question:
    letter, following = draw.one(list(pairwise(ascii_lowercase)))
    return Question(f"after {letter} comes what:.", f"{following}.")


@task("15", patience=3)
def next_word(draw: Draw) -> Instance:
    words = draw.one(SEQUENCES).split()[:: draw.one([1, -1, -1])]
    return table(draw, [Question(f"say next after: {a}.", f"{b}.") for a, b in pairwise(words)])


TASKS = (
    random_map,
    independent("7.1", lambda draw: say(draw.letter())),
    independent("7.2", lambda draw: say(draw.word())),
    independent("7.3", lambda draw: say(f"{draw.word()} {draw.word()}")),
    independent("8", say_without_padding),
    independent("9.1", lambda draw: spell(draw.letter())),
    independent("9.2", spell_word),
    independent("9.3", interleave),
    independent("10", say_each),
    independent("11", combine),
    independent("12", edit_set),
    independent("13.1", logic_on_letters),
    independent("13.2", logic_on_strings),
    independent("14", next_letter),
    next_word,
)
