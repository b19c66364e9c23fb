"""The latest steps as three aligned rows."""

from collections import deque

from agent.challenge import Step

LABEL_WIDTH = 9


def _cell(character: str) -> str:
    """One column wide, whatever the character."""
    return character if character.isprintable() and character <= "\xff" else "¤"


class Tape:
    def __init__(self) -> None:
        self._steps: deque[Step] = deque(maxlen=400)

    def add(self, step: Step) -> None:
        self._steps.append(step)

    def rows(self, width: int, pending: str = "") -> tuple[str, str, str]:
        """The teacher, the agent and the rewards. `pending` has been said but not replied to."""
        steps = list(self._steps)[-max(1, width - LABEL_WIDTH - len(pending)) :]
        said = [step.character for step in steps] + list(pending)
        return (
            "teacher".ljust(LABEL_WIDTH) + "".join(map(_cell, said)),
            "agent".ljust(LABEL_WIDTH) + "".join(_cell(step.reply) for step in steps),
            "reward".ljust(LABEL_WIDTH) + "".join(" +-"[step.reward] for step in steps),
        )
