"""`case` and the fold of a data type, as the reference evaluator runs them."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import call, itemgetter
from typing import Any

from primitives.guard import bounded
from primitives.values import Just, Map, Nothing
from synth.lang.data import recursive_fields, take_apart
from synth.lang.stackless import recurse
from synth.lang.thunks import Thunk, force, postponing_failure
from synth.lang.types import CHAR, INT, Type, is_function


def map_parts(function: Callable[[Any], Any], field: Any, route: Sequence[str]) -> Any:
    """A recursive field with `function` applied to each part. `recursive_fields` gives routes."""
    if not route:
        return function(field)
    each = partial(map_parts, function, route=route[1:]) if route[1:] else function
    match route[0]:
        case "Maybe":
            return Just(each(field.value)) if field != Nothing else Nothing
        case "Map":
            return Map([(key, each(value)) for key, value in field])
        case "()":
            return field[0], each(field[1])
    return list(map(each, field))


def eliminate(subject: Type, result: Type, recursive: bool, *arguments: Any) -> Any:
    """The arguments are a branch for each constructor, and then the value.

    A branch takes the fields, and if `recursive` the result for each field that is. It is a plain
    value if there are no fields. A result that fails matters only if the branch uses it.
    """
    *branches, whole = arguments
    routes, is_partial = recursive_fields(subject), is_function(result)

    def branch(position: int, *given: Any) -> Any:
        if not given:
            return force(branches[position])
        return partial(branches[position], *given) if is_partial else branches[position](*given)

    def results(field: Any, route: Sequence[str]) -> Any:
        if result != CHAR or route[-1] != "[]":
            return map_parts(fold, field, route)
        return map_parts(lambda parts: "".join(map(fold, parts)), field, route[:-1])

    def fold(value: Any) -> Any:
        position, fields = take_apart(value, subject)
        given = [*fields]
        for at, route in routes[position].items() if recursive else ():
            step = partial(results, route=route) if route else fold
            given.append(postponing_failure(step, fields[at]))
        return branch(position, *given)

    def step(go: Callable[..., Any], size: int, *others: Any) -> Any:
        """On the last `size` items of a list, or on that number."""
        if size <= 0:
            return force(branches[0])(*others) if others else force(branches[0])

        def result(*given: Any) -> Any:
            # A chain of thunks as long as the list would overflow the stack when it is forced.
            return force(go(size - 1, *[postponing_failure(force, each) for each in given]))

        fields: list[Any] = [size - 1]
        if subject != INT:
            fields = [whole[-size], Thunk(itemgetter(slice(len(whole) - size + 1, None)), whole)]
        return branches[1](*fields, result if others else Thunk(call, result), *others)

    def run(*others: Any) -> Any:
        size = bounded(whole) if subject == INT else len(whole)
        return force(recurse(partial(postponing_failure, step), size, *others))

    if not recursive or subject.name not in ("[]", "Int"):
        return fold(whole)
    return run if is_partial else run()  # these may be far longer than Python's stack is deep
