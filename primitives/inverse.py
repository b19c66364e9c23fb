"""How a primitive tells the solver to work back from an output to its arguments.

An inverse only proposes: every answer is run before it is returned, so a wrong or partial inverse
costs time, never correctness.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final

from attrs import field, frozen

from primitives.values import INT_LIMIT


@frozen
class Except:
    """Any value but these."""

    values: list[Any]


Allowed = list[Any] | range | Except
"""What an argument may be. An empty list says that nothing will do."""

Fits = Callable[[Any, Any], bool]
"""Whether an argument could lead to an output. Shipped ones are compiled; users' run in Python."""

ANYTHING: Final = Except([])


def at_least(low: int) -> range:
    return range(low, INT_LIMIT)


def at_most(high: int) -> range:
    return range(1 - INT_LIMIT, high + 1)


@frozen(eq=False)
class Inverse:
    """The solver guesses the arguments at the positions in `given`, and deduces the others.

    `function(output, *guessed)` says what each of the others may be, or returns None.
    """

    function: Callable[..., tuple[Allowed, ...] | None]
    given: Mapping[int, Fits | None] = field(factory=dict)


@frozen(eq=False)
class Calls:
    """For a primitive that takes a function: the solver guesses all the other arguments.

    `function(output, *guessed)` lists (arguments, allowed results) for that function, or returns
    None.
    """

    function: Callable[..., Iterable[tuple[tuple[Any, ...], Allowed]] | None]
    given: Mapping[int, Fits | None]


@frozen(eq=False)
class Tally:
    """For a primitive of a test and a list whose result depends only on how many items pass.

    `function(passing, length)` gives that result, for an array of counts at once.
    """

    function: Callable[[Any, int], Any]


@frozen(eq=False)
class Total:
    """For a primitive that reduces a list of numbers to one, whatever their order.

    `function(numbers)` does that along the first axis of an array. Items equal to `neutral` have
    no effect.
    """

    function: Callable[[Any], Any]
    neutral: int


Declaration = Inverse | Calls | Tally | Total


def undo(
    function: Callable[..., Allowed], given: Mapping[int, Fits | None] | None = None
) -> Inverse:
    """The inverse for one unknown argument: `function(output, *guessed)` lists its values."""
    return Inverse(lambda *known: (function(*known),), given or {})
