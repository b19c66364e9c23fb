"""What the agent has learned to build new policies from."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from attrs import define, evolve, field

from agent.policy.interpreter import Interpreter, describe_command
from agent.policy.policy import Policy, ProgramPolicy
from synth.lang.syntax import is_name
from synth.lang.terms import Ref, Skill, Term, constants_in, eta_reduce, expand
from synth.learn.subexpressions import subexpressions
from synth.library import Library
from synth.program import Program

MOST_WORDS, MOST_MEANINGS, MOST_TESTS = 200, 3, 16
_MOST_COMMANDS = 12
_MOST_SKILL_COST = 10  # the parts of a dearer program are mostly accidents


@cache
def instincts() -> Library:
    return Library.load(Path(__file__).with_name("instincts.lib"))


@define
class Skills:
    library: Library = field(factory=instincts)
    """The instincts, and parts of proven policies, for the solver."""
    lexicon: dict[str, list[Program]] = field(factory=dict)
    """For each word, what it has meant as a command, the latest first."""
    tests: list[Program] = field(factory=list)
    """Predicates that proven classifiers were made of, the latest first."""
    gained: dict[str, tuple[str, ...]] = field(factory=dict)
    """The description of each skill gained in this run, with those that it was built from."""
    _origins: dict[Program, tuple[str, ...]] = field(factory=dict)

    def meanings(self, words: Iterable[str]) -> list[Program]:
        """All in the lexicon, those of the given words first."""
        keys = [*words, *reversed(self.lexicon)]
        return list(dict.fromkeys(each for key in keys for each in self.lexicon.get(key, ())))

    def commands(self) -> Library | None:
        """The latest skills that are named after a word, with only the commonest instincts.

        So few lines let a search go much deeper. None if there are no such skills.
        """
        lines = {each.skill.name: each for each in self.library.components if each.skill}
        named = [lines[word] for word in reversed(self.lexicon) if word in lines][:_MOST_COMMANDS]
        common = [each for each in instincts().components if each.cost == 1]
        return Library([*common, *(evolve(each, cost=1) for each in named)]) if named else None

    def behind(self, meaning: Program) -> tuple[str, ...]:
        """The descriptions of the skills that were gained with a meaning."""
        return self._origins.get(meaning, ())

    def learn(self, policy: Policy, words: Sequence[str]) -> None:
        """Keep the parts of a credible policy. `words` were in every question that proved it."""
        if isinstance(policy, Interpreter):
            for word, meaning in policy.commands:
                self._define(word, meaning)
                self.gained.setdefault(describe_command(word, meaning), ())
        if not isinstance(policy, ProgramPolicy):
            return
        self.tests = list(dict.fromkeys([*policy.tests, *self.tests]))[:MOST_TESTS]
        for test in policy.tests:
            self.gained.setdefault(str(test), ())
        if policy.cost > _MOST_SKILL_COST:
            return
        new = self._add(policy.operation, words) if policy.operation else ()
        if policy.meaning:
            self._origins.setdefault(policy.meaning, new[:1])
            for word in words:
                self._define(word, policy.meaning)

    def _add(self, operation: Program, words: Sequence[str]) -> tuple[str, ...]:
        """Learn it and its parts, and describe the new skills. The whole is named after a word."""
        learned = self.library.learn([operation])
        found = subexpressions(operation.term, operation.type)
        parts = {_normal(term): term for term, _ in found}
        names = (word for word in words if word.isalpha() and is_name(word) and len(word) > 2)
        taken = {*learned.names, *self.library.names}
        name = next((each for each in names if each not in taken), None)
        lines, gained = [], {}
        for line in learned.components:
            if (skill := line.skill) and skill not in self.library.skills:
                # What lies inside a skill that the operation calls had its chance with that skill.
                if (key := _normal(skill.term)) not in parts:
                    continue
                skill = evolve(skill, term=parts[key])
                if name and key == next(iter(parts)):
                    skill = evolve(skill, name=name)
                gained[describe(skill)] = skills_in(skill.term)
            lines.append(evolve(line, term=Ref(skill)) if skill else line)
        self.library = Library(lines)
        self.gained |= gained
        return tuple(gained)

    def _define(self, word: str, meaning: Program) -> None:
        """The word that has gone longest without a meaning makes room."""
        meanings = dict.fromkeys([meaning, *self.lexicon.pop(word, ())])
        self.lexicon[word] = list(meanings)[:MOST_MEANINGS]
        if len(self.lexicon) > MOST_WORDS:
            del self.lexicon[next(iter(self.lexicon))]


def _normal(term: Term) -> Term:
    return eta_reduce(expand(term))


def describe(skill: Skill) -> str:
    return f"{skill.name} = {Program(skill.term, skill.scheme.type, 0)}"


def skills_in(term: Term) -> tuple[str, ...]:
    """The descriptions of the skills that the term itself calls."""
    called = (part.definition for part in constants_in(term) if isinstance(part, Ref))
    return tuple(describe(each) for each in dict.fromkeys(called) if isinstance(each, Skill))
