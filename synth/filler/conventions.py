"""What typed dates may leave open: the century of a short year, and whether an offset counts."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from primitives.cells.zones import read_utc
from synth.filler.layouts import Cells
from synth.lang.terms import App, Lam, Lit, Ref, Term
from synth.lang.types import STRING
from synth.program import Program
from synth.solver.witnesses.centuries import CONVENTIONS, READERS, starting

_Change = Callable[[Term, str], Term]
"""From a reader of dates and its order, to another reader with its order."""


def under_other_conventions(program: Program, typed: Mapping[Cells, str]) -> Iterator[Program]:
    """Each variant that gives the typed rows too. Nothing speaks for the program against these.

    Search would find them only if its sample of the unfilled rows told them apart.
    """
    centuries: list[_Change] = [partial(_from_year, first) for first in CONVENTIONS]
    for change in [*centuries, _in_utc]:
        if (term := _changed(program.term, change)) != program.term:
            other = Program(term, program.type, 0)
            if all(other.attempt(*row) == output for row, output in typed.items()):
                yield other


def _from_year(first: int, reader: Term, order: str) -> Term:
    return App(reader, Lit(starting(order, first), STRING))


def _in_utc(_: Term, order: str) -> Term:
    return App(Ref(read_utc), Lit(order, STRING))


def _changed(term: Term, change: _Change) -> Term:
    match term:
        case App(Ref(named) as reader, Lit(str(order))) if named in READERS:
            return change(reader, order)
        case App(function, argument):
            return App(_changed(function, change), _changed(argument, change))
        case Lam(body):
            return Lam(_changed(body, change))
    return term
