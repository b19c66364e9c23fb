"""`synth.fill`: complete a column from its first few cells."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import evolve

from synth.errors import InputError
from synth.filler.grid import Filled, fill_grid
from synth.formats.table import find_column
from synth.library import LibraryLike


def fill(
    rows: Iterable[Mapping[Any, Any] | Sequence[Any]],
    column: str | int,
    timeout: float = 5,
    *,
    library: LibraryLike = None,
) -> Filled:
    """Fill the empty cells of `column` from the other columns. The rows are not changed.

    Rows are dicts, or lists under a header row, or bare lists if `column` is a position.
    """
    given = list(rows)
    if not given:
        raise InputError("there are no rows")
    if all(isinstance(row, Mapping) for row in given):
        records: list[Any] = given
        keys = list(dict.fromkeys(key for row in records for key in row))
        target = (
            keys.index(column) if column in keys else find_column([*map(str, keys)], str(column))
        )
        grid = [[row.get(key) for key in keys] for row in records]
        result = fill_grid(grid, target, keys, range(1, len(grid) + 1), timeout, library)
        copies = [
            {**row, keys[target]: new} for row, new in zip(records, result.values, strict=True)
        ]
        return evolve(result, rows=copies)
    if any(isinstance(row, str | Mapping) or not isinstance(row, Iterable) for row in given):
        raise InputError("rows must be all dicts, or all lists")
    header, body = ([list(given[0])], given[1:]) if isinstance(column, str) else ([], given)
    width = max(map(len, given))
    names = [*map(str, header[0]), *range(len(header[0]), width)] if header else [*range(width)]
    if isinstance(column, int) and not -width <= column < width:
        raise InputError(f"there is no column {column}: the rows have {width} cells")
    target = find_column([*map(str, names)], column) if isinstance(column, str) else column % width
    grid = [[*row, *[None] * (width - len(row))] for row in body]
    numbers = range(1 + len(header), len(given) + 1)
    result = fill_grid(grid, target, names, numbers, timeout, library)
    for row, value in zip(grid, result.values, strict=True):
        row[target] = value
    return evolve(result, rows=[*header, *grid])
