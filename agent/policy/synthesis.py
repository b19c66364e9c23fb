"""From examples to a rule, by way of the solver; and from proven rules to skills."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from agent.policy.cases import Case
from agent.policy.fields import Field, fields
from agent.policy.goals import Goal, bits, goals
from agent.policy.rule import Rule, compose
from synth.enumerator.budget import Budget
from synth.lang.terms import Skill
from synth.lang.types import STRING, arrow
from synth.library import Library
from synth.library.component import definitions
from synth.program import Program
from synth.solver.outcome import NotFound
from synth.solver.pruning import without_branches
from synth.solver.search import Search
from synth.spec.spec import Example, Spec

_BITS_PER_COST = 3
_FREE_COST = 5  # a program this small is worth trying on any evidence
_COST_AN_EXAMPLE = 2  # however long its answer, one example vouches for little
_MOST_EARNED = 16  # no evidence makes a dearer program likely
_MOST_SKILL_COST = 10  # the parts of a dearer program are mostly accidents


@cache
def instincts() -> Library:
    return Library.load(Path(__file__).with_name("instincts.lib"))


class Synthesis:
    def __init__(self, seed: int) -> None:
        self.library = instincts()
        self.gained: list[str] = []
        self.tried = 0
        self.budget = Budget()
        """A backstop for slow machines: effort ends a search long before."""
        self._seed = seed

    def rule(self, case: Case, effort: int, *, branching: bool = True) -> Rule | None:
        """A rule that is shorter than a table of the examples."""
        episodes = [*case.examples, *case.counterexamples]
        arguments = fields([*(episode.question for episode in episodes), *case.others])
        answers = [example.answer or "" for example in case.examples]
        earned = min(bits(answers) / _BITS_PER_COST, _COST_AN_EXAMPLE * len(answers), _MOST_EARNED)
        library = self.library if branching else without_branches(self.library)
        for goal in goals(answers):
            operation = self._solve(_specify(arguments, goal, case), library, effort)
            if operation and operation.cost <= _FREE_COST + earned:
                used = [d for d in definitions([operation.term]) if isinstance(d, Skill)]
                program = compose(goal.writer.term, operation, [each.term for each in arguments])
                return Rule(program, operation, tuple(map(_describe, used)))
        return None

    def learn(self, rule: Rule) -> None:
        """Make skills of the parts of a proven rule."""
        if rule.operation and rule.cost <= _MOST_SKILL_COST:
            old = set(self.library.skills)
            self.library = self.library.learn([rule.operation])
            self.gained += [_describe(skill) for skill in self.library.skills if skill not in old]

    def _solve(self, spec: Spec, library: Library, effort: int) -> Program | None:
        timeout = self.budget.remaining()
        if timeout <= 0:
            return None
        search = Search(spec, library, timeout=timeout, effort=effort, seed=self._seed)
        try:
            return search.best()
        except NotFound:
            return None
        finally:
            self.tried += search.tried


def _specify(arguments: Sequence[Field], goal: Goal, case: Case) -> Spec:
    """The fields hold the examples' values, then the counterexamples', then the others'."""
    rows = list(zip(*(argument.values for argument in arguments), strict=True))
    unlabelled = rows[len(goal.values) :]
    banned = [episode.said for episode in case.counterexamples if goal.type == STRING]
    return Spec(
        arrow(*(argument.type for argument in arguments), goal.type),
        examples=tuple(map(Example, rows, goal.values)),
        forbidden=tuple(map(Example, unlabelled, banned)),
        unlabelled=tuple(unlabelled),
    )


def _describe(skill: Skill) -> str:
    return str(Program(skill.term, skill.scheme.type, 0).expanded())
