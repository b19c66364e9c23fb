"""Associative memory, for questions that follow no program."""

from attrs import define, field

from agent.policy.episode import Episode, Past

_CAPACITY = 2000
_PLACES = 6


@define(eq=False)
class Recall:
    """The latest answer for each question, or for each word at one place in the question."""

    place: int | None = None
    """Counted from the last word, so that a preamble does not move it."""
    entries: dict[str, str] = field(factory=dict)

    def __call__(self, question: str, past: Past) -> str | None:
        return self.entries.get(self._key(question))

    def __str__(self) -> str:
        key = "the question" if self.place is None else f"word {self.place + 1} from the end"
        return f"recall by {key}"

    def store(self, episode: Episode) -> None:
        if episode.answer is not None and (key := self._key(episode.question)):
            _enter(self.entries, key, episode.answer)

    def _key(self, question: str) -> str:
        if self.place is None:
            return question
        words = question.split()
        return words[-1 - self.place] if self.place < len(words) > 1 else ""


@define(eq=False)
class Glossary:
    """Translates the end of a question piece by piece: by words, or else by characters."""

    joint: str
    entries: dict[str, str] = field(factory=dict)
    _opening: int = 0  # the pieces before those that the last answer translated

    def __call__(self, question: str, past: Past) -> str | None:
        pieces = self._pieces(question[:-1])[self._opening :]
        known = pieces and all(piece in self.entries for piece in pieces)
        return self.joint.join(self.entries[piece] for piece in pieces) if known else None

    def __str__(self) -> str:
        return f"recall {'word by word' if self.joint else 'character by character'}"

    def store(self, episode: Episode) -> None:
        asked, answered = self._pieces(episode.question[:-1]), self._pieces(episode.answer or "")
        if 1 < len(answered) <= len(asked):
            self._opening = len(asked) - len(answered)
            for key, value in zip(asked[self._opening :], answered, strict=True):
                _enter(self.entries, key, value)

    def _pieces(self, text: str) -> list[str]:
        return text.split() if self.joint else list(text)


Memory = Recall | Glossary


def memories() -> list[Memory]:
    """One of each kind, the table of whole questions first."""
    return [Recall(), *map(Recall, range(_PLACES)), Glossary(" "), Glossary("")]


def _enter(entries: dict[str, str], key: str, value: str) -> None:
    """The entry that has gone longest without being stored makes room."""
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > _CAPACITY:
        del entries[next(iter(entries))]
