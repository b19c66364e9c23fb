"""Micro tasks 16, 19 and 20: earlier commands mixed, reworded and renamed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from attrs import evolve

from agent.challenge.draw import Draw
from agent.challenge.task import Instance, Question, Task, task
from agent.challenge.tasks.commands import (
    combine,
    edit_set,
    endless,
    next_letter,
    say_each,
    spell_word,
)
from synth.errors import InputError

SYNONYMS = {
    "say": ("say", "print", "write"),
    "after": ("after", "behind", "next"),
    "union": ("union", "consolidate", "joint"),
    "exclude": ("exclude", "prohibit", "ignore", "remove"),
    "and": ("and", "also"),
    "or": ("or", "alternative"),
}
COMMANDS = (say_each, combine, edit_set, next_letter)


@task("16")
def mixed(draw: Draw) -> Iterator[Question]:
    return endless(draw.one([spell_word, say_each, combine, edit_set]), draw)


def _avoiding(draw: Draw, parts: Iterable[str]) -> Draw:
    """A draw whose words contain none of `parts`, so that rewording leaves them alone."""
    banned = tuple(parts)
    words = [word for word in draw.words if not any(part in word for part in banned)]
    if not words:
        raise InputError("tasks 19 and 20 need more words that contain none of their keywords")
    return Draw(draw.random.getrandbits(64), words)


def _swapped(text: str, word: str, other: str) -> str:
    """Whole words only: `or` is no word of `ignore`."""
    return re.sub(rf"\b{word}\b", lambda _: other, text)


def _reworded(draw: Draw) -> Iterator[Instance]:
    plain = _avoiding(draw, chain(*SYNONYMS.values()))

    def reword(question: Question) -> Question:
        text = question.text
        for keyword, synonyms in SYNONYMS.items():
            text = _swapped(text, keyword, draw.one(synonyms))
        return evolve(question, text=text)

    for ask in draw.deal(COMMANDS):
        yield Instance(map(reword, endless(ask, plain)))


def _renamed(draw: Draw) -> Iterator[Instance]:
    plain = _avoiding(draw, chain(*SYNONYMS.values()))
    names = plain.words[200:400]
    if len(names) < len(SYNONYMS):
        raise InputError("task 20 needs 206 or more words that contain none of its keywords")

    def rename(questions: Iterator[Question], aliases: dict[str, str]) -> Iterator[Question]:
        for question in questions:
            keyword = draw.one([keyword for keyword in aliases if keyword in question.text])
            alias = aliases[keyword]
            text = f"{alias} is as {keyword} - {_swapped(question.text, keyword, alias)}"
            yield evolve(question, text=text)

    for ask in draw.deal(COMMANDS):
        aliases = dict(zip(SYNONYMS, draw.distinct(names, len(SYNONYMS)), strict=True))
        yield Instance(rename(endless(ask, _avoiding(plain, aliases.values())), aliases))


TASKS = (mixed, Task("19", _reworded, patience=3), Task("20", _renamed, patience=3))
