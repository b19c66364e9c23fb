"""What has happened since the teacher last moved on to another instance or task."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from agent.policy.chopper import Chopper
from agent.policy.episode import Episode, cues
from agent.policy.picker import Picker, doubt, prejudice, proposals
from agent.policy.turn import Turn

_LONGEST = 200
_FAILING = 30  # mistakes after which a question of another shape means another task
_HOPELESS = 1000  # mistakes after which it is better to start afresh
_EVIDENCE = 12  # the episodes on which pickers are compared
_LAYOUTS = 5  # the corrections from which pickers are drawn
_CHARGE = 0.15  # doubt for each mistake in a row under one picker, so that the others get a turn
_CONFIRMED = -2  # as much as one contradiction


class Lesson:
    """Turns are kept as heard, so that a better chopper or picker can read them again."""

    def __init__(self, picker: Picker | None = None) -> None:
        self.episodes: deque[Episode] = deque(maxlen=_LONGEST)
        self.picker = picker
        self.confirmed = False
        """Whether an answer that the picker showed has earned a reward."""
        self.mistakes = 0
        self._turns: deque[Turn] = deque(maxlen=_LONGEST)
        self._unread = 0
        self._reading = (Chopper(), "")
        self._charges: Counter[Picker] = Counter()
        self._refuted: set[Picker] = set()

    def add(self, turn: Turn) -> None:
        self._turns.append(turn)
        self._unread += 1

    def read(
        self, current: Turn, chopper: Chopper, terminator: str, known: Sequence[Picker]
    ) -> list[Episode]:
        """The episodes that are new or have changed, given the feedback that opens `current`."""
        if self._reading != (chopper, terminator):
            self._reading, self._unread = (chopper, terminator), len(self._turns)
            self.episodes.clear()
        turns = [*self._turns, current][-self._unread - 1 :]
        news = [self._label(episode) for episode in _episodes(turns, chopper, terminator)]
        self._unread = 0
        self.episodes.extend(news)
        if news and news[-1].right:
            self._charges.clear()
            self.confirm(lambda _: news[-1].said)
        elif news:
            self.mistakes += 1
            if self._repick(known):
                return list(self.episodes)
        return news

    def confirm(self, rewarded: Callable[[str], str | None]) -> None:
        """Trust the picker if a way of answering that has just paid agrees with what it showed."""
        self.confirmed = self.confirmed or any(
            not episode.right and episode.answer and episode.answer == rewarded(episode.question)
            for episode in self.episodes
        )

    def about(self, question: str) -> list[Episode]:
        return [episode for episode in self.episodes if episode.question == question]

    def shape(self) -> set[str]:
        """The cues that all its questions share."""
        shapes = [set(cues(episode.question)) for episode in self.episodes]
        return set.intersection(*shapes) if shapes else set()

    def size(self) -> int:
        """The entries that a table of its questions needs."""
        return len({episode.question for episode in self.episodes})

    def is_ended_by(self, turn: Turn) -> bool:
        """Whether `turn` punished an answer known to be right, or gave up on a failed lesson."""
        chopper, terminator = self._reading
        if turn.reward >= 0 or not (span := chopper.span(turn)):
            return False
        question = turn.heard[span]
        if self.mistakes >= _FAILING and not self.shape() <= set(cues(question)):
            return True
        if self.mistakes >= _HOPELESS:
            return True
        said = turn.said[span.stop - 1 :].removesuffix(terminator)
        return any(
            old.answer == said and (old.right or self.confirmed) for old in self.about(question)
        )

    def _label(self, episode: Episode) -> Episode:
        if episode.right:
            return episode
        answer = self.picker.answer(episode, self._reading[1]) if self.picker else None
        return evolve(episode, answer=answer)

    def _repick(self, known: Sequence[Picker]) -> bool:
        """After a mistake, choose the least doubtful picker. True if it is another one."""
        last, terminator = self.episodes[-1], self._reading[1]
        plausible = last.answer not in (None, last.said) and not (
            self.picker and self.picker.misjudges_length(last)
        )
        if not last.feedback or (self.confirmed and plausible and self.mistakes % _EVIDENCE):
            return False
        recent = list(self.episodes)[-_EVIDENCE:]
        corrections = [episode for episode in recent if episode.feedback and not episode.right]
        if self.picker:
            self._charges[self.picker] += 1
        scores = {}
        for picker in dict.fromkeys([*known, *proposals(corrections[-_LAYOUTS:])]):
            pick = picker.answer(last, terminator)
            if pick is None:
                continue
            if pick == last.said:
                self._refuted.add(picker)
            if picker not in self._refuted:
                scores[picker] = (
                    doubt(picker, recent, terminator)
                    + prejudice(picker, known, terminator)
                    + _CHARGE * self._charges[picker]
                    + _CONFIRMED * (self.confirmed and picker == self.picker)
                )
        best = min(scores, key=scores.__getitem__, default=None)
        if best == self.picker:
            return False
        self.picker, self.confirmed = best, False
        self.episodes = deque(map(self._label, self.episodes), _LONGEST)
        return True


def _episodes(turns: Sequence[Turn], chopper: Chopper, terminator: str) -> Iterator[Episode]:
    for turn, following in pairwise(turns):
        if span := chopper.span(turn):
            spoken = turn.said[span.stop - 1 :]
            said = spoken.removesuffix(terminator)
            yield Episode(
                question=turn.heard[span],
                said=said,
                right=turn.reward > 0,
                feedback=following.heard[: chopper.start(following) or 0],
                length=None if turn.terminated else len(spoken),
                answer=said if turn.reward > 0 else None,
            )
