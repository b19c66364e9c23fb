"""Associative memory, for questions that follow no rule."""

from attrs import define, field

from agent.policy.episode import Episode

_CAPACITY = 2000


@define(eq=False)
class Table:
    """The latest answer for each question, or for each word at one place in the question."""

    place: int | None = None
    """Counted from the last word, so that a preamble does not move it."""
    entries: dict[str, str] = field(factory=dict)

    def __call__(self, question: str) -> str | None:
        return self.entries.get(self.key(question))

    def __str__(self) -> str:
        key = "the question" if self.place is None else f"word {self.place + 1} from the end"
        return f"recall by {key}"

    def key(self, question: str) -> str:
        if self.place is None:
            return question
        words = question.split()
        return words[-1 - self.place] if self.place < len(words) > 1 else ""

    def store(self, episode: Episode) -> None:
        if episode.answer is not None and (key := self.key(episode.question)):
            self.entries.pop(key, None)
            self.entries[key] = episode.answer
            if len(self.entries) > _CAPACITY:
                del self.entries[next(iter(self.entries))]
