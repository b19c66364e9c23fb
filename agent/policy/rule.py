"""A program from questions to answers."""

from collections.abc import Iterable
from functools import lru_cache

from attrs import field, frozen

from agent.policy.episode import Episode
from primitives.values import FAIL
from synth.lang.terms import Lam, Term, apply, expand
from synth.lang.types import STRING, arrow
from synth.program import Program

QUESTION_TO_ANSWER = arrow(STRING, STRING)


@frozen(cache_hash=True)
class Rule:
    program: Program
    """Free of skills, so that it outlives any change to the library."""
    operation: Program | None = field(default=None, eq=False)
    """What the solver found: the program without the reading of the question's fields."""
    skills: tuple[str, ...] = field(default=(), eq=False)

    def __call__(self, question: str) -> str | None:
        answer = self.program.attempt(question)
        return None if answer is FAIL else answer

    @property
    def cost(self) -> int:
        return self.program.cost

    def explains(self, examples: Iterable[Episode]) -> bool:
        return all(self(example.question) == example.answer for example in examples)

    def __str__(self) -> str:
        return _text(self.program)


def compose(writer: Term, operation: Program, arguments: list[Term]) -> Program:
    """`writer` after `operation`. The question is the free variable of the `arguments`."""
    term = expand(Lam(apply(writer, apply(operation.term, *arguments))))
    return Program(term, QUESTION_TO_ANSWER, operation.cost)


@lru_cache(maxsize=64)
def _text(program: Program) -> str:
    return str(program)
