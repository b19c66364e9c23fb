"""Taking turns: when to speak, and how to find out again after the teacher changes its ways."""

from collections import deque
from collections.abc import Iterator
from itertools import cycle
from random import Random
from string import printable, punctuation
from typing import Protocol

from agent.learner import SILENCE
from agent.policy.chopper import Chopper
from agent.policy.framing import fit
from agent.policy.mastery import Mastery
from agent.policy.turn import Turn

_LONGEST_WAIT = 12  # steps of mutual silence after which the teacher must be waiting
_PAUSE = SILENCE * 2  # enough to tell a silent teacher from one between two words
_MOST_UNSURE = 6  # doubtful punishments in a row before the chopper is checked by listening
_LONGEST_TURN = 2000
MOST_CHOPPERS = 12
_EVIDENCE = 12  # the turns on which choppers are compared
_PROVEN_GAP = 4  # wrong answers between two doubts of a chopper that once led to mastery
_GAP_GROWTH, _LONGEST_GAP = 4, 16  # in a failing segment, every so many mistakes widen the gap
_SYMBOLS = (punctuation + printable + bytes(range(256)).decode("latin-1")).replace(SILENCE, "")


class Responder(Protocol):
    def judged(self, turn: Turn) -> None:
        """A turn has ended."""

    def answer(self, turn: Turn, question: str) -> str | None:
        """The answer without its terminator, or None to pass."""


class Dialogue:
    """Cuts the stream into turns, and spells out the answers of a `Responder`.

    Silence is never punished, and a judgement on silence is certain. So whenever the chopper is in
    doubt the agent passes, until a turn with two sure ends is cut as predicted.
    """

    def __init__(self, responder: Responder, random: Random) -> None:
        self.chopper = Chopper()
        self.terminator = ""
        self.known: list[Chopper] = []
        """Choppers that led to mastery, the latest first."""
        self.mastery = Mastery()
        self._responder = responder
        self._random = random
        self._turn = Turn(fresh=True, asked_from=0)
        self._previous = Turn(sure_end=True)
        self._evidence: deque[Turn] = deque(maxlen=_EVIDENCE)
        self._reference = ""  # a question whose start was certain
        self._plan: Iterator[str] | None = None
        self._probing = False
        self._listening = True
        self._brief = True  # answers are judged at their first character
        self._owed = False  # the teacher went on without a reward
        self._unsure = self._failures = self._refitted_at = 0

    def resume(self, known: list[Chopper], terminator: str) -> None:
        self.known, self.terminator = known, terminator
        if known:
            self.chopper, self._listening = known[0], False

    def step(self, reward: int, character: str) -> str:
        turn = self._turn
        if reward and self._owed and turn.said[-1] != self.terminator and not self._probing:
            self._pay_late(reward)
        elif turn.heard and (reward or self._is_released(character)):
            self._close(reward)
        elif len(turn.heard) >= _LONGEST_TURN:
            self._open(Turn(sure_start=False))
        self._turn.heard += character
        reply = self._reply(character)
        self._turn.said += reply
        return reply

    def _reply(self, character: str) -> str:
        turn = self._turn
        if self._plan is None:
            if span := self.chopper.span(turn):
                self._plan = self._respond(turn.heard[span])
        elif character != SILENCE:  # the question was not over after all
            self._plan, self._probing = iter(""), False
        quiet = SILENCE * _LONGEST_WAIT
        if turn.heard.endswith(quiet) and turn.said.endswith(quiet) and not self._probing:
            self._plan, self._probing = self._probes(), True
        return next(self._plan, SILENCE) if self._plan else SILENCE

    def _respond(self, question: str) -> Iterator[str]:
        answer = None if self._listening else self._responder.answer(self._turn, question)
        return iter((_PAUSE if answer is None else answer) + self.terminator)

    def _probes(self) -> Iterator[str]:
        """Every symbol that might end an answer, likeliest first."""
        heard = (self._previous.speech + self._turn.speech)[::-1]
        likely = [symbol for symbol in self.terminator + heard if symbol in _SYMBOLS]
        return cycle(dict.fromkeys([*likely, *_SYMBOLS]))

    def _is_released(self, character: str) -> bool:
        """Whether a listening teacher has spoken again because the answer ended."""
        turn = self._turn
        ended = self._probing or turn.said[-1] == self.terminator
        return ended and character != SILENCE and turn.heard.endswith(_PAUSE)

    def _pay_late(self, reward: int) -> None:
        """A reward that follows the feedback also shows where the next question starts."""
        self._previous.reward = self._turn.last_reward = reward
        self._turn.asked_from = len(self._turn.heard)
        self._owed, self._plan = False, None
        self._count(reward)

    def _close(self, reward: int) -> None:
        turn = self._turn
        if self._probing:
            self.terminator = turn.said[-1]
        at_first_symbol = turn.said.lstrip(SILENCE) == turn.said[-1]
        turn.reward = reward
        turn.terminated = turn.said[-1] == self.terminator
        turn.sure_end = reward > 0 or not at_first_symbol or turn.heard.endswith(_PAUSE)
        if self._continues_previous(turn):
            turn = self._rejoin(turn)
        else:
            self._responder.judged(turn)
            if self._probing and not turn.sure_start:  # the reference was a piece of this question
                self._reference = ""
        if self._owed:
            self._count(0)
        self._owed = not reward
        if reward:
            self._count(reward)
        self._review(turn)
        self._previous = turn
        mastery = self.mastery
        self._open(Turn(reward, turn.sure_end, mastery.is_reached, mastery.is_between_instances))

    def _open(self, turn: Turn) -> None:
        self._turn, self._plan, self._probing = turn, None, False

    def _continues_previous(self, turn: Turn) -> bool:
        """Whether the punishment that cut the last answer short was for talking too soon."""
        if self._previous.sure_end or self._previous.terminated or not turn.sure_end:
            return False
        if self._brief:  # such punishments are the rule, so only a turn without feedback tells
            return self.chopper.start(turn) is None
        return turn.terminated or not self.chopper.span(turn)

    def _rejoin(self, rest: Turn) -> Turn:
        turn = self._previous
        turn.busy = len(turn.heard) + 1
        turn.heard += rest.heard
        turn.said += rest.said
        turn.reward, turn.sure_end, turn.terminated = rest.reward, True, rest.terminated
        return turn

    def _count(self, reward: int) -> None:
        self.mastery.count(reward > 0)
        self._failures += reward <= 0
        if self.mastery.streak > 1:  # one right answer may be luck
            self._failures = self._refitted_at = 0
        if self.mastery.streak == self.mastery.needed:
            self.known = list(dict.fromkeys([self.chopper, *self.known]))[:MOST_CHOPPERS]

    def _review(self, turn: Turn) -> None:
        """Check the chopper against a finished turn; replace it, or listen, if it is in doubt."""
        if turn.fresh:  # its feedback is in the old manner, whatever its question is
            turn.asked_from = self._end_of_praise(turn)
            self._evidence.clear()
        if turn.asked_from is not None:
            self._reference = turn.speech[turn.asked_from :]
        span = self.chopper.span(turn)
        if span and turn.reward > 0:
            turn.busy = span.stop
        self._unsure = 0 if turn.sure_end else self._unsure + 1
        if not turn.sure:
            interrupted = not turn.sure_end and not self._brief
            self._listening |= interrupted or not span or self._unsure >= _MOST_UNSURE
            return
        self._evidence.append(turn)
        self._listening = not span
        if span:
            self._brief = span.stop == len(turn.heard)
        if not span or self._is_failing():
            self._refitted_at = self._failures
            evidence, failures = list(self._evidence), self._failures
            self.chopper = fit(
                evidence, self.chopper, self.known, self._reference, failures, self._random
            )

    def _end_of_praise(self, turn: Turn) -> int | None:
        start = self.chopper.start(turn)
        praise = self._previous.heard[: self.chopper.start(self._previous)]
        return len(praise) if start is None and turn.heard.startswith(praise) else start

    def _is_failing(self) -> bool:
        """Whether wrong answers give reason to doubt a chopper that times them rightly."""
        gap = max(_PROVEN_GAP if self.chopper in self.known else 1, self._failures // _GAP_GROWTH)
        return self._failures - self._refitted_at >= min(gap, _LONGEST_GAP)
