"""The cycle: observe, generate programs, drop the refuted ones, act, keep what worked."""

from collections.abc import Iterator
from random import Random

from agent.learner import Insight, is_sayable
from agent.policy.dialogue import Dialogue
from agent.policy.induction import Induction
from agent.policy.lesson import Lesson
from agent.policy.memory import Memory
from agent.policy.picker import MOST_PICKERS, Picker
from agent.policy.reflex import Reflex
from agent.policy.repertoire import Repertoire
from agent.policy.rule import Rule
from agent.policy.skills_file import Skills, read_skills, write_skills
from agent.policy.synthesis import Synthesis
from agent.policy.turn import Turn
from synth.files import StrPath

_LONGEST_ANSWER = 500
_TABLE_SLACK = 3  # one instance need not ask all the keys of its table

_Way = Rule | Memory | Reflex


class PolicyAgent:
    """Learns to answer a teacher from nothing but a character and a reward at each step."""

    def __init__(self, seed: int = 0) -> None:
        self._dialogue = Dialogue(self, Random(seed))
        self._pickers: list[Picker] = []
        self._reflex = Reflex()
        self._repertoire = Repertoire()
        self._synthesis = Synthesis(seed)
        self._lesson = Lesson()
        self._induction = Induction(self._lesson, self._repertoire, self._synthesis)
        self._table_shape: set[str] = set()  # of the last lesson that memory mastered
        self._table_size = 0
        self._way: _Way | None = None
        self._on_test: Turn | None = None

    def step(self, reward: int, character: str) -> str:
        """Reply to the teacher's next character. `reward` (-1, 0 or 1) is for the last reply."""
        return self._dialogue.step(reward, character)

    def insight(self) -> Insight:
        return Insight(
            program=str(self._way or ""),
            skills_gained=tuple(self._synthesis.gained),
            skills_used=self._way.skills if isinstance(self._way, Rule) else (),
            candidates=self._synthesis.tried,
        )

    def save(self, path: StrPath) -> None:
        """Write all that outlasts a lesson. The file is replaced whole or not at all."""
        dialogue = self._dialogue
        skills = Skills(
            dialogue.terminator,
            dialogue.known,
            self._pickers,
            self._repertoire,
            self._synthesis.library,
        )
        write_skills(path, skills)

    def load(self, path: StrPath) -> None:
        """Start from what `save` wrote. Raises InputError, changing nothing, if it cannot."""
        if skills := read_skills(path):
            self._dialogue.resume(skills.choppers, skills.terminator)
            self._pickers, self._repertoire = skills.pickers, skills.repertoire
            self._synthesis.library = skills.library
            self._start_lesson()

    def judged(self, turn: Turn) -> None:
        if (turn.fresh and turn.reward < 0) or self._lesson.is_ended_by(turn):
            self._dialogue.mastery.end_lesson()
            self._start_lesson()
        self._lesson.add(turn)

    def answer(self, turn: Turn, question: str) -> str | None:
        self._study(turn, question)
        past = self._lesson.about(question)
        refuted = {old.said for old in past if not old.right}
        for way, guess in self._guesses(question):
            sayable = len(guess) <= _LONGEST_ANSWER and is_sayable(guess)
            if sayable and guess.removesuffix(self._dialogue.terminator) not in refuted:
                # Agreeing with what it was made to fit says nothing for a rule.
                self._way, self._on_test = way, None if past else turn
                return guess
        return None

    @property
    def _is_reflexive(self) -> bool:
        return self._dialogue.chopper.is_reflexive

    def _start_lesson(self) -> None:
        self._lesson = Lesson(self._lesson.picker)
        self._induction = Induction(self._lesson, self._repertoire, self._synthesis)
        self._repertoire.start_lesson()

    def _study(self, turn: Turn, question: str) -> None:
        """Learn from the episodes that the feedback in `turn` completes."""
        lesson, dialogue = self._lesson, self._dialogue
        rule, answered = self._way, self._on_test
        if isinstance(rule, Rule) and answered:
            self._on_test = None
            if self._repertoire.credit(rule, answered.reward > 0):
                self._synthesis.learn(rule)
            if answered.reward > 0:
                lesson.confirm(rule)
        news = lesson.read(turn, dialogue.chopper, dialogue.terminator, self._pickers)
        for episode in news:
            if self._is_reflexive:
                self._reflex.observe(episode)
            else:
                self._repertoire.observe(episode, again=episode is not news[-1])
        if self._is_reflexive or not news:
            return
        if turn.fresh:
            self._note_mastery()
        if not all(episode.right for episode in news[-2:]) and not self._looks_like_a_table():
            self._induction.explain(question)

    def _note_mastery(self) -> None:
        lesson, repertoire, streak = self._lesson, self._repertoire, self._dialogue.mastery.needed
        if lesson.picker and lesson.confirmed:
            self._pickers = list(dict.fromkeys([lesson.picker, *self._pickers]))[:MOST_PICKERS]
        latest = list(lesson.episodes)[-streak:]
        repeats = sum(len(lesson.about(episode.question)) > 1 for episode in latest)
        by_rules = repertoire.explains(latest) or 2 * sum(map(repertoire.knew, latest)) > streak
        if repeats >= streak - 1 and not by_rules:
            self._table_shape, self._table_size = lesson.shape(), lesson.size()

    def _looks_like_a_table(self) -> bool:
        """Memory pays for its entries: it spares the search only while it stays as small."""
        shape, lesson = self._table_shape, self._lesson
        fits = bool(shape) and lesson.size() <= self._table_size + _TABLE_SLACK
        return fits and shape <= lesson.shape()

    def _guesses(self, question: str) -> Iterator[tuple[_Way, str]]:
        """Best first. What this very question is known to want comes before any theory."""
        known = [old.answer for old in self._lesson.about(question) if old.answer is not None]
        if self._is_reflexive:
            guesses = known[-1:] or self._reflex.guesses(question, self._lesson.episodes)
            yield from ((self._reflex, guess) for guess in guesses)
            return
        if known:
            yield self._repertoire.author(question, known[-1]), known[-1]
        yield from self._repertoire.offers(question)
