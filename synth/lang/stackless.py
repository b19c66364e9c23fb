"""Recursion deeper than Python's stack. The evaluator uses it, and exports hold a copy."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any


def recurse(step: Callable[..., Any], *arguments: Any) -> Any:
    """`step(go, *arguments)`, where `go` calls the step again, to any depth.

    The step has no side effects, so it is stopped at a call of `go`, and rerun with that result.
    """

    class Needed(BaseException):
        pass

    def go(known: Iterator[Any], *arguments: Any) -> Any:
        if known is not running:  # a closure has outlived its step
            return recurse(step, *arguments)
        for result in known:
            return result
        raise Needed(*arguments)

    calls: list[tuple[tuple[Any, ...], list[Any]]] = [((), []), (arguments, [])]
    while len(calls) > 1:
        running = iter(calls[-1][1])
        try:
            result = step(partial(go, running), *calls[-1][0])
        except Needed as call:
            calls.append((call.args, []))
        else:
            calls.pop()
            calls[-1][1].append(result)
        running = iter(())
    return result
