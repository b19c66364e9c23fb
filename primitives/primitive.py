"""A Python function that programs may call."""

from collections.abc import Callable
from typing import Any

from attrs import frozen


@frozen(cache_hash=True)
class Primitive:
    """`function` takes one parameter for each top-level arrow of `type`."""

    name: str
    type: str
    function: Callable[..., Any]
    cost: int = 1
    lazy: tuple[int, ...] = ()
    """Positions of the parameters whose failure matters only if the function returns them."""

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def primitive(
    type: str, cost: int = 1, *, name: str | None = None, lazy: tuple[int, ...] = ()
) -> Callable[[Callable[..., Any]], Primitive]:
    """Declare a function with its Haskell type, such as "Ord a => [a] -> a"."""
    return lambda function: Primitive(name or function.__name__, type, function, cost, lazy)
