"""Skills with parameters, chosen by how much they shorten a corpus."""

from collections.abc import Sequence

from attrs import frozen

from synth.lang.terms import App, Lam, Ref, Skill, Term, constants_in, eta_reduce, subterms
from synth.lang.typed import annotate
from synth.learn.patterns import Corpus
from synth.learn.skills import make_skill
from synth.library.component import Component, definitions
from synth.library.tiling import Tiling
from synth.program import Program


@frozen
class Compression:
    skills: list[Skill]
    """In the order found. A later one may call an earlier one."""
    programs: list[Program]
    """The corpus, rewritten to use them."""


def compress(
    programs: Sequence[Program], count: int, max_arity: int = 3, *, may_call: bool = True
) -> Compression:
    """Up to `count` times, names the best shared pattern and rewrites the programs with it."""
    corpus = [Program(eta_reduce(each.term), each.type, each.cost) for each in programs]
    taken = {each.name for each in definitions(each.term for each in corpus)}
    typed = [annotate(each.term, each.type) for each in corpus]
    constants = [set(constants_in(each.term)) for each in corpus]
    indexed, skills = Corpus(typed), list[Skill]()
    while len(skills) < count and (pattern := indexed.best_pattern(max_arity, may_call)):
        skill = make_skill(pattern, taken)
        tiling = Tiling([Component(Ref(skill), skill.scheme, 1)], fold=True)
        needed, shortened = set(constants_in(pattern)), False
        for index, program in enumerate(corpus):
            if not needed <= constants[index]:
                continue
            term = eta_reduce(tiling.cover_typed(typed[index]).term)
            if saved := max(0, size(program.term) - size(term)):
                corpus[index] = Program(term, program.type, max(1, program.cost - saved))
                typed[index] = indexed[index] = annotate(term, program.type)
                constants[index], shortened = set(constants_in(term)), True
        if not shortened:
            break
        skills.append(skill)
        taken.add(skill.name)
    return Compression(skills, corpus)


def size(term: Term) -> int:
    """Its leaves: names, literals and variables."""
    return sum(not isinstance(part, App | Lam) for part in subterms(term))
