"""Trying a row on what a goal cannot express, from its values alone, with no program built."""

from collections.abc import Sequence
from typing import Any, cast

from primitives.values import FAIL
from synth.errors import Failure
from synth.lang.types import DOUBLE, parts, signature
from synth.program import Program
from synth.spec.spec import Example, Spec


def is_inexact(spec: Spec) -> bool:
    """Doubles inside other values have no hashes that tolerate rounding."""
    _, result = signature(spec.type)
    return result != DOUBLE and DOUBLE in parts(result)


class Screen:
    """It stands in for a program, on the inputs of the bank."""

    def __init__(self, spec: Spec, inputs: Sequence[tuple[Any, ...]]) -> None:
        self._spec = spec
        self._columns = {repr(each): column for column, each in enumerate(inputs)}
        self._examples: list[tuple[Example, int]] = [
            (example, self._columns[key])
            for example in (spec.examples if is_inexact(spec) else ())
            if (key := repr(example.inputs)) in self._columns
        ]
        self._values: Sequence[Any] = ()
        self._strayed = False

    def passes(self, values: Sequence[Any]) -> bool:
        """False only if the row is surely no answer."""
        self._values, self._strayed = values, False
        if not all(example.holds(values[column]) for example, column in self._examples):
            return False
        try:
            return self._spec.satisfies_predicate(cast(Program, self)) or self._strayed
        except AttributeError:  # the predicate wants more of a program than its results
            return True

    def __call__(self, *arguments: Any) -> Any:
        column = self._columns.get(repr(arguments))
        self._strayed |= column is None
        if column is None or self._values[column] is FAIL:
            raise Failure("undefined")
        return self._values[column]
