"""pandas, Polars and PyArrow tables, through narwhals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import narwhals as nw

from synth.errors import InputError
from synth.filler.kinds import TEXT, texts_of
from synth.filler.source import Source
from synth.formats.margins import margins

_EDGE = 2000
"""In a longer frame, units, totals and notes are looked for only so near its ends."""
_PANDAS_TYPES = {TEXT: "string", "integer": "Int64", "float": "float64", "boolean": "boolean"}
"""For a new column, by kind. pandas would store integers among nulls as floats."""


class Frame(Source):
    """The named levels of a pandas index are read as further columns."""

    def __init__(self, native: Any, is_whole: bool = True) -> None:
        """A partition of a larger frame is not whole."""
        try:
            self._frame = nw.from_native(native, eager_only=True)
        except TypeError:
            advice = "collect it" if hasattr(native, "collect") else "pass a DataFrame or a Table"
            raise InputError(f"a {type(native).__name__} is no table in memory: {advice}") from None
        except nw.exceptions.DuplicateError:
            raise InputError("two columns have the same name: rename one") from None
        self._is_wrapped, self._is_whole = self._frame is native, is_whole
        self._index = nw.maybe_get_index(self._frame)
        self._columns = self._frame.columns
        levels = [] if self._index is None else self._index.names
        taken = (None, *self._columns)
        self._levels = [name for name in levels if levels.count(name) == 1 and name not in taken]
        self.names = [*self._columns, *self._levels]
        self.numbers = range(len(self._frame))

    def values(self, column: int) -> list[Any]:
        if column < len(self._columns):
            return _listed(self._frame.get_column(self.names[column]))
        assert self._index is not None
        level = self._index.get_level_values(self.names[column]).to_series()
        return _listed(nw.from_native(level, series_only=True))

    def position(self, name: Any, *, or_new: bool = False) -> int:
        if isinstance(name, int) and name < 0 and name not in self.names:
            name -= len(self._levels)
        return super().position(name, or_new=or_new)

    def skipped(self, target: int) -> dict[int, str]:
        def within(start: int, stop: int) -> dict[int, str]:
            columns = [texts_of(_listed(each)) for each in self._frame[start:stop].iter_columns()]
            labels = [] if self._index is None else self._index[start:stop].tolist()
            if is_labelled := str in map(type, labels):  # as by frame.loc["Total"] = frame.sum()
                columns.insert(0, texts_of(labels))
            rows = list(zip(*columns, strict=True))
            found = margins(rows, target + is_labelled, top=start == 0, bottom=stop == count)
            return {start + index: reason for index, reason in found.items()}

        count = len(self.numbers)
        if not self._is_whole:
            return {}
        if count <= 2 * _EDGE:
            return within(0, count)
        return within(0, _EDGE) | within(count - _EDGE, count)

    def with_columns(self, columns: Mapping[Any, tuple[list[Any], str]]) -> Any:
        native = self._frame.to_native()
        for name, (values, kind) in columns.items():
            if name in self._levels:
                raise InputError(f"{name!r} is the index: make it a column with reset_index()")
            series = self._series(name, values, kind)
            if self._frame.implementation.is_pandas_like():  # whose names need not be text
                native = native.copy(deep=False)
                native[name] = series
            else:
                new = nw.from_native(series, series_only=True).alias(name)
                native = nw.from_native(native, eager_only=True).with_columns(new).to_native()
        return nw.from_native(native) if self._is_wrapped else native

    def _series(self, name: Any, values: list[Any], kind: str) -> Any:
        """Of the column's own type, unless it is new or cannot hold the values."""
        old = self._frame.get_column(name) if name in self.names else None
        if old is not None and old.null_count() == len(old) and not _holds(old.dtype, kind):
            old = None
        if kind == "integer" and any(isinstance(v, float) and v % 1 > 0 for v in values):
            old, kind = None, "float"
            values = [value if value is None else float(value) for value in values]
        for like in (old, None):
            with suppress(ValueError, TypeError, OverflowError):
                return self._build(values, kind, like)
        return self._build(values, "", None)

    def _build(self, values: list[Any], kind: str, old: nw.Series[Any] | None) -> Any:
        library, backend = nw.get_native_namespace(self._frame), self._frame.implementation
        like = None if old is None else old.to_native()
        if backend.is_pyarrow():
            return library.chunked_array([library.array(values, like and like.type)])
        if backend.is_polars():
            dtype = None if like is None else like.dtype
            if like is not None and isinstance(dtype, library.Enum):
                dtype = library.Enum(_extended(dtype.categories, values))
            return library.Series(values=values, dtype=dtype)
        dtype = _PANDAS_TYPES.get(kind) if like is None else like.dtype
        if isinstance(dtype, library.CategoricalDtype):
            dtype = library.CategoricalDtype(_extended(dtype.categories, values), dtype.ordered)
        return library.Series(values, self._frame.to_native().index, dtype)


def _listed(series: nw.Series[Any]) -> list[Any]:
    if series.dtype == nw.Float32:  # 1.1 as it is shown, not as 1.100000023841858
        shown = series.fill_null(float("nan")).to_numpy().astype("float32").astype(str)
        return [None if text == "nan" else float(text) for text in shown.tolist()]
    if series.implementation.is_pandas_like():  # quicker than its own list, and with None for NaN
        values: list[Any] = series.to_native().to_numpy(object, na_value=None).tolist()
        return values
    return series.to_list()


def _holds(dtype: nw.dtypes.DType, kind: str) -> bool:
    if kind in ("integer", "float"):
        return dtype.is_numeric()
    return kind == TEXT and dtype in (nw.String, nw.Categorical, nw.Enum)


def _extended(categories: Sequence[Any], values: Sequence[Any]) -> list[Any]:
    return [each for each in dict.fromkeys([*categories, *values]) if each is not None]
