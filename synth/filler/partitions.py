"""Dask DataFrames, which are filled a partition at a time and only when computed."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import pandas as pd

from synth.filler.frames import Frame
from synth.filler.kinds import text_of
from synth.filler.source import Source
from synth.program import Program

_MOST_TYPED, _MOST_UNFILLED = 1000, 2000
"""Rows of each partition, and of the first, that a rule is learned from."""


class Applicable(Protocol):
    """What is needed here of a `Rule`, which itself turns to this file for a Dask frame."""

    @property
    def program(self) -> Program: ...
    @property
    def columns(self) -> Sequence[Any]: ...
    @property
    def column(self) -> Any: ...
    @property
    def kind(self) -> Any: ...
    def fill(self, source: Source) -> Any: ...
    def _repr_html_(self) -> str: ...


class Partitioned:
    """A result like `Filled`. `rows` and `values` are lazy; asking for the rest reads every row."""

    def __init__(self, rule: Applicable, frame: Any, rows: Any = None) -> None:
        self.rule, self._frame = rule, frame
        self.program: Program = rule.program
        self.columns = list(rule.columns)
        self.skipped: dict[int, str] = {}
        self.confidences: dict[int, float] = {}
        self.rows = _filled_lazily([rule], frame) if rows is None else rows
        source = Frame(self.rows._meta)
        self.values = self.rows[source.names[source.position(rule.column)]]

    @property
    def filled(self) -> list[int]:
        return self._listed("filled")

    @property
    def failed(self) -> list[int]:
        return self._listed("failed")

    @property
    def doubtful(self) -> dict[int, str | None]:
        return dict.fromkeys(self._listed("doubtful"))

    @property
    def odd(self) -> list[int]:
        return self._listed("odd")

    def _listed(self, name: str) -> list[int]:
        return [int(index) for index in self._outcomes[name].to_numpy().nonzero()[0]]

    @cached_property
    def _outcomes(self) -> Any:
        meta = _outcomes(self._frame._meta, self.rule)
        return self._frame.map_partitions(_outcomes, self.rule, meta=meta).compute()

    def _repr_html_(self) -> str:
        return self.rule._repr_html_()

    def __repr__(self) -> str:
        return f"<{self.rule.column!r} of {self.rows.npartitions} partitions by {self.program}>"


def apply_each(rules: Sequence[Applicable], frame: Any) -> list[Partitioned]:
    rows = _filled_lazily(rules, frame)
    return [Partitioned(rule, frame, rows) for rule in rules]


def learning_sample(frame: Any, columns: Sequence[Any]) -> Any:
    """A pandas frame of typed rows from every partition, and unfilled ones from the first."""
    source = Frame(frame._meta)
    names = [source.names[source.position(column)] for column in columns]
    typed = frame.map_partitions(_typed, names, meta=frame._meta).compute()
    first = frame.partitions[0].compute().head(_MOST_UNFILLED)
    return pd.concat([typed, first[~_is_typed(first, names)]], ignore_index=True)


def _is_typed(partition: Any, names: Sequence[Any]) -> Any:
    is_typed = partition[list(names)].notna().any(axis=1).to_numpy(copy=True)
    cells = partition[is_typed][list(names)].itertuples(index=False)
    is_typed[is_typed] = [bool("".join(map(text_of, row)).strip()) for row in cells]
    return is_typed


def _typed(partition: Any, names: Sequence[Any]) -> Any:
    return partition[_is_typed(partition, names)].head(_MOST_TYPED)


def _filled_lazily(rules: Sequence[Applicable], frame: Any) -> Any:
    return frame.map_partitions(_filled, tuple(rules), meta=_filled(frame._meta, rules))


def _filled(partition: Any, rules: Sequence[Applicable]) -> Any:
    source = Frame(partition, is_whole=False)
    return source.with_columns(
        {each.column: (each.fill(source).values, each.kind) for each in rules}
    )


def _outcomes(partition: Any, rule: Applicable) -> Any:
    result = rule.fill(Frame(partition, is_whole=False))
    rows = pd.RangeIndex(len(partition))
    names = ("filled", "failed", "doubtful", "odd")
    return pd.DataFrame({name: rows.isin(list(getattr(result, name))) for name in names})
