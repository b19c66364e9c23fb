"""Numbers in solved programs: written one way, and kept when many programs need them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from primitives.values import FAIL
from synth.lang.evaluate import evaluate
from synth.lang.terms import App, Lam, Lit, Term, Var, eta_reduce, expand, subterms
from synth.lang.typed import Typed, annotate
from synth.lang.types import INT, Scheme, Type
from synth.library.component import Component
from synth.program import Program

LEAST_PROGRAMS = 3
FIRST_COST = 2
MOST_NUMBERS = 8


def plain(term: Term, type: Type) -> Term:
    """Without skills, and with `succ (succ 0)` as 2, so that equal parts look equal."""
    return _folded(annotate(eta_reduce(expand(term)), type))


def _folded(node: Typed) -> Term:
    if not node.parts:
        return node.term
    if node.type == INT and not any(isinstance(part, Var) for part in subterms(node.term)):
        value = evaluate(node.term, INT)
        if value is not FAIL:
            return Lit(value, INT)
    parts = [_folded(part) for part in node.parts]
    return Lam(*parts) if isinstance(node.term, Lam) else App(*parts)


def shared_numbers(corpus: Sequence[Program], lines: Sequence[Component]) -> Iterator[Component]:
    """Lines for the whole numbers that several programs use and the library lacks."""
    held = {line.term for line in lines}
    parts = Counter(
        part
        for each in corpus
        for part in dict.fromkeys(subterms(each.term))
        if isinstance(part, Lit)
    )
    for literal, programs in parts.most_common(MOST_NUMBERS):
        if literal.type == INT and programs >= LEAST_PROGRAMS and literal not in held:
            yield Component(literal, Scheme(INT), FIRST_COST, programs)
