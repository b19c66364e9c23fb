"""A level: the terms of one type and cost whose behaviour no cheaper term has."""

from __future__ import annotations

from synth.enumerator.native.rows import Rows


class Level(Rows):
    without_constants: Level | None = None
    """If some of its rows are polymorphic constants, such as `[]`: the others."""

    def rows_for(self, skips_constants: bool) -> Level:
        others = self.without_constants
        return others if skips_constants and others is not None else self
