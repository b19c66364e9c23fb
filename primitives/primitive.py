"""A Python function that programs may call."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from attrs import evolve, field, frozen

from primitives.inverse import Declaration


@frozen(cache_hash=True)
class Primitive:
    """`function` takes one parameter for each top-level arrow of `type`."""

    name: str
    type: str
    function: Callable[..., Any]
    cost: int = 1
    lazy: tuple[int, ...] = ()
    """Positions of the parameters whose failure matters only if the function returns them."""
    inverses: tuple[Declaration, ...] = field(default=(), eq=False, repr=False)
    associative: bool = field(default=False, eq=False, repr=False)
    """`f (f a b) c` is `f a (f b c)`, and fails if `f b c` does. Search skips the former."""

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle finds a function by its name, but the decorator bound that name to a Primitive.
        home = (self.function.__module__, getattr(self.function, "__name__", ""))
        declared = getattr(sys.modules.get(home[0]), home[1], None)
        if isinstance(declared, Primitive) and declared.function is self.function:
            return _restore, (*home, self.name, self.type, self.cost, self.lazy)
        return Primitive, (self.name, self.type, self.function, self.cost, self.lazy)


def _restore(
    module: str, attribute: str, name: str, type: str, cost: int, lazy: tuple[int, ...]
) -> Primitive:
    declared: Primitive = getattr(import_module(module), attribute)
    return evolve(declared, name=name, type=type, cost=cost, lazy=lazy)


def primitive(
    type: str,
    cost: int = 1,
    *,
    name: str | None = None,
    lazy: tuple[int, ...] = (),
    inverse: Declaration | None = None,
    associative: bool = False,
) -> Callable[[Callable[..., Any]], Primitive]:
    """Declare a function with its Haskell type, such as "Ord a => [a] -> a"."""
    inverses = (inverse,) if inverse else ()
    return lambda body: Primitive(
        name or body.__name__, type, body, cost, lazy, inverses, associative
    )
