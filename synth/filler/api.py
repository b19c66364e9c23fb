"""`synth.fill`: complete a column from its first few cells."""

from typing import Any, overload

from synth.errors import InputError
from synth.filler.grid import Learner, fill_grid
from synth.filler.rows import is_from, source_of
from synth.filler.rule import Filled, with_rows
from synth.library import LibraryLike


@overload
def fill(
    rows: Any,
    column: str | int,
    timeout: float = 5,
    *,
    library: LibraryLike = None,
    lookup: Any = None,
    effort: int | None = None,
    min_confidence: float | None = None,
) -> Filled: ...
@overload
def fill(
    rows: Any,
    column: list[Any],
    timeout: float = 5,
    *,
    library: LibraryLike = None,
    lookup: Any = None,
    effort: int | None = None,
    min_confidence: float | None = None,
) -> list[Filled]: ...
def fill(
    rows: Any,
    column: str | int | list[Any],
    timeout: float = 5,
    *,
    library: LibraryLike = None,
    lookup: Any = None,
    effort: int | None = None,
    min_confidence: float | None = None,
) -> Filled | list[Filled]:
    """Fill the empty cells of `column` from the other columns. The rows are not changed.

    `rows` is a pandas, Polars, PyArrow or Dask table, or dicts, or lists under a header row, or
    bare lists if `column` is a position. A list of columns gives a list of results. `lookup` is a
    second table, or a dict, in which the rule looks something up. `effort` and `min_confidence` are
    as for `solve`.
    """
    if isinstance(lookup, dict):
        lookup = [("key", "value"), *lookup.items()]
    second = None if lookup is None else source_of(lookup, True)
    learner = Learner(timeout, library, second, effort, min_confidence)
    names = column if isinstance(column, list) else [column]
    if not names:
        raise InputError("name at least one column")
    if is_from(rows, "dask"):
        from synth.filler.partitions import apply_each, learning_sample

        rules = [each.rule for each in _filled(learning_sample(rows, names), names, learner)]
        results: list[Any] = apply_each(rules, rows)
    else:
        results = _filled(rows, names, learner)
    return results if isinstance(column, list) else results[0]


def _filled(rows: Any, names: list[Any], learner: Learner) -> list[Filled]:
    source = source_of(rows, isinstance(names[0], str))
    targets = source.targets(names)
    return with_rows(source, [fill_grid(source, target, learner, targets) for target in targets])
