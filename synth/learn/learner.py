"""What `Library.learn` does."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import evolve

from synth.errors import InputError
from synth.lang.names import names_with, unused_name
from synth.lang.terms import Ref, Skill, Term, eta_reduce, expand
from synth.lang.typed import annotate
from synth.lang.types import Type, is_function, signature
from synth.learn.abstraction import Compression, compress, size
from synth.learn.behaviours import Behaviours
from synth.learn.costs import ODDS, aged, promise, refit, seated
from synth.learn.numbers import plain, shared_numbers
from synth.learn.skills import make_skill
from synth.learn.subexpressions import subexpressions
from synth.library.component import Component, definitions
from synth.library.tiling import Tiling
from synth.program import Program
from synth.ranges import whole

PART_WEIGHT = 0.4
"""A part of a program, against the whole. Parts that recur are found as abstractions."""
MAX_SIZE = 200
"""Leaves of a skill when expanded. Without a limit they could double with each generation."""


def learn(
    lines: Sequence[Component], programs: Sequence[Program], max_skills: int
) -> list[Component]:
    """A library's lines with their costs refitted to the programs, and skills taken from those."""
    whole(max_skills, name="max_skills")
    for program in programs:
        if not isinstance(program, Program):
            raise InputError(f"learn takes programs, not {program!r}: see synth.parse")
    corpus = [Program(plain(each.term, each.type), each.type, each.cost) for each in programs]
    folding = Tiling(lines, fold=True)
    covers = [folding.cover(each.term, each.type) for each in corpus]
    uses = Counter(line for cover in covers for line in set(cover.used))
    rewritten = [Program(c.term, p.type, c.cost) for c, p in zip(covers, corpus, strict=True)]

    given = refit([line for line in lines if line.weight is None], uses)
    given += shared_numbers(corpus, lines)
    learned = [line for line in lines if line.weight is not None]
    old = [aged(line, len(corpus), uses[line]) for line in learned]
    new = [*_abstractions(rewritten, max_skills), *_parts(corpus)]
    terms = [*(line.term for line in lines), *(each.term for each in corpus)]
    taken = {*names_with(definitions(terms))}
    return [*given, *islice(_chosen(given, old, new, len(corpus), taken), max_skills)]


def _chosen(
    given: list[Component],
    old: list[Component],
    new: list[Component],
    programs: int,
    taken: set[str],
) -> Iterator[Component]:
    """The most promising first. Each must still pay when those before it are at hand."""
    behaviours, rank = Behaviours(given + old), 0
    tiling, folding = Tiling(given, fold=True), Tiling((), fold=True)
    candidates = [(line, False) for line in old] + [(line, True) for line in new]
    for candidate, is_new in sorted(candidates, key=lambda each: -promise(each[0], tiling)):
        line = seated(candidate, rank, programs, tiling)
        if line is None or line.skill is None:
            continue
        if is_new:
            term = line.skill.term
            if size(term) > MAX_SIZE or not behaviours.admit(term, line.scheme):
                continue
            taken.add(name := unused_name(line.skill.name, taken))
            term = eta_reduce(folding.cover(term, line.scheme.type).term)
            line = evolve(line, term=Ref(Skill(name, term, line.scheme)))
        tiling.add(line)
        folding.add(line)
        rank += 1
        yield line


def _abstractions(corpus: Sequence[Program], count: int) -> Iterator[Component]:
    """Skills that call a parameter compress best, but are dear to search and hide simpler ones."""
    for term, types, users in _shared(compress(corpus, count, may_call=False)):
        yield _candidate(term, types, users)
    for term, types, users in _shared(compress(corpus, count)):
        if types and any(map(is_function, signature(types[0])[0])):
            yield evolve(_candidate(term, types, users / ODDS), uses=users)


def _shared(compression: Compression) -> Iterator[tuple[Term, list[Type], int]]:
    """Each skill's expansion, the types at which it is used, and how many terms use it."""
    users = [annotate(each.term, each.type) for each in compression.programs]
    users += [annotate(skill.term) for skill in compression.skills]
    references = [[node for node in user.walk() if isinstance(node.term, Ref)] for user in users]
    for skill in compression.skills:
        uses = [[node.type for node in nodes if node.term == Ref(skill)] for nodes in references]
        types = [type for each in uses for type in each]
        yield expand(skill.term), types, sum(map(bool, uses))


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
    skill = make_skill(term, (), uses)
    return Component(Ref(skill), skill.scheme, 1, math.ceil(weight), float(weight))
