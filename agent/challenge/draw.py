"""The random choices that tasks make, and the words that they choose from."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase, digits
from typing import TypeVar

from agent.learner import is_sayable
from synth.errors import InputError
from synth.files import StrPath, read_text

T = TypeVar("T")


def load_words(path: StrPath | None = None) -> tuple[str, ...]:
    """The distinct words of a file, in order. By default, the shipped list."""
    text = read_text(path or Path(__file__).with_name("words.txt"))
    words = tuple(dict.fromkeys(re.findall(r'[^\s,;|"]+', text)))
    for word in words:
        if "." in word or not is_sayable(word):
            raise InputError(
                f"{path}: {word[:40]!r} cannot be an answer, which ends at its first full stop"
                " and has only characters below U+0100"
            )
    if len(words) < 8:
        raise InputError(f"{path} has {len(words)} distinct words, and the tasks need 8 or more")
    return words


class Draw:
    """A task's only source of chance. `random` is there for whatever else it needs."""

    def __init__(self, seed: int | str, words: Sequence[str]) -> None:
        self.random = Random(seed)
        self.words = words

    def one(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def distinct(self, options: Sequence[T], count: int) -> list[T]:
        if count > len(options):
            raise InputError(f"a task draws {count} distinct items from only {len(options)}")
        return self.random.sample(options, count)

    def number(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def coin(self) -> bool:
        return self.random.random() < 0.5

    def text(self, alphabet: str, least: int, most: int) -> str:
        return "".join(self.random.choices(alphabet, k=self.number(least, most)))

    def digits(self, least: int, most: int) -> str:
        return self.text(digits, least, most)

    def letter(self) -> str:
        return self.one(ascii_lowercase)

    def word(self) -> str:
        return self.one(self.words)

    def deal(self, cards: Sequence[T], copies: int = 1) -> Iterator[T]:
        """Cards without end, from one shuffled deck after another."""
        deck = list(cards) * copies
        while True:
            yield from self.distinct(deck, len(deck))
