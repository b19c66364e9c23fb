"""What filling needs to know of a table, whether it is lists, dicts, a frame or a file."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from synth.errors import InputError
from synth.filler.kinds import texts_of
from synth.formats.margins import margins
from synth.formats.sheet import address
from synth.formats.table import find_column


class Source:
    """Rows and columns count from 0. The column past the last is one that a rule is to add."""

    names: Sequence[Any]
    numbers: Sequence[int]
    """What messages call each row."""
    blank: Any = None
    """The value of a cell that is made empty."""

    def values(self, column: int) -> list[Any]:
        """A new list."""
        raise NotImplementedError

    def with_columns(self, columns: Mapping[Any, tuple[list[Any], str]]) -> Any:
        """A copy of the table as it was given, with new values and their kind by column name."""
        raise NotImplementedError

    def texts(self, column: int) -> Sequence[str]:
        return texts_of(self.values(column))

    def skipped(self, target: int) -> dict[int, str]:
        """The rows that are neither examples nor filled, each with the reason."""
        return margins(list(zip(*map(self.texts, range(len(self.names))), strict=True)), target)

    def unknown(self, column: int) -> Collection[int]:
        """The rows whose cell has a value that cannot be read. They are not filled from it."""
        return ()

    def inputs(self, target: int) -> list[int]:
        """The columns that a rule for `target` may read."""
        return [column for column in range(len(self.names)) if column != target]

    def indented(self) -> Collection[int]:
        """The columns whose texts come without the spaces around them that the table has."""
        return ()

    def reference(self, column: int) -> str:
        """How a spreadsheet formula would read the column's first cell."""
        return address(1, column)

    def targets(self, names: Sequence[Any]) -> list[int]:
        """The positions of the columns to fill."""
        positions = list(map(self.position, names))
        if twice := [at for at in positions if positions.count(at) > 1]:
            raise InputError(f"the column {self.names[twice[0]]!r} is named twice")
        return positions

    def position(self, name: Any, *, or_new: bool = False) -> int:
        """An integer that is no column's name is an index, as into a list."""
        width = len(self.names)
        if not isinstance(name, str) and name in self.names:
            return list(self.names).index(name)
        if isinstance(name, int) and str(name) not in self.names:
            if not -width <= name < width + or_new:
                raise InputError(f"there is no column {name}: the rows have {width} cells")
            return name + width * (name < 0)
        return find_column([*map(str, self.names)], str(name), or_new)
