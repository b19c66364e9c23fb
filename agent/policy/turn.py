"""The stretch of the stream between two judgements."""

from attrs import define

from agent.learner import SILENCE


@define(eq=False)
class Turn:
    """Feedback on the last answer, a question, then the teacher's silence while it listens.

    `said[i]` is the reply to `heard[i]`. A punishment for talking over the teacher looks like a
    judgement, so either end of a turn may be in doubt.
    """

    last_reward: int = 0
    sure_start: bool = True
    fresh: bool = False
    """Whether this may be the first question of another instance or task."""
    opens_instance: bool = False
    """Whether it must be, as far as the streak shows."""
    asked_from: int | None = None
    """Where the question starts, if that is known without trusting a chopper."""
    heard: str = ""
    said: str = ""
    busy: int = 0
    """The teacher is known to have had at least this many characters to say."""
    reward: int = 0
    sure_end: bool = False
    terminated: bool = False
    """Whether the judgement followed the mark that ends answers."""

    @property
    def sure(self) -> bool:
        return self.sure_start and self.sure_end

    @property
    def speech(self) -> str:
        """What was heard before the teacher fell silent."""
        return self.heard[: max(self.busy, len(self.heard.rstrip(SILENCE)), 1)]
