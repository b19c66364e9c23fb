"""Tables given as Python values: dicts, lists, or a frame."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from synth.errors import InputError
from synth.filler.source import Source

_FRAME_LIBRARIES = ("pandas", "polars", "pyarrow", "dask", "narwhals", "modin", "cudf")


def source_of(table: Any, has_header: bool) -> Source:
    """`has_header` says whether a first row that is a list names the columns."""
    if is_from(table, *_FRAME_LIBRARIES):
        from synth.filler.frames import Frame

        return Frame(table)
    if isinstance(table, str | Mapping) or not isinstance(table, Iterable):
        raise InputError(f"a table is a frame or a list of rows, not a {type(table).__name__}")
    if not (rows := list(table)):
        raise InputError("there are no rows")
    if all(isinstance(row, Mapping) for row in rows):
        return Records(rows)
    if any(isinstance(row, str | Mapping) or not isinstance(row, Iterable) for row in rows):
        raise InputError("rows must be all dicts, or all lists")
    return Lists([*map(list, rows)], has_header)


def is_from(table: Any, *libraries: str) -> bool:
    """Tells without importing them."""
    return any(kind.__module__.partition(".")[0] in libraries for kind in type(table).__mro__)


class Records(Source):
    def __init__(self, rows: Sequence[Mapping[Any, Any]]) -> None:
        self._rows = rows
        self.names = list(dict.fromkeys(key for row in rows for key in row))
        self.numbers = range(1, len(rows) + 1)

    def values(self, column: int) -> list[Any]:
        key = self.names[column]
        return [row.get(key) for row in self._rows]

    def with_columns(self, columns: Mapping[Any, tuple[list[Any], str]]) -> list[dict[Any, Any]]:
        copies = [dict(row) for row in self._rows]
        for key, (values, _) in columns.items():
            for row, value in zip(copies, values, strict=True):
                row[key] = value
        return copies


class Lists(Source):
    def __init__(self, rows: Sequence[list[Any]], has_header: bool) -> None:
        self._header, self._rows = rows[:has_header], rows[has_header:]
        titles = [str(title) for row in self._header for title in row]
        self.names = [*titles, *range(len(titles), max(map(len, rows)))]
        self.numbers = range(1 + has_header, len(rows) + 1)

    def values(self, column: int) -> list[Any]:
        return [row[column] if column < len(row) else None for row in self._rows]

    def with_columns(self, columns: Mapping[Any, tuple[list[Any], str]]) -> list[list[Any]]:
        added = [name for name in columns if name not in self.names]
        names = [*self.names, *added]
        copies = [[*row, *[None] * (len(names) - len(row))] for row in self._rows]
        for name, (values, _) in columns.items():
            at = names.index(name)
            for row, value in zip(copies, values, strict=True):
                row[at] = value
        gap = [None] * (len(self.names) - len(self._header[0])) if added and self._header else []
        return [*([*row, *gap, *added] for row in self._header), *copies]
