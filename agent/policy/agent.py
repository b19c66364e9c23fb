"""The cycle: observe, generate programs, drop the refuted ones, act, keep what worked."""

from collections import deque
from collections.abc import Iterator
from random import Random

from agent.learner import Insight, is_sayable
from agent.policy.dialogue import Dialogue
from agent.policy.episode import LONGEST_ANSWER, Episode, Past, keywords, tokens
from agent.policy.hypotheses import Hypotheses
from agent.policy.induction import Induction
from agent.policy.memory import Memory
from agent.policy.picker import MOST_PICKERS, Picker, ProgramPicker
from agent.policy.policy import Policy
from agent.policy.refinement import Refinement
from agent.policy.reflex import Reflex
from agent.policy.segment import Segment
from agent.policy.skills import Skills
from agent.policy.skills_file import Saved, read_skills, write_skills
from agent.policy.synthesis import Synthesis
from agent.policy.turn import Turn
from synth.files import StrPath

_TABLE_SLACK = 3  # one instance need not ask all the keys of its table
_HISTORY = 400  # episodes from before the segment, for classifiers
_LEAST_CORRECTIONS = 3  # from which to synthesise a picker

_Source = Policy | Memory | Reflex


class PolicyAgent:
    """Learns to answer a teacher from nothing but a character and a reward at each step.

    Without `learning` it gains no skills, so every search starts from its instincts. Effort
    bounds each search; `timeout` is a backstop, in seconds, on all the searches for one reply.
    """

    def __init__(self, seed: int = 0, *, learning: bool = True, timeout: float = 8) -> None:
        self._learning, self._timeout = learning, timeout
        self._dialogue = Dialogue(self, Random(seed))
        self._pickers: list[Picker] = []
        self._reflex = Reflex()
        self._hypotheses = Hypotheses()
        self._synthesis = Synthesis(Skills(), seed)
        self._refinement = Refinement(self._synthesis)
        self._segment = Segment()
        self._induction = Induction(self._segment, self._hypotheses, self._synthesis)
        self._history: deque[Episode] = deque(maxlen=_HISTORY)
        self._turns = 0
        self._table_shape: set[str] = set()  # of the last segment that memory mastered
        self._table_size = 0
        self._source: _Source | None = None
        self._guess = ""
        self._on_test: Turn | None = None

    def step(self, reward: int, character: str) -> str:
        """Reply to the teacher's next character. `reward` (-1, 0 or 1) is for the last reply."""
        return self._dialogue.step(reward, character)

    def insight(self) -> Insight:
        gained = self._synthesis.skills.gained
        return Insight(
            program=str(self._source or ""),
            skills_gained=tuple(gained),
            skills_used=self._source.skills if isinstance(self._source, Policy) else (),
            candidates=self._synthesis.tried,
            built_from=dict(gained),
            trials=tuple(self._hypotheses.trials.log),
        )

    def save(self, path: StrPath) -> None:
        """Write all that outlasts a segment. The file is replaced whole or not at all."""
        dialogue, skills = self._dialogue, self._synthesis.skills
        saved = Saved(dialogue.terminator, dialogue.known, self._pickers, self._hypotheses, skills)
        write_skills(path, saved)

    def load(self, path: StrPath) -> None:
        """Start from what `save` wrote. Raises InputError, changing nothing, if it cannot."""
        if saved := read_skills(path):
            self._dialogue.resume(saved.choppers, saved.terminator)
            self._pickers, self._hypotheses = saved.pickers, saved.hypotheses
            self._synthesis.skills = saved.skills
            self._start(Segment(self._segment.picker))

    def judged(self, turn: Turn) -> None:
        """Take a turn that has ended. It starts a segment if it shows that the teacher moved on."""
        self._turns += 1
        source, question = self._source, self._segment.question_of(turn)
        by_state = self._on_test is turn and self._is_trusted_with_state(source, question)
        if successor := self._segment.successor(turn, by_state):
            self._dialogue.mastery.end_segment()
            self._start(successor)
        self._segment.add(turn)

    def answer(self, turn: Turn, question: str) -> str | None:
        """The first guess that this segment has not refuted, after learning from the feedback."""
        self._synthesis.start_reply(self._timeout)
        self._study(turn, question)
        past = self._segment.past_of(turn)
        best = None if self._is_reflexive else next(self._hypotheses.offers(question, past), None)
        by_state = self._segment.has_state or (
            best is not None and self._is_trusted_with_state(best[0], question)
        )
        earlier = [] if by_state else self._segment.about(question)
        refuted = {old.said for old in earlier if not old.right}
        known = [old.answer for old in earlier if old.answer is not None]
        for source, guess in self._guesses(question, past, known[-1:]):
            sayable = len(guess) <= LONGEST_ANSWER and is_sayable(guess)
            if sayable and guess.removesuffix(self._dialogue.terminator) not in refuted:
                # Agreeing with what it was made to fit says nothing for a policy.
                self._source, self._on_test = source, None if earlier else turn
                self._guess = guess
                return guess
        return None

    @property
    def _is_reflexive(self) -> bool:
        return self._dialogue.chopper.is_reflexive

    def _is_trusted_with_state(self, source: _Source | None, question: str) -> bool:
        if not isinstance(source, Policy) or not source.is_stateful:
            return False
        return self._hypotheses.is_trusted(source, question)

    def _start(self, segment: Segment) -> None:
        self._history += self._segment.episodes
        self._segment = segment
        self._induction = Induction(segment, self._hypotheses, self._synthesis)
        self._hypotheses.start_segment()

    def _study(self, turn: Turn, question: str) -> None:
        """Learn from the episodes that the feedback in `turn` completes."""
        segment, dialogue = self._segment, self._dialogue
        policy, answered = self._source, self._on_test
        if isinstance(policy, Policy) and answered:
            self._on_test = None
            if self._hypotheses.credit(policy, self._guess, answered.reward > 0):
                self._keep(policy)
            if answered.reward > 0:
                segment.confirm(lambda episode: policy(episode.question, episode.past))
        news = segment.read(turn, dialogue.chopper, dialogue.terminator, self._pickers)
        for episode in news:
            if self._is_reflexive:
                self._reflex.observe(episode)
            else:
                self._hypotheses.observe(episode, again=episode is not news[-1])
        if self._is_reflexive or not news:
            return
        if turn.fresh:
            self._note_mastery()
        mistaken = not all(episode.right for episode in news[-2:])
        if mistaken and not self._looks_like_a_table() and not self._classify():
            self._induction.explain(question)

    def _keep(self, policy: Policy) -> None:
        """Make skills of a policy that has just been proven, and a picker that agrees with it."""
        if self._learning:
            cues = self._hypotheses.proving_cues(policy)
            self._synthesis.skills.learn(policy, [cue for cue in cues if tokens(cue) == (cue,)])
        corrections = [each for each in self._segment.episodes if each.feedback and not each.right]
        answers = [policy(each.question, each.past) for each in corrections]
        if len(corrections) >= _LEAST_CORRECTIONS and not self._segment.confirmed and all(answers):
            feedback = [each.feedback for each in corrections]
            if program := self._synthesis.picker(feedback, [each or "" for each in answers]):
                self._remember(ProgramPicker(program))

    def _remember(self, picker: Picker) -> None:
        self._pickers = list(dict.fromkeys([picker, *self._pickers]))[:MOST_PICKERS]

    def _classify(self) -> bool:
        """Refit the classifier. False if the questions have no credible one."""
        history = [*self._history, *self._segment.episodes][-_HISTORY:]
        fit = self._refinement.refit(history, self._turns)
        self._hypotheses.prefer(fit.policy if fit else None, fit.choices if fit else ())
        if fit:
            self._hypotheses.adopt(fit.policy, self._segment.episodes)
        return fit is not None

    def _note_mastery(self) -> None:
        """After a full streak, keep the picker, and the size of the table if memory earned it."""
        segment, hypotheses, streak = self._segment, self._hypotheses, self._dialogue.mastery.needed
        if segment.picker and segment.confirmed:
            self._remember(segment.picker)
        latest = list(segment.episodes)[-streak:]
        repeats = sum(len(segment.about(episode.question)) > 1 for episode in latest)
        by_heart = 2 * segment.mistakes >= segment.size() and not hypotheses.explains(latest)
        if repeats >= streak - 1 and by_heart:
            self._table_shape, self._table_size = segment.shape(), segment.size()

    def _looks_like_a_table(self) -> bool:
        """Memory spares the search only in the last table's wording, while it stays as small."""
        shape, segment = self._table_shape, self._segment
        fits = bool(shape) and segment.size() <= self._table_size + _TABLE_SLACK
        new_words = set(keywords([each.question for each in segment.episodes])) - shape
        reworded = not shape <= segment.shape() or new_words & segment.shape()
        return fits and not reworded and not segment.has_state

    def _guesses(
        self, question: str, past: Past, known: list[str]
    ) -> Iterator[tuple[_Source, str]]:
        """Best first. The `known` answer to this very question comes before any hypothesis."""
        if self._is_reflexive:
            guesses = known or self._reflex.guesses(question, self._segment.episodes)
            yield from ((self._reflex, guess) for guess in guesses)
            return
        for answer in known:
            yield self._hypotheses.author(question, past, answer), answer
        yield from self._hypotheses.offers(question, past)
