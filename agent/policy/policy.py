"""Policies: functions from a question and its past to an answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache

from attrs import field, frozen

from agent.policy.episode import Episode, Past
from primitives.values import FAIL
from synth.lang.terms import (
    App,
    Lam,
    Ref,
    Skill,
    Term,
    Var,
    abstract,
    apply,
    mentions,
    shift,
    spine,
    substitute_variable,
)
from synth.lang.types import STRING, Type, arrow, list_of
from synth.program import Program

STATELESS = arrow(STRING, STRING)
STATEFUL = arrow(list_of(STRING), list_of(STRING), STRING, STRING)
"""From the earlier questions, their answers and the question. Both lists have the latest first."""

WARM_UP = 2
"""A stateful policy may be undefined while the past is shorter than this."""


class Policy(ABC):
    """`str` gives its text. `skills` describes those that it was built from."""

    __slots__ = ()
    skills: tuple[str, ...]

    @abstractmethod
    def __call__(self, question: str, past: Past) -> str | None:
        """The answer, or None where the policy is undefined."""

    @property
    @abstractmethod
    def cost(self) -> int:
        """Its description length, on the scale of the library's costs."""

    @property
    def is_stateful(self) -> bool:
        return False

    def abstains(self, episode: Episode) -> bool:
        """Whether the episode comes too early in its instance to count against this policy."""
        early = self.is_stateful and len(episode.past.questions) < WARM_UP
        return early and self(episode.question, episode.past) != episode.answer

    def explains(self, examples: Iterable[Episode]) -> bool:
        """Whether it gives the right answer to all that it does not abstain from, if any."""
        tested = [each for each in examples if not self.abstains(each)]
        return bool(tested) and all(self(e.question, e.past) == e.answer for e in tested)


@frozen(cache_hash=True)
class ProgramPolicy(Policy):
    program: Program
    """Of type STATELESS or STATEFUL. It names no skill, so it outlives changes to the library."""
    skills: tuple[str, ...] = field(default=(), eq=False)
    operation: Program | None = field(default=None, eq=False)
    """What the solver found: the program without the readers of its fields."""
    meaning: Program | None = field(default=None, eq=False)
    """The operation as a function of one or two pieces of text, if it uses no more."""
    tests: tuple[Program, ...] = field(default=(), eq=False)
    """If it is a classifier, the predicates in its clauses."""

    def __call__(self, question: str, past: Past) -> str | None:
        earlier = (list(past.questions), list(past.answers)) if self.is_stateful else ()
        answer = self.program.attempt(*earlier, question)
        return None if answer is FAIL else answer

    @property
    def cost(self) -> int:
        return self.program.cost

    @property
    def is_stateful(self) -> bool:
        return self.program.type == STATEFUL

    def __str__(self) -> str:
        return _text(self.program)


def compose(decoder: Term, operation: Term, readers: Sequence[Term], cost: int) -> Program:
    """The program of a policy: `decoder (operation readers...)`.

    In the readers, `Var(0)` is the question, `Var(1)` the earlier answers and `Var(2)` the earlier
    questions. The result is STATELESS if the operation uses neither of the last two.
    """
    body = inlined(apply(decoder, apply(operation, *readers)))
    if mentions(body, 1) or mentions(body, 2):
        return Program(abstract(body, 3), STATEFUL, cost)
    return Program(abstract(body, 1), STATELESS, cost)


def inlined(term: Term) -> Term:
    """Without skills. An argument that is used twice stays in a `let`: copies would multiply."""
    head, arguments = spine(term)
    if isinstance(head, Ref) and isinstance(head.definition, Skill):
        return inlined(apply(head.definition.term, *arguments))
    if not isinstance(head, Lam):
        return apply(head, *map(inlined, arguments))
    if not arguments:
        return Lam(inlined(head.body))
    value = inlined(arguments[0])
    body = inlined(apply(head.body, *(shift(each, 1) for each in arguments[1:])))
    if isinstance(value, App) and _uses(body, 0) > 1:
        return App(Lam(body), value)
    reduced = substitute_variable(body, value)
    return inlined(reduced) if isinstance(value, Lam) else reduced


def _uses(term: Term, index: int) -> int:
    if isinstance(term, App):
        return _uses(term.function, index) + _uses(term.argument, index)
    return _uses(term.body, index + 1) if isinstance(term, Lam) else term == Var(index)


def function_of_used(body: Term, types: Sequence[Type], result: Type, cost: int) -> Program:
    """`body` as a function of the variables that it mentions. The last of `types` is `Var(0)`'s."""
    term = inlined(body)
    for type in reversed(types):
        term, result = (
            (Lam(term), arrow(type, result)) if mentions(term, 0) else (shift(term, -1), result)
        )
    return Program(term, result, cost)


@lru_cache(maxsize=64)
def _text(program: Program) -> str:
    return str(program)
