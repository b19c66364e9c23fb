# mypy: allow-untyped-defs, allow-untyped-calls, disable-error-code="var-annotated"
"""Patterns of recursion that no one fold has. Each is a loop that ends."""

from primitives.guard import bounded
from primitives.primitive import primitive
from primitives.values import Just

MOST_STEPS = 10_000
"""A loop that waits for a condition fails after this many."""


@primitive("(a -> Bool) -> (a -> a) -> a -> a")
def until(done, step, x):
    steps = 0
    while not done(x):
        if steps == MOST_STEPS:
            raise ValueError("the loop does not end")
        x, steps = step(x), steps + 1
    return x


@primitive("(a -> Bool) -> (a -> a) -> a -> [a]", name="iterateUntil")
def iterate_until(done, step, x):
    visited = []
    while not done(x):
        if len(visited) == MOST_STEPS:
            raise ValueError("the loop does not end")
        visited.append(x)
        x = step(x)
    return visited


@primitive("(b -> Maybe (a, b)) -> b -> [a]")
def unfoldr(step, seed):
    items = []
    following = step(seed)
    while isinstance(following, Just):
        if len(items) == MOST_STEPS:
            raise ValueError("the loop does not end")
        items.append(following.value[0])
        following = step(following.value[1])
    return items


@primitive("(Int -> a -> a -> a) -> a -> a -> Int -> a")
def recurrence(step, first, second, n):
    if n < 1:
        return first
    for i in range(2, bounded(n + 1)):
        first, second = second, step(i, first, second)
    return second


@primitive("[Int] -> [Int] -> Int -> Int", name="linearRecurrence")
def linear_recurrence(weights, window, n):
    if n < 0 or n > MOST_STEPS or len(weights) != len(window):
        raise ValueError("there is no such term")
    for _ in range(n + 1 - len(window)):
        window = [*window[1:], sum([weights[i] * window[i] for i in range(len(window))])]
    return window[min(n, len(window) - 1)]


@primitive(
    "([b] -> r) -> ([a] -> r) -> (a -> b -> r -> r -> r -> r) -> [a] -> [b] -> r", name="foldBoth"
)
def fold_both(only_right, only_left, step, xs, ys):
    bounded(len(xs) * len(ys))
    # A row holds the results for one tail of xs and each tail of ys, the shortest first.
    below = [only_right(ys[j:]) for j in range(len(ys), -1, -1)]
    for i in range(len(xs) - 1, -1, -1):
        row = [only_left(xs[i:])]
        for j, y in enumerate(reversed(ys)):
            row.append(step(xs[i], y, below[j + 1], row[j], below[j]))
        below = row
    return below[-1]
