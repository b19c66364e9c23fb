"""From examples to a rule, by way of the solver; and from proven rules to skills."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from agent.policy.episode import Episode
from agent.policy.fields import Field, fields
from agent.policy.goals import Goal, bits, goals
from agent.policy.rule import Rule, compose
from synth.component import definitions
from synth.lang.program import Program
from synth.lang.terms import Skill
from synth.lang.types import arrow
from synth.library import Library
from synth.solver.outcome import NotFound
from synth.solver.search import Search
from synth.solver.spec import Example, Spec

_BITS_PER_COST = 3
_FREE_COST = 5  # a program this small is worth trying on any evidence
_TIMEOUT = 3.0  # a backstop: effort ends a search long before


@cache
def instincts() -> Library:
    return Library.load(Path(__file__).with_name("instincts.lib"))


class Synthesis:
    def __init__(self, seed: int) -> None:
        self.library = instincts()
        self.gained: list[str] = []
        self.tried = 0
        self._seed = seed

    def rule(self, examples: Sequence[Episode], others: Sequence[str], effort: int) -> Rule | None:
        """A rule that is shorter than a table of the examples. `others` are like questions."""
        arguments = fields([*(example.question for example in examples), *others])
        answers = [example.answer or "" for example in examples]
        for goal in goals(answers):
            operation = self._solve(arguments, goal, effort)
            if operation and (operation.cost - _FREE_COST) * _BITS_PER_COST <= bits(answers):
                used = [d for d in definitions([operation.term]) if isinstance(d, Skill)]
                program = compose(goal.writer.term, operation, [each.term for each in arguments])
                return Rule(program, operation, tuple(map(describe, used)))
        return None

    def learn(self, rule: Rule) -> None:
        """Make skills of the parts of a proven rule."""
        if rule.operation:
            old = set(self.library.skills)
            self.library = self.library.learn([rule.operation])
            self.gained += [describe(skill) for skill in self.library.skills if skill not in old]

    def _solve(self, arguments: Sequence[Field], goal: Goal, effort: int) -> Program | None:
        rows = list(zip(*(argument.values for argument in arguments), strict=True))
        spec = Spec(
            arrow(*(argument.type for argument in arguments), goal.type),
            examples=tuple(map(Example, rows, goal.values)),
            unlabelled=tuple(rows[len(goal.values) :]),
        )
        try:
            search = Search(spec, self.library, timeout=_TIMEOUT, effort=effort, seed=self._seed)
        except NotFound:
            return None
        try:
            return search.best()
        except NotFound:
            return None
        finally:
            self.tried += search.tried


def describe(skill: Skill) -> str:
    return str(Program(skill.term, skill.scheme.type, 0).expanded())
