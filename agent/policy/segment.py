"""What has happened since the teacher last moved on to another instance or task."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from agent.policy.chopper import Chopper
from agent.policy.episode import Episode, Past, cues
from agent.policy.picker import Picker, loss, prior_loss, proposals
from agent.policy.turn import Turn

_LONGEST = 400
_FAILING = 30  # mistakes after which a question of another shape means another task
_HOPELESS = 1000  # mistakes after which it is better to start afresh
_BRIEF = 12  # episodes; tables do not change twice so soon, so the answers must depend on state
_CHANGES = 4
_EVIDENCE = 12  # the episodes on which pickers are compared
_LAYOUTS = 5  # the corrections from which pickers are drawn
_PENALTY = 0.15  # loss for each mistake in a row under one picker, so that the others get a turn
_CONFIRMED = -2  # as much as one contradiction


class Segment:
    """Turns are kept as heard, so that a better chopper or picker can read them again."""

    def __init__(self, picker: Picker | None = None, origin: Past | None = None) -> None:
        """`origin` is the past of its first episode."""
        self.episodes: deque[Episode] = deque(maxlen=_LONGEST)
        self.picker = picker
        self.confirmed = False
        """Whether an answer that the picker showed has earned a reward."""
        self.mistakes = 0
        self.has_state = False
        """Whether one question has been seen to have different answers in one instance."""
        self._origin = origin or Past()
        self._follows_contradiction = False
        self._turns: deque[Turn] = deque(maxlen=_LONGEST)
        self._unread = 0
        self._reading = (Chopper(), "")
        self._failures: Counter[Picker] = Counter()
        self._refuted: set[Picker] = set()

    def add(self, turn: Turn) -> None:
        """Take a finished turn. It becomes an episode when the next turn brings its feedback."""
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
        news = [self._append(episode) for episode in _episodes(turns, chopper, terminator)]
        self._unread = 0
        if news and news[-1].right:
            self._failures.clear()
            self.confirm(lambda _: news[-1].said)
        elif news:
            self.mistakes += 1
            self.has_state |= self._keeps_changing(news[-1].question)
            if self._repick(known):
                return list(self.episodes)
        return news

    def confirm(self, rewarded: Callable[[Episode], str | None]) -> None:
        """Trust the picker if a way of answering that has just paid agrees with what it showed."""
        self.confirmed = self.confirmed or any(
            not episode.right and episode.answer and episode.answer == rewarded(episode)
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

    def past_of(self, turn: Turn | Episode) -> Past:
        """The past of the turn that follows the episodes so far."""
        if turn.opens_instance:
            return Past()
        return self.episodes[-1].future if self.episodes else self._origin

    def question_of(self, turn: Turn) -> str:
        """Empty if the chopper finds none."""
        span = self._reading[0].span(turn)
        return turn.heard[span] if span else ""

    def successor(self, turn: Turn, by_state: bool) -> "Segment | None":
        """The segment that `turn` starts, if it shows that the teacher has moved on.

        That is a mistake after a full streak, another wording after many mistakes, or the
        punishment of a known answer, unless a stateful policy gave it (`by_state`).
        """
        if turn.reward >= 0:
            return None
        if turn.fresh:
            return Segment(self.picker, self.past_of(turn))
        if not (question := self.question_of(turn)):
            return None
        reworded = self.mistakes >= _FAILING and not self.shape() <= set(cues(question))
        if reworded or self.mistakes >= _HOPELESS:
            return Segment(self.picker)
        if by_state or self.has_state or not self._contradicts(turn, question):
            return None
        brief = self._follows_contradiction and len(self.episodes) < _BRIEF
        if brief and not self._reading[0].is_reflexive:
            self.has_state = True
            return None
        successor = Segment(self.picker, self.past_of(turn))
        successor._follows_contradiction = True
        return successor

    def _keeps_changing(self, question: str) -> bool:
        """Whether one question has been corrected in too many ways to have one answer."""
        wrong = (old for old in self.about(question) if not old.right and not old.length)
        return len({old.feedback for old in wrong}) >= _CHANGES

    def _contradicts(self, turn: Turn, question: str) -> bool:
        chopper, terminator = self._reading
        said = turn.said[(chopper.span(turn) or slice(1)).stop - 1 :].removesuffix(terminator)
        return any(
            old.answer == said and (old.right or self.confirmed) for old in self.about(question)
        )

    def _append(self, episode: Episode) -> Episode:
        """Add it with its past, and with the answer that the picker reads if it was wrong."""
        answer = episode.answer
        if not episode.right:
            answer = self.picker.answer(episode, self._reading[1]) if self.picker else None
        self.episodes.append(evolve(episode, answer=answer, past=self.past_of(episode)))
        return self.episodes[-1]

    def _repick(self, known: Sequence[Picker]) -> bool:
        """After a mistake, choose the picker of least loss. True if it is another one."""
        last, terminator = self.episodes[-1], self._reading[1]
        plausible = last.answer not in (None, last.said) and not (
            self.picker and self.picker.misjudges_length(last)
        )
        if not last.feedback or (self.confirmed and plausible and self.mistakes % _EVIDENCE):
            return False
        recent = list(self.episodes)[-_EVIDENCE:]
        corrections = [episode for episode in recent if episode.feedback and not episode.right]
        if self.picker:
            self._failures[self.picker] += 1
        scores = {}
        for picker in dict.fromkeys([*known, *proposals(corrections[-_LAYOUTS:])]):
            pick = picker.answer(last, terminator)
            if pick is None:
                continue
            if pick == last.said:
                self._refuted.add(picker)
            if picker not in self._refuted:
                scores[picker] = (
                    loss(picker, recent, terminator, has_state=self.has_state)
                    + prior_loss(picker, known, terminator)
                    + _PENALTY * self._failures[picker]
                    + _CONFIRMED * (self.confirmed and picker == self.picker)
                )
        best = min(scores, key=scores.__getitem__, default=None)
        if best == self.picker:
            return False
        self.picker, self.confirmed = best, False
        episodes, self.episodes = self.episodes, deque(maxlen=_LONGEST)
        for episode in episodes:
            self._append(episode)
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
                opens_instance=turn.opens_instance,
            )
