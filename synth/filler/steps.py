"""Parts of a column's program: the columns that it reads, its tests, and what its cuts count."""

from collections.abc import Iterator

from primitives.cells.tokens import count_tokens
from primitives.lists import length
from primitives.logic import choose
from primitives.searching import lookup
from synth.lang.terms import Lam, Lit, Ref, Term, abstract, apply, mentions, shift
from synth.lang.typed import Typed, annotate
from synth.lang.types import INT, STRING, Type, arrow, signature
from synth.library import Library
from synth.program import Program


def on_its_columns(whole: Program, confidence: float | None = None) -> tuple[Program, list[int]]:
    """The program as a function of only the columns that it reads, and their positions."""
    body, width = whole.term, 0
    while isinstance(body, Lam):
        body, width = body.body, width + 1
    read = [at for at in range(width) if mentions(body, width - 1 - at)] or [0]
    for at in (each for each in range(width) if each not in read):
        body = shift(body, -1, width - at)
    term, type = abstract(body, len(read)), arrow(*[STRING] * (len(read) + 1))
    return Program(term, type, Library().cost(term, type), confidence), read


def choosers(program: Program) -> list[Program]:
    """The tests of its conditionals and the keys of its lookups."""
    keys = (first for head, first, *_ in _calls(program) if head.term in (Ref(choose), Ref(lookup)))
    return [_of_the_row(program, each.term, each.type) for each in keys]


def tallies(program: Program) -> list[Program]:
    """For each cut of a text, what it relies on: how often its marker comes, or else the length."""
    terms = []
    for _, first, *others in _calls(program):
        if others and others[-1].type == STRING and others[-1].free and isinstance(first.term, Lit):
            if first.type == STRING and first.term.value:
                terms.append(apply(Ref(count_tokens), first.term, others[-1].term))
            elif first.type == INT:
                terms.append(apply(Ref(length), others[-1].term))
    return [_of_the_row(program, each, INT) for each in dict.fromkeys(terms)]


def _calls(program: Program) -> Iterator[list[Typed]]:
    """The head and the arguments of each call that is outside any inner lambda."""
    body = annotate(program.term, program.type)
    for _ in signature(program.type)[0]:
        if not isinstance(body.term, Lam):
            return
        [body] = body.parts
    pending = [body]
    while pending:
        head, arguments = pending.pop().spine()
        if arguments:
            yield [head, *arguments]
            pending += arguments


def _of_the_row(program: Program, term: Term, type: Type) -> Program:
    parameters, _ = signature(program.type)
    return Program(abstract(term, len(parameters)), arrow(*parameters, type), 0)
