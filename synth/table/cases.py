"""Columns that no one rule spells: the typed rows are grouped by rule, and the solver joins them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache

from attrs import evolve, frozen

from primitives.logic import choose
from primitives.primitive import Primitive
from primitives.records import from_just
from primitives.searching import lookup
from primitives.values import FAIL
from synth.lang.parse import parse_scheme
from synth.lang.terms import Lam, Ref, Term, spine
from synth.library import Component, Library
from synth.search.budget import Budget
from synth.table.conditions import conditions
from synth.table.evidence import outline
from synth.table.piece import Constant, Piece
from synth.table.rule import Rule, Task, rules

_SLACK = 5
"""A rule that takes in one more row may grow by this much. Past it, the fit is a coincidence."""
_EFFORT = 200_000


@frozen
class Group:
    rows: tuple[int, ...]
    rule: Rule


def table_of(task: Task) -> Rule | None:
    """A lookup, if one column holds a few values over and over. It fails on a value not typed."""
    for column in task.columns():
        entries = dict(zip(column.values, task.outputs, strict=True))
        known = sum(cell in entries for cell in column.trial)
        consistent = [entries[cell] for cell in column.values] == list(task.outputs)
        if consistent and known > len(column.trial) / 2:
            return Rule(Piece(0, lookup, column, list(entries.items())).then(0, from_just), 0)
    return None


def groups(task: Task, budget: Budget) -> list[Group]:
    """Largest first. Each unfilled row is evidence for the group of the typed row most like it."""
    nearest = _nearest(task)

    @cache
    def group_of(rows: tuple[int, ...]) -> Group | None:
        sample = [row for row, like in zip(task.sample, nearest, strict=True) if like in rows]
        part = Task([task.inputs[i] for i in rows], [task.outputs[i] for i in rows], sample)
        return next((Group(rows, rule) for rule in rules(part, budget)), None)

    found: list[Group] = []
    for row in range(len(task.outputs)):
        grown = [(group_of((*group.rows, row)), group) for group in found]
        fits = [(new, old) for new, old in grown if new and new.rule.cost < _ceiling(old)]
        if fits:
            new, old = min(fits, key=lambda pair: pair[0].rule.cost - pair[1].rule.cost)
            found[found.index(old)] = new
        elif alone := group_of((row,)):
            found.append(alone)
    columns = task.columns()
    found = [
        evolve(each, rule=Rule(each.rule.piece.over(columns), each.rule.cost)) for each in found
    ]
    return sorted(found, key=lambda group: -len(group.rows))


def _ceiling(group: Group) -> float:
    """One row alone is too easily spelled to set a bar."""
    return group.rule.cost + _SLACK * (1 if len(group.rows) > 1 else 3)


def join(task: Task, found: Sequence[Group], budget: Budget) -> Rule | None:
    """One rule with a case for each group, if tests tell them apart and none is mere rote."""
    from synth.solver.api import solve
    from synth.solver.outcome import NotFound

    tests = _best_tests(task)
    if not tests or not all(_credible(group, found) for group in found):
        return None
    # The pieces' values are known, so to the solver each is a function of the row's number.
    offered = [(group.rule.piece, "String", 1) for group in found]
    offered += [(test, "Bool", round(2 * cost)) for test, cost in tests.items()]
    pieces, components = (
        {},
        [Component(Ref(choose), parse_scheme("Bool -> String -> String -> String"), 1)],
    )
    for index, (piece, result, cost) in enumerate(offered):
        function = Primitive(f"piece{index}", f"Int -> {result}", _by_row(piece))
        pieces[Ref(function)] = piece
        components.append(Component(Ref(function), parse_scheme(function.type), max(1, cost)))
    try:
        examples, library = list(enumerate(task.outputs)), Library(components)
        program = solve(examples, None, library, budget.remaining(), literals=False, effort=_EFFORT)
    except NotFound:
        return None

    def piece_of(term: Term) -> Piece:
        head, arguments = spine(term.body if isinstance(term, Lam) else term)
        return pieces[head] if head in pieces else Piece(0, choose, *map(piece_of, arguments))

    return Rule(piece_of(program.term), program.cost)


def _by_row(piece: Piece):
    return {row: value for row, value in enumerate(piece.values) if value is not FAIL}.__getitem__


def _credible(group: Group, found: Sequence[Group]) -> bool:
    """A rule from one row may bring no words of its own, unless the main rule has none to give."""
    if len(group.rows) > 1:
        return True
    others = {word for other in found if other is not group for word in _words(other.rule.piece)}
    main = found[0].rule.piece.values[group.rows[0]]
    return _words(group.rule.piece) <= others or (len(found[0].rows) > 1 and main in (FAIL, ""))


def _words(piece: Piece) -> set[str]:
    constants = [step.text for step in piece.steps if isinstance(step, Constant)]
    return {"".join(filter(str.isalnum, text)).strip("0") for text in constants} - {""}


def _best_tests(task: Task) -> dict[Piece, float]:
    """For each way to split the typed rows, the test that best sends the others after their like."""
    nearest = _nearest(task)

    def cost(test: Piece) -> float:
        strays = sum(
            value != test.values[like] for value, like in zip(test.trial, nearest, strict=True)
        )
        return test.total + 1.5 * strays / max(1, len(nearest))

    best: dict[tuple[bool, ...], Piece] = {}
    for test in sorted(
        (test for column in task.columns() for test in conditions(column)), key=cost
    ):
        best.setdefault(tuple(value == test.values[0] for value in test.values), test)
    return {test: cost(test) for test in best.values()}


def _nearest(task: Task) -> list[int]:
    typed = [outline(row) for row in task.inputs]

    @cache
    def most_like(wanted: str) -> int:
        likeness = [SequenceMatcher(None, wanted, each).ratio() for each in typed]
        return likeness.index(max(likeness))

    return [most_like(outline(row)) for row in task.sample]
