"""Putting a step before an argument of a column's program, or after its result."""

from collections.abc import Collection, Iterator, Sequence

from primitives.text import strip
from synth.filler.layouts import Cells
from synth.lang.parse import parse_type
from synth.lang.terms import App, Ref, Term, Var, abstract, apply, expand
from synth.lang.types import Type
from synth.program import Program


def type_of_rule(arity: int) -> Type:
    return parse_type(" -> ".join(["String"] * (arity + 1)))


def composed(
    program: Program, arguments: Sequence[tuple[int, Term | None]], last: Term | None = None
) -> tuple[Program, list[int]]:
    """Each argument is a column, and perhaps a step that its cell goes through first.

    Gives the whole as one program, and the columns that it takes.
    """
    columns = list(dict.fromkeys(column for column, _ in arguments))

    def after(step: Term | None, term: Term) -> Term:
        return term if step is None else App(step, term)

    passed = [after(step, Var(len(columns) - 1 - columns.index(at))) for at, step in arguments]
    term = expand(abstract(after(last, apply(program.term, *passed)), len(columns)))
    steps = sum(step is not None for step in [last, *(step for _, step in arguments)])
    type = type_of_rule(len(columns))
    return Program(term, type, program.cost + steps, program.confidence), columns


def unindenting(program: Program, indented: Sequence[bool], rows: Collection[Cells]) -> Program:
    """The program with `strip` before each `indented` argument, if indents would matter on `rows`.

    A table's reader drops indents, and an export of the program must do so too.
    """

    def with_indents(row: Cells) -> Iterator[str]:
        return ("  " * flag + cell for flag, cell in zip(indented, row, strict=True))

    if not any(indented) or all(
        program.attempt(*with_indents(row)) == program.attempt(*row) for row in rows
    ):
        return program
    steps = [Ref(strip) if flag else None for flag in indented]
    return composed(program, list(enumerate(steps)))[0]
