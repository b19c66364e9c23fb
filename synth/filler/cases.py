"""Where no one rule spells a column, rows are grouped by rule and the solver joins the groups."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import Any

from attrs import frozen

from primitives.inverses.fits import covers
from primitives.logic import choose
from primitives.primitive import Primitive
from primitives.records import from_just
from primitives.searching import lookup
from primitives.text import lower, strip
from primitives.values import FAIL
from synth.enumerator.budget import Budget
from synth.filler.concatenations import Rule, Task, rules
from synth.filler.conditions import conditions
from synth.filler.piece import Constant, Piece
from synth.filler.prices import Condition
from synth.lang.parse import parse_scheme
from synth.lang.terms import Lam, Ref, Term, spine
from synth.library import Component, Library
from synth.solver.layouts import widths
from synth.solver.outcome import NotFound

_SLACK = 5
"""A rule that takes in one more row may grow by this much. Past it, the fit is a coincidence."""
_PAIR = 24
"""One row is too easily spelled to set a bar. A rule for two may cost this, if they are long."""
_CLEARLY = 1.5
_EFFORT = 200_000
_UNITS_PER_COST = 2
"""The solver's costs are whole numbers."""


Rows = tuple[int, ...]


@frozen
class Group:
    rows: Rows
    rule: Rule


def table_of(task: Task) -> Rule | None:
    """A lookup, if one column holds a few values over and over. It fails on a value not typed."""
    columns = task.columns()
    for cells in columns:
        column = cells.then(0, strip).then(0, lower)
        entries = dict(zip(column.values, task.outputs, strict=True))
        known = sum(cell in entries for cell in column.trial)
        consistent = [entries[cell] for cell in column.values] == list(task.outputs)
        # Beside other columns, values that are each typed once would fit anything at all.
        abbreviates = all(_abbreviates(key, text.lower()) for key, text in entries.items())
        is_borne_out = len(entries) < len(task.outputs) or len(columns) == 1 or abbreviates
        if consistent and is_borne_out and known > len(column.trial) / 2:
            return Rule(Piece(0, lookup, column, list(entries.items())).then(0, from_just), 0)
    return None


def _abbreviates(one: str, other: str) -> bool:
    """As NY does New York, either way round."""
    short, long = sorted([one, other], key=len)
    return short.isalpha() and short[0] == long[0] and covers(long, short)


def groups(task: Task, budget: Budget) -> list[Group]:
    """Largest first. Each unfilled row is evidence for the group of the typed row most like it."""
    nearest = _nearest(task)

    @cache
    def group_of(rows: Rows) -> Group | None:
        sample = [row for row, like in zip(task.sample, nearest, strict=True) if like in rows]
        part = Task([task.inputs[i] for i in rows], [task.outputs[i] for i in rows], sample)
        return next((Group(rows, rule) for rule in rules(part, budget)), None)

    def growth(rows: Rows, row: int) -> float:
        """How much of its slack a group's rule needs to take in the row."""
        grown, before = group_of((*rows, row)), len(rows) > 1 and group_of(rows)
        if grown is None:
            return inf
        if before:
            return (grown.rule.cost - before.rule.cost) / _SLACK
        spelt = sum(len(task.outputs[each]) for each in grown.rows)
        return grown.rule.cost / min(_PAIR, _SLACK + spelt)

    parts: list[Rows] = []
    for row in range(len(task.outputs)):
        least, index = min(
            ((growth(rows, row), i) for i, rows in enumerate(parts)), default=(inf, 0)
        )
        if least < 1:
            parts[index] += (row,)
        else:
            parts.append((row,))
    parts = _regrouped(parts, group_of, growth)
    columns = task.columns()
    found = list(filter(None, map(group_of, sorted(parts, key=len, reverse=True))))
    # Beside a label, one row's text is a label too, even if its cell happens to hold it.
    are_labels = isinstance(found[0].rule.piece, Constant)
    return [
        Group(group.rows, Rule(Constant(0, task.outputs[group.rows[0]], columns[0]), 0))
        if are_labels and len(group.rows) == 1 < len(found[0].rows)
        else Group(group.rows, Rule(group.rule.piece.over(columns), group.rule.cost))
        for group in found
    ]


def _regrouped(
    parts: list[Rows],
    group_of: Callable[[Rows], Group | None],
    growth: Callable[[Rows, int], float],
) -> list[Rows]:
    """Of three rows, the first two may have agreed by luck: a clearly cheaper pair is kept."""
    if sorted(map(len, parts)) != [1, 2]:
        return parts
    splits = [[(0, 1), (2,)], [(0, 2), (1,)], [(1, 2), (0,)]]

    def cost(split: list[Rows]) -> float:
        rules = sum(group.rule.cost for group in filter(None, map(group_of, split)))
        return rules + _CLEARLY * (split[0] not in parts)

    return min(([pair, lone] for pair, lone in splits if growth(pair[:1], pair[1]) < 1), key=cost)


def join(task: Task, found: Sequence[Group], budget: Budget) -> list[Rule]:
    """A rule with a case for each group, if tests tell them apart and none is mere rote.

    It is followed by the same rule with other tests, which split the typed rows alike.
    """
    from synth.solver.api import solve

    alike = _best_tests(task, found)
    tests = dict(each[0] for each in alike)
    budget.check_time()
    if not tests or not all(_credible(group, found) for group in found):
        return []
    # The pieces' values are known, so to the solver each is a function of the row's number.
    offered = [(group.rule.piece, "String", 1) for group in found]
    offered += [(test, "Bool", round(_UNITS_PER_COST * cost)) for test, cost in tests.items()]
    pieces: dict[Term, Piece] = {}
    components = [Component(Ref(choose), parse_scheme("Bool -> String -> String -> String"), 1)]
    for index, (piece, result, cost) in enumerate(offered):
        function = Primitive(f"piece{index}", f"Int -> {result}", _by_row(piece))
        pieces[Ref(function)] = piece
        components.append(Component(Ref(function), parse_scheme(function.type), max(1, cost)))
    try:
        examples, library = list(enumerate(task.outputs)), Library(components)
        program = solve(examples, None, library, budget.remaining(), literals=False, effort=_EFFORT)
    except NotFound:
        return []

    def piece_of(term: Term, swaps: dict[Piece, Piece]) -> Piece:
        head, arguments = spine(term.body if isinstance(term, Lam) else term)
        if head in pieces:
            return swaps.get(pieces[head], pieces[head])
        return Piece(0, choose, *(piece_of(each, swaps) for each in arguments))

    best = piece_of(program.term, {})
    return [Rule(best, 0)] + [
        Rule(piece_of(program.term, {test: other}), dearer - cost)
        for (test, cost), *others in alike
        for other, dearer in others
        if test in best.steps and other.values == test.values and other.trial != test.trial
    ]


def _by_row(piece: Piece) -> Callable[[int], Any]:
    return {row: value for row, value in enumerate(piece.values) if value is not FAIL}.__getitem__


def _credible(group: Group, found: Sequence[Group]) -> bool:
    """A rule from one row must be short, and may bring words only if the main rule gives none."""
    if len(group.rows) > 1 or (
        len(found[0].rows) > 1 and isinstance(found[0].rule.piece, Constant)
    ):
        return True
    if group.rule.cost > _SLACK + len(group.rule.piece.values[group.rows[0]]):
        return False
    others = {word for other in found if other is not group for word in _words(other.rule.piece)}
    main = found[0].rule.piece.values[group.rows[0]]
    return _words(group.rule.piece) <= others or (len(found[0].rows) > 1 and main in (FAIL, ""))


def _words(piece: Piece) -> set[str]:
    constants = [step.text for step in piece.steps if isinstance(step, Constant)]
    return {"".join(filter(str.isalnum, text)).strip("0") for text in constants} - {""}


def _best_tests(task: Task, found: Sequence[Group]) -> list[list[tuple[Piece, float]]]:
    """For each split of the typed rows, its tests: first, those that send rows after their like."""
    nearest = _nearest(task, found)

    def cost(test: Piece) -> float:
        if isinstance(test.arguments[-1], Fraction) and test.arguments[-1]:
            return test.total + Condition.STRAYS / 2  # a layout says nothing of a threshold
        strays = sum(
            value != test.values[like] for value, like in zip(test.trial, nearest, strict=True)
        )
        return test.total + Condition.STRAYS * strays / max(1, len(nearest))

    splits: dict[tuple[bool, ...], list[tuple[Piece, float]]] = {}
    for_labels = all(isinstance(group.rule.piece, Constant) for group in found)
    tests = [test for column in task.columns() for test in conditions(column, for_labels)]
    for test in sorted(tests, key=cost):
        split = tuple(value == test.values[0] for value in test.values)
        splits.setdefault(split, []).append((test, cost(test)))
    return list(splits.values())


def _nearest(task: Task, found: Sequence[Group] = ()) -> list[int]:
    """For each unfilled row, the typed one most like it, of those whose rule works on it."""
    typed = [widths(row) for row in task.inputs]
    trials = {row: group.rule.piece.trial for group in found for row in group.rows}

    def likeness(index: int, row: int) -> tuple[bool, float]:
        fails = row in trials and trials[row][index] is FAIL
        return not fails, SequenceMatcher(None, widths(task.sample[index]), typed[row]).ratio()

    return [
        max(range(len(typed)), key=partial(likeness, index)) for index in range(len(task.sample))
    ]
