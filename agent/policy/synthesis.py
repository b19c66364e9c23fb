"""The agent's calls on the solver: for policies, readers, pickers and evaluators."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from operator import attrgetter
from pathlib import Path

from agent.policy.alignment import Column, slots
from agent.policy.encodings import Encoding, bits, encodings
from agent.policy.episode import Episode, tokens
from agent.policy.fields import CONVERSIONS, Field, Readers, function_of_x
from agent.policy.interpreter import arity
from agent.policy.policy import (
    STATELESS,
    WARM_UP,
    ProgramPolicy,
    compose,
    function_of_used,
    inlined,
)
from agent.policy.readings import readings, with_history
from agent.policy.skills import Skills, skills_in
from agent.policy.training import TrainingSet
from synth.enumerator.budget import Budget
from synth.lang.terms import App, Lam, Lit, Term, Var, apply, constants_in, mentions
from synth.lang.types import STRING, Type, arrow
from synth.library import Library
from synth.program import Program
from synth.solver.outcome import NotFound
from synth.solver.pruning import without_branches
from synth.solver.search import Search
from synth.solver.simplify import shorter_forms
from synth.solver.witnesses.cuts import text_pieces
from synth.solver.witnesses.proposal import Argument
from synth.spec.spec import Example, Spec

REPLY_EFFORT = 3_000_000
"""The most candidates that the solver tries for one reply."""

_BITS_PER_COST = 3
_FREE_COST = 5  # a program this small is worth trying on any evidence
_COST_AN_EXAMPLE = 2  # however long its answer, one example vouches for little
_MOST_EARNED = 16  # no evidence makes a dearer program likely
_STATE_COST = 2  # what a policy pays for reading the past
_LEAST_STATEFUL = 3  # examples
_RIVALS = 12
_READER_EFFORT = 100_000
_PICKER_EFFORT = 150_000
_EVALUATOR_EFFORT = 500_000


@cache
def _reading_library() -> Library:
    return Library.load(Path(__file__).with_name("readers.lib"))


class Synthesis:
    """`tried` counts the candidates of all searches."""

    def __init__(self, skills: Skills, seed: int) -> None:
        self.skills = skills
        self.readers = Readers(self._reader)
        self.tried = 0
        self._seed = seed
        self.start_reply(math.inf)

    def start_reply(self, timeout: float) -> None:
        """Renew the effort that all searches for one reply share. `timeout` is a backstop."""
        self._budget, self._limit = Budget(timeout), self.tried + REPLY_EFFORT

    def stateless(
        self, training: TrainingSet, effort: int, library: Library | None = None
    ) -> ProgramPolicy | None:
        """A policy on the question alone that is shorter than a table of the examples.

        `library` narrows the search, which otherwise has all instincts and skills.
        """
        episodes = [*training.examples, *training.counterexamples]
        questions = [*(each.question for each in episodes), *training.others]
        answers = [each.answer or "" for each in training.examples]
        banned = [each.said for each in training.counterexamples]
        library = library or self.skills.library
        found = (
            policy
            for fields in readings(questions, self.readers)
            for policy in self._policies(fields, answers, banned, library, effort)
        )
        return next(found, None)

    def recalled(self, training: TrainingSet) -> ProgramPolicy | None:
        """With no search: what some word has meant, applied to slots of the question."""
        questions = [*(each.question for each in training.examples), *training.others]
        answers = [each.answer for each in training.examples]
        meanings = self.skills.meanings(tokens(questions[0])) if answers else []
        texts = list(self.readers.fields(questions, slots(questions))) if meanings else []
        for meaning in meanings:
            for chosen in permutations(texts, arity(meaning)):
                rows = zip(answers, *(each.values for each in chosen), strict=False)
                if all(meaning.attempt(*row) == answer for answer, *row in rows):
                    readers = [each.term for each in chosen]
                    program = compose(Lam(Var(0)), meaning.term, readers, meaning.cost)
                    return ProgramPolicy(program, self.skills.behind(meaning), meaning=meaning)
        return None

    def stateful(self, episodes: Sequence[Episode], effort: int) -> ProgramPolicy | None:
        """A policy that reads the past too, and is shorter than a table of the episodes."""
        examples = [each for each in episodes if len(each.past.questions) >= WARM_UP]
        if len(examples) < _LEAST_STATEFUL:
            return None
        fields, library = with_history(examples, self.readers), self.skills.library
        answers = [each.answer or "" for each in examples]
        found = self._policies(fields, answers, (), without_branches(library), effort)
        return next((policy for policy in found if policy.is_stateful), None)

    def evaluator(self, spec: Spec) -> Program | None:
        """A function on parsed questions."""
        library = spec.extend(without_branches(self.skills.library))
        return self._solve(spec, library, _EVALUATOR_EFFORT)

    def picker(self, feedback: Sequence[str], answers: Sequence[str]) -> Program | None:
        """A program that reads each answer from its feedback."""
        library = self.skills.library | _reading_library()
        program = self._text_function(feedback, answers, library, _PICKER_EFFORT)
        return program if program and program.cost <= _allowance(answers) else None

    def _reader(self, questions: Sequence[str], values: Column) -> Program | None:
        """The quickest methods first: one cut, a short search, two cuts."""
        return (
            _cut(questions, values, twice=False)
            or self._text_function(questions, values, _reading_library(), _READER_EFFORT)
            or _cut(questions, values, twice=True)
        )

    def _text_function(
        self, inputs: Sequence[str], outputs: Sequence[str], library: Library, effort: int
    ) -> Program | None:
        examples = tuple(
            Example((x,), y) for x, y in dict(zip(inputs, outputs, strict=True)).items()
        )
        program = self._solve(Spec(STATELESS, examples), library, effort)
        return program and program.expanded()

    def _policies(
        self,
        fields: Sequence[Field],
        answers: Sequence[str],
        banned: Sequence[str],
        library: Library,
        effort: int,
    ) -> Iterator[ProgramPolicy]:
        """One for each encoding of the answers under which the solver finds a short program."""
        for encoding in encodings(answers):
            operation = self._solve(_specify(fields, encoding, banned), library, effort)
            if operation is None:
                continue
            readers = [each.term for each in fields]
            program = compose(encoding.decoder, operation.term, readers, operation.cost)
            if program.type != STATELESS:
                program = Program(program.term, program.type, program.cost + _STATE_COST)
            if program.cost <= _allowance(answers) and (len(answers) > 1 or _reads(program)):
                meaning = _meaning(operation, fields, encoding)
                yield ProgramPolicy(program, skills_in(operation.term), operation, meaning)

    def _solve(self, spec: Spec, library: Library, effort: int) -> Program | None:
        timeout, effort = self._budget.remaining(), min(effort, self._limit - self.tried)
        if timeout <= 0 or effort <= 0:
            return None
        # Any fit is worth a trial. Its predictions then show whether it is credible.
        search = Search(
            spec, library, timeout=timeout, effort=effort, seed=self._seed, min_confidence=0
        )
        try:
            best = search.best()
        except NotFound:
            return None
        finally:
            self.tried += search.tried
        # The solver's prior is fitted to people's programs. The agent's is its own library.
        fits = sorted(search.ranking.fits.values(), key=attrgetter("score"))[:_RIVALS]
        terms = [best.term, *(each.program.term for each in fits)]
        programs = (Program(term, spec.type, _cost(term, spec.type, library)) for term in terms)
        return _without_idle_steps(min(programs, key=attrgetter("cost")), spec)


def _cut(questions: Sequence[str], values: Column, *, twice: bool) -> Program | None:
    """The likeliest cut that the solver's text witnesses propose, if any gives the values.

    Where a question starts is less certain than where it ends, so one that is not moved by a
    preamble comes first.
    """
    longer = Argument(0, questions, [f"{questions[-1]} {questions[0]}"])
    cuts = [cut for cut in text_pieces(longer, values, twice, lambda: None) if cut.values == values]
    best = min(cuts, key=lambda cut: (cut.trial != values[:1], cut.total), default=None)
    return Program(Lam(best.term()), STATELESS, round(best.total)) if best else None


def _cost(term: Term, type: Type, library: Library) -> int:
    """Its cost in the library, and more for the length of its literals."""
    texts = (part.value for part in constants_in(term) if isinstance(part, Lit))
    return library.cost(term, type) + sum(len(each) // 2 for each in texts if isinstance(each, str))


def _reads(program: Program) -> bool:
    """Whether a policy's program looks at the question. If not, it is a table of one entry."""
    return not isinstance(program.term, Lam) or mentions(program.term.body, 0)


def _without_idle_steps(program: Program, spec: Spec) -> Program:
    for term in shorter_forms(program, literals=True):
        if spec.accepts(shorter := Program(term, program.type, program.cost)):
            return _without_idle_steps(shorter, spec)
    return program


def _allowance(answers: Sequence[str]) -> float:
    """The most that a program may cost, to be shorter than a table of these answers."""
    earned = min(bits(answers) / _BITS_PER_COST, _COST_AN_EXAMPLE * len(answers), _MOST_EARNED)
    return _FREE_COST + earned


def _specify(fields: Sequence[Field], encoding: Encoding, banned: Sequence[str]) -> Spec:
    """The fields hold the examples' values, then those of the `banned` answers, then others."""
    rows = list(zip(*(each.values for each in fields), strict=True))
    unlabelled = rows[len(encoding.values) :]
    return Spec(
        arrow(*(each.type for each in fields), encoding.type),
        examples=tuple(map(Example, rows, encoding.values)),
        forbidden=tuple(map(Example, unlabelled, banned if encoding.type == STRING else ())),
        unlabelled=tuple(unlabelled or rows),  # as in a table, an argument may play no part
    )


def _meaning(operation: Program, fields: Sequence[Field], encoding: Encoding) -> Program | None:
    """The operation as a function of the text of its slots, if it uses one or two and no more."""
    slots = list(dict.fromkeys(each.text for each in fields if each.text))
    arguments = [
        App(
            function_of_x(CONVERSIONS[each.type], STRING, each.type).term,
            Var(len(slots) - 1 - slots.index(each.text)),
        )
        if each.text
        else Var(len(slots))
        for each in fields
    ]
    body = inlined(App(encoding.decoder, apply(operation.term, *arguments)))
    used = sum(mentions(body, index) for index in range(len(slots)))
    if mentions(body, len(slots)) or used not in (1, 2):
        return None
    return function_of_used(body, [STRING] * len(slots), STRING, operation.cost)
