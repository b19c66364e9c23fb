"""How many right answers in a row make the teacher move on."""

from collections import Counter, deque

USUAL = 10
"""Supposed until segments keep ending sooner. A teacher who wants more does no harm."""

_SEGMENTS = 5
_AGREEING = 3  # of those segments; fewer could have been cut short by a misread correction


class Mastery:
    """Counts the streak of right answers, and estimates the one that is `needed`."""

    def __init__(self) -> None:
        self.needed = USUAL
        self.streak = 0
        self._longest = 0
        self._ends: deque[int] = deque(maxlen=_SEGMENTS)

    @property
    def is_reached(self) -> bool:
        return self.streak >= self.needed

    @property
    def is_between_instances(self) -> bool:
        """Whether the streak has just completed an instance, and not only run on past one."""
        return self.is_reached and self.streak % self.needed == 0

    def count(self, right: bool) -> None:
        self.streak = self.streak + 1 if right else 0
        self._longest = max(self._longest, self.streak)

    def end_segment(self) -> None:
        """The longest streak of a segment is the one after which the teacher moved on."""
        if 1 < self._longest <= USUAL:  # a longer one ran through several instances
            self._ends.append(self._longest)
            ((streak, segments),) = Counter(self._ends).most_common(1)
            self.needed = streak if segments >= _AGREEING else USUAL
        self._longest = 0
