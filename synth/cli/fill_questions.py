"""`synth fill --ask`: ask for the most doubtful row, learn again, and repeat."""

import sys
from collections.abc import Callable, Iterator

from attrs import evolve

from synth.cli.fill_summary import by_doubt, doubt
from synth.filler.kinds import EMPTY
from synth.filler.rule import Filled
from synth.filler.tables import TableSource
from synth.solver.outcome import NotFound

_HELP = (
    f"Type the right cell, or {EMPTY}. Enter keeps what is shown, and Ctrl-D ends the questions."
)


def ask(
    source: TableSource, fill: Callable[[TableSource], list[Filled]]
) -> tuple[TableSource, list[Filled]]:
    """The table with the answers typed in, and the results on it."""
    results, asked = fill(source), set[tuple[str, int]]()
    unlearned: dict[tuple[str, int], str] = {}
    while question := next(_questions(results, asked), None):
        result, index = question
        if not asked:
            _say(_HELP)
        asked.add(cell := (result.rule.column, index))
        if (answer := _answer(source, result, index)) is None:
            break
        if not answer:
            continue
        typed = _typed(source, source.position(result.rule.column), index, answer)
        try:
            source, results = typed, fill(typed)
        except NotFound as error:
            _say(f"kept for this row alone: {error}")
            unlearned[cell] = answer
    return source, [_with_cells(result, unlearned) for result in results]


def _questions(results: list[Filled], asked: set[tuple[str, int]]) -> Iterator[tuple[Filled, int]]:
    """The doubtful rows, and then those on which the rule fails."""
    for result in results:
        for index in [*by_doubt(result), *result.failed]:
            if (result.rule.column, index) not in asked:
                yield result, index


def _answer(source: TableSource, result: Filled, index: int) -> str | None:
    """Blank if there is nothing to learn from, and None at the end of input."""
    row = source.table.rows[index]
    cells = ", ".join(f"{name} {row[source.position(name)]!r}" for name in result.columns)
    shown = doubt(result, index) if index in result.doubtful else "the rule fails"
    _say(f"row {source.numbers[index]}: {cells} -> {shown}")
    print(f"{result.rule.column}? ", end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        _say("")
        return None
    return line.strip() or result.values[index]


def _typed(source: TableSource, target: int, index: int, answer: str) -> TableSource:
    rows = list(source.table.rows)
    rows[index] = [*rows[index][:target], answer, *rows[index][target + 1 :]]
    return TableSource(evolve(source.table, rows=rows))


def _with_cells(result: Filled, cells: dict[tuple[str, int], str]) -> Filled:
    own = {index: text for (column, index), text in cells.items() if column == result.rule.column}
    for index, text in own.items():
        result.values[index] = "" if text == EMPTY else text
    return evolve(
        result,
        filled=[index for index in result.filled if index not in own],
        failed=[index for index in result.failed if index not in own],
        confidences={i: chance for i, chance in result.confidences.items() if i not in own},
        doubtful={index: other for index, other in result.doubtful.items() if index not in own},
    )


def _say(text: str) -> None:
    print(text, file=sys.stderr)
