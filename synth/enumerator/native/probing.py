"""A function that learns of its arguments only by calling them on fixed inputs."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from synth.enumerator.native.layout import MAX_ARITY
from synth.lang.core import Call, Literal, Local
from synth.lang.types import holds_function, signature


@frozen(eq=False)
class Probing:
    """Compiled code makes those calls itself, and asks Python only for what is left to do."""

    probes: Sequence[Sequence[Sequence[Any]]]
    """For each parameter, the arguments of each call. Data takes one call, of no arguments."""
    conclude: Callable[..., Any]
    """Of the results of all the calls."""

    def __call__(self, *arguments: Any) -> Any:
        pairs = zip(arguments, self.probes, strict=True)
        return self.conclude(*[each(*row) if row else each for each, rows in pairs for row in rows])

    def calls(self, parameters: Sequence[Local]) -> list[Call] | None:
        """None unless they take and give plain data, and one node can hold them."""
        calls = []
        for parameter, rows in zip(parameters, self.probes, strict=True):
            types, result = signature(parameter.type)
            if any(map(holds_function, [*types, result])):
                return None
            calls += [Call(parameter, parameter.type, [*map(Literal, row, types)]) for row in rows]
        return calls if len(calls) <= MAX_ARITY else None
