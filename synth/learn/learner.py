"""What `Library.learn` does."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from synth.component import Component, definitions
from synth.errors import InputError
from synth.lang.program import Program
from synth.lang.terms import Ref, Term, eta_reduce, expand
from synth.lang.typed import annotate
from synth.lang.types import Type
from synth.learn.abstraction import compress
from synth.learn.behaviours import Behaviours
from synth.learn.costs import aged, ranked, refit, seated
from synth.learn.skills import make_skill
from synth.learn.subexpressions import subexpressions
from synth.learn.tiling import Tiling
from synth.library import Library
from synth.names import unused_name

PART_WEIGHT = 0.4
"""A part of a program, against the whole. Parts that recur are found as abstractions."""


def learn(library: Library, programs: Sequence[Program], max_skills: int) -> Library:
    for program in programs:
        if not isinstance(program, Program):
            raise InputError(f"learn takes programs, not {program!r}: see synth.parse")
    corpus = [Program(eta_reduce(expand(each.term)), each.type, each.cost) for each in programs]
    folding = Tiling(library.components, fold=True)
    covers = [folding.cover(each.term, each.type) for each in corpus]
    uses = Counter(line for cover in covers for line in cover.used)

    given = [line for line in library.components if line.weight is None]
    learned = [line for line in library.components if line.weight is not None]
    old = [aged(line, len(corpus), uses[line]) for line in learned]
    rewritten = [Program(c.term, p.type, c.cost) for c, p in zip(covers, corpus, strict=True)]
    found = [*_abstractions(rewritten, max_skills), *_parts(corpus)]

    behaviours = Behaviours(library.components)
    taken = {*library.names, *(each.name for each in definitions(each.term for each in corpus))}
    skills: list[Component] = []
    for line, written_out in ranked(found + old, Tiling(given)):
        placed = seated(line, len(skills), written_out) if len(skills) < max_skills else None
        if placed and any(line is each for each in old):
            skills.append(placed)
        elif placed and placed.skill and behaviours.admit(placed.skill.term, placed.scheme):
            skill = evolve(placed.skill, name=unused_name(placed.skill.name, taken))
            skills.append(evolve(placed, term=Ref(skill)))
            taken.add(skill.name)
    return Library(refit(given, uses) + skills)


def _abstractions(corpus: Sequence[Program], count: int) -> Iterator[Component]:
    compression = compress(corpus, count)
    users = [annotate(each.term, each.type) for each in compression.programs]
    users += [annotate(skill.term) for skill in compression.skills]
    references = [node for user in users for node in user.walk() if isinstance(node.term, Ref)]
    for skill in compression.skills:
        types = [node.type for node in references if node.term == Ref(skill)]
        yield _candidate(expand(skill.term), types, len(types))


def _parts(corpus: Sequence[Program]) -> Iterator[Component]:
    types: dict[Term, list[Type]] = {}
    wholes: Counter[Term] = Counter()
    for program in corpus:
        for index, (term, type) in enumerate(subexpressions(program.term, program.type)):
            types.setdefault(term, []).append(type)
            wholes[term] += index == 0
    for term, seen in types.items():
        yield _candidate(term, seen, wholes[term] or PART_WEIGHT)


def _candidate(term: Term, uses: Sequence[Type], weight: float) -> Component:
    """Skills are stored expanded, so that retiring one never affects another."""
    skill = make_skill(term, (), uses)
    return Component(Ref(skill), skill.scheme, 1, len(uses), float(weight))
