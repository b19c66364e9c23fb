"""How many right answers in a row make the teacher move on."""

from collections import Counter, deque

USUAL = 10
"""Supposed until lessons keep ending sooner. A teacher who wants more does no harm."""

_LESSONS = 5
_AGREEING = 3  # of those lessons; fewer could have been cut short by a misread correction


class Mastery:
    def __init__(self) -> None:
        self.needed = USUAL
        self.streak = 0
        self._longest = 0
        self._ends: deque[int] = deque(maxlen=_LESSONS)

    @property
    def is_reached(self) -> bool:
        return self.streak >= self.needed

    def count(self, right: bool) -> None:
        self.streak = self.streak + 1 if right else 0
        self._longest = max(self._longest, self.streak)

    def end_lesson(self) -> None:
        """The longest streak of a lesson is the one after which the teacher moved on."""
        if 1 < self._longest <= USUAL:  # a longer one ran through several instances
            self._ends.append(self._longest)
            ((streak, lessons),) = Counter(self._ends).most_common(1)
            self.needed = streak if lessons >= _AGREEING else USUAL
        self._longest = 0
