# mypy: allow-untyped-defs, allow-untyped-calls
"""Lists by position, counted from 0. Slices clamp, and an edit outside the list does nothing."""

from primitives.primitive import primitive


@primitive("[a] -> a")
def head(xs):
    return xs[0]


@primitive("[a] -> a")
def last(xs):
    return xs[-1]


@primitive("[a] -> [a]")
def tail(xs):
    if len(xs) == 0:
        raise IndexError("empty list")
    return xs[1:]


@primitive("[a] -> [a]")
def init(xs):
    if len(xs) == 0:
        raise IndexError("empty list")
    return xs[:-1]


@primitive("[a] -> Int -> a", name="!!")
def item(xs, n):
    if n < 0:
        raise IndexError(n)
    return xs[n]


@primitive("Int -> [a] -> [a]")
def take(n, xs):
    return xs[: max(n, 0)]


@primitive("Int -> [a] -> [a]")
def drop(n, xs):
    return xs[max(n, 0) :]


@primitive("Int -> [a] -> [a]", name="takeEnd")
def take_end(n, xs):
    return xs[max(len(xs) - n, 0) :]


@primitive("Int -> [a] -> [a]", name="dropEnd")
def drop_end(n, xs):
    return xs[: max(len(xs) - n, 0)]


@primitive("Int -> Int -> [a] -> [a]", name="slice")
def between(start, stop, xs):
    return xs[max(start, 0) : max(stop, 0)]


@primitive("Int -> [a] -> ([a], [a])", name="splitAt")
def split_at(n, xs):
    return (take(n, xs), drop(n, xs))


@primitive("Int -> [a] -> [a]")
def rotate(n, xs):
    """To the left; a negative count turns right."""
    cut = n % max(len(xs), 1)
    return xs[cut:] + xs[:cut]


@primitive("Int -> [a] -> [a]")
def stride(step, xs):
    """The first item, and every `step`-th after it."""
    if step < 1:
        raise ValueError("the step must be positive")
    return [x for i, x in enumerate(xs) if i % step == 0]


@primitive("Int -> [a] -> [[a]]", name="chunksOf")
def chunks_of(size, xs):
    if size < 1:
        raise ValueError("the size must be positive")
    return [xs[i * size : (i + 1) * size] for i in range((len(xs) + size - 1) // size)]


@primitive("Int -> a -> [a] -> [a]", name="insertAt")
def insert_at(n, x, xs):
    return [*take(n, xs), x, *drop(n, xs)]


@primitive("Int -> [a] -> [a]", name="removeAt")
def remove_at(n, xs):
    return xs[:n] + xs[n + 1 :] if n >= 0 else xs


@primitive("Int -> a -> [a] -> [a]", name="replaceAt")
def replace_at(n, x, xs):
    return [*xs[:n], x, *xs[n + 1 :]] if 0 <= n < len(xs) else xs


@primitive("Int -> Int -> [a] -> [a]", name="swapAt")
def swap_at(i, j, xs):
    if min(i, j) < 0 or max(i, j) >= len(xs):
        return xs
    return replace_at(i, xs[j], replace_at(j, xs[i], xs))
