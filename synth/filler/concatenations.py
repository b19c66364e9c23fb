"""Rules without cases: one row of pieces that spells every typed cell."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice

from attrs import frozen

from primitives.cells.dates import show_date, weekday_name
from primitives.lists import append
from primitives.text import lower, strip, upper
from primitives.values import FAIL
from synth.enumerator.budget import Budget, Stopped
from synth.filler.align import Path, alignments, date_field
from synth.filler.amounts import number_pieces
from synth.filler.cuts import paddings, text_pieces
from synth.filler.evidence import Cells, likeliest, misshapen, undefined, unlike
from synth.filler.moments import moment_pieces
from synth.filler.piece import Column, Constant, Piece
from synth.filler.prices import Doubt, Field, Format
from synth.filler.readings import is_sure, joined_moments, later_moments, moment_sources
from synth.filler.shifts import computed_moments

_PATHS = 40
_DEEP_COLUMNS = 4
"""Of a wider table, only the likeliest are cut twice or have their times rounded."""
_LONGEST_DATE = 36
_LONGEST_CELL = 2000
"""A longer cell is only copied whole."""


@frozen(eq=False)
class Rule:
    piece: Piece
    cost: float


@frozen
class Task:
    inputs: Sequence[Cells]
    outputs: Sequence[str]
    sample: Sequence[Cells]
    """Of the unfilled rows."""

    def columns(self) -> list[Piece]:
        return [
            Column(index, cells, [row[index] for row in self.sample])
            for index, cells in enumerate(zip(*self.inputs, strict=True))
        ]


def rules(task: Task, budget: Budget) -> list[Rule]:
    """Best first, and no two alike on the sample."""
    columns = task.columns()
    tolls = {
        piece: toll
        for piece, toll in _pieces(columns, task.outputs, budget)
        if FAIL not in piece.values and all(map(str.__contains__, task.outputs, piece.values))
        if any(piece.values)
    }
    found = []
    for path in _while_time_lasts(islice(alignments(tolls, columns, task.outputs, budget), _PATHS)):
        piece = reduce(lambda tail, head: Piece(0, append, head, tail), _formats(path.pieces)[::-1])
        verdict = (
            Format.CONSTANT_RESULT * (len({*piece.values, *piece.trial}) == 1)
            + Doubt.WHOLE_UNDEFINED * undefined(piece)
            + Doubt.WHOLE_MISSHAPEN * misshapen(piece) * (len(path.pieces) > 1)
        )
        found.append(Rule(piece, path.cost + verdict))
    distinct: dict[tuple[str, ...], Rule] = {}
    for rule in sorted(found, key=lambda each: round(each.cost, 6)):
        distinct.setdefault(rule.piece.trial, rule)
    return list(distinct.values())


def _while_time_lasts(paths: Iterator[Path]) -> Iterator[Path]:
    """The best comes first, so running out of time loses only runners-up."""
    yield from islice(paths, 1)
    with suppress(Stopped):
        yield from paths


def _pieces(
    columns: Sequence[Piece], outputs: Sequence[str], budget: Budget
) -> Iterator[tuple[Piece, float]]:
    sources, moments = list[Piece](), list[Piece]()
    promising = likeliest(columns, outputs, _DEEP_COLUMNS)
    for column in columns:
        budget.check_time()
        deep = column in promising
        yield column, Format.WHOLE_CELL + undefined(column) + unlike(column)
        if not any(column.values) or max(map(len, column.values)) > _LONGEST_CELL:
            continue
        if any(cell != cell.strip() for cell in (*column.values, *column.trial)):
            column = column.then(Format.STRIP, strip)
        sources.append(column)
        for readings in (moment_sources(column), later_moments(column) if deep else []):
            moments += filter(is_sure, readings[:1])
            yield from ((piece, 0) for piece in moment_pieces(readings, outputs, deep))
        if FAIL not in (day := column.then(Field.NAMED_WEEKDAY, weekday_name)).values:
            yield day, 0
            yield from ((day.then(Field.CASE, case), 0) for case in (upper, lower))
        dated = len(column.values[0]) < _LONGEST_DATE and any(m.source is column for m in moments)
        for piece in text_pieces(column, outputs, deep, budget):
            toll: float = Format.GAP * ("" in piece.values)
            if piece.total + toll < Format.BY_LUCK + min(map(len, filter(None, piece.values))):
                toll += Format.WHOLE_CELL * _holds_whole(piece, column)
                toll += Format.DATE_AS_TEXT * (dated and piece.values[0][:1].isdigit())
                yield piece, toll + undefined(piece) + unlike(piece)
    for readings in joined_moments(sources):
        yield from ((piece, 0) for piece in moment_pieces(readings, outputs, deep=False))
    likely = [each for each in sources if each.column in promising]
    for moment in computed_moments(likely, moments):
        budget.check_time()
        yield from ((piece, 0) for piece in moment_pieces([moment], outputs, deep=False))
    aligned = len({*map(len, outputs)}) == 1
    for piece in number_pieces(sources, moments, outputs):
        budget.check_time()
        yield piece, 0
        if aligned and piece.is_defined:
            yield from ((padded, 0) for padded in paddings(piece, outputs))


def _holds_whole(piece: Piece, column: Piece) -> bool:
    """A change of case or a padding must not make a copy of the cell cheaper."""
    pairs = zip(column.values, piece.values, strict=True)
    return all(cell.lower() in value.lower() for cell, value in pairs)


def _formats(pieces: Sequence[Piece]) -> list[Piece]:
    """Fields of one moment, with the constants between them, become one format."""
    merged: list[Piece] = []
    for piece in pieces:
        between = merged[-1:] if merged and isinstance(merged[-1], Constant) else []
        earlier = merged[-1 - len(between) :][:1] if len(merged) > len(between) else []
        if (
            earlier
            and all(map(date_field, [*earlier, piece]))
            and earlier[0].source is piece.source
        ):
            text = "".join(each.values[0] for each in between).replace("%", "%%")
            pattern = earlier[0].arguments[0] + text + piece.arguments[0]
            merged[-1 - len(between) :] = [piece.source.then(0, show_date, pattern)]
        else:
            merged.append(piece)
    return merged
