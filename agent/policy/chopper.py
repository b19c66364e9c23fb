"""Choppers: where the feedback ends and where the question does."""

from attrs import frozen

from agent.policy.turn import Turn


@frozen
class Length:
    """A fixed number of characters."""

    count: int

    def end(self, text: str, start: int) -> int | None:
        return start + self.count if start + self.count <= len(text) else None


@frozen
class Through:
    """Up to and including the `count`-th occurrence of any of the marks."""

    marks: tuple[str, ...]
    count: int = 1

    def end(self, text: str, start: int) -> int | None:
        for _ in range(self.count):
            ends = [at + len(mark) for mark in self.marks if (at := text.find(mark, start)) >= 0]
            if not ends:
                return None
            start = min(ends)
        return start


@frozen
class Before:
    """Up to the words with which every question opens."""

    opening: str

    def end(self, text: str, start: int) -> int | None:
        at = text.find(self.opening, start)
        return at if at >= 0 else None


Cut = Length | Through | Before


@frozen
class Chopper:
    """The default is the simplest dialogue: no feedback, and each character a question."""

    praise: Cut = Length(0)
    correction: Cut = Length(0)
    question: Cut = Length(1)

    @property
    def cuts(self) -> tuple[Cut, Cut, Cut]:
        return self.praise, self.correction, self.question

    @property
    def is_reflexive(self) -> bool:
        """Whether each character is a question, and nothing corrects a wrong answer."""
        return (self.correction, self.question) == (Length(0), Length(1))

    def start(self, turn: Turn) -> int | None:
        """Where the question starts, once that much has been heard."""
        if turn.asked_from is not None:
            return turn.asked_from
        return (self.praise if turn.last_reward > 0 else self.correction).end(turn.heard, 0)

    def span(self, turn: Turn) -> slice | None:
        """Where the question stands, provided that the teacher said nothing after it."""
        start = self.start(turn)
        end = None if start is None else self.question.end(turn.heard, start)
        if end is None or end < len(turn.speech):
            return None
        padded = isinstance(self.question, Length) and end > len(turn.speech)
        return None if padded and self.question != Length(1) else slice(start, end)
