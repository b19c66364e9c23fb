"""Running a Python primitive over a batch of candidates, once for each distinct call."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from primitives import SHIPPED
from primitives.values import FAIL
from synth.deadlines import interruptible
from synth.enumerator.native import layout as at
from synth.enumerator.native.hash_tables import number
from synth.enumerator.native.inputs import Workspace
from synth.enumerator.native.memory import Words
from synth.enumerator.native.operations import CODEC, Operation
from synth.enumerator.native.rows import Rows
from synth.errors import InputError
from synth.lang.convert import from_builtin
from synth.lang.parse import scheme_of
from synth.lang.types import BOOL, CHAR, DOUBLE, INT, STRING, Type, signature, variables
from synth.lang.unify import substitute
from synth.lang.values import checker

_IMMUTABLE = {BOOL, CHAR, DOUBLE, INT, STRING}
_MOST_CALLS_BETWEEN_CHECKS = 256
_MIXER = 0x1E3779B97F4A7C15


def compute(operation: Operation, children: Sequence[Rows], rows: Words, space: Workspace) -> Words:
    """A word for each input and each of these candidates, numbered as in their block."""
    operands = [level.decoded for level in children]
    cells: list[Words] = []
    for level in reversed(children):
        rows, chosen = np.divmod(rows, level.size)
        cells.insert(0, level.decoded.cells.take(chosen, axis=1).ravel())
    calls = cells[0].copy()
    for each in cells[1:]:
        calls *= _MIXER
        calls += each
    firsts = number(calls)
    kinds = [each[firsts] for each in cells]
    defined = np.all([each.defined[k] for each, k in zip(operands, kinds, strict=True)], axis=0)
    arguments = [each.values[k[defined]].tolist() for each, k in zip(operands, kinds, strict=True)]
    made = map(_function(operation), *arguments)
    assert operation.in_python
    name = f"the primitive {operation.in_python.name}"
    results = interruptible(name, _drain, made, len(arguments[0]), space.check_time)
    words = np.full(len(firsts), at.FAILED)
    words[defined] = _encode(results, operation.result, space)
    return words[calls].reshape(-1, len(rows))


def _function(operation: Operation) -> Callable[..., Any]:
    """Unwrapped, if it cannot change its arguments or its earlier results."""
    assert operation.in_python
    parameters, result = signature(scheme_of(operation.in_python).type)
    if not _IMMUTABLE.issuperset([*parameters, result]):
        return operation.function
    bare = operation.in_python.function
    finish = from_builtin(result, {}) if operation.in_python in SHIPPED else None
    return (lambda *arguments: finish(bare(*arguments))) if finish else bare


def _drain(calls: Iterator[Any], count: int, check_time: Callable[[], None]) -> list[Any]:
    """The results of so many calls, with FAIL for each that raises."""
    results: list[Any] = []
    while (done := len(results)) < count:
        check_time()
        run = min(1 + done // 8, _MOST_CALLS_BETWEEN_CHECKS, count - done)
        with suppress(Exception):
            results.extend(islice(calls, run))
        if len(results) < done + run:  # StopIteration, too, which raises nothing here
            results.append(FAIL)
    return results


def _encode(values: list[Any], type: Type, space: Workspace) -> Words:
    """What is not of the type, or is too long, has failed."""
    words = None
    if type == STRING:
        with suppress(TypeError, InputError):  # joining them checks that they are all strings
            words = CODEC.encode_defined(values, STRING, space.arena)
    if words is None or (words >= at.REFERENCE + (space.max_length + 1 << at.ADDRESS_BITS)).any():
        check = checker(substitute(type, dict.fromkeys(variables(type), INT)))
        checked = [_checked(value, check, space.max_length) for value in values]
        words = CODEC.encode(checked, type, space.arena)
    return words


def _checked(value: Any, check: Callable[[Any], Any], max_length: int) -> Any:
    try:
        value = value if value is FAIL else check(value)
    except InputError:
        return FAIL
    return FAIL if isinstance(value, str | list) and len(value) > max_length else value
