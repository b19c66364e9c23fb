"""Running a Python primitive over whole rows, which beats a callback for each value."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from typing import Any

from primitives.values import FAIL
from synth.errors import InputError
from synth.lang.parse import scheme_of
from synth.lang.types import BOOL, CHAR, DOUBLE, INT, STRING, Type, is_list, signature
from synth.lang.values import checker
from synth.native import layout as at
from synth.native.memory import put
from synth.native.operations import CODEC, Operation
from synth.search.level import Level
from synth.search.scope import Scope

Row = tuple[Any, ...]

_IMMUTABLE = {BOOL, CHAR, DOUBLE, INT, STRING}
_BYTES_PER_OBJECT = 80


def suits_batches(operation: Operation) -> bool:
    """Calls on numbers and characters recur so often that the machine's memo serves them better."""
    return (
        operation.in_python is not None
        and not operation.in_python.lazy
        and operation.pure
        and any(map(is_list, operation.parameters))
    )


class PythonRows:
    """The distinct rows of one type that Python has computed in a scope, and where they lie."""

    def __init__(self, scope: Scope, type: Type) -> None:
        self._scope = scope
        self._type = type
        self._serials: dict[Hashable, int] = {}
        self._rows: list[Row] = []
        self._places: list[int] = []  # it lags behind `_rows` until they are encoded

    def compute(
        self, operation: Operation, children: Sequence[Level], start: int, stop: int
    ) -> list[int]:
        """For some of a block's candidates, the address of each one's values."""
        operands = [_decoded(level) for level in children]
        primitive = operation.in_python
        assert primitive
        parameters, result = signature(scheme_of(primitive).type)
        # It then cannot change its arguments, and only new rows need their results checked.
        bare = _IMMUTABLE.issuperset([*parameters, result])
        bare &= not any(level.partial for level in children)
        check_time, serials = self._scope.memo.budget.check_time, []

        def guarded(*values: Any) -> Any:
            return FAIL if FAIL in values else operation.function(*values)

        for arguments in islice(product(*operands), start, stop):
            check_time()
            if bare:
                try:
                    row = tuple(map(primitive.function, *arguments))
                    serials.append(self._serial(row, row))
                    continue
                except Exception:
                    pass
            row = tuple(map(guarded, *arguments))
            serials.append(self._serial(row if result in _IMMUTABLE else repr(row), row))
        self._encode_new_rows()
        return [*map(self._places.__getitem__, serials)]

    def _serial(self, key: Hashable, row: Row) -> int:
        serial = self._serials.setdefault(key, len(self._serials))
        if serial == len(self._rows):
            self._rows.append(row)
        return serial

    def _encode_new_rows(self) -> None:
        memo, width = self._scope.memo, self._scope.width
        rows = self._rows[len(self._places) :]
        words = None
        if self._type == STRING:
            with suppress(TypeError, InputError):  # joining them checks that they are all strings
                words = CODEC.encode_defined([*chain.from_iterable(rows)], STRING, memo.arena)
        too_long = at.REFERENCE + (memo.max_length + 1 << at.ADDRESS_BITS)
        if words is None or (words >= too_long).any():
            rows = [tuple(map(self._checked, row)) for row in rows]
            words = CODEC.encode([*chain.from_iterable(rows)], self._type, memo.arena)
        first = put(memo.arena, words)
        places = range(first, first + len(words), width)
        memo.bookkeeping += _BYTES_PER_OBJECT * len(words)
        memo.rows_at.update(zip(places, rows, strict=True))
        self._places += places

    def _checked(self, value: Any) -> Any:
        try:
            value = checker(self._type)(value)
        except InputError:
            return FAIL
        too_long = isinstance(value, str | list) and len(value) > self._scope.memo.max_length
        return FAIL if too_long else value


def _decoded(level: Level) -> list[Row]:
    if level.decoded is None:
        memo = level.scope.memo
        rows = [*map(memo.rows_at.get, level.nodes[:, at.VALUES].tolist())]
        missing = [index for index, row in enumerate(rows) if row is None]
        decoded = map(tuple, level.values(missing))
        memo.bookkeeping += _BYTES_PER_OBJECT * len(missing) * level.scope.width
        level.partial = bool((level.hashes() == at.FAILED).any())
        level.decoded = [row or next(decoded) for row in rows]
    return level.decoded
