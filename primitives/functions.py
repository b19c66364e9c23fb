# mypy: allow-untyped-defs, allow-untyped-calls
"""Functions on functions."""

from primitives.guard import bounded
from primitives.primitive import primitive


@primitive("a -> a", name="id")
def identity(x):
    return x


@primitive("a -> b -> a", lazy=(1,))
def const(x, ignored):
    return x


@primitive("(b -> c) -> (a -> b) -> a -> c", name=".")
def compose(f, g, x):
    return f(g(x))


@primitive("(a -> b) -> a -> b", name="$")
def call(f, x):
    return f(x)


@primitive("(a -> b -> c) -> b -> a -> c")
def flip(f, y, x):
    return f(x, y)


@primitive("(b -> b -> c) -> (a -> b) -> a -> a -> c")
def on(f, key, x, y):
    return f(key(x), key(y))


@primitive("((a, b) -> c) -> a -> b -> c")
def curry(f, x, y):
    return f((x, y))


@primitive("(a -> b -> c) -> (a, b) -> c")
def uncurry(f, pair):
    return f(pair[0], pair[1])


@primitive("(a -> a) -> a -> Int -> a")
def iterate(f, x, n):
    """Lists are finite, so Haskell's endless one is a function from positions."""
    if n < 0:
        raise IndexError(n)
    for _ in range(bounded(n)):
        x = f(x)
    return x


@primitive("(Int -> a) -> Int -> a", name="!!")
def endless_item(endless, n):
    return endless(n)


@primitive("([a] -> [a]) -> [a] -> [a]", name="total")
def total_on_lists(f, xs):
    """`f`, except that the empty list stays empty."""
    return f(xs) if len(xs) > 0 else xs


@primitive("([a] -> b) -> b -> [a] -> b", lazy=(1,))
def total(f, default, xs):
    """`f`, with an answer for the empty list."""
    return f(xs) if len(xs) > 0 else default
